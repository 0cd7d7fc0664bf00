#include "gpu/backends/cuda/cuda-driver.h"

#include <glib/gi18n-lib.h>
#include <gmodule.h>

#ifdef G_OS_WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#endif

#include "gpu/backends/cuda/cuda-build.h"
#include "gpu/backends/cuda/cuda-cures.h"

GpufCuda gpuf_cuda = { .card_name = "GPU" };

static gint present; /* atomic */

gboolean
gpuf_cuda_succeeded (CUresult result, const gchar *call, GError **error)
{
  if (result != CUDA_SUCCESS && error && ! *error)
    {
      const GpufCudaSystem system = gpuf_cuda_get_system ();
      const gchar         *text   = NULL;

      if (gpuf_cuda.cuGetErrorString (result, &text) != CUDA_SUCCESS || ! text)
        text = _ ("unknown error");
      *error = gpuf_cuda_explain (&system, result, call, text);
    }

  return result == CUDA_SUCCESS;
}

static GModule *
open_library (const gchar *name)
{
  return g_module_open (name, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
}

#ifdef G_OS_WIN32
/* GModule alone would also search the current folder and PATH, for this DLL and for its own. */
static GModule *
open_installed_library (void)
{
  HMODULE           loaded = LoadLibraryExW (L"nvcuda.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
  wchar_t           wide_path[MAX_PATH];
  g_autofree gchar *path = NULL;

  if (loaded && GetModuleFileNameW (loaded, wide_path, G_N_ELEMENTS (wide_path)) > 0)
    path = g_utf16_to_utf8 (wide_path, -1, NULL, NULL, NULL);

  return path ? open_library (path) : NULL;
}
#else
static GModule *
open_installed_library (void)
{
  return open_library ("libcuda.so.1");
}
#endif

static gboolean
load_functions (GError **error)
{
  const gchar *path     = g_getenv ("GPU_FILTERS_DRIVER");
  GModule     *library  = path ? open_library (path) : open_installed_library ();
  gboolean     complete = TRUE;

  if (! library)
    {
      /* A library that was named is missing for no fault of the system's. */
      const GpufCudaSystem system = path ? (GpufCudaSystem){ 0 } : gpuf_cuda_get_system ();

      g_atomic_int_set (&present, system.has_kernel_driver);
      g_propagate_error (error, gpuf_cuda_explain_no_library (&system));
      return FALSE;
    }
  g_module_make_resident (library);

#define LOAD(name, suffix, parameters)                                                             \
  complete &= g_module_symbol (library, #name #suffix, (gpointer *) &gpuf_cuda.name);
  GPUF_CUDA_FUNCTIONS (LOAD)
#undef LOAD

  g_atomic_int_set (&present, TRUE);
  if (! complete)
    g_propagate_error (error, gpuf_cuda_explain_old_driver (gpuf_cuda_build.toolkit));

  return complete;
}

gboolean
gpuf_cuda_open_driver (GError **error)
{
  CUresult result;

  if (gpuf_cuda_build.toolkit == 0)
    {
      g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_NO_GPU,
                           _ ("GPU Filters was built without CUDA. "
                              "Install a build that has it, or use the CPU."));
      return FALSE;
    }

  if (! load_functions (error))
    return FALSE;

  result = gpuf_cuda.cuInit (0);
  if (result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_STUB_LIBRARY)
    g_atomic_int_set (&present, FALSE);

  return gpuf_cuda_succeeded (result, "cuInit", error) &&
         GPUF_CUDA_ASK (error, cuDriverGetVersion, &gpuf_cuda.version);
}

gboolean
gpuf_gpu_is_present (void)
{
  return g_atomic_int_get (&present);
}

gint
gpuf_gpu_get_driver_version (void)
{
  return gpuf_cuda.version;
}

gint
gpuf_gpu_get_toolkit (void)
{
  return gpuf_cuda_build.toolkit / 1000;
}
