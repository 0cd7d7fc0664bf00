/* The middle passes of the prefix sum in scan-layout.h, which turn each tile's totals into what it
 * inherits, in place.
 *
 * A lane runs through the tiles along one row or down one column, and a warp's lanes take
 * neighbouring lines, so their loads are contiguous. There is one value for each line of a tile,
 * not for each pixel, so a serial sum is enough.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/primitives/passes/scan-layout.h"

/* Loads in flight at once; few warps run here, so waiting for each in turn would dominate. */
static constexpr int kBatch = 16;

/* A warp takes one term of one band, a row to a lane. `left` becomes the sum of the row before each
 * tile, and `corner` the sum of that over the band.
 */
template <class Sum>
static GPUF_DEVICE void
carry_across (const GpufScan &scan, unsigned item)
{
  const size_t rows  = (size_t) scan.bands * GPUF_SCAN_BAND;
  const size_t pitch = rows * scan.terms;
  const size_t band  = item / scan.terms;
  Sum *left   = (Sum *) scan.left + item % scan.terms * rows + band * GPUF_SCAN_BAND + gpuf_lane ();
  Sum *corner = (Sum *) scan.corner + (size_t) item * scan.strips;
  Sum  sum    = 0;

  for (int first = 0; first < scan.strips; first += kBatch)
    {
      Sum totals[kBatch];

      GPUF_UNROLL
      for (int i = 0; i < kBatch; i++)
        totals[i] = first + i < scan.strips ? left[(first + i) * pitch] : 0;

      GPUF_UNROLL
      for (int i = 0; i < kBatch; i++)
        {
          const Sum band_sum = gpuf_sum_lanes (sum);

          if (first + i < scan.strips)
            left[(first + i) * pitch] = sum;
          if (first + i < scan.strips && gpuf_lane () == 0)
            corner[first + i] = band_sum;
          sum += totals[i];
        }
    }
}

/* A lane takes one term of one column. `top` becomes the whole prefix sum just above each tile. */
template <class Sum>
static GPUF_DEVICE void
carry_down (const GpufScan &scan, unsigned item)
{
  const size_t line         = (size_t) item * GPUF_WARP + gpuf_lane ();
  const size_t corner_pitch = (size_t) scan.strips * scan.terms;
  const size_t pitch        = corner_pitch * scan.strip;
  const Sum   *corner       = (const Sum *) scan.corner + item / (scan.strip / GPUF_WARP);
  Sum         *top          = (Sum *) scan.top + line;
  Sum          sum          = 0;

  for (int first = 0; first < scan.bands; first += kBatch)
    {
      Sum totals[kBatch];

      GPUF_UNROLL
      for (int i = 0; i < kBatch; i++)
        {
          const int band = gpuf_min (first + i, scan.bands - 1);

          totals[i] = top[band * pitch] + corner[band * corner_pitch];
        }

      GPUF_UNROLL
      for (int i = 0; i < kBatch; i++)
        {
          if (first + i < scan.bands)
            top[(first + i) * pitch] = sum;
          sum += totals[i];
        }
    }
}

GPUF_KERNEL (across, GpufScan, GPUF_WARP, 1, carry_across<uint64_t>)
GPUF_KERNEL (down, GpufScan, GPUF_WARP, 1, carry_down<uint64_t>)
GPUF_KERNEL (across_real, GpufScan, GPUF_WARP, 1, carry_across<double>)
GPUF_KERNEL (down_real, GpufScan, GPUF_WARP, 1, carry_down<double>)
