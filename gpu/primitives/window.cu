/* The float sums that all window filters share. */

#include "gpu/device/quad.cuh"
#include "gpu/primitives/window-maths.h"

template <int kChannels, bool kMoments, bool kVariances>
struct PixelColumn
{
  static constexpr int kValues = GPUF_WINDOW_VALUES (kMoments, kChannels);

  static GPUF_DEVICE void load (const GpufMarchArgs &args, int x, int y, int, GpufMoments *values)
  {
    float samples[4];

    gpuf_load_floats<GPUF_TYPE_FLOAT, kChannels> (gpuf_row (&args.in, y), x, samples);

    GPUF_UNROLL
    for (int k = 0; k < kValues; k++)
      values[k] = { gpuf_window_float_value (kMoments, kVariances, kChannels, samples[k],
                                             samples[kChannels - 1], k),
                    0.0f };
  }
};

static GPUF_DEVICE float *
locate (const GpufImage &planes, int plane, int x, int y)
{
  return (float *) gpuf_row (&planes, plane * planes.height + y) + x;
}

template <bool kVariances>
struct PlaneColumn
{
  static constexpr int kValues = 1;

  static GPUF_DEVICE void load (const GpufMarchArgs &args, int x, int y, int plane,
                                GpufMoments *values)
  {
    values[0] = { __ldg (locate (args.in, plane, x, y)),
                  kVariances ? __ldg (locate (args.in, args.planes + plane, x, y)) : 0.0f };
  }
};

/* A thread makes the results of one column whose windows hold one anchor. */
template <class Column, bool kVariances>
static GPUF_DEVICE void
march (const GpufMarchArgs &args, unsigned item)
{
  constexpr int kValues = Column::kValues;

  const int      radius = args.radius;
  const unsigned layers = (unsigned) (args.planes / kValues);
  const unsigned line   = item / (unsigned) args.out.width;
  const int      x      = (int) (item % (unsigned) args.out.width);
  const int      plane  = (int) (line % layers);
  const int      anchor =
      gpuf_find_anchor (0, args.origin, radius) + (int) (line / layers) * (2 * radius + 1);
  const int first = gpuf_max (anchor - radius, 0);
  const int last  = gpuf_min (anchor + radius, args.out.height - 1);

  float       state[kValues][GPUF_MARCH_FIELDS];
  GpufMoments at_anchor[kValues], values[kValues];

  const auto load = [&] (int y, GpufMoments *to) {
    Column::load (args, x, gpuf_border_index (args.first + y, args.in.height, args.border), plane,
                  to);
  };
  const auto start = [&] () {
    GPUF_UNROLL
    for (int k = 0; k < kValues; k++)
      gpuf_march_start (state[k], 1, at_anchor[k].mean);
  };
  const auto add = [&] () {
    GPUF_UNROLL
    for (int k = 0; k < kValues; k++)
      gpuf_march_add (kVariances, state[k], 1, args.per_side, values[k].mean, values[k].variance);
  };

  if (first > last)
    return;

  load (anchor, at_anchor);
  start ();
  for (int y = anchor + radius; y >= first; y--)
    {
      if (y > first)
        load (y - radius - 1, values);

      GPUF_UNROLL
      for (int k = 0; k < kValues; k++)
        if (y <= last)
          {
            *locate (args.out, plane + k, x, y) = state[k][GPUF_MARCH_SUM];
            if (kVariances)
              *locate (args.out, args.planes + plane + k, x, y) = state[k][GPUF_MARCH_SQUARES];
          }

      if (y > first)
        add ();
    }

  start ();
  for (int y = anchor - radius; y <= last; y++)
    {
      GpufMoments other[kValues];

      load (y + radius, values);

      GPUF_UNROLL
      for (int k = 0; k < kValues; k++)
        if (y >= first)
          other[k] = { *locate (args.out, plane + k, x, y),
                       kVariances ? *locate (args.out, args.planes + plane + k, x, y) : 0.0f };

      add ();

      GPUF_UNROLL
      for (int k = 0; k < kValues; k++)
        if (y >= first)
          {
            const GpufMoments joined =
                gpuf_march_join (kVariances, state[k], 1, other[k].mean, other[k].variance);

            *locate (args.out, plane + k, x, y) = joined.mean;
            if (kVariances)
              *locate (args.out, args.planes + plane + k, x, y) = joined.variance;
          }
    }
}

template <int kChannels>
static GPUF_DEVICE void
from_pixels (const GpufMarchArgs &args, unsigned item)
{
  if (args.variances)
    march<PixelColumn<kChannels, true, true>, true> (args, item);
  else if (args.moments && kChannels % 2 == 0)
    march<PixelColumn<kChannels, true, false>, false> (args, item);
  else
    march<PixelColumn<kChannels, false, false>, false> (args, item);
}

static GPUF_DEVICE void
from_planes (const GpufMarchArgs &args, unsigned item)
{
  if (args.variances)
    march<PlaneColumn<true>, true> (args, item);
  else
    march<PlaneColumn<false>, false> (args, item);
}

static GPUF_DEVICE void
transpose_square (const GpufMarchArgs &args, unsigned item)
{
  constexpr int kSide = GPUF_TRANSPOSE_SIDE;

  __shared__ float square[kSide][kSide + 1];

  const unsigned across = (unsigned) gpuf_div_up (args.in.width, kSide);
  const int      x      = (int) (item % across) * kSide;
  const int      y      = (int) (item / across) * kSide;
  const int      lane   = gpuf_lane ();
  const int      warp   = (int) threadIdx.x / GPUF_WARP;

  /* Beyond the planes it repeats their edge, which keeps the loads free of branches. */
  for (int plane = 0; plane < args.planes * (args.variances ? 2 : 1); plane++)
    {
      GPUF_UNROLL
      for (int step = 0; step < kSide; step += GPUF_BLOCK / GPUF_WARP)
        square[warp + step][lane] =
            __ldg (locate (args.in, plane, gpuf_min (x + lane, args.in.width - 1),
                           gpuf_min (y + warp + step, args.in.height - 1)));
      __syncthreads ();

      GPUF_UNROLL
      for (int step = 0; step < kSide; step += GPUF_BLOCK / GPUF_WARP)
        if (y + lane < args.in.height && x + warp + step < args.in.width)
          *locate (args.out, plane, y + lane, x + warp + step) = square[lane][warp + step];
      __syncthreads ();
    }
}

#define MARCH(type, channels)                                                                      \
  GPUF_KERNEL (march_##type##_##channels, GpufMarchArgs, 1, 1, from_pixels<channels>)

GPUF_EACH_CHANNELS (MARCH, FLOAT)
GPUF_KERNEL (march_planes, GpufMarchArgs, 1, 1, from_planes)
GPUF_KERNEL (transpose, GpufMarchArgs, GPUF_BLOCK, 1, transpose_square)
