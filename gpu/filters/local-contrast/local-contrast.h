/* A pixel's "detail" at some scale is how far its tone stands out from its neighbours', counting
 * only those of a similar tone. That is the unnormalised bilateral filter, which Aubry and others
 * showed to be the heart of the local Laplacian. The far side of a strong edge is not counted, so
 * there is no halo. At the two wide scales, a grid holds the detail that each of a few tones would
 * have in each cell, and a pixel interpolates in both place and tone.
 */

#pragma once

#include "gpu/primitives/grid/grid.h"

#define GPUF_CONTRAST_TONES 16

/* A tone that none sees. */
#define GPUF_CONTRAST_ABSENT (-1.0f)

#define GPUF_CONTRAST_FINE_RADIUS 3
#define GPUF_CONTRAST_FINE_SIDE   (2 * GPUF_CONTRAST_FINE_RADIUS + 1)

/* Colours move in proportion to themselves plus this, which keeps saturation but near black. */
#define GPUF_CONTRAST_PEDESTAL 0.15f

/* No colour is taken nearer than this to black or white. */
#define GPUF_CONTRAST_HEADROOM (1.0f / 255.0f)

/* Rounding stays below this, so flat areas keep their bits. */
#define GPUF_CONTRAST_LEAST_CHANGE 1e-6f

/* Its band of detail lies between its grid's and the finest, which pixels work out for themselves.
 */
typedef struct
{
  GpufGrid  grid;
  GpufImage fine;      /* over dst */
  float     per_range; /* 1 over the difference at which tones no longer see each other */
  float     gain;      /* 0 where the rest is not there */
} GpufContrastScale;

typedef struct
{
  GpufPlain         plain;
  GpufTile          tile;
  GpufImage         tones; /* over dst, and so far around it */
  int               margin;
  float             fine_weights[GPUF_CONTRAST_FINE_SIDE];
  GpufContrastScale scales[2];
  GpufContrastScale made; /* the one that is being made */
} GpufContrastArgs;

/* The difference itself where it is small, fading to nothing at the range. */
GPUF_INLINE float
gpuf_contrast_pull (const GpufContrastScale *scale, float difference)
{
  const float near = 1.0f - difference * difference * (scale->per_range * scale->per_range);
  const float seen = near > 0.0f ? near : 0.0f;

  return difference * seen * seen;
}

GPUF_INLINE float
gpuf_contrast_tone (int index)
{
  return (float) index * (1.0f / (GPUF_CONTRAST_TONES - 1));
}

/* (x, y) is in dst. */
GPUF_INLINE const float *
gpuf_contrast_tones_at (const GpufContrastArgs *args, int x, int y)
{
  return gpuf_floats_at (&args->tones, y + args->margin) + x + args->margin;
}

GPUF_INLINE void
gpuf_contrast_read (GpufFormat format, const GpufContrastArgs *args, int x, int y)
{
  float      samples[4] = { 0.0f }, colors[3] = { 0.0f };
  const bool is_present =
      gpuf_read_colors (format, &args->tile, x - args->margin, y - args->margin, samples, colors);

  gpuf_floats_at (&args->tones, y)[x] =
      is_present ? gpuf_clamp (gpuf_luma (colors), 0.0f, 1.0f) : GPUF_CONTRAST_ABSENT;
}

/* (x, y) is a cell. */
GPUF_INLINE void
gpuf_contrast_gather (GPUF_UNUSED GpufFormat format, const GpufContrastArgs *args, int x, int y)
{
  const GpufGrid *grid                      = &args->made.grid;
  float           sums[GPUF_CONTRAST_TONES] = { 0.0f };

  for (int j = 0; j < grid->step; j++)
    {
      const float *tones =
          gpuf_contrast_tones_at (args, grid->x + x * grid->step, grid->y + y * grid->step + j);
      float row[GPUF_CONTRAST_TONES] = { 0.0f };

      for (int i = 0; i < grid->step; i++)
        GPUF_AS_VECTOR
      for (int k = 0; k < GPUF_CONTRAST_TONES; k++)
        row[k] += gpuf_contrast_pull (&args->made, gpuf_contrast_tone (k) - tones[i]);

      GPUF_AS_VECTOR
      for (int k = 0; k < GPUF_CONTRAST_TONES; k++)
        sums[k] += row[k];
    }

  GPUF_AS_VECTOR
  for (int k = 0; k < GPUF_CONTRAST_TONES; k++)
    *gpuf_grid_cell (grid, k, x, y) = sums[k] / (float) (grid->step * grid->step);
}

