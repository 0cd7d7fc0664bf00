#include "gpu/primitives/pixels/mix-pixel.h"

GPUF_PLAIN_CPU (gpuf_mix_cpu, GpufMixArgs, GPUF_SPECIALIZE, gpuf_mix_pixel)
