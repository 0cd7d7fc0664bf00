/* A small separable convolution. Each thread convolves one column into shared memory, and the block
 * then convolves along the rows.
 */

#pragma once

#include "gpu/device/kernel.cuh"
#include "gpu/primitives/separable-layout.h"

/* load (row, column, values) reads a pixel of src, weight (offset) is that of a tap, and
 * store (x, y, values) takes a result.
 */
template <int kValues, class Load, class Weight, class Store>
static GPUF_DEVICE void
gpuf_convolve (const GpufTile &tile, int radius, unsigned item, Load load, Weight weight,
               Store store)
{
  constexpr int kRows = GPUF_SEPARABLE_ROWS;

  /* A column's rows lie side by side, to be read four at a time. */
  __shared__ float4 columns[kValues][kRows / 4][GPUF_BLOCK];

  const int      width  = GPUF_BLOCK - 2 * radius;
  const unsigned across = (unsigned) gpuf_div_up (tile.dst.width, width);
  const int      own    = (int) threadIdx.x;
  const int      x      = (int) (item % across) * width + own;
  const int      top    = (int) (item / across) * kRows;
  const int      column = gpuf_source_column (&tile, x - radius);

  /* Found once, so that no branch keeps one load waiting for another. */
  __shared__ int rows[kRows + 2 * GPUF_SEPARABLE_MAX_RADIUS];

  float values[kRows][kValues];
  float sums[kRows][kValues] = {};

  if (own < kRows + 2 * radius)
    rows[own] = gpuf_border_index (tile.y + top - radius + own, tile.src.height, tile.border);
  __syncthreads ();

  GPUF_UNROLL
  for (int i = 0; i < kRows - 1; i++)
    load (gpuf_row (&tile.src, rows[i]), column, values[i]);

  /* The registers take turns, so that none is ever moved. */
  for (int first = 0; first <= 2 * radius; first += kRows)
    {
      GPUF_UNROLL
      for (int turn = 0; turn < kRows; turn++)
        if (first + turn <= 2 * radius)
          {
            const float share = weight (first + turn - radius);

            load (gpuf_row (&tile.src, rows[first + turn + kRows - 1]), column,
                  values[(turn + kRows - 1) % kRows]);

            GPUF_UNROLL
            for (int i = 0; i < kRows * kValues; i++)
              sums[i / kValues][i % kValues] +=
                  share * values[(turn + i / kValues) % kRows][i % kValues];
          }
    }

  GPUF_UNROLL
  for (int i = 0; i < kRows / 4 * kValues; i++)
    {
      const int k = i % kValues, y = i / kValues * 4;

      columns[k][y / 4][own] =
          make_float4 (sums[y][k], sums[y + 1][k], sums[y + 2][k], sums[y + 3][k]);
    }
  __syncthreads ();

  if (own >= width || x >= tile.dst.width)
    return;

  memset (sums, 0, sizeof sums);
  for (int dx = -radius; dx <= radius; dx++)
    {
      const float share = weight (dx);

      GPUF_UNROLL
      for (int i = 0; i < kRows / 4 * kValues; i++)
        {
          const int    k = i % kValues, y = i / kValues * 4;
          const float4 four = columns[k][y / 4][own + radius + dx];

          sums[y][k] += share * four.x;
          sums[y + 1][k] += share * four.y;
          sums[y + 2][k] += share * four.z;
          sums[y + 3][k] += share * four.w;
        }
    }

  GPUF_UNROLL
  for (int i = 0; i < kRows; i++)
    if (top + i < tile.dst.height)
      store (x, top + i, sums[i]);
}
