/* The four resampling passes of the wide blur in pyramid.h: shrink down the columns, shrink across
 * the rows, and after gaussian.cu has blurred the coarse samples, grow across and grow down.
 *
 * In the passes down, which are the only two that touch the full-sized picture, a thread makes four
 * neighbouring pixels, so a warp reads and writes whole stretches of a row. In the passes across,
 * which see only the coarse rows, it makes one float; to shrink by a long step, a warp does. A
 * spline spans four steps, so each pixel meets four coarse samples each way, whatever the sigma.
 */

#include "gpu/primitives/gaussian/pyramid-layout.h"
#include "gpu/primitives/passes/strip.cuh"
#include "gpu/primitives/pixels/sharpen.cuh"

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
add_quad (const GpufQuad<kType, kChannels> &quad, float weight, float (&sums)[kChannels][4])
{
  GPUF_UNROLL
  for (int i = 0; i < 4; i++)
    {
      float samples[kChannels];

      GPUF_UNROLL
      for (int c = 0; c < kChannels; c++)
        samples[c] = quad.get_float (i, c);
      gpuf_premultiply_pixel<kType, kChannels> (samples);

      GPUF_UNROLL
      for (int c = 0; c < kChannels; c++)
        sums[c][i] += weight * samples[c];
    }
}

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
shrink_down (const GpufPyramidArgs &args, unsigned item)
{
  typedef GpufQuad<kType, kChannels> Quad;

  /* A long step leaves few threads, so each keeps this many rows on their way. */
  constexpr int kAtOnce = Quad::kPixelSize <= 3 ? 8 : Quad::kPixelSize <= 6 ? 4 : 2;

  const unsigned                    quads  = (unsigned) gpuf_div_up (args.out.width, 4);
  const int                         x      = (int) (item % quads) * 4;
  const int                         y      = (int) (item / quads);
  const int                         middle = args.first + y * args.step;
  const GpufStrip<kType, kChannels> strip (args.tile, x - args.tile.x);
  float                             totals[kChannels][4] = {};

  for (int start = -2 * args.step; start < 2 * args.step; start += args.step)
    {
      const int end                = start + args.step;
      int       offset             = start;
      float     sums[kChannels][4] = {};

#pragma unroll 1
      for (; offset + kAtOnce <= end; offset += kAtOnce)
        {
          Quad rows[kAtOnce];

          GPUF_UNROLL
          for (int i = 0; i < kAtOnce; i++)
            rows[i] = strip.load (middle + offset + i);
          GPUF_UNROLL
          for (int i = 0; i < kAtOnce; i++)
            add_quad (rows[i], gpuf_pyramid_weight (&args, offset + i), sums);
        }

#pragma unroll 1
      for (; offset < end; offset++)
        add_quad (strip.load (middle + offset), gpuf_pyramid_weight (&args, offset), sums);

      GPUF_UNROLL
      for (int i = 0; i < 4 * kChannels; i++)
        totals[i / 4][i % 4] += sums[i / 4][i % 4];
    }

  GPUF_UNROLL
  for (int c = 0; c < kChannels; c++)
    ((float4 *) gpuf_row (&args.out, c * args.plane_rows + y))[x / 4] =
        make_float4 (totals[c][0], totals[c][1], totals[c][2], totals[c][3]);
}

template <int kThreads>
static GPUF_DEVICE void
shrink_across (const GpufPyramidArgs &args, unsigned item)
{
  const int    x      = (int) (item % (unsigned) args.out.width);
  const int    y      = (int) (item / (unsigned) args.out.width);
  const int    thread = (int) (threadIdx.x % kThreads);
  const float *row    = (const float *) gpuf_row (&args.in, y);
  float        total  = 0.0f;

  for (int start = -2 * args.step; start < 2 * args.step; start += args.step)
    {
      float sum = 0.0f;

      for (int offset = start + thread; offset < start + args.step; offset += kThreads)
        sum += gpuf_pyramid_weight (&args, offset) *
               __ldg (row + gpuf_source_column (&args.tile, args.first + x * args.step + offset));
      total += sum;
    }

  if (kThreads > 1)
    total = gpuf_sum_lanes (total);
  if (thread == 0)
    ((float *) gpuf_row (&args.out, y))[x] = total;
}

static GPUF_DEVICE void
grow_across (const GpufPyramidArgs &args, unsigned item)
{
  const int    x     = (int) (item % (unsigned) args.out.width);
  const int    y     = (int) (item / (unsigned) args.out.width);
  const int    first = (x - args.first) / args.step - 1;
  const float *row   = (const float *) gpuf_row (&args.in, y);
  float        sum   = 0.0f;

  GPUF_UNROLL
  for (int k = first; k < first + GPUF_PYRAMID_SPAN; k++)
    sum += gpuf_pyramid_weight (&args, args.first + k * args.step - x) * __ldg (row + k);

  ((float *) gpuf_row (&args.out, y))[x] = sum;
}

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
grow_down (const GpufPyramidArgs &args, unsigned item)
{
  const unsigned             quads               = (unsigned) gpuf_div_up (args.out.width, 4);
  const int                  x                   = (int) (item % quads) * 4;
  const int                  y                   = (int) (item / quads);
  const int                  first               = (y - args.first) / args.step - 1;
  float                      means[4][kChannels] = {};
  GpufQuad<kType, kChannels> quad;

  GPUF_UNROLL
  for (int i = 0; i < GPUF_PYRAMID_SPAN * kChannels; i++)
    {
      const int    k = first + i / kChannels, c = i % kChannels;
      const float  weight = gpuf_pyramid_weight (&args, args.first + k * args.step - y);
      const float4 four =
          __ldg ((const float4 *) gpuf_row (&args.in, c * args.plane_rows + k) + x / 4);

      means[0][c] += weight * four.x;
      means[1][c] += weight * four.y;
      means[2][c] += weight * four.z;
      means[3][c] += weight * four.w;
    }

  GPUF_UNROLL
  for (int i = 0; i < 4; i++)
    {
      uint32_t pixel[4];

      gpuf_finish_pixel<kType, kChannels> (
          args.tile, args.sharpen, gpuf_min (x + i, args.out.width - 1), y, means[i], pixel);
      quad.set_pixel (i, pixel);
    }

  quad.store (args.out, x, y);
}

#define DOWN(type, channels)                                                                       \
  GPUF_KERNEL (shrink_down_##type##_##channels, GpufPyramidArgs, 1, 3,                             \
               shrink_down<GPUF_TYPE_##type, channels>)                                            \
  GPUF_KERNEL (grow_down_##type##_##channels, GpufPyramidArgs, 1, 3,                               \
               grow_down<GPUF_TYPE_##type, channels>)

GPUF_EACH_FORMAT (DOWN)
GPUF_KERNEL (shrink_across, GpufPyramidArgs, 1, 1, shrink_across<1>)
GPUF_KERNEL (shrink_across_by_warp, GpufPyramidArgs, GPUF_WARP, 1, shrink_across<GPUF_WARP>)
GPUF_KERNEL (grow_across, GpufPyramidArgs, 1, 1, grow_across)
