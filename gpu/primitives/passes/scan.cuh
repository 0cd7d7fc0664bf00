/* The first and last passes of the prefix sum in scan-layout.h.
 *
 * A warp walks down its tile a row at a time, with kPixels neighbouring columns to a lane. Sums
 * down the columns stay in registers, and sums along a row go by shuffles, so there is no shared
 * memory and no barrier. Reading the pixels twice saves storing a 64-bit sum for each of them
 * between passes.
 *
 * What is summed, and what becomes of the sums, is up to a class Signal:
 *
 *   kPixels, kTerms   a lane's columns, and the sums for each pixel
 *   kRowsAtOnce       how many rows are worth loading together
 *   Row               a type that holds the sum over one tile, with its sign
 *   Sum               the type of a whole sum: uint64_t or double
 *   Signal (args, x)  for the lane whose first column is x
 *   add (y, terms)    adds that row's terms
 *   finish (y, sums)  takes that row's prefix sums
 */

#pragma once

#include "gpu/core/kernel.cuh"
#include "gpu/primitives/passes/scan-layout.h"

/* From Row to Sum. A 32-bit Row may have wrapped below zero, so its sign is extended. */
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

/* Replaces the terms with their inclusive prefix sums, along the pixels of the whole warp. */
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
      total = gpuf_scan_lanes (total);

      /* Back from the lane's last pixel. Doubles come one to a lane, so none is ever the result of
       * a subtraction, which would round.
       */
      GPUF_UNROLL
      for (int i = kPixels - 1; i >= 0; i--)
        {
          const Row own = terms[i][k];

          terms[i][k] = total;
          total -= own;
        }
    }
}

/* Where a warp's tile lies, and its parts of the carries. */
template <class Signal>
struct GpufScanTile
{
  typedef typename Signal::Sum Sum;

  static constexpr int kStrip = Signal::kPixels * GPUF_WARP;

  int    x; /* the thread's own first column */
  int    y;
  size_t left_pitch;
  size_t top_pitch;
  Sum   *left;
  Sum   *top;

  GPUF_DEVICE
  GpufScanTile (const GpufScan &scan, unsigned item, int first_strip, int first_band)
  {
    const unsigned strips = (unsigned) (scan.strips - first_strip);
    const int      strip  = (int) (item % strips) + first_strip;
    const int      band   = (int) (item / strips) + first_band;
    const int      column = strip * kStrip + gpuf_lane () * Signal::kPixels;

    x          = scan.x + column;
    y          = scan.y + band * GPUF_SCAN_BAND;
    left_pitch = (size_t) scan.bands * GPUF_SCAN_BAND;
    top_pitch  = (size_t) scan.strips * kStrip;
    left = (Sum *) scan.left + (size_t) strip * Signal::kTerms * left_pitch + band * GPUF_SCAN_BAND;
    top  = (Sum *) scan.top + (size_t) band * Signal::kTerms * top_pitch + column;
  }
};

/* Stores each row's total in `left`, and the tile's own prefix sums at its last row in `top`. A
 * band has as many rows as a warp has lanes, so each lane keeps the total of one.
 */
template <class Signal, class Args>
static GPUF_DEVICE void
gpuf_scan_totals (const Args &args, const GpufScan &scan, unsigned item)
{
  typedef typename Signal::Row Row;
  constexpr int                kPixels = Signal::kPixels;
  constexpr int                kTerms  = Signal::kTerms;

  const GpufScanTile<Signal> tile (scan, item, 0, 0);
  const Signal               signal (args, tile.x);
  Row                        columns[kPixels][kTerms] = {};
  Row                        own_row[kTerms]          = {};

#pragma unroll Signal::kRowsAtOnce
  for (int row = 0; row < GPUF_SCAN_BAND; row++)
    {
      Row terms[kPixels][kTerms] = {};

      signal.add (tile.y + row, terms);

      GPUF_UNROLL
      for (int k = 0; k < kTerms; k++)
        {
          Row total = 0;

          GPUF_UNROLL
          for (int i = 0; i < kPixels; i++)
            {
              columns[i][k] += terms[i][k];
              total += terms[i][k];
            }

          total      = gpuf_sum_lanes (total);
          own_row[k] = gpuf_lane () == row ? total : own_row[k];
        }
    }

  gpuf_scan_row (columns);

  GPUF_UNROLL
  for (int k = 0; k < kTerms; k++)
    {
      tile.left[k * tile.left_pitch + gpuf_lane ()] = gpuf_extend (own_row[k]);

      GPUF_UNROLL
      for (int i = 0; i < kPixels; i++)
        tile.top[k * tile.top_pitch + i] = gpuf_extend (columns[i][k]);
    }
}

/* Tiles above or left of the image have no results, so they get no item here. */
template <class Signal, class Args>
static GPUF_DEVICE void
gpuf_scan_sums (const Args &args, const GpufScan &scan, unsigned item)
{
  typedef typename Signal::Row Row;
  typedef typename Signal::Sum Sum;
  constexpr int                kPixels = Signal::kPixels;
  constexpr int                kTerms  = Signal::kTerms;

  const GpufScanTile<Signal> tile (scan, item, -scan.x / (kPixels * GPUF_WARP),
                                   -scan.y / GPUF_SCAN_BAND);
  const Signal               signal (args, tile.x);
  const int                  rows = gpuf_min (GPUF_SCAN_BAND, scan.height - tile.y);
  Sum                        sums[kPixels][kTerms];

  GPUF_UNROLL
  for (int i = 0; i < kPixels * kTerms; i++)
    sums[i % kPixels][i / kPixels] = tile.top[i / kPixels * tile.top_pitch + i % kPixels];

  for (int row = 0; row < rows; row++)
    {
      Row terms[kPixels][kTerms] = {};
      Sum inherited[kTerms];

      GPUF_UNROLL
      for (int k = 0; k < kTerms; k++)
        inherited[k] = __ldg (&tile.left[k * tile.left_pitch + row]);

      signal.add (tile.y + row, terms);
      gpuf_scan_row (terms);

      GPUF_UNROLL
      for (int i = 0; i < kPixels * kTerms; i++)
        sums[i % kPixels][i / kPixels] +=
            gpuf_extend (terms[i % kPixels][i / kPixels]) + inherited[i / kPixels];

      if (tile.x < scan.width)
        signal.finish (tile.y + row, sums);
    }
}

template <class Signal, bool kFinal, class Args>
static GPUF_DEVICE void
gpuf_scan_tile (const Args &args, const GpufScan &scan, unsigned item)
{
  if (kFinal)
    gpuf_scan_sums<Signal> (args, scan, item);
  else
    gpuf_scan_totals<Signal> (args, scan, item);
}
