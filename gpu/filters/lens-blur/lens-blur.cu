/* The lens blur. A thread of `weigh` takes a pixel, and one of `sum` a whole row of one term.
 * `finish` reads hundreds of sums for a pixel, and is bound by the cache. So its blocks take
 * oblongs, not runs: the rows that one warp reads are those that its neighbours read next.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/lens-blur/lens-blur.h"

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
finish_block (const GpufLensArgs &args, unsigned block)
{
  const unsigned across = (unsigned) gpuf_div_up (args.plain.width, GPUF_WARP);
  const int      x      = (int) (block % across * GPUF_WARP) + gpuf_lane ();
  const int      y      = (int) (block / across * GPUF_LENS_BLOCK_ROWS + threadIdx.x / GPUF_WARP);

  if (x < args.plain.width && y < args.plain.height)
    gpuf_lens_finish (gpuf_format (kType, kChannels), &args, x, y);
}

#define WITH_PIXELS(type, channels)                                                                \
  GPUF_PLAIN_KERNEL (weigh, type, channels, GpufLensArgs, gpuf_lens_weigh)                         \
  GPUF_KERNEL (finish_##type##_##channels, GpufLensArgs, GPUF_BLOCK, 4,                            \
               finish_block<GPUF_TYPE_##type, channels>)

GPUF_EACH_FORMAT (WITH_PIXELS)
GPUF_PLAIN_KERNEL (sum, FLOAT, 1, GpufLensArgs, gpuf_lens_sum)
