#include <glib/gi18n-lib.h>
#include <gmodule.h>

#include "gpu/backends/cuda/cuda-driver.h"
#include "gpu/core/gpu.h"
#include "gpu/core/image.h"

#ifdef G_OS_WIN32
#define DRIVER_LIBRARY "nvcuda.dll"
#else
#define DRIVER_LIBRARY "libcuda.so.1"
#endif

GpufCuda gpuf_cuda;

static gint    card;
static gint    started; /* atomic */
static gint    present; /* atomic */
static GError *failure; /* atomic, and set once: why the GPU cannot be used */

static GMutex      kernels_mutex;
static GHashTable *modules;
static GHashTable *kernels;

static GError *
explain (CUresult result, const gchar *call)
{
  const gchar *text = NULL;

  if (gpuf_cuda.cuGetErrorString (result, &text) != CUDA_SUCCESS || ! text)
    text = _ ("unknown error");

  switch (result)
    {
    case CUDA_ERROR_OUT_OF_MEMORY:
      if (g_str_equal (call, "cuMemHostAlloc"))
        return g_error_new_literal (
            GPUF_ERROR, GPUF_ERROR_GPU,
            _ ("There is not enough memory for copying to the graphics card. "
               "Close other images or programs, or use the CPU."));
      return g_error_new_literal (GPUF_ERROR, GPUF_ERROR_GPU,
                                  _ ("The graphics card is out of memory. "
                                     "Close other programs that use it, or use the CPU."));

    case CUDA_ERROR_NO_DEVICE:
    case CUDA_ERROR_STUB_LIBRARY:
      return g_error_new_literal (GPUF_ERROR, GPUF_ERROR_NO_GPU,
                                  _ ("The NVIDIA driver finds no graphics card. "
                                     "Check that nvidia-smi lists one, or use the CPU."));

    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
      return g_error_new (GPUF_ERROR, GPUF_ERROR_NO_GPU,
                          _ ("The NVIDIA driver refuses this build's kernels for the %s (%s). "
                             "Update the driver, or rebuild GPU Filters with a CUDA toolkit "
                             "that supports this card."),
                          gpuf_cuda.name, text);

    default:
      return g_error_new (GPUF_ERROR, GPUF_ERROR_GPU,
                          _ ("The GPU failed in %s (%s). Restart GIMP to try it again; if it keeps "
                             "failing, restart the computer or update the NVIDIA driver."),
                          call, text);
    }
}

static void
give_up (const GError *error)
{
  GError *copy = g_error_copy (error);

  if (! g_atomic_pointer_compare_and_exchange (&failure, NULL, copy))
    g_error_free (copy);
}

gboolean
gpuf_cuda_check (CUresult result, const gchar *call, GError **error)
{
  g_autoptr (GError) explained = NULL;

  if (result == CUDA_SUCCESS)
    return TRUE;

  explained = explain (result, call);
  if (result != CUDA_ERROR_OUT_OF_MEMORY)
    give_up (explained);
  if (error && ! *error)
    *error = g_steal_pointer (&explained);

  return FALSE;
}

gboolean
gpuf_cuda_enter (GError **error)
{
  return GPUF_CUDA (error, cuCtxSetCurrent, gpuf_cuda.context);
}

static gboolean
refuse_old_driver (GError **error)
{
  g_set_error (error, GPUF_ERROR, GPUF_ERROR_NO_GPU,
               _ ("The NVIDIA driver is too old for this build. "
                  "Install one that supports CUDA %d, or use the CPU."),
               gpuf_cuda_toolkit);
  return FALSE;
}

static gboolean
open_driver (GError **error)
{
  const gchar *path     = g_getenv ("GPU_FILTERS_DRIVER");
  gboolean     complete = TRUE;
  GModule     *library;

  if (gpuf_cuda_toolkit == 0)
    {
      g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_NO_GPU,
                           _ ("GPU Filters was built without CUDA. Install the CUDA toolkit "
                              "and build it again, or use the CPU."));
      return FALSE;
    }

  library = g_module_open (path ? path : DRIVER_LIBRARY, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  if (! library)
    {
      g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_NO_GPU,
                           _ ("No NVIDIA driver was found. "
                              "Install it if you have an NVIDIA card, or use the CPU."));
      return FALSE;
    }
  g_module_make_resident (library);

#define LOAD(name, suffix, parameters)                                                             \
  complete &= g_module_symbol (library, #name #suffix, (gpointer *) &gpuf_cuda.name);
  GPUF_CUDA_FUNCTIONS (LOAD)
#undef LOAD

  g_atomic_int_set (&present, TRUE);
  return complete || refuse_old_driver (error);
}

static gboolean
initialize_driver (GError **error)
{
  const CUresult result = gpuf_cuda.cuInit (0);
  gint           version;

  if (result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_STUB_LIBRARY)
    g_atomic_int_set (&present, FALSE);

  return gpuf_cuda_check (result, "cuInit", error) &&
         GPUF_CUDA (error, cuDriverGetVersion, &version) &&
         (version / 1000 >= gpuf_cuda_toolkit || refuse_old_driver (error));
}

/* One digit is a card's number, since models have longer ones. */
static gboolean
is_named (gint number, const gchar *name, const gchar *wanted)
{
  g_autofree gchar *folded = g_ascii_strdown (name, -1);
  g_autofree gchar *part   = g_ascii_strdown (wanted, -1);

  if (g_ascii_isdigit (wanted[0]) && ! wanted[1])
    return g_ascii_digit_value (wanted[0]) == number;

  return strstr (folded, part) != NULL;
}

