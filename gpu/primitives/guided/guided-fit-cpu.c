#include "gpu/core/cpu.h"
#include "gpu/primitives/guided/guided-fit.h"
#include "gpu/primitives/window/window-template.h"

void
GPUF_CPU (gpuf_guided_fit_cpu) (GpufRun *run, const WindowArgs *args)
{
  window_run_cpu (run, args);
}
