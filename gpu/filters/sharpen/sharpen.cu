/* The steps of the deconvolution that lie between its blurs, by the plain driver. Each reads and
 * writes a few floats for a pixel, so memory bounds them all.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/sharpen/sharpen.h"

static GPUF_DEVICE void
measure (GpufFormat, const GpufSharpenArgs *args, int x, int y)
{
  gpuf_sharpen_measure (args, x, y, gpuf_sharpen_around (args, x, y));
}

static GPUF_DEVICE void
correct (GpufFormat, const GpufSharpenArgs *args, int x, int y)
{
  gpuf_sharpen_correct (args, x, y, gpuf_sharpen_around (args, x, y));
}

#define ENDS(type, channels)                                                                       \
  GPUF_PLAIN_KERNEL (start, type, channels, GpufSharpenArgs, gpuf_sharpen_start)                   \
  GPUF_PLAIN_KERNEL (finish, type, channels, GpufSharpenArgs, gpuf_sharpen_finish)

GPUF_EACH_FORMAT (ENDS)
GPUF_PLAIN_KERNEL (fill, FLOAT, 1, GpufSharpenArgs, gpuf_sharpen_fill)
GPUF_PLAIN_KERNEL (invert, FLOAT, 1, GpufSharpenArgs, gpuf_sharpen_invert)
GPUF_PLAIN_KERNEL (bound, FLOAT, 1, GpufSharpenArgs, gpuf_sharpen_bound)
GPUF_PLAIN_KERNEL (compare, FLOAT, 1, GpufSharpenArgs, gpuf_sharpen_compare)
GPUF_PLAIN_KERNEL (measure, FLOAT, 1, GpufSharpenArgs, measure)
GPUF_PLAIN_KERNEL (correct, FLOAT, 1, GpufSharpenArgs, correct)
