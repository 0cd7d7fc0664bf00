/* The mean of a square window of integers, in one pass. A patch is walked from top to bottom, with
 * four columns to a thread, which keeps their sums over the window's height in registers: each row
 * adds the pixels that enter, and subtracts those that leave. The sums across come in two ways:
 *
 *   warp1 to warp3   At these radii, a lane borrows the columns beside its own by shuffles.
 *   block            The block puts the prefix sums of its 1024 columns in shared memory, and a
 *                    window's sum is the difference of two.
 *
 * A patch repeats a margin of its neighbours' columns and rows. The rows above it cost only a load
 * and an addition, so that is cheaper than the passes by which window.cuh carries sums between
 * patches. The next row is always on its way while one is worked on.
 */

#include "gpu/filters/box-blur/running.h"
#include "gpu/primitives/passes/strip.cuh"

/* sum + the two signed halves of `weights` times two bytes of `bytes`, the upper or the lower. */
template <bool kUpper>
static GPUF_DEVICE uint32_t
add_two_products (uint32_t weights, uint32_t bytes, uint32_t sum)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
  if (kUpper)
    asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
  else
    asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
  return sum;
#else
  bytes >>= kUpper ? 16 : 0;
  return sum + (int16_t) weights * (bytes & 0xff) + (int16_t) (weights >> 16) * (bytes >> 8 & 0xff);
#endif
}

/* Divides as gpuf_divide_sum() does, in fewer instructions, by leaving GPUF_ROUNDER's bits above a
 * quotient's 16.
 */
struct Divisor
{
  uint32_t count;
  float    reciprocal;
  uint32_t bias;

  GPUF_DEVICE
  Divisor (uint32_t by, float per_count)
      : count (by), reciprocal (per_count), bias ((by - 1) / 2 - GPUF_ROUNDER_BITS * by)
  {
#ifdef __CUDACC__
    /* Or the compiler takes the rounder's bits off each quotient after all. */
    asm("" : "+r"(bias));
#endif
  }

  /* The reciprocal errs low, so the estimate is right or one less, as the remainder's sign says. */
  GPUF_DEVICE uint32_t divide (uint32_t sum) const
  {
    const uint32_t estimate = __float_as_uint (fmaf ((float) sum, reciprocal, GPUF_ROUNDER));

    return estimate + ((estimate * count + (bias - sum)) >> 31);
  }
};

/* A thread's four columns of a patch. */
template <GpufType kType, int kChannels>
struct Columns
{
  typedef GpufQuad<kType, kChannels> Quad;

  static constexpr bool kAlpha = kChannels % 2 == 0;
  static constexpr bool kWide  = kAlpha && kType == GPUF_TYPE_U16;
  static constexpr int  kLast  = kChannels - 1;

  typedef typename GpufChoose<kWide, uint64_t, uint32_t>::Type Sum;

  /* A pixel's premultiplied channels, aligned to move in few instructions. */
  struct alignas (kChannels == 3 ? sizeof (Sum)
                  : kWide        ? sizeof (uint4)
                                 : kChannels * sizeof (Sum)) Sums
  {
    Sum of[kChannels];

    GPUF_DEVICE Sums operator+ (Sums other) const
    {
      GPUF_UNROLL
      for (int c = 0; c < kChannels; c++)
        other.of[c] += of[c];
      return other;
    }

    GPUF_DEVICE Sums operator- (Sums other) const
    {
      GPUF_UNROLL
      for (int c = 0; c < kChannels; c++)
        other.of[c] = of[c] - other.of[c];
      return other;
    }

    /* Those of the lane so many before this one, or after it if negative. */
    GPUF_DEVICE Sums shuffle (int step) const
    {
      Sums other;

      GPUF_UNROLL
      for (int c = 0; c < kChannels; c++)
        other.of[c] = step > 0 ? __shfl_up_sync (GPUF_ALL_LANES, of[c], step)
                               : __shfl_down_sync (GPUF_ALL_LANES, of[c], -step);
      return other;
    }
  };

  const GpufRunningArgs            &args;
  const GpufTile                   &tile;
  const int                         x;
  const bool                        has_results;
  const GpufStrip<kType, kChannels> strip;
  Sums                              sums[4] = {};

  GPUF_DEVICE
  Columns (const GpufRunningArgs &all, int left, int thread)
      : args (all), tile (all.tile), x (left - all.margin + 4 * thread),
        has_results (x >= left && x < gpuf_min (left + all.width, tile.dst.width)), strip (tile, x)
  {
  }

