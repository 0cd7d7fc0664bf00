/* The two passes of scan-layout.h, over a Signal, which has:
 *
 *   kPixels, kTerms   what one thread sums in each row
 *   Row               a type that holds the sum along one row of a tile, with its sign
 *   Sum               uint64_t or double
 *   Signal (args, x)  for the thread whose first column is x
 *   add (y, terms)    adds that row's terms
 *   finish (y, sums)  takes that row's prefix sums
 */

#pragma once

#include "gpu/device/kernel.cuh"
#include "gpu/primitives/scan-layout.h"

/* Integer rows may have wrapped below zero. */
static GPUF_DEVICE uint64_t
gpuf_extend (uint32_t row)
{
  return (uint64_t) (int64_t) (int32_t) row;
}

template <class Row>
static GPUF_DEVICE Row
gpuf_extend (Row row)
{
  return row;
}

/* In place, along the pixels of all of a warp's threads. */
template <class Row, int kPixels, int kTerms>
static GPUF_DEVICE void
gpuf_scan_row (Row (&terms)[kPixels][kTerms])
{
  GPUF_UNROLL
  for (int k = 0; k < kTerms; k++)
    {
      Row total = terms[0][k];

      GPUF_UNROLL
      for (int i = 1; i < kPixels; i++)
        total += terms[i][k];

      GPUF_UNROLL
      for (int step = 1; step < GPUF_WARP; step *= 2)
        {
          const Row before = __shfl_up_sync (GPUF_ALL_LANES, total, step);

          if (gpuf_lane () >= step)
            total += before;
        }

      /* Doubles come one pixel to a thread, so they are never subtracted. */
      GPUF_UNROLL
      for (int i = kPixels - 1; i >= 0; i--)
        {
          const Row own = terms[i][k];

          terms[i][k] = total;
          total -= own;
        }
    }
}

template <class Signal, bool kFinal, class Args>
static GPUF_DEVICE void
gpuf_scan_tile (const Args &args, const GpufScan &scan, unsigned item)
{
  typedef typename Signal::Row Row;
  typedef typename Signal::Sum Sum;
  constexpr int                kPixels = Signal::kPixels;
  constexpr int                kTerms  = Signal::kTerms;
  constexpr int                kStrip  = kPixels * GPUF_WARP;

  /* The final pass leaves out the tiles that only lead up to the image. */
  const int      first_strip = kFinal ? -scan.x / kStrip : 0;
  const unsigned strips      = (unsigned) (scan.strips - first_strip);
  const int      strip       = (int) (item % strips) + first_strip;
  const int      band        = (int) (item / strips) + (kFinal ? -scan.y / GPUF_SCAN_BAND : 0);
  const int      column      = strip * kStrip + gpuf_lane () * kPixels;
  const int      y           = scan.y + band * GPUF_SCAN_BAND;
  const int      n_rows      = kFinal ? gpuf_min (GPUF_SCAN_BAND, scan.height - y) : GPUF_SCAN_BAND;
  const size_t   rows        = (size_t) scan.bands * GPUF_SCAN_BAND;
  const size_t   columns     = (size_t) scan.strips * kStrip;

  Sum *left = (Sum *) scan.left + (size_t) strip * kTerms * rows + band * GPUF_SCAN_BAND;
  Sum *top  = (Sum *) scan.top + (size_t) band * kTerms * columns + column;

  const Signal signal (args, scan.x + column);
  Sum          sums[kPixels][kTerms];

  GPUF_UNROLL
  for (int i = 0; i < kPixels * kTerms; i++)
    sums[i % kPixels][i / kPixels] = kFinal ? top[i / kPixels * columns + i % kPixels] : 0;

  for (int row = 0; row < n_rows; row++)
    {
      Row terms[kPixels][kTerms] = {};

      signal.add (y + row, terms);
      gpuf_scan_row (terms);

      GPUF_UNROLL
      for (int k = 0; k < kTerms; k++)
        {
          const Sum inherited = kFinal ? __ldg (&left[k * rows + row]) : 0;

          if (! kFinal && gpuf_lane () == GPUF_WARP - 1)
            left[k * rows + row] = gpuf_extend (terms[kPixels - 1][k]);

          GPUF_UNROLL
          for (int i = 0; i < kPixels; i++)
            sums[i][k] += gpuf_extend (terms[i][k]) + inherited;
        }

      if (kFinal && scan.x + column < scan.width)
        signal.finish (y + row, sums);
    }

  if (! kFinal)
    {
      GPUF_UNROLL
      for (int i = 0; i < kPixels * kTerms; i++)
        top[i / kPixels * columns + i % kPixels] = sums[i % kPixels][i / kPixels];
    }
}
