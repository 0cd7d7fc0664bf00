#include "gpu/device/cpu.h"
#include "gpu/filters/local-statistics.h"
#include "gpu/primitives/window-template.h"

void
GPUF_CPU (gpuf_local_statistics_cpu) (GpufRun *run, const WindowArgs *args)
{
  window_run_cpu (run, args);
}