  /* Adds one row, and kSign times another. */
  template <int kSign>
  GPUF_DEVICE void add (const Quad &first, const Quad &second)
  {
    GPUF_UNROLL
    for (int i = 0; i < 4; i++)
      if constexpr (kType == GPUF_TYPE_U8 && kChannels == 4)
        {
          /* With the two pixels' bytes interleaved, one instruction takes a channel of both. */
          const uint32_t red_green  = __byte_perm (first.words[i], second.words[i], 0x5140);
          const uint32_t blue_alpha = __byte_perm (first.words[i], second.words[i], 0x7362);
          const uint32_t signs      = 1 + (uint32_t) kSign * 0x10000;
          const uint32_t alphas =
              first.get (i, kLast) + second.get (i, kLast) * ((uint32_t) kSign * 0x10000);

          sums[i].of[0] = add_two_products<false> (alphas, red_green, sums[i].of[0]);
          sums[i].of[1] = add_two_products<true> (alphas, red_green, sums[i].of[1]);
          sums[i].of[2] = add_two_products<false> (alphas, blue_alpha, sums[i].of[2]);
          sums[i].of[3] = add_two_products<true> (signs, blue_alpha, sums[i].of[3]);
        }
      else
        {
          const auto term = [&] (const Quad &quad, int c) {
            return (Sum) (quad.get (i, c) * (kAlpha && c < kLast ? quad.get (i, kLast) : 1));
          };

          GPUF_UNROLL
          for (int c = 0; c < kChannels; c++)
            sums[i].of[c] +=
                kSign > 0 ? term (first, c) + term (second, c) : term (first, c) - term (second, c);
        }
  }

  /* Sums the window's height around row y. */
  GPUF_DEVICE void start (int y, int radius)
  {
    /* So many rows are on their way together. */
    constexpr int kAtOnce = Quad::kPixelSize <= 4 ? 8 : 4;

    int left = 2 * radius + 1;

#pragma unroll 1
    for (y -= radius; left >= kAtOnce; y += kAtOnce, left -= kAtOnce)
      {
        Quad quads[kAtOnce];

        GPUF_UNROLL
        for (int i = 0; i < kAtOnce; i++)
          quads[i] = strip.load (y + i);
        GPUF_UNROLL
        for (int i = 0; i < kAtOnce; i += 2)
          add<1> (quads[i], quads[i + 1]);
      }

#pragma unroll 1
    for (; left > 0; y += 2, left -= 2)
      add<1> (strip.load (y), left > 1 ? strip.load (y + 1) : Quad ());
  }

  GPUF_DEVICE void divide (const Sums &window, uint32_t *result) const
  {
    const Divisor  area (args.area, args.per_area);
    const uint32_t alpha  = (uint32_t) window.of[kLast];
    const float    factor = gpuf_underestimate (1.0f) / (float) alpha;
    const Divisor  weight (alpha, factor);

    GPUF_UNROLL
    for (int c = 0; c < kChannels; c++)
      result[c] = ! kAlpha || c == kLast ? area.divide ((uint32_t) window.of[c])
                  : kWide                ? gpuf_divide_sum (true, true, window.of[c], alpha, factor)
                                         : weight.divide ((uint32_t) window.of[c]);
  }

  /* Stores the means of the four windows of row y. */
  GPUF_DEVICE void finish (int y, const Sums (&windows)[4]) const
  {
    constexpr uint32_t kLowBytes = 0x0040, kLowHalves = 0x5410;

    uint32_t samples[4 * kChannels];
    Quad     quad;

    GPUF_UNROLL
    for (int i = 0; i < 4; i++)
      divide (windows[i], &samples[i * kChannels]);

    GPUF_UNROLL
    for (int i = 0; i < Quad::kPixelSize; i++)
      {
        const uint32_t *own = &samples[i * Quad::kPerWord];

        if constexpr (kType == GPUF_TYPE_U8)
          quad.words[i] = __byte_perm (__byte_perm (own[0], own[1], kLowBytes),
                                       __byte_perm (own[2], own[3], kLowBytes), kLowHalves);
        else
          quad.words[i] = __byte_perm (own[0], own[1], kLowHalves);
      }

    if constexpr (kAlpha)
      keep_transparent (y, windows, quad);
    quad.store (tile.dst, x, y);
  }

  /* A wholly transparent window has no mean colour, so the pixel keeps its own. */
  GPUF_DEVICE void keep_transparent (int y, const Sums (&windows)[4], Quad &quad) const
  {
    const auto is_clear = [&] (int i) { return (uint32_t) windows[i].of[kLast] == 0; };

    if (! (is_clear (0) | is_clear (1) | is_clear (2) | is_clear (3)))
      return;

    const Quad own = strip.load_row (tile.y + y);

    GPUF_UNROLL
    for (int i = 0; i < Quad::kPixelSize; i++)
      {
        const uint32_t mask = (is_clear (4 * i / Quad::kPixelSize) ? 0xffff : 0) |
                              (is_clear ((4 * i + 2) / Quad::kPixelSize) ? 0xffff0000 : 0);

        quad.words[i] ^= (quad.words[i] ^ own.words[i]) & mask;
      }
  }
};

