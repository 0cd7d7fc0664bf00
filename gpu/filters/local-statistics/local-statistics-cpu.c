#include "gpu/core/cpu.h"
#include "gpu/filters/local-statistics/local-statistics.h"
#include "gpu/primitives/window/window-template.h"

void
GPUF_CPU (gpuf_local_statistics_cpu) (GpufRun *run, const WindowArgs *args)
{
  window_run_cpu (run, args);
}
