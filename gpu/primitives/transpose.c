#include "gpu/primitives/transpose.h"
#include "gpu/device/cpu.h"
#include "gpu/device/cuda.h"
#include "gpu/primitives/transpose-layout.h"

void
gpuf_transpose (GpufRun *run, const GpufImage *in, const GpufImage *out, gint planes)
{
  const GpufTransposeArgs args = { *in, *out, planes };

  const GpufCudaStep step = {
    .module       = "transpose",
    .kernel       = "squares",
    .args         = &args,
    .n_items      = gpuf_transpose_squares (in),
    .item_threads = GPUF_BLOCK,
    .cost         = 100.0 * planes,
  };

  if (gpuf_run_is_gpu (run))
    gpuf_cuda_run (run, &step);
  else
    GPUF_CPU_BEST (gpuf_transpose_cpu) (run, &args);
}
