#include "gpu/core/cpu.h"
#include "gpu/filters/adaptive-threshold/adaptive-threshold.h"

#define WINDOW_FILTER GPUF_ADAPTIVE_THRESHOLD_WINDOW
#include "gpu/primitives/window/window-template.h"

void
GPUF_CPU (gpuf_adaptive_threshold_cpu) (GpufRun *run, const GpufAdaptiveThresholdArgs *args)
{
  window_run_cpu (run, args);
}
