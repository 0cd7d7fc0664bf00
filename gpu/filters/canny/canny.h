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
} GpufCannyArgs;

typedef struct
{
  GpufImage edges; /* a bitmap */
  GpufImage out;
  int       x; /* where out lies in it */
  int       y;
  bool      invert;
} GpufCannyPaintArgs;

/* The pixels that a GPU block marks, and the bytes that a thread paints. */
#define GPUF_CANNY_WIDTH  64
#define GPUF_CANNY_HEIGHT 32
#define GPUF_CANNY_PAINT  16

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
  float    strength;
  uint32_t sector;
} GpufEdge;

/* Each row points at the middle sample of its first colour; the others follow `pitch` apart. */
GPUF_INLINE GpufEdge
gpuf_canny_edge (bool l1, bool is_float, int colors, const float *above, const float *row,
                 const float *below, ptrdiff_t pitch)
{
  /* OpenCV's tan 22.5°, whose products with 8-bit gradients are exact. */
  const float  tangent = 13573.0f / 32768.0f;
  GpufGradient best    = gpuf_gradient (above, row, below);
  GpufEdge     edge    = { gpuf_canny_strength (l1, is_float, best), 0 };
  float        x, y;

  GPUF_UNROLL
  for (int c = 1; c < colors; c++)
    {
      const GpufGradient other =
          gpuf_gradient (above + c * pitch, row + c * pitch, below + c * pitch);
      const float strength = gpuf_canny_strength (l1, is_float, other);
      const bool  stronger = strength > edge.strength;

      best.x        = stronger ? other.x : best.x;
      best.y        = stronger ? other.y : best.y;
      edge.strength = stronger ? strength : edge.strength;
    }

  x = fabsf (best.x);
  y = fabsf (best.y);
  edge.sector =
      GPUF_SECTOR_DOWN_RIGHT + ((gpuf_float_bits (best.x) ^ gpuf_float_bits (best.y)) >> 31);
  edge.sector = gpuf_fma (x, -2.0f, y) > x * tangent ? (uint32_t) GPUF_SECTOR_DOWN : edge.sector;
  edge.sector = y < x * tangent ? (uint32_t) GPUF_SECTOR_ACROSS : edge.sector;

  return edge;
}

/* Before and after are the strengths of the two neighbours in the sector's direction. */
GPUF_INLINE bool
gpuf_canny_is_crest (uint32_t sector, float before, float strength, float after)
{
  return (strength > before) &
         ((strength > after) | ((strength == after) & (sector <= GPUF_SECTOR_DOWN)));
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
