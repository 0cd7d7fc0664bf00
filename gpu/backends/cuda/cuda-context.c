/*          first holder              any call fails            last holder leaves
 *  closed ---------------> open ----------------------> lost ----------------------> closed
 *         <---------------
 *          idle, and unheld
 *
 * The context is replaced only when nobody holds it, so no memory, stream or kernel outlives it.
 */

#include "gpu/backends/cuda/cuda-context.h"

#include "gpu/core/exit-guard.h"
#include "gpu/core/gpu.h"
#include "gpu/core/image.h"

/* Pauses after a failure, in units of gpuf_gpu_get_idle_time(). They double from one to the other.
 */
#define SHORTEST_PAUSE 0.125
#define LONGEST_PAUSE  16.0

/* Held while the context opens or closes, which is slow. It is taken before the other two. */
static GMutex       context_mutex;
static guint        n_holders;
static CUcontext    context;
static GpufCudaCard card;

/* Never held for long, since the dialog's thread takes it. */
static GMutex state_mutex;
static struct
{
  gdouble  rate;
  gboolean is_open;
  GError  *failure;   /* the first since a context last opened */
  gint64   failed_at; /* by the calendar, since the monotonic clock stands still in a suspend */
  gint64   pause;
} state;
static gint has_worked; /* atomic */

static GMutex      kernels_mutex;
static GHashTable *modules;
static GHashTable *kernels;

#define LOCK(mutex) G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (mutex)

static gboolean
is_for_good (const GError *failure)
{
  return g_error_matches (failure, GPUF_ERROR, GPUF_ERROR_NO_GPU);
}

/* A suspend is over by the time it shows. Whatever keeps failing may also freeze the screen. */
static void
plan_next_try (void)
{
  const gint64   now       = g_get_real_time ();
  const gdouble  unit      = (gdouble) gpuf_gpu_get_idle_time ();
  const gint64   shortest  = (gint64) (SHORTEST_PAUSE * unit);
  const gint64   longest   = (gint64) (LONGEST_PAUSE * unit);
  const gboolean is_repeat = now - state.failed_at < state.pause + longest;

  if (is_repeat)
    state.pause = CLAMP (2 * state.pause, shortest, longest);
  else
    state.pause = state.is_open && g_atomic_int_get (&has_worked) ? 0 : shortest;
  state.failed_at = now;
}

static void
note_failure (const GError *error)
{
  LOCK (&state_mutex);

  /* Each holder of a lost context finds out for itself. */
  if (! state.is_open || ! state.failure)
    plan_next_try ();

  if (is_for_good (error) && ! is_for_good (state.failure))
    g_clear_error (&state.failure);
  if (! state.failure)
    state.failure = g_error_copy (error);
}

/* Whether the failure still keeps callers off the GPU. It needs the state's mutex. */
static gboolean
is_refusing (void)
{
  return state.failure && (state.is_open || is_for_good (state.failure) ||
                           ABS (g_get_real_time () - state.failed_at) < state.pause);
}

static gboolean
refuse (GError **error)
{
  LOCK (&state_mutex);

  if (! is_refusing ())
    return FALSE;

  g_propagate_error (error, g_error_copy (state.failure));
  return TRUE;
}

gboolean
gpuf_cuda_check (CUresult result, const gchar *call, GError **error)
{
  g_autoptr (GError) explained = NULL;

  if (gpuf_cuda_succeeded (result, call, &explained))
    return TRUE;

  if (result != CUDA_ERROR_OUT_OF_MEMORY)
    note_failure (explained);
  if (error && ! *error)
    *error = g_steal_pointer (&explained);

  return FALSE;
}

gboolean
gpuf_cuda_enter (GError **error)
{
  return GPUF_CUDA (error, cuCtxSetCurrent, context);
}

void
gpuf_cuda_note_success (void)
{
  g_atomic_int_set (&has_worked, TRUE);
}

const GpufCudaCard *
gpuf_cuda_get_card (void)
{
  return &card;
}

static gboolean
open_driver_once (GError **error)
{
  static gboolean is_open;

  if (! is_open && (is_open = gpuf_cuda_open_driver (error)))
    gpuf_exit_guard_follow_driver (GPUF_DRIVER_INITIALIZED);

  return is_open;
}

/* A card that refuses, as when another program has it to itself, is passed over for the next best.
 * The error is then the best one's.
 */
