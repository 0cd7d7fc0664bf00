#pragma once

#include "gpu/primitives/pixels/gradient.h"

/* Marks the thinned pixels of the tile's dst that pass each threshold, in bitmaps. */
typedef struct
{
  GpufTile  tile;
  GpufImage candidates;
  GpufImage strong;
  bool      l1;
  float     low; /* to compare with gpuf_canny_strength() */
  float     high;
  int       band; /* the rows that a GPU's warp marks */
} GpufCannyArgs;

typedef struct
{
  GpufImage edges; /* a bitmap */
  GpufImage out;
  int       x; /* where out lies in it */
  int       y;
  bool      invert;
} GpufCannyPaintArgs;

/* The columns that a GPU's warp marks, and the bytes that a thread paints. */
#define GPUF_CANNY_STRIP (4 * (GPUF_WARP - 2))
#define GPUF_CANNY_PAINT 16

/* As many blocks on a multiprocessor as leave each marking thread enough registers. */
#define GPUF_CANNY_BLOCKS(channels) ((channels) < 3 ? 3 : 2)

typedef enum
{
  GPUF_SECTOR_ACROSS,
  GPUF_SECTOR_DOWN,
  GPUF_SECTOR_DOWN_RIGHT,
  GPUF_SECTOR_DOWN_LEFT
} GpufSector;

/* Integer pixels keep the square, which for 8 bits is exact. */
GPUF_INLINE float
gpuf_canny_strength (bool l1, bool is_float, GpufGradient gradient)
{
  if (l1)
    return fabsf (gradient.x) + fabsf (gradient.y);

  return is_float ? gpuf_gradient_length (gradient) : gpuf_gradient_squared (gradient);
}

typedef struct
{
  float        strength;
  GpufGradient gradient;
} GpufEdge;

/* That of the strongest colour. Each row points at the middle sample of its first colour; the
 * others follow `pitch` apart.
 */
GPUF_INLINE GpufEdge
gpuf_canny_edge (bool l1, bool is_float, int colors, const float *above, const float *row,
                 const float *below, ptrdiff_t pitch)
{
  GpufEdge edge;

  edge.gradient = gpuf_gradient (above, row, below);
  edge.strength = gpuf_canny_strength (l1, is_float, edge.gradient);

  GPUF_UNROLL
  for (int c = 1; c < colors; c++)
    {
      const GpufGradient other =
          gpuf_gradient (above + c * pitch, row + c * pitch, below + c * pitch);
      const float strength = gpuf_canny_strength (l1, is_float, other);
      const bool  stronger = strength > edge.strength;

      edge.gradient.x = stronger ? other.x : edge.gradient.x;
      edge.gradient.y = stronger ? other.y : edge.gradient.y;
      edge.strength   = stronger ? strength : edge.strength;
    }

  return edge;
}

/* OpenCV's tan 22.5°, whose products with 8-bit gradients are exact. */
#define GPUF_CANNY_TANGENT (13573.0f / 32768.0f)

/* A gradient's sector is the first of these three that holds, or else down and right. */
GPUF_INLINE bool
gpuf_canny_is_across (GpufGradient gradient)
{
  return fabsf (gradient.y) < fabsf (gradient.x) * GPUF_CANNY_TANGENT;
}

GPUF_INLINE bool
gpuf_canny_is_down (GpufGradient gradient)
{
  return gpuf_fma (fabsf (gradient.x), -2.0f, fabsf (gradient.y)) >
         fabsf (gradient.x) * GPUF_CANNY_TANGENT;
}

GPUF_INLINE bool
gpuf_canny_is_down_left (GpufGradient gradient)
{
  return (int32_t) (gpuf_float_bits (gradient.x) ^ gpuf_float_bits (gradient.y)) < 0;
}

GPUF_INLINE uint32_t
gpuf_canny_sector (GpufGradient gradient)
{
  uint32_t sector = GPUF_SECTOR_DOWN_RIGHT + (uint32_t) gpuf_canny_is_down_left (gradient);

  sector = gpuf_canny_is_down (gradient) ? (uint32_t) GPUF_SECTOR_DOWN : sector;
  return gpuf_canny_is_across (gradient) ? (uint32_t) GPUF_SECTOR_ACROSS : sector;
}

/* Before and after are the strengths of the two neighbours in the sector's direction. */
GPUF_INLINE bool
gpuf_canny_is_crest (bool is_diagonal, float before, float strength, float after)
{
  return (strength > before) & ((strength > after) | ((strength == after) & ! is_diagonal));
}

/* The 32 pixels from x on, as white bits. */
GPUF_INLINE uint32_t
gpuf_canny_get_bits (const GpufCannyPaintArgs *args, int x, int y)
{
  const uint32_t *words = (const uint32_t *) gpuf_row (&args->edges, args->y + y);
  const int       word  = (args->x + x) / 32;
  const uint64_t  both  = words[word] | (uint64_t) words[gpuf_min (word + 1, args->edges.width - 1)]
                                          << 32;

  return (uint32_t) (both >> (args->x + x) % 32) ^ (args->invert ? UINT32_MAX : 0);
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_canny_mark_cpu, (GpufRun * run, const GpufCannyArgs *args));
GPUF_CPU_DECLARE (gpuf_canny_paint_cpu, (GpufRun * run, const GpufCannyPaintArgs *args));
#endif
