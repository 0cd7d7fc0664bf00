#include "gpu/core/cpu.h"
#include "gpu/filters/local-statistics/local-statistics.h"

#define WINDOW_FILTER GPUF_LOCAL_STATISTICS_WINDOW
#include "gpu/primitives/window/window-template.h"

void
GPUF_CPU (gpuf_local_statistics_cpu) (GpufRun *run, const GpufLocalStatisticsArgs *args)
{
  window_run_cpu (run, args);
}