static gboolean
retain_best_card (CUcontext *opened, GError **error)
{
  g_autoptr (GArray) refusing = g_array_new (FALSE, FALSE, sizeof (gint));
  g_autoptr (GError) first    = NULL;
  GpufCudaCard chosen;

  while (gpuf_cuda_choose_card (&chosen, refusing, first ? NULL : &first))
    {
      card                = chosen;
      gpuf_cuda.card_name = card.name;
      if (GPUF_CUDA_ASK (&first, cuDevicePrimaryCtxRetain, opened, card.device))
        return TRUE;
      g_array_append_val (refusing, card.device);
    }

  g_propagate_error (error, g_steal_pointer (&first));
  return FALSE;
}

static gboolean
open_context (GError **error)
{
  g_autoptr (GError) cause = NULL;
  CUcontext opened;

  if (! open_driver_once (&cause) || ! retain_best_card (&opened, &cause))
    {
      note_failure (cause);
      if (! refuse (error))
        g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  gpuf_exit_guard_follow_driver (GPUF_DRIVER_HAS_CONTEXT);
  context = opened;
  modules = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  kernels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_atomic_int_set (&has_worked, FALSE);

  g_mutex_lock (&state_mutex);
  g_clear_error (&state.failure);
  state.is_open = TRUE;
  state.rate    = card.instructions_per_nanosecond;
  g_mutex_unlock (&state_mutex);

  return TRUE;
}

/* If a call fails here, there is nothing more to do, and no reason not to open another context. */
static void
close_context_if_unheld (void)
{
  GHashTableIter iter;
  gpointer       module;

  if (! context || n_holders > 0)
    return;

  g_mutex_lock (&state_mutex);
  state.is_open = FALSE;
  g_mutex_unlock (&state_mutex);

  /* The modules would stay if another library in this process used the same context. */
  gpuf_cuda.cuCtxSetCurrent (context);
  for (g_hash_table_iter_init (&iter, modules); g_hash_table_iter_next (&iter, NULL, &module);)
    gpuf_cuda.cuModuleUnload (module);
  gpuf_cuda.cuDevicePrimaryCtxRelease (card.device);

  context = NULL;
  g_clear_pointer (&modules, g_hash_table_unref);
  g_clear_pointer (&kernels, g_hash_table_unref);
}

const gchar *
gpuf_gpu_hold (GError **error)
{
  LOCK (&context_mutex);

  if (refuse (error) || (! context && ! open_context (error)))
    return NULL;

  n_holders++;
  return card.name;
}

void
gpuf_gpu_unhold (void)
{
  LOCK (&context_mutex);

  n_holders--;
  if (gpuf_gpu_is_lost ())
    close_context_if_unheld ();
}

void
gpuf_gpu_let_go (void)
{
  LOCK (&context_mutex);

  close_context_if_unheld ();
}

void
gpuf_gpu_shut_down (void)
{
  g_autoptr (GError) stopped = g_error_new_literal (GPUF_ERROR, GPUF_ERROR_NO_GPU, "GPU stopped");
  LOCK (&context_mutex);

  note_failure (stopped);
  close_context_if_unheld ();
}

gboolean
gpuf_gpu_is_lost (void)
{
  LOCK (&state_mutex);

  return state.is_open && state.failure;
}

gboolean
gpuf_gpu_is_started (void)
{
  LOCK (&state_mutex);

  return state.is_open || is_refusing ();
}

gdouble
gpuf_gpu_get_rate (void)
{
  LOCK (&state_mutex);

  return state.rate;
}

static CUmodule
get_module (const gchar *name, GError **error)
{
  CUmodule      module = g_hash_table_lookup (modules, name);
  gconstpointer image  = NULL;

  if (module)
    return module;

  for (const GpufCudaModule *entry = gpuf_cuda_build.modules; entry->name; entry++)
    if (g_str_equal (entry->name, name))
      image = entry->image;

  if (! GPUF_CUDA (error, cuModuleLoadData, &module, image))
    return NULL;

  g_hash_table_insert (modules, g_strdup (name), module);
  return module;
}

const GpufCudaKernel *
gpuf_cuda_get_kernel (const gchar *module_name, const gchar *name, GError **error)
{
  LOCK (&kernels_mutex);
  GpufCudaKernel *kernel = g_hash_table_lookup (kernels, name);
  CUmodule        module;
  CUfunction      function;
  gint            blocks, threads;

  if (kernel)
    return kernel;

  module = get_module (module_name, error);
  if (! module || ! GPUF_CUDA (error, cuModuleGetFunction, &function, module, name) ||
      ! GPUF_CUDA (error, cuOccupancyMaxPotentialBlockSize, &blocks, &threads, function, NULL, 0,
                   GPUF_BLOCK))
    return NULL;

  kernel               = g_new (GpufCudaKernel, 1);
  kernel->function     = function;
  kernel->best_threads = (guint) MAX (threads / GPUF_WARP, 1) * GPUF_WARP;
  g_hash_table_insert (kernels, g_strdup (name), kernel);

  return kernel;
}