/* across (columns, windows) turns a row's sums down the columns into those of its windows. */
template <class Own, class Across>
static GPUF_DEVICE void
walk (const GpufRunningArgs &args, unsigned item, int thread, int radius, Across across)
{
  const GpufImage &dst    = args.tile.dst;
  const unsigned   strips = (unsigned) gpuf_div_up (dst.width, args.width);
  const int        top    = (int) (item / strips) * args.height;
  const int        bottom = gpuf_min (top + args.height, dst.height);
  Own              own (args, (int) (item % strips) * args.width, thread);

  own.start (top, radius);

#pragma unroll 1
  for (int y = top; y < bottom; y++)
    {
      const typename Own::Quad entering = own.strip.load (y + radius + 1);
      const typename Own::Quad leaving  = own.strip.load (y - radius);
      typename Own::Sums       windows[4];

      across (own, windows);
      if (own.has_results)
        own.finish (y, windows);
      own.template add<-1> (entering, leaving);
    }
}

template <GpufType kType, int kChannels, int kRadius>
static GPUF_DEVICE void
blur_by_warp (const GpufRunningArgs &args, unsigned item)
{
  typedef Columns<kType, kChannels> Own;
  typedef typename Own::Sums        Sums;

  /* This tells the compiler that a warp's lanes keep together. */
  item = __shfl_sync (GPUF_ALL_LANES, item, 0);

  walk<Own> (args, item, gpuf_lane (), kRadius, [] (const Own &own, Sums (&windows)[4]) {
    Sums span[4 + 2 * kRadius];

    GPUF_UNROLL
    for (int i = -kRadius; i < 4 + kRadius; i++)
      span[i + kRadius] = i < 0   ? own.sums[i & 3].shuffle (1)
                          : i < 4 ? own.sums[i & 3]
                                  : own.sums[i & 3].shuffle (-1);

    windows[0] = span[0];
    GPUF_UNROLL
    for (int i = 1; i <= 2 * kRadius; i++)
      windows[0] = windows[0] + span[i];
    GPUF_UNROLL
    for (int i = 1; i < 4; i++)
      windows[i] = windows[i - 1] + span[i + 2 * kRadius] - span[i - 1];
  });
}

/* Prefix sums may wrap around, which their differences undo. */
template <GpufType kType, int kChannels>
static GPUF_DEVICE void
blur_by_block (const GpufRunningArgs &args, unsigned item)
{
  typedef Columns<kType, kChannels> Own;
  typedef typename Own::Sums        Sums;

  constexpr int kWarps = GPUF_BLOCK / GPUF_WARP;

  __shared__ Sums prefixes[4 * GPUF_BLOCK];
  __shared__ Sums totals[kWarps];

  const int radius = args.radius;
  const int thread = (int) threadIdx.x;
  const int warp   = thread / GPUF_WARP;

  walk<Own> (args, item, thread, radius, [&] (const Own &own, Sums (&windows)[4]) {
    Sums prefix = own.sums[0] + own.sums[1] + own.sums[2] + own.sums[3];

    GPUF_UNROLL
    for (int step = 1; step < GPUF_WARP; step *= 2)
      {
        const Sums before = prefix.shuffle (step);

        if (gpuf_lane () >= step)
          prefix = prefix + before;
      }

    if (gpuf_lane () == GPUF_WARP - 1)
      totals[warp] = prefix;
    __syncthreads ();

    const Sums earlier = gpuf_lane () < warp ? totals[gpuf_lane ()] : Sums{};

    GPUF_UNROLL
    for (int c = 0; c < kChannels; c++)
      prefix.of[c] += gpuf_sum_lanes (earlier.of[c]);

    GPUF_UNROLL
    for (int i = 3; i >= 0; i--)
      {
        prefixes[thread + gpuf_running_slot (i)] = prefix;
        prefix                                   = prefix - own.sums[i];
      }
    __syncthreads ();

    if (own.has_results)
      {
        GPUF_UNROLL
        for (int i = 0; i < 4; i++)
          windows[i] = prefixes[thread + args.ends[i]] - prefixes[thread + args.starts[i]];
      }
  });
}

#define WARP_KERNEL(type, channels, radius)                                                        \
  GPUF_KERNEL (warp##radius##_##type##_##channels, GpufRunningArgs, GPUF_WARP,                     \
               GPUF_RUNNING_BLOCKS (GPUF_TYPE_##type, channels),                                   \
               blur_by_warp<GPUF_TYPE_##type, channels, radius>)

#define WARP_KERNELS(type, channels)                                                               \
  WARP_KERNEL (type, channels, 1)                                                                  \
  WARP_KERNEL (type, channels, 2)                                                                  \
  WARP_KERNEL (type, channels, 3)

#define BLOCK_KERNEL(type, channels)                                                               \
  GPUF_KERNEL (block_##type##_##channels, GpufRunningArgs, GPUF_BLOCK,                             \
               GPUF_RUNNING_BLOCKS (GPUF_TYPE_##type, channels),                                   \
               blur_by_block<GPUF_TYPE_##type, channels>)

GPUF_EACH_INTEGER_FORMAT (WARP_KERNELS)
GPUF_EACH_CHANNELS (BLOCK_KERNEL, U8)
BLOCK_KERNEL (U16, 1)
BLOCK_KERNEL (U16, 2)
BLOCK_KERNEL (U16, 3)
