/* What the taps and the sweep's rims share: a thread makes a group of 4 x 4 pixels of one colour
 * and keeps their sums in registers, so that one load serves up to 16 pixels. The group's windows
 * together cover a square of side 2r + 4:
 *
 *        3     2r - 2     3
 *     +-----+----------+-----+
 *     |         rim          |   rim: in some of the windows; which ones is known at
 *     |     +----------+     |        compile time, so no tap is tested at run time
 *     |     |   core   |     |   core: in all 16 windows
 *     |     +----------+     |
 *     |                      |
 *     +----------------------+
 */

#pragma once

#include "gpu/filters/surface-blur/surface-blur-patch.cuh"

/* The rows or columns of a group, first to last, whose windows hold a neighbour. */
struct Range
{
  int first;
  int last;
};

/* One pixel's sums. The span is at most 1, so saturating only clamps at 0. */
template <bool kAlpha>
struct Tally
{
  float           centre;
  GpufSurfaceSums sums;

  static GPUF_DEVICE Tally start (float centre)
  {
    return { centre, {} };
  }

  GPUF_DEVICE void add (float span, float tone, float opacity)
  {
    const float difference = tone - centre;
    const float closeness  = __saturatef (span - fabsf (difference));
    const float weight     = kAlpha ? closeness * opacity : closeness;

    sums.weight += weight;
    sums.pull = fmaf (weight, difference, sums.pull);
  }

  GPUF_DEVICE GpufSurfaceSums get_sums () const
  {
    return sums;
  }
};

template <class Pixel>
struct Group
{
  Pixel pixels[kGroup][kGroup];

  /* For the group whose first window starts there. */
  GPUF_DEVICE Group (const Patch &patch, int radius, int left, int top)
  {
    GPUF_UNROLL
    for (int i = 0; i < kGroup * kGroup; i++)
      pixels[i / kGroup][i % kGroup] =
          Pixel::start (get_tone (patch, left + radius + i % kGroup, top + radius + i / kGroup));
  }

  /* Adds one neighbour to those pixels. */
  GPUF_DEVICE void tap (float span, float tone, float opacity, Range columns, Range rows)
  {
    GPUF_UNROLL
    for (int j = 0; j < kGroup; j++)
      {
        GPUF_UNROLL
        for (int i = 0; i < kGroup; i++)
          if (j >= rows.first && j <= rows.last && i >= columns.first && i <= columns.last)
            pixels[j][i].add (span, tone, opacity);
      }
  }
};

/* Adjacent values of a plane, from one aligned load. */
struct Pair
{
  float of[2];
};

static GPUF_DEVICE Pair
load_pair (const float *from)
{
  const uint2 bits = __ldg ((const uint2 *) from);

  return { { __uint_as_float (bits.x), __uint_as_float (bits.y) } };
}

/* A row's first four neighbours, and its last four. */
struct Ends
{
  float left[kGroup];
  float right[kGroup];
};

static GPUF_DEVICE Ends
load_ends (const float *row, int radius)
{
  const float4 left  = __ldg ((const float4 *) row);
  const Pair   inner = load_pair (row + 2 * radius), outer = load_pair (row + 2 * radius + 2);

  return { { left.x, left.y, left.z, left.w },
           { inner.of[0], inner.of[1], outer.of[0], outer.of[1] } };
}

/* Adds the neighbours at a row's ends, which serve only some of the group's columns. */
template <class Pixel>
static GPUF_DEVICE void
tap_ends (Group<Pixel> &group, float span, const Ends &tones, const Ends &opacities, Range rows)
{
  GPUF_UNROLL
  for (int i = 0; i < kGroup - 1; i++)
    {
      group.tap (span, tones.left[i], opacities.left[i], { 0, i }, rows);
      group.tap (span, tones.right[i + 1], opacities.right[i + 1], { i + 1, kGroup - 1 }, rows);
    }
}
