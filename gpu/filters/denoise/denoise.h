/* Non-local means, one offset at a time:
 *
 * 1. the squared difference between each pixel and the one at that offset;
 * 2. its sum over a patch, and from that the patches' likeness, from 0 to 1;
 * 3. the sum of the 3×3 likenesses around a pixel, which is the other pixel's weight.
 *
 * No sum subtracts, and every pixel's is taken in the same order, wherever it lies in a block.
 */

#pragma once

#include "gpu/core/sample.h"

#define GPUF_DENOISE_MAX_PATCH  5
#define GPUF_DENOISE_MAX_SEARCH 20

/* A pixel with no more alpha than this, as a fraction of opaque, is hidden. */
#define GPUF_DENOISE_LEAST_ALPHA 1e-20f

typedef struct
{
  GpufTile tile;
  int      patch;
  int      search;

  /* The squared difference that noise alone makes, which also stands in for a hidden pixel's. */
  float noise;

  /* A likeness is 2 ^ min (slope * the patch's sum + lift, 0). */
  float slope;
  float lift;

  /* The GPU's copy of all that is within reach, as floats, with hidden pixels zero. It is cut into
   * upright strips as wide as a warp, so that a thread finds every sample of its column at a fixed
   * distance from the first.
   */
  float *strips;
  int    n_strips;
  int    strip_height;
} GpufDenoiseArgs;

/* What a warp makes. With a margin of one that is 16 rows of likenesses, or two lanes to a row. */
#define GPUF_DENOISE_ROWS           14
#define GPUF_DENOISE_COLUMNS(patch) (GPUF_WARP - 2 - 2 * (patch))

/* The rows of a strip that one thread fills. */
#define GPUF_DENOISE_FILL_ROWS 4

GPUF_INLINE int
gpuf_denoise_reach (int patch, int search)
{
  return search + patch + 1;
}

/* Scales a sum of nine likenesses. The pixel itself has a weight of 1. */
GPUF_INLINE float
gpuf_denoise_nearness (int dx, int dy)
{
  return (10.0f / 9.0f) / (float) (4 + dx * dx + dy * dy);
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_denoise_cpu, (GpufRun * run, const GpufDenoiseArgs *args));
#endif
