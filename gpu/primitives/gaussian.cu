/* Each thread blurs one column into shared memory, and the block then blurs along the rows. */

#include "gpu/device/kernel.cuh"
#include "gpu/primitives/gaussian-layout.h"

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
blur (const GpufGaussianArgs &args, unsigned item)
{
  constexpr int kColors = kChannels < 3 ? 1 : 3;
  constexpr int kRows   = GPUF_GAUSSIAN_ROWS;

  /* A column's rows lie side by side, to be read four at a time. */
  __shared__ float4 columns[kColors][kRows / 4][GPUF_BLOCK];

  const GpufTile &tile   = args.tile;
  const int       radius = args.radius;
  const int       width  = GPUF_BLOCK - 2 * radius;
  const unsigned  across = (unsigned) gpuf_div_up (tile.dst.width, width);
  const int       own    = (int) threadIdx.x;
  const int       x      = (int) (item % across) * width + own;
  const int       top    = (int) (item / across) * kRows;
  const int       column = gpuf_source_column (&tile, x - radius);

  float shades[kRows][kColors];
  float sums[kRows][kColors] = {};

  const auto load = [&] (int y, float *to) {
    const uint8_t *row = gpuf_source_row (&tile, y);

    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      to[c] = gpuf_get_shade (gpuf_format (kType, kChannels), row, column, c);
  };

  GPUF_UNROLL
  for (int i = 0; i < kRows - 1; i++)
    load (top - radius + i, shades[i]);

  /* The registers take turns, so that none is ever moved. */
  for (int first = -radius; first <= radius; first += kRows)
    {
      GPUF_UNROLL
      for (int turn = 0; turn < kRows; turn++)
        if (first + turn <= radius)
          {
            const float weight = args.weights[abs (first + turn)];

            load (top + first + turn + kRows - 1, shades[(turn + kRows - 1) % kRows]);

            GPUF_UNROLL
            for (int i = 0; i < kRows * kColors; i++)
              sums[i / kColors][i % kColors] +=
                  weight * shades[(turn + i / kColors) % kRows][i % kColors];
          }
    }

  GPUF_UNROLL
  for (int i = 0; i < kRows / 4 * kColors; i++)
    {
      const int c = i % kColors, y = i / kColors * 4;

      columns[c][y / 4][own] =
          make_float4 (sums[y][c], sums[y + 1][c], sums[y + 2][c], sums[y + 3][c]);
    }
  __syncthreads ();

  if (own >= width || x >= tile.dst.width)
    return;

  memset (sums, 0, sizeof sums);
  for (int dx = -radius; dx <= radius; dx++)
    {
      const float weight = args.weights[abs (dx)];

      GPUF_UNROLL
      for (int i = 0; i < kRows / 4 * kColors; i++)
        {
          const int    c = i % kColors, y = i / kColors * 4;
          const float4 four = columns[c][y / 4][own + radius + dx];

          sums[y][c] += weight * four.x;
          sums[y + 1][c] += weight * four.y;
          sums[y + 2][c] += weight * four.z;
          sums[y + 3][c] += weight * four.w;
        }
    }

  GPUF_UNROLL
  for (int i = 0; i < kRows * kColors; i++)
    if (top + i / kColors < tile.dst.height)
      ((float *) gpuf_row (&tile.dst, top + i / kColors))[x * kColors + i % kColors] =
          sums[i / kColors][i % kColors];
}

#define BLUR(type, channels)                                                                       \
  GPUF_KERNEL (blur_##type##_##channels, GpufGaussianArgs, GPUF_BLOCK, 1,                          \
               blur<GPUF_TYPE_##type, channels>)

GPUF_EACH_FORMAT (BLUR)
