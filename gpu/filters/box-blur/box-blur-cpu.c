#include "gpu/core/cpu.h"
#include "gpu/filters/box-blur/box-blur.h"
#include "gpu/primitives/window/window-template.h"

void
GPUF_CPU (gpuf_box_blur_cpu) (GpufRun *run, const WindowArgs *args)
{
  window_run_cpu (run, args);
}
