/* Opacity and blend mode, by the plain driver. A thread takes a pixel, and memory is the limit. */

#include "gpu/core/kernel.cuh"
#include "gpu/primitives/pixels/mix-pixel.h"

#define MIX(type, channels) GPUF_PLAIN_KERNEL (mix, type, channels, GpufMixArgs, gpuf_mix_pixel)

GPUF_EACH_FORMAT (MIX)
