#include "gpu/primitives/screen.h"
#include "gpu/device/cpu.h"
#include "gpu/device/cuda.h"

GPUF_CPU_DECLARE (gpuf_screen_cpu, (GpufRun *, const GpufScreenArgs *, gdouble));

void
gpuf_screen (GpufRun *run, const GpufScreenArgs *args)
{
  const gdouble taps = ceil ((gdouble) args->original.width / args->scaled_width) *
                       ceil ((gdouble) args->original.height / args->scaled_height);

  const GpufCudaStep step = {
    .module       = "screen",
    .kernel       = "show",
    .format       = args->original.format,
    .args         = args,
    .n_items      = (gsize) args->out.width * (gsize) args->out.height,
    .item_threads = 1,
    .cost         = 200.0 + 80.0 * taps,
  };

  if (gpuf_run_is_gpu (run))
    gpuf_cuda_run (run, &step);
  else
    GPUF_CPU_BEST (gpuf_screen_cpu) (run, args, taps);
}
