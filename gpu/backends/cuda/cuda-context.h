/* The context on the chosen card, and the kernels in it. It implements core/gpu.h, and all of this
 * is for those who hold the GPU.
 */

#pragma once

#include "gpu/backends/cuda/cuda-card.h"
#include "gpu/backends/cuda/cuda-driver.h"

const GpufCudaCard *gpuf_cuda_get_card (void);

/* As gpuf_cuda_succeeded(). After any failure but a lack of memory, the context counts as lost. */
gboolean gpuf_cuda_check (CUresult result, const gchar *call, GError **error);

#define GPUF_CUDA(error, name, ...) gpuf_cuda_check (gpuf_cuda.name (__VA_ARGS__), #name, error)

/* Makes the context current on this thread. */
gboolean gpuf_cuda_enter (GError **error);

/* The context has carried out a plan, so if it is lost, another is worth trying at once. */
void gpuf_cuda_note_success (void);

typedef struct
{
  CUfunction function;
  guint      best_threads; /* for a kernel that takes any whole number of warps */
} GpufCudaKernel;

/* Loads each module and kernel when it is first wanted. */
const GpufCudaKernel *gpuf_cuda_get_kernel (const gchar *module, const gchar *name, GError **error);
