#include "gpu/core/cpu.h"
#include "gpu/primitives/guided/guided-fit.h"

#define WINDOW_FILTER GPUF_GUIDED_FIT_WINDOW
#include "gpu/primitives/window/window-template.h"

void
GPUF_CPU (gpuf_guided_fit_cpu) (GpufRun *run, const GpufGuidedArgs *args)
{
  window_run_cpu (run, args);
}
