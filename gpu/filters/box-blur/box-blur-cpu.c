#include "gpu/core/cpu.h"
#include "gpu/filters/box-blur/box-blur.h"

#define WINDOW_FILTER GPUF_BOX_BLUR_WINDOW
#include "gpu/primitives/window/window-template.h"

void
GPUF_CPU (gpuf_box_blur_cpu) (GpufRun *run, const GpufBoxBlurArgs *args)
{
  window_run_cpu (run, args);
}
