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

template <bool kVariances>
struct PlaneColumn
{
  static constexpr int kValues = 1;

  static GPUF_DEVICE void load (const GpufMarchArgs &args, int x, int y, int plane,
                                GpufMoments *values)
  {
    values[0] = { __ldg (gpuf_locate (&args.in, plane, x, y)),
                  kVariances ? __ldg (gpuf_locate (&args.in, args.planes + plane, x, y)) : 0.0f };
  }
};

/* A thread takes one segment of the results, in one column, whose windows hold one anchor. It sums
 * what lies above the anchor on its way up, and what lies below on its way down.
 */
template <class Column, bool kVariances>
struct Marcher
{
  static constexpr int kValues = Column::kValues;

  const GpufMarchArgs &args;
  int                  x;
  int                  plane;
  int                  segment;
  int                  totals_row; /* the anchor's first */
  int                  anchor;
  int                  top; /* the segment's first and last results */
  int                  bottom;
  float                state[kValues][GPUF_MARCH_FIELDS];

  GPUF_DEVICE
  Marcher (const GpufMarchArgs &all, unsigned item) : args (all)
  {
    const unsigned layers = (unsigned) (args.planes / kValues);
    const unsigned line   = item / (unsigned) args.out.width;
    const int      group  = (int) (line / layers / (unsigned) args.segments);
    GpufMoments    at_anchor[kValues];

    x          = (int) (item % (unsigned) args.out.width);
    plane      = (int) (line % layers);
    segment    = (int) (line / layers) - group * args.segments;
    totals_row = 2 * group * args.segments;
    anchor     = gpuf_find_anchor (0, args.origin, args.radius) + group * (2 * args.radius + 1);
    top        = anchor - args.radius + segment * args.segment_length;
    bottom     = gpuf_min (top + args.segment_length - 1, anchor + args.radius);

    load (anchor, at_anchor);
    GPUF_UNROLL
    for (int k = 0; k < kValues; k++)
      state[k][GPUF_MARCH_PIVOT] = at_anchor[k].mean;
  }

  GPUF_DEVICE void load (int y, GpufMoments *values) const
  {
    Column::load (args, x, gpuf_border_index (args.first + y, args.in.height, args.border), plane,
                  values);
  }

  GPUF_DEVICE void add (const GpufMoments *values)
  {
    GPUF_UNROLL
    for (int k = 0; k < kValues; k++)
      gpuf_march_add (kVariances, state[k], 1, args.per_side, values[k].mean, values[k].variance);
  }

  GPUF_DEVICE void get (const GpufImage &planes, int y, GpufMoments *pairs) const
  {
    GPUF_UNROLL
    for (int k = 0; k < kValues; k++)
      pairs[k] = { *gpuf_locate (&planes, plane + k, x, y),
                   kVariances ? *gpuf_locate (&planes, args.planes + plane + k, x, y) : 0.0f };
  }

  GPUF_DEVICE void put (const GpufImage &planes, int y, int k, GpufMoments pair) const
  {
    *gpuf_locate (&planes, plane + k, x, y) = pair.mean;
    if (kVariances)
      *gpuf_locate (&planes, args.planes + plane + k, x, y) = pair.variance;
  }

  GPUF_DEVICE void put_sums (const GpufImage &planes, int y) const
  {
    GPUF_UNROLL
    for (int k = 0; k < kValues; k++)
      put (planes, y, k, { state[k][GPUF_MARCH_SUM], state[k][GPUF_MARCH_SQUARES] });
  }

  /* From the totals of some segments, above the anchor (0) or below it (1). */
  GPUF_DEVICE void start (int side, int first, int end)
  {
    GPUF_UNROLL
    for (int k = 0; k < kValues; k++)
      gpuf_march_start (state[k], 1, state[k][GPUF_MARCH_PIVOT]);

    for (int i = first; i < end; i++)
      {
        GpufMoments totals[kValues];

        get (args.totals, totals_row + 2 * i + side, totals);

        GPUF_UNROLL
        for (int k = 0; k < kValues; k++)
          {
            gpuf_add_carefully (&state[k][GPUF_MARCH_SUM], &state[k][GPUF_MARCH_SUM_LOST],
                                totals[k].mean);
            if (kVariances)
              gpuf_add_carefully (&state[k][GPUF_MARCH_SQUARES], &state[k][GPUF_MARCH_SQUARES_LOST],
                                  totals[k].variance);
          }
      }
  }

  GPUF_DEVICE void make_totals ()
  {
    for (int side = 0; side < 2; side++)
      {
        /* Skips the totals that lie in no result's window. */
        if (side == 0 ? segment == 0 || top <= 0 : bottom >= args.out.height - 1)
          continue;

        start (side, 0, 0);
        for (int y = top; y <= bottom; y++)
          {
            GpufMoments values[kValues];

            load (side == 0 ? y - args.radius - 1 : y + args.radius, values);
            add (values);
          }
        put_sums (args.totals, totals_row + 2 * segment + side);
      }
  }

  GPUF_DEVICE void make_results ()
  {
    const int   first = gpuf_max (top, 0);
    const int   last  = gpuf_min (bottom, args.out.height - 1);
    GpufMoments values[kValues], above[kValues];

    if (first > last)
      return;

    start (0, segment + 1, args.segments);
    for (int y = bottom; y >= first; y--)
      {
        if (y > first)
          load (y - args.radius - 1, values);
        if (y <= last)
          put_sums (args.out, y);
        if (y > first)
          add (values);
      }

    start (1, 0, segment);
    for (int y = top; y <= last; y++)
      {
        load (y + args.radius, values);
        if (y >= first)
          get (args.out, y, above);
        add (values);

        GPUF_UNROLL
        for (int k = 0; k < kValues; k++)
          if (y >= first)
            put (args.out, y, k,
                 gpuf_march_join (kVariances, state[k], 1, above[k].mean, above[k].variance));
      }
  }
};

template <class Column, bool kVariances>
static GPUF_DEVICE void
march (const GpufMarchArgs &args, unsigned item)
{
  Marcher<Column, kVariances> marcher (args, item);

  if (args.making_totals)
    marcher.make_totals ();
  else
    marcher.make_results ();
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

#define MARCH(type, channels)                                                                      \
  GPUF_KERNEL (march_##type##_##channels, GpufMarchArgs, 1, 1, from_pixels<channels>)

GPUF_EACH_CHANNELS (MARCH, FLOAT)
GPUF_KERNEL (march_planes, GpufMarchArgs, 1, 1, from_planes)
