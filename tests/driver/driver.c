#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

#include "gpu/backends/cuda/cuda-driver.h"
#include "tests/driver/stand-in.h"

#define CUDA_ERROR_NOT_FOUND 500
#define CUDA_ERROR_UNKNOWN   999
#define MULTIPROCESSORS      4

#define DECLARE(name, suffix, parameters) CUresult CUDAAPI name##suffix parameters;
GPUF_CUDA_FUNCTIONS (DECLARE)

static StandIn stand_in = {
  .version = 99000,
  .n_cards = 1,
  .cards   = { { "Stand-in GPU", 990, MULTIPROCESSORS, 228 },
               { "Stand-in 9000", 990, 2 * MULTIPROCESSORS, 228 },
               { "Stand-in 1000", 990, MULTIPROCESSORS, 228 } },
  .memory  = (gsize) 8 << 30,
};

static GPrivate    current;        /* this thread's context */
static gchar       blocking_event; /* its address stands for all such */
static GHashTable *loaded_kernels; /* in this context */
static GMutex      mutex;
static GHashTable *kernels;
static GHashTable *unused_kernels;
static GHashTable *sizes;
static gsize       allocated;
static gboolean    lost;

StandIn *
stand_in_get (void)
{
  return &stand_in;
}

void
stand_in_register (const gchar *name, StandInKernel kernel)
{
  if (! kernels)
    {
      kernels        = g_hash_table_new (g_str_hash, g_str_equal);
      loaded_kernels = g_hash_table_new (NULL, NULL);
      unused_kernels = g_hash_table_new (g_str_hash, g_str_equal);
    }
  g_hash_table_insert (kernels, (gpointer) name, (gpointer) kernel);
  g_hash_table_add (unused_kernels, (gpointer) name);
}

gchar *
stand_in_list_unused_kernels (void)
{
  g_autoptr (GList) names =
      g_list_sort (g_hash_table_get_keys (unused_kernels), (GCompareFunc) g_strcmp0);
  GString *list = g_string_new (NULL);

  for (const GList *link = names; link; link = link->next)
    g_string_append_printf (list, "%s ", (const gchar *) link->data);

  return g_string_free (list, FALSE);
}

static gboolean
fails (const gchar *function)
{
  const gboolean chosen =
      ++stand_in.n_calls == stand_in.failing_call ||
      (g_strcmp0 (function, stand_in.failing_function) == 0 && ! stand_in.failing_card);

  lost |= chosen && stand_in.lasting;
  return chosen || lost;
}

static gboolean
card_fails (const gchar *function, gint device)
{
  return stand_in.failing_card == &stand_in.cards[device] &&
         g_strcmp0 (function, stand_in.failing_function) == 0;
}

#define LOCK G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex)
#define ENTER_DRIVER                                                                               \
  LOCK;                                                                                            \
  if (fails (__func__))                                                                            \
  return stand_in.result
#define ENTER                                                                                      \
  ENTER_DRIVER;                                                                                    \
  g_assert_cmpint (stand_in.n_contexts, ==, 1);                                                    \
  g_assert_nonnull (g_private_get (&current));                                                     \
  if (stand_in.context_is_lost)                                                                    \
  return CUDA_ERROR_UNKNOWN

