/* A network's pictures, as C code and CUDA kernels both see them. */

#pragma once

#include "gpu/primitives/pixels/map-pixel.h"

/* A network takes and gives cells of 2 × 2 pixels, with four numbers for each pixel. */
#define GPUF_CELL_CHANNELS 16

/* Cells in packed rows, each with its channels together: floats on the CPU, halves for kernels. */
typedef struct
{
  uint8_t *values;
  int      width;
  int      height;
  int      channels;
} GpufFeatures;

/* Counted in values. */
GPUF_INLINE size_t
gpuf_cell_offset (const GpufFeatures *features, int x, int y)
{
  return ((size_t) y * (size_t) features->width + (size_t) x) * (size_t) features->channels;
}

GPUF_INLINE size_t
gpuf_cell_pixel_offset (const GpufFeatures *cells, int x, int y)
{
  return gpuf_cell_offset (cells, x / 2, y / 2) + (size_t) (y % 2 * 8 + x % 2 * 4);
}

#ifdef __cplusplus

GPUF_INLINE uint32_t
gpuf_pack_halves (float low, float high)
{
#ifdef __CUDACC__
  uint32_t pair;

  asm("{ .reg .f16 a, b; cvt.rn.f16.f32 a, %1; cvt.rn.f16.f32 b, %2; mov.b32 %0, {a, b}; }"
      : "=r"(pair)
      : "f"(low), "f"(high));
  return pair;
#else
  return gpuf_float_bits_to_half (gpuf_float_bits (low)) |
         gpuf_float_bits_to_half (gpuf_float_bits (high)) << 16;
#endif
}

/* The low half of a pair, or with 1 its high one. */
GPUF_INLINE float
gpuf_unpack_half (uint32_t pair, int which)
{
  const uint16_t half = (uint16_t) (pair >> 16 * which);

#ifdef __CUDACC__
  float value;

  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
  return value;
#else
  return gpuf_bits_float (gpuf_half_to_float_bits (half));
#endif
}

/* These two take a pixel's four numbers, by its place in pixels. */

GPUF_INLINE void
gpuf_cells_put (const GpufFeatures *cells, int x, int y, const float *numbers)
{
  ((uint2 *) cells->values)[gpuf_cell_pixel_offset (cells, x, y) / 4] = make_uint2 (
      gpuf_pack_halves (numbers[0], numbers[1]), gpuf_pack_halves (numbers[2], numbers[3]));
}

GPUF_INLINE void
gpuf_cells_get (const GpufFeatures *cells, int x, int y, float *numbers)
{
  const uint2 pairs = ((const uint2 *) cells->values)[gpuf_cell_pixel_offset (cells, x, y) / 4];

  GPUF_UNROLL
  for (int i = 0; i < 4; i++)
    numbers[i] = gpuf_unpack_half (i < 2 ? pairs.x : pairs.y, i % 2);
}

#else

GPUF_INLINE void
gpuf_cells_put (const GpufFeatures *cells, int x, int y, const float *numbers)
{
  memcpy ((float *) cells->values + gpuf_cell_pixel_offset (cells, x, y), numbers,
          4 * sizeof (float));
}

GPUF_INLINE void
gpuf_cells_get (const GpufFeatures *cells, int x, int y, float *numbers)
{
  memcpy (numbers, (const float *) cells->values + gpuf_cell_pixel_offset (cells, x, y),
          4 * sizeof (float));
}

#endif
