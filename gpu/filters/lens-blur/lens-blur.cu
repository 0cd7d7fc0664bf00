/* The lens blur. A thread of `weigh` takes a pixel, and a warp of `sum` a row of two terms.
 * `finish` reads hundreds of sums for a pixel, and is bound by the cache. So its blocks take
 * oblongs, not runs: the rows that one warp reads are those that its neighbours read next.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/lens-blur/lens-blur.h"

static GPUF_DEVICE uint64_t
spread (const GpufLensArgs &args, int row, int x)
{
  return gpuf_lens_spread_row (gpuf_lens_spread_column (&args, row, x - 1),
                               gpuf_lens_spread_column (&args, row, x),
                               gpuf_lens_spread_column (&args, row, x + 1));
}

static GPUF_DEVICE void
sum_pair (const GpufLensArgs &args, unsigned item)
{
  const int     row    = 2 * (int) item + gpuf_lens_count_terms (args.tile.dst.format.channels);
  GpufLensPair *sums   = (GpufLensPair *) gpuf_row (&args.sums, row / 2);
  GpufLensPair  before = {};

  for (int first = 0; first < args.terms.width; first += GPUF_WARP)
    {
      const int    x   = first + gpuf_lane ();
      GpufLensPair own = {};

      if (x >= 2 && x < args.terms.width)
        own = { spread (args, row, x - 1), spread (args, row + 1, x - 1) };

      own = { before.first + gpuf_scan_lanes (own.first),
              before.second + gpuf_scan_lanes (own.second) };
      if (x < args.terms.width)
        sums[x] = own;

      before = { __shfl_sync (GPUF_ALL_LANES, own.first, GPUF_WARP - 1),
                 __shfl_sync (GPUF_ALL_LANES, own.second, GPUF_WARP - 1) };
    }
}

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
GPUF_KERNEL (sum_FLOAT_1, GpufLensArgs, GPUF_WARP, 4, sum_pair)
