/* Refining a mask, by the plain driver. In `finish` a thread compares its pixel with a hundred
 * cells, which its neighbours read at the same time. Away from the mask's edge it has nothing to
 * do.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/refine-mask/refine-mask.h"

#define WITH_PIXELS(type, channels)                                                                \
  GPUF_PLAIN_KERNEL (gather, type, channels, GpufRefineArgs, gpuf_refine_gather)                   \
  GPUF_PLAIN_KERNEL (finish, type, channels, GpufRefineArgs, gpuf_refine_finish)

GPUF_EACH_FORMAT (WITH_PIXELS)
GPUF_PLAIN_KERNEL (judge, FLOAT, 1, GpufRefineArgs, gpuf_refine_judge)