/* What is given back counts as gone even if the call fails, since nothing more can be done. */
static CUresult
release (const gchar *function)
{
  g_assert_cmpint (stand_in.n_contexts, ==, 1);
  stand_in.n_live--;
  if (fails (function))
    return stand_in.result;

  return stand_in.context_is_lost ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

static gpointer
acquire (void)
{
  stand_in.n_live++;
  return &stand_in;
}

static guint8 *
as_pointer (CUdeviceptr memory)
{
  return (guint8 *) (guintptr) memory; /* NOLINT(performance-no-int-to-ptr) */
}

static gsize
page_size (void)
{
#ifdef G_OS_WIN32
  return 4096;
#else
  return (gsize) sysconf (_SC_PAGESIZE);
#endif
}

/* With a page before and after that may not be touched. */
static guint8 *
map_guarded (gsize bytes)
{
#ifdef G_OS_WIN32
  guint8 *mapping = VirtualAlloc (NULL, bytes + 2 * page_size (), MEM_RESERVE, PAGE_NOACCESS);

  g_assert_nonnull (VirtualAlloc (mapping + page_size (), bytes, MEM_COMMIT, PAGE_READWRITE));
#else
  guint8 *mapping =
      mmap (NULL, bytes + 2 * page_size (), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  g_assert_cmpint (mprotect (mapping + page_size (), bytes, PROT_READ | PROT_WRITE), ==, 0);
#endif

  return mapping + page_size ();
}

static void
unmap_guarded (guint8 *start, G_GNUC_UNUSED gsize bytes)
{
#ifdef G_OS_WIN32
  VirtualFree (start - page_size (), 0, MEM_RELEASE);
#else
  munmap (start - page_size (), bytes + 2 * page_size ());
#endif
}

static gsize
round_up (gsize bytes, gsize step)
{
  return (bytes + step - 1) / step * step;
}

/* Memory ends at a page that may not be touched, and starts with a pattern. */
CUresult
cuMemAlloc_v2 (CUdeviceptr *memory, gsize bytes)
{
  const gsize size  = round_up (bytes, 16);
  const gsize pages = round_up (size, page_size ());
  guint8     *mapping;

  ENTER;
  if (size > stand_in.memory - allocated)
    return CUDA_ERROR_OUT_OF_MEMORY;

  mapping = map_guarded (pages);
  memset (mapping, 0xfd, pages);

  *memory = (guintptr) (mapping + pages - size);
  allocated += size;
  stand_in.most_bytes = MAX (stand_in.most_bytes, size);
  if (! sizes)
    sizes = g_hash_table_new (NULL, NULL);
  g_hash_table_insert (sizes, as_pointer (*memory), as_pointer (size));
  acquire ();

  return CUDA_SUCCESS;
}

CUresult
cuMemFree_v2 (CUdeviceptr memory)
{
  LOCK;
  const gsize size  = GPOINTER_TO_SIZE (g_hash_table_lookup (sizes, as_pointer (memory)));
  const gsize pages = round_up (size, page_size ());

  g_assert_true (g_hash_table_remove (sizes, as_pointer (memory)));
  unmap_guarded (as_pointer (memory) + size - pages, pages);
  allocated -= size;

  return release (__func__);
}

CUresult
cuMemGetInfo_v2 (gsize *available, gsize *total)
{
  ENTER;
  *available = stand_in.memory - allocated;
  *total     = stand_in.memory;
  return CUDA_SUCCESS;
}

CUresult
cuMemHostAlloc (gpointer *memory, gsize bytes, G_GNUC_UNUSED guint flags)
{
  ENTER;
  acquire ();
  *memory = g_malloc (bytes);
  return CUDA_SUCCESS;
}

CUresult
cuMemFreeHost (gpointer memory)
{
  LOCK;
  g_free (memory);
  return release (__func__);
}

CUresult
cuMemcpyHtoDAsync_v2 (CUdeviceptr to, gconstpointer from, gsize bytes,
                      G_GNUC_UNUSED CUstream stream)
{
  ENTER;
  memcpy (as_pointer (to), from, bytes);
  return CUDA_SUCCESS;
}

CUresult
cuMemcpyDtoHAsync_v2 (gpointer to, CUdeviceptr from, gsize bytes, G_GNUC_UNUSED CUstream stream)
{
  ENTER;
  memcpy (to, as_pointer (from), bytes);
  return CUDA_SUCCESS;
}

CUresult
cuModuleGetFunction (CUfunction *function, G_GNUC_UNUSED CUmodule module, const gchar *name)
{
  ENTER;
  *function = g_hash_table_lookup (kernels, name);
  if (! *function)
    g_printerr ("# There is no kernel %s\n", name);
  g_hash_table_remove (unused_kernels, name);
  g_hash_table_add (loaded_kernels, *function);

  return *function ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult
cuLaunchKernel (CUfunction function, guint blocks_x, guint blocks_y, guint blocks_z,
                guint threads_x, guint threads_y, guint threads_z, guint shared,
                G_GNUC_UNUSED CUstream stream, gpointer *parameters, gpointer *extra)
{
  ENTER;
  g_assert_true (blocks_x > 0 && blocks_x <= G_MAXINT && blocks_y * blocks_z == 1);
  g_assert_true (threads_y * threads_z == 1 && shared == 0 && ! extra);
  g_assert_true (g_hash_table_contains (loaded_kernels, function));

  stand_in.n_launches++;
  stand_in.most_blocks = MAX (stand_in.most_blocks, blocks_x);

  if (stand_in.block_microseconds > 0 || stand_in.skips_kernels)
    {
      if (! stand_in.skips_kernels)
        g_usleep ((gulong) blocks_x * stand_in.block_microseconds);
      return CUDA_SUCCESS;
    }

  /* Backwards, since no kernel may count on an order. */
  blockDim.x = threads_x;
  for (blockIdx.x = blocks_x; blockIdx.x-- > 0;)
    stand_in_run_block ((StandInKernel) function, parameters);

  return CUDA_SUCCESS;
}

CUresult
cuGetErrorString (G_GNUC_UNUSED CUresult result, const gchar **text)
{
  *text = "as the test asked";
  return CUDA_SUCCESS;
}

CUresult
cuDevicePrimaryCtxRelease_v2 (gint device)
{
  LOCK;
  g_assert_cmpint (device, ==, stand_in.opened_card);
  g_assert_cmpint (stand_in.n_live, ==, 0);
  g_assert_cmpint (stand_in.n_modules, ==, 0);

  g_hash_table_remove_all (loaded_kernels);
  stand_in.context_is_lost = FALSE;
  g_assert_true (g_atomic_int_dec_and_test (&stand_in.n_contexts));

  return fails (__func__) ? stand_in.result : CUDA_SUCCESS;
}

CUresult
cuCtxSetCurrent (CUcontext context)
{
  g_assert_nonnull (context);
  g_private_set (&current, context);

  ENTER;
  return CUDA_SUCCESS;
}

CUresult
cuModuleUnload (G_GNUC_UNUSED CUmodule module)
{
  LOCK;
  stand_in.n_modules--;
  return fails (__func__) ? stand_in.result : CUDA_SUCCESS;
}

static gint
get_attribute (const StandInCard *card, gint attribute)
{
  switch (attribute)
    {
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE:
      return 1500000;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      return card->multiprocessors;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return card->capability / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      return card->capability % 10;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR:
      return card->shared_kilobytes << 10;
    default:
      g_error ("The stand-in lacks attribute %d", attribute);
    }
}

/* The rest only fill in an answer. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define ANSWER(name, parameters, statement)                                                        \
  CUresult name parameters                                                                         \
  {                                                                                                \
    ENTER;                                                                                         \
    statement;                                                                                     \
    return CUDA_SUCCESS;                                                                           \
  }
#define ANSWER_WITHOUT_CONTEXT(name, parameters, statement)                                        \
  CUresult name parameters                                                                         \
  {                                                                                                \
    ENTER_DRIVER;                                                                                  \
    statement;                                                                                     \
    return CUDA_SUCCESS;                                                                           \
  }
#define DESTROY(name, parameters)                                                                  \
  CUresult name parameters                                                                         \
  {                                                                                                \
    LOCK;                                                                                          \
    return release (__func__);                                                                     \
  }

/* clang-format off */
/* NOLINTBEGIN(misc-unused-parameters) */
ANSWER_WITHOUT_CONTEXT (cuInit, (guint flags), )
ANSWER_WITHOUT_CONTEXT (cuDriverGetVersion, (gint *version), *version = stand_in.version)
ANSWER_WITHOUT_CONTEXT (cuDeviceGetCount, (gint *count), *count = stand_in.n_cards)
ANSWER_WITHOUT_CONTEXT (cuDeviceGet, (gint *device, gint ordinal), *device = ordinal)
ANSWER_WITHOUT_CONTEXT (cuDeviceGetName, (gchar *name, gint length, gint device),
                        if (card_fails (__func__, device)) return stand_in.result;
                        g_strlcpy (name, stand_in.cards[device].name, (gsize) length))
ANSWER_WITHOUT_CONTEXT (cuDeviceGetAttribute, (gint *value, gint attribute, gint device),
                        *value = get_attribute (&stand_in.cards[device], attribute))
ANSWER_WITHOUT_CONTEXT (cuDevicePrimaryCtxRetain, (CUcontext *context, gint device),
                        if (card_fails (__func__, device)) return stand_in.result;
                        *context = (CUcontext) &stand_in; stand_in.opened_card = device;
                        stand_in.n_contexts_made++; g_atomic_int_inc (&stand_in.n_contexts))
ANSWER (cuModuleLoadData, (CUmodule *module, gconstpointer image),
        g_assert_nonnull (*module = (CUmodule) image); stand_in.n_modules++)
ANSWER (cuOccupancyMaxPotentialBlockSize, (gint *blocks, gint *threads, CUfunction function,
                                           gsize (*shared) (gint), gsize fixed_shared, gint limit),
        *blocks = MULTIPROCESSORS; *threads = 96)
ANSWER (cuStreamCreate, (CUstream *stream, guint flags), *stream = acquire ())
ANSWER (cuStreamQuery, (CUstream stream), if (stand_in.is_slow) return CUDA_ERROR_NOT_READY)
ANSWER (cuStreamSynchronize, (CUstream stream), g_assert_nonnull (stream); stand_in.n_spins++)
ANSWER (cuEventCreate, (CUevent *event, guint flags), *event = acquire ();
        if (flags & CU_EVENT_BLOCKING_SYNC) *event = (CUevent) &blocking_event)
ANSWER (cuEventRecord, (CUevent event, CUstream stream), g_assert_nonnull (event))
ANSWER (cuEventQuery, (CUevent event), g_assert_nonnull (event);
        if (stand_in.is_slow) return CUDA_ERROR_NOT_READY)
ANSWER (cuEventSynchronize, (CUevent event), g_assert_nonnull (event);
        if (event == (CUevent) &blocking_event) stand_in.n_sleeps++; else stand_in.n_spins++)
ANSWER (cuEventElapsedTime, (gfloat *milliseconds, CUevent start, CUevent end), *milliseconds = 1.0f)
DESTROY (cuStreamDestroy_v2, (CUstream stream))
DESTROY (cuEventDestroy_v2, (CUevent event))
/* NOLINTEND(misc-unused-parameters) */
/* clang-format on */