GPUF_INLINE void
gpuf_contrast_fine (GPUF_UNUSED GpufFormat format, const GpufContrastArgs *args, int x, int y)
{
  const float own    = *gpuf_contrast_tones_at (args, x, y);
  float       detail = 0.0f;

  GPUF_UNROLL
  for (int j = 0; j < GPUF_CONTRAST_FINE_SIDE; j++)
    {
      const float *tones = gpuf_contrast_tones_at (args, x - GPUF_CONTRAST_FINE_RADIUS,
                                                   y + j - GPUF_CONTRAST_FINE_RADIUS);
      float        row   = 0.0f;

      GPUF_UNROLL
      for (int i = 0; i < GPUF_CONTRAST_FINE_SIDE; i++)
        row += args->fine_weights[i] * gpuf_contrast_pull (&args->made, own - tones[i]);
      detail += args->fine_weights[j] * row;
    }

  gpuf_floats_at (&args->made.fine, y)[x] = detail;
}

/* Less what interpolating gives a flat area of that tone, which would show as bands. */
GPUF_INLINE float
gpuf_contrast_detail (const GpufContrastScale *scale, int x, int y, float tone)
{
  const GpufGrid     *grid  = &scale->grid;
  const GpufGridPlace place = gpuf_grid_locate (grid, x, y);
  const float         index = tone * (GPUF_CONTRAST_TONES - 1);
  const int           below = gpuf_min ((int) index, GPUF_CONTRAST_TONES - 2);

  return gpuf_mix (gpuf_grid_interpolate (grid, below, place) -
                       gpuf_contrast_pull (scale, gpuf_contrast_tone (below) - tone),
                   gpuf_grid_interpolate (grid, below + 1, place) -
                       gpuf_contrast_pull (scale, gpuf_contrast_tone (below + 1) - tone),
                   index - (float) below);
}

/* The change shrinks as any colour nears black or white, and never takes one there. */
GPUF_INLINE void
gpuf_contrast_move (GpufFormat format, const float *colors, float tone, float change,
                    float *samples)
{
  float shares[3] = { 0.0f }, room = 1.0f;

  GPUF_UNROLL
  for (int c = 0; c < gpuf_colors (format.channels); c++)
    {
      const float color = gpuf_clamp (colors[c], 0.0f, 1.0f);

      shares[c] = (color + GPUF_CONTRAST_PEDESTAL) / (tone + GPUF_CONTRAST_PEDESTAL);
      room =
          gpuf_clamp (((change > 0.0f ? 1.0f - color : color) - GPUF_CONTRAST_HEADROOM) / shares[c],
                      0.0f, room);
    }

  change *= room / sqrtf (room * room + change * change);

  GPUF_UNROLL
  for (int c = 0; c < gpuf_colors (format.channels); c++)
    samples[c] += change * shares[c] * gpuf_white (format.type);
}

GPUF_INLINE void
gpuf_contrast_finish (GpufFormat format, const GpufContrastArgs *args, int x, int y)
{
  float samples[4] = { 0.0f }, colors[3] = { 0.0f };

  if (gpuf_read_colors (format, &args->tile, x, y, samples, colors))
    {
      const float tone   = *gpuf_contrast_tones_at (args, x, y);
      float       change = 0.0f;

      GPUF_UNROLL
      for (int i = 0; i < 2; i++)
        if (args->scales[i].gain != 0.0f)
          change += args->scales[i].gain * (gpuf_contrast_detail (&args->scales[i], x, y, tone) -
                                            gpuf_floats_at (&args->scales[i].fine, y)[x]);

      if (fabsf (change) > GPUF_CONTRAST_LEAST_CHANGE)
        gpuf_contrast_move (format, colors, tone, change, samples);
    }

  gpuf_write_result (format, &args->tile, x, y, samples);
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_contrast_read_cpu, (GpufRun * run, const GpufContrastArgs *args));
GPUF_CPU_DECLARE (gpuf_contrast_gather_cpu, (GpufRun * run, const GpufContrastArgs *args));
GPUF_CPU_DECLARE (gpuf_contrast_fine_cpu, (GpufRun * run, const GpufContrastArgs *args));
GPUF_CPU_DECLARE (gpuf_contrast_finish_cpu, (GpufRun * run, const GpufContrastArgs *args));
#endif
