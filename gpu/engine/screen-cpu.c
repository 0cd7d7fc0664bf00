#include "gpu/core/cpu.h"
#include "gpu/engine/screen-pixel.h"

GPUF_PLAIN_CPU (gpuf_screen_cpu, GpufScreenArgs, GPUF_SPECIALIZE_ANY, gpuf_show_pixel)