static gboolean
refuse_name (const gchar *wanted, const gchar *cards, GError **error)
{
  g_autofree gchar *shown = g_utf8_make_valid (wanted, -1);

  g_set_error (error, GPUF_ERROR, GPUF_ERROR_NO_GPU,
               _ ("GPU_FILTERS_DEVICE names the card “%s”, but there is none such. "
                  "Choose from: %s."),
               shown, cards);
  return FALSE;
}

/* The strongest of those that GPU_FILTERS_DEVICE names, or of all. */
static gboolean
open_card (GError **error)
{
  const gchar *setting      = g_getenv ("GPU_FILTERS_DEVICE");
  const gchar *wanted       = setting && strchr (setting, ':') ? strchr (setting, ':') + 1 : "";
  g_autoptr (GString) cards = g_string_new (NULL);
  gint count;
  gint best = -1;

  if (! GPUF_CUDA (error, cuDeviceGetCount, &count))
    return FALSE;
  if (count == 0)
    return gpuf_cuda_check (CUDA_ERROR_NO_DEVICE, "cuDeviceGetCount", error);

  for (gint i = 0; i < count; i++)
    {
      gchar   name[sizeof gpuf_cuda.name] = "";
      gint    device, units, kilohertz;
      gdouble rate;

      if (! GPUF_CUDA (error, cuDeviceGet, &device, i) ||
          ! GPUF_CUDA (error, cuDeviceGetName, name, sizeof name - 1, device) ||
          ! GPUF_CUDA (error, cuDeviceGetAttribute, &units,
                       CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device) ||
          ! GPUF_CUDA (error, cuDeviceGetAttribute, &kilohertz, CU_DEVICE_ATTRIBUTE_CLOCK_RATE,
                       device))
        return FALSE;

      g_string_append_printf (cards, "%s%d (%s)", i > 0 ? ", " : "", i, name);

      /* No supported card has fewer than 64 lanes a multiprocessor. */
      rate = 64.0 * MAX (units, 1) * MAX (kilohertz, 100000) / 1e6;
      if (is_named (i, name, wanted) && (best < 0 || rate > gpuf_cuda.instructions_per_nanosecond))
        {
          best                                  = device;
          gpuf_cuda.multiprocessors             = MAX (units, 1);
          gpuf_cuda.instructions_per_nanosecond = rate;
          g_strlcpy (gpuf_cuda.name, name, sizeof gpuf_cuda.name);
        }
    }

  if (best < 0)
    return refuse_name (wanted, cards->str, error);

  card = best;
  return GPUF_CUDA (error, cuDevicePrimaryCtxRetain, &gpuf_cuda.context, best);
}

const gchar *
gpuf_gpu_start (GError **error)
{
  static GMutex mutex;
  g_autoptr (GError) cause = NULL;
  const GError *lasting;

  g_mutex_lock (&mutex);
  if (! g_atomic_int_get (&started) && ! g_atomic_pointer_get (&failure))
    {
      if (open_driver (&cause) && initialize_driver (&cause) && open_card (&cause))
        g_atomic_int_set (&started, TRUE);
      else if (cause->code == GPUF_ERROR_NO_GPU)
        give_up (cause);
    }
  g_mutex_unlock (&mutex);

  /* A card that was only too full to start gets another try next time. */
  lasting = g_atomic_pointer_get (&failure);
  if (! lasting && ! cause)
    return gpuf_cuda.name;

  g_propagate_error (error, g_error_copy (lasting ? lasting : cause));
  return NULL;
}

void
gpuf_gpu_shut_down (void)
{
  g_autoptr (GError) stopped = g_error_new_literal (GPUF_ERROR, GPUF_ERROR_NO_GPU, "GPU stopped");

  give_up (stopped);
  if (g_atomic_int_compare_and_exchange (&started, TRUE, FALSE))
    GPUF_CUDA (NULL, cuDevicePrimaryCtxRelease, card);
}

gboolean
gpuf_gpu_is_started (void)
{
  return g_atomic_int_get (&started) || g_atomic_pointer_get (&failure);
}

gboolean
gpuf_gpu_is_present (void)
{
  return g_atomic_int_get (&present);
}

gint
gpuf_gpu_get_driver_version (void)
{
  gint version = 0;

  GPUF_CUDA (NULL, cuDriverGetVersion, &version);
  return version;
}

gint
gpuf_gpu_get_toolkit (void)
{
  return gpuf_cuda_toolkit;
}

static CUmodule
get_module (const gchar *name, GError **error)
{
  CUmodule      module = g_hash_table_lookup (modules, name);
  gconstpointer image  = NULL;

  if (module)
    return module;

  for (const GpufCudaModule *entry = gpuf_cuda_modules; entry->name; entry++)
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
  G_GNUC_UNUSED   g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kernels_mutex);
  GpufCudaKernel *kernel;
  CUmodule        module;
  CUfunction      function;
  gint            blocks, threads;

  if (! kernels)
    {
      modules = g_hash_table_new (g_str_hash, g_str_equal);
      kernels = g_hash_table_new (g_str_hash, g_str_equal);
    }

  kernel = g_hash_table_lookup (kernels, name);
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
