#include "gpu/core/cpu.h"
#include "gpu/primitives/guided/guided-blend.h"

#define WINDOW_FILTER GPUF_GUIDED_BLEND_WINDOW
#include "gpu/primitives/window/window-template.h"

void
GPUF_CPU (gpuf_guided_blend_cpu) (GpufRun *run, const GpufGuidedArgs *args)
{
  window_run_cpu (run, args);
}
