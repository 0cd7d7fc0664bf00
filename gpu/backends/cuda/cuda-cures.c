#include "gpu/backends/cuda/cuda-cures.h"

#include <glib/gi18n-lib.h>

GpufCudaSystem
gpuf_cuda_get_system (void)
{
#ifdef G_OS_WIN32
  return (GpufCudaSystem){ .is_windows = TRUE };
#else
  return (GpufCudaSystem){
    .is_flatpak        = g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS),
    .has_kernel_driver = g_file_test ("/dev/nvidiactl", G_FILE_TEST_EXISTS),
    .has_uvm           = g_file_test ("/dev/nvidia-uvm", G_FILE_TEST_EXISTS),
  };
#endif
}

static GError *
no_gpu (const gchar *message)
{
  return g_error_new_literal (GPUF_ERROR, GPUF_ERROR_NO_GPU, message);
}

/* The sandbox gets the driver's libraries from an extension of exactly the host's version. */
static GError *
explain_flatpak_driver (void)
{
  return no_gpu (_ ("Flatpak lacks its own copy of this NVIDIA driver. "
                    "Run “flatpak update”, and restart GIMP."));
}

GError *
gpuf_cuda_explain_no_library (const GpufCudaSystem *system)
{
  if (system->has_kernel_driver && system->is_flatpak)
    return explain_flatpak_driver ();
  if (system->has_kernel_driver)
    return no_gpu (_ ("No NVIDIA driver for CUDA was found, only one for graphics. Install the "
                      "package that holds libcuda.so.1 (libcuda1 on Debian), or use the CPU."));
  if (system->is_windows)
    return no_gpu (_ ("No NVIDIA driver was found. Install it from nvidia.com/drivers "
                      "if you have an NVIDIA card, or use the CPU."));

  return no_gpu (_ ("No NVIDIA driver was found. "
                    "Install it if you have an NVIDIA card, or use the CPU."));
}

GError *
gpuf_cuda_explain_old_driver (gint toolkit)
{
  return g_error_new (GPUF_ERROR, GPUF_ERROR_NO_GPU,
                      _ ("The NVIDIA driver is too old for this build. "
                         "Install one that supports CUDA %d, or use the CPU."),
                      toolkit / 1000);
}

/* Returns NULL if the system shows no cause. */
static GError *
explain_failed_start (const GpufCudaSystem *system, CUresult result)
{
  const gboolean mismatch = result == CUDA_ERROR_SYSTEM_DRIVER_MISMATCH ||
                            result == CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE;

  if (mismatch && system->is_flatpak)
    return explain_flatpak_driver ();
  if (mismatch)
    return no_gpu (_ ("The NVIDIA driver was updated, and its old version is still running. "
                      "Restart the computer."));
  if (system->has_kernel_driver && ! system->has_uvm)
    return no_gpu (_ ("NVIDIA’s module nvidia_uvm is not loaded, and a Flatpak or Snap cannot load "
                      "it. Run “nvidia-modprobe -u -c 0” in a terminal, and restart GIMP."));

  return NULL;
}

GError *
gpuf_cuda_explain (const GpufCudaSystem *system, CUresult result, const gchar *call,
                   const gchar *text)
{
  GError *error;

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
      if (system->is_windows)
        return no_gpu (_ ("The NVIDIA driver finds no graphics card. "
                          "Check that Device Manager shows one as enabled, or use the CPU."));
      return no_gpu (_ ("The NVIDIA driver finds no graphics card. "
                        "Check that nvidia-smi lists one, or use the CPU."));

    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    case CUDA_ERROR_JIT_COMPILATION_DISABLED:
      return g_error_new (GPUF_ERROR, GPUF_ERROR_NO_GPU,
                          _ ("The NVIDIA driver refuses this build's kernels for the %s (%s). "
                             "Update the driver, or rebuild GPU Filters with a CUDA toolkit "
                             "that supports this card."),
                          gpuf_cuda.card_name, text);

    default:
      if (g_str_equal (call, "cuInit") && (error = explain_failed_start (system, result)))
        return error;

      return g_error_new (GPUF_ERROR, GPUF_ERROR_GPU,
                          _ ("The GPU failed in %s (%s), and will be tried again. Restart GIMP if "
                             "it keeps failing, and then the computer."),
                          call, text);
    }
}
