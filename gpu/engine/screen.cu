/* The preview's picture, by the plain driver: a thread averages the layer under one screen pixel.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/engine/screen-pixel.h"

#define SHOW(type, channels)                                                                       \
  GPUF_PLAIN_KERNEL (show, type, channels, GpufScreenArgs, gpuf_show_pixel)

GPUF_EACH_FORMAT (SHOW)
GPUF_EACH_CHANNELS (SHOW, HALF)
GPUF_EACH_CHANNELS (SHOW, U32)
