/* Line art, by the plain driver. All but the first and the last step take a cell each, and a large
 * photo has few more cells than a small one.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/line-art/line-art.h"

#define WITH_PIXELS(type, channels)                                                                \
  GPUF_PLAIN_KERNEL (gather, type, channels, GpufLineArgs, gpuf_line_gather)                       \
  GPUF_PLAIN_KERNEL (finish, type, channels, GpufLineArgs, gpuf_line_finish)

GPUF_EACH_FORMAT (WITH_PIXELS)
GPUF_PLAIN_KERNEL (differ, FLOAT, 1, GpufLineArgs, gpuf_line_differ)
GPUF_PLAIN_KERNEL (comb, FLOAT, 1, GpufLineArgs, gpuf_line_comb)
