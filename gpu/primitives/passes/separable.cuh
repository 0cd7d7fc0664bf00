/* A small separable convolution, both ways in one kernel.
 *
 * A block makes GPUF_SEPARABLE_ROWS rows, of as many columns as it has threads, less a radius at
 * each side. First each thread convolves down one column. Its rows' sums stay in registers, so it
 * loads a pixel once for all of them. Then each thread convolves along those rows, reading its
 * neighbours' sums from shared memory, so nothing half done goes to global memory.
 */

#pragma once

#include "gpu/core/quad.cuh"
#include "gpu/primitives/passes/separable-layout.h"

/* A pixel loaded ahead of its use. It stays packed, since unpacking would wait for the load. */
template <GpufType kType, int kChannels>
struct GpufFetched
{
  typedef GpufPixel<kType, kChannels> Pixel;

  static constexpr int kBits    = 8 * (int) sizeof (Pixel) / kChannels;
  static constexpr int kPerWord = kChannels == 3 ? 1 : 32 / kBits;
  static constexpr int kWords   = (kChannels + kPerWord - 1) / kPerWord;

  uint32_t words[kWords];

  static GPUF_DEVICE GpufFetched from (const Pixel *pixel)
  {
    if constexpr (sizeof (Pixel) == 16)
      {
        const uint4 all = __ldg ((const uint4 *) pixel);

        return { { all.x, all.y, all.z, all.w } };
      }
    else if constexpr (sizeof (Pixel) == 8)
      {
        const uint2 both = __ldg ((const uint2 *) pixel);

        return { { both.x, both.y } };
      }
    else
      {
        constexpr int kSize = (int) sizeof (Pixel) / kWords;

        typedef typename GpufChoose<kSize == 1, uint8_t, uint16_t>::Type Narrow;
        typedef typename GpufChoose<kSize == 4, uint32_t, Narrow>::Type  Word;

        GpufFetched fetched;

        GPUF_UNROLL
        for (int i = 0; i < kWords; i++)
          fetched.words[i] = __ldg ((const Word *) pixel + i);
        return fetched;
      }
  }

  GPUF_DEVICE float get (int channel) const
  {
    const uint32_t word = words[channel / kPerWord];

    return gpuf_decode (kType, kBits == 32 ? word
                               : kBits == 16
                                   ? __byte_perm (word, 0, GPUF_SELECT_SHORT (channel % kPerWord))
                                   : __byte_perm (word, 0, GPUF_SELECT_BYTE (channel % kPerWord)));
  }
};

/* convert (samples, values)  turns a pixel of src into the kValues floats to convolve
 * weight (tap)               for taps from 0 to 2 * radius
 * store (x, y, values)       takes a result
 */
template <GpufType kType, int kChannels, int kValues, class Convert, class Weight, class Store>
static GPUF_DEVICE void
gpuf_convolve (const GpufTile &tile, int radius, unsigned item, Convert convert, Weight weight,
               Store store)
{
  typedef GpufPixel<kType, kChannels>   Pixel;
  typedef GpufFetched<kType, kChannels> Fetched;

  constexpr int kRows = GPUF_SEPARABLE_ROWS;

  /* Pixels are loaded this many taps early, as far as the registers allow. */
  constexpr int kAhead = sizeof (Fetched) <= 4 ? 2 : 1;

  /* A column's rows lie side by side, to be read four at a time. */
  __shared__ float4 columns[kValues][kRows / 4][GPUF_BLOCK];

  const int      width  = GPUF_BLOCK - 2 * radius;
  const unsigned across = (unsigned) gpuf_div_up (tile.dst.width, width);
  const int      thread = (int) threadIdx.x;
  const int      x      = (int) (item % across) * width + thread;
  const int      top    = (int) (item / across) * kRows;
  const int      column = gpuf_source_column (&tile, x - radius);

  /* Found once, so that the border's branches do not come between the loads. */
  __shared__ const Pixel *rows[kRows + 2 * GPUF_SEPARABLE_MAX_RADIUS + kAhead];

  Fetched prefetched[kAhead];
  float   values[kRows][kValues];
  float   sums[kRows][kValues] = {};

  const auto unpack = [&] (Fetched pixel, float *to) {
    float samples[kChannels];

    GPUF_UNROLL
    for (int c = 0; c < kChannels; c++)
      samples[c] = pixel.get (c);
    convert (samples, to);
  };

  if (thread < kRows + 2 * radius + kAhead)
    rows[thread] = (const Pixel *) gpuf_source_row (&tile, top - radius + thread);
  __syncthreads ();

  GPUF_UNROLL
  for (int i = 0; i < kAhead; i++)
    prefetched[i] = Fetched::from (rows[kRows - 1 + i] + column);

  GPUF_UNROLL
  for (int i = 0; i < kRows - 1; i++)
    unpack (Fetched::from (rows[i] + column), values[i]);

  /* `values` is a ring. Unrolling one lap makes its indices constant, so no row is copied. */
  for (int first = 0; first <= 2 * radius; first += kRows)
    {
      GPUF_UNROLL
      for (int turn = 0; turn < kRows; turn++)
        if (first + turn <= 2 * radius)
          {
            const float tap_weight = weight (first + turn);

            unpack (prefetched[turn % kAhead], values[(turn + kRows - 1) % kRows]);
            prefetched[turn % kAhead] =
                Fetched::from (rows[first + turn + kRows - 1 + kAhead] + column);

            GPUF_UNROLL
            for (int i = 0; i < kRows * kValues; i++)
              sums[i / kValues][i % kValues] +=
                  tap_weight * values[(turn + i / kValues) % kRows][i % kValues];
          }
    }

  GPUF_UNROLL
  for (int i = 0; i < kRows / 4 * kValues; i++)
    {
      const int k = i % kValues, y = i / kValues * 4;

      columns[k][y / 4][thread] =
          make_float4 (sums[y][k], sums[y + 1][k], sums[y + 2][k], sums[y + 3][k]);
    }
  __syncthreads ();

  if (thread >= width || x >= tile.dst.width)
    return;

  memset (sums, 0, sizeof sums);
  for (int tap = 0; tap <= 2 * radius; tap++)
    {
      const float tap_weight = weight (tap);

      GPUF_UNROLL
      for (int i = 0; i < kRows / 4 * kValues; i++)
        {
          const int    k = i % kValues, y = i / kValues * 4;
          const float4 four = columns[k][y / 4][thread + tap];

          sums[y][k] += tap_weight * four.x;
          sums[y + 1][k] += tap_weight * four.y;
          sums[y + 2][k] += tap_weight * four.z;
          sums[y + 3][k] += tap_weight * four.w;
        }
    }

  GPUF_UNROLL
  for (int i = 0; i < kRows; i++)
    if (top + i < tile.dst.height)
      store (x, top + i, sums[i]);
}

/* The `blocks` of a kernel that calls gpuf_convolve() with so many values. */
static constexpr int
gpuf_convolve_blocks (int values)
{
  const size_t columns = sizeof (float) * values * GPUF_SEPARABLE_ROWS * GPUF_BLOCK;
  const size_t rows =
      sizeof (uint8_t *) * (GPUF_SEPARABLE_ROWS + 2 * GPUF_SEPARABLE_MAX_RADIUS + 2);

  return gpuf_blocks_that_fit (3, columns + rows);
}
