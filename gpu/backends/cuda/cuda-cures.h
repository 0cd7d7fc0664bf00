/* Why the driver cannot be used, and what this computer's user can do about it. */

#pragma once

#include "gpu/backends/cuda/cuda-driver.h"

typedef struct
{
  gboolean is_windows;
  gboolean is_flatpak;
  gboolean has_kernel_driver; /* Linux's module nvidia is loaded */
  gboolean has_uvm;           /* and so is nvidia_uvm, which CUDA needs and graphics do not */
} GpufCudaSystem;

GpufCudaSystem gpuf_cuda_get_system (void);

GError *gpuf_cuda_explain_no_library (const GpufCudaSystem *system);
GError *gpuf_cuda_explain_old_driver (gint toolkit);

/* The text is the driver's own for that result. */
GError *gpuf_cuda_explain (const GpufCudaSystem *system, CUresult result, const gchar *call,
                           const gchar *text);
