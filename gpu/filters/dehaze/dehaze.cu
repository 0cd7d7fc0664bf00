/* Dehazing, by the plain driver. The first two steps take a cell each, and there are only
 * thousands. The last takes a pixel, and finds the cells around it in the cache.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/dehaze/dehaze.h"

#define WITH_PIXELS(type, channels)                                                                \
  GPUF_PLAIN_KERNEL (gather, type, channels, GpufDehazeArgs, gpuf_dehaze_gather)                   \
  GPUF_PLAIN_KERNEL (finish, type, channels, GpufDehazeArgs, gpuf_dehaze_finish)

GPUF_EACH_FORMAT (WITH_PIXELS)
GPUF_PLAIN_KERNEL (judge, FLOAT, 1, GpufDehazeArgs, gpuf_dehaze_judge)
