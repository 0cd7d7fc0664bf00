#pragma once

#include "gpu/primitives/pixels/sharpen.h"

#define GPUF_PYRAMID_MAX_STEP 227

typedef enum
{
  GPUF_PYRAMID_SHRINK_DOWN, /* from the tile's src */
  GPUF_PYRAMID_SHRINK_ACROSS,
  GPUF_PYRAMID_GROW_ACROSS,
  GPUF_PYRAMID_GROW_DOWN /* to the tile's dst */
} GpufPyramidPass;

/* Between the passes, each premultiplied channel is a plane of floats, one above another. */
typedef struct
{
  GpufTile        tile;
  GpufImage       in;
  GpufImage       out;
  int             plane_rows;
  int             step;
  int             first; /* where the first coarse sample lies along the pass, seen from dst */
  GpufSharpen     sharpen;
  float           spline[2 * GPUF_PYRAMID_MAX_STEP + 1]; /* by distance in pixels */
  GpufPyramidPass pass;
} GpufPyramidArgs;

/* A spline spans this many steps. Each is summed on its own, which keeps the rounding small. */
#define GPUF_PYRAMID_SPAN 4

GPUF_INLINE float
gpuf_pyramid_weight (const GpufPyramidArgs *args, int offset)
{
  return args->spline[offset < 0 ? -offset : offset];
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_pyramid_cpu, (GpufRun * run, const GpufPyramidArgs *args));
#endif
