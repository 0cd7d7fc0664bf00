/* Well away from its edge a rough mask is right, so cells there show the guide's colours inside and
 * outside. Near the edge a pixel is judged by how far its colour lies from the nearest of each
 * kind. A blend of two colours then gets their proportion, and a subject of many colours needs no
 * model of them.
 */

#pragma once

#include "gpu/primitives/grid/grid.h"

/* A cell's mask is the mean of at most so many pixels along each side. */
#define GPUF_REFINE_SAMPLES 4

/* The blurred mask starts to be sure this far from a half, and is wholly so after the ramp. */
#define GPUF_REFINE_SURE_FROM 0.35f
#define GPUF_REFINE_SURE_RAMP 0.13f

/* The square of a distance between colours that is only noise. */
#define GPUF_REFINE_NOISE 0.0004f

/* Where the two kinds differ by less than about this, the rough mask decides. */
#define GPUF_REFINE_PRIOR 0.05f

/* A side's weight, over the window's squared radius, from which it is known well enough. */
#define GPUF_REFINE_ENOUGH 0.004f

typedef struct
{
  float colors[3];
  float sureness; /* from -1, outside, to 1 */
} __attribute__ ((aligned (16))) GpufRefineCell;

typedef struct
{
  GpufPlain plain;
  GpufTile  tile;
  GpufTile  guide;
  GpufGrid  mask;
  GpufImage cells;  /* of GpufRefineCell */
  float     window; /* its radius, in cells */
  float     gain;
} GpufRefineArgs;

GPUF_INLINE float
gpuf_refine_value (bool is_present, const float *colors)
{
  return is_present ? gpuf_clamp (gpuf_luma (colors), 0.0f, 1.0f) : 0.5f;
}

GPUF_INLINE float
gpuf_refine_sureness (float blurred)
{
  return copysignf (
      gpuf_ease ((fabsf (blurred - 0.5f) - GPUF_REFINE_SURE_FROM) * (1.0f / GPUF_REFINE_SURE_RAMP)),
      blurred - 0.5f);
}

/* In these two, (x, y) is a cell. */

GPUF_INLINE void
gpuf_refine_gather (GpufFormat format, const GpufRefineArgs *args, int x, int y)
{
  const GpufGrid *grid = &args->mask;
  const int       side = gpuf_min (grid->step, GPUF_REFINE_SAMPLES);
  float           sum  = 0.0f;

  for (int j = 0; j < side; j++)
    for (int i = 0; i < side; i++)
      {
        float      samples[4] = { 0.0f }, colors[3] = { 0.0f };
        const bool is_present = gpuf_read_colors (
            format, &args->tile, grid->x + x * grid->step + gpuf_grid_sample (grid, i, side),
            grid->y + y * grid->step + gpuf_grid_sample (grid, j, side), samples, colors);

        sum += gpuf_refine_value (is_present, colors);
      }

  *gpuf_grid_cell (grid, 0, x, y) = sum / (float) (side * side);
}

/* One pixel's colour, since a mean would be a colour that the subject does not have. */
GPUF_INLINE void
gpuf_refine_judge (GPUF_UNUSED GpufFormat format, const GpufRefineArgs *args, int x, int y)
{
  const GpufGrid *grid = &args->mask;
  GpufRefineCell  cell;

  gpuf_read_guide (&args->guide, grid->x + x * grid->step + grid->step / 2,
                   grid->y + y * grid->step + grid->step / 2, cell.colors);
  cell.sureness = gpuf_refine_sureness (*gpuf_grid_cell (grid, 0, x, y));
  ((GpufRefineCell *) gpuf_row (&args->cells, y))[x] = cell;
}

/* The cells of one kind around a pixel. */
typedef struct
{
  float weight;
  float likeness; /* weighted; that of a cell is its colour's distance to the power -4 */
} GpufRefineSide;

GPUF_INLINE void
gpuf_refine_compare (const GpufRefineArgs *args, GpufGridPlace place, const float *colors,
                     GpufRefineSide *inside, GpufRefineSide *outside)
{
  const int   reach      = (int) ceilf (args->window);
  const float per_square = 1.0f / (args->window * args->window);

  for (int j = 1 - reach; j <= reach; j++)
    {
      const GpufRefineCell *row =
          (const GpufRefineCell *) gpuf_row (&args->cells, place.y + j) + place.x;
      const float down = (float) j - place.down;

      for (int i = 1 - reach; i <= reach; i++)
        {
          const float across = (float) i - place.right;
          const float near   = 1.0f - (across * across + down * down) * per_square;

          if (near > 0.0f && row[i].sureness != 0.0f)
            {
              const GpufRefineCell cell   = row[i];
              const float          weight = near * near * cell.sureness;
              const float          within = weight > 0.0f ? weight : 0.0f;
              float                square = GPUF_REFINE_NOISE, likeness;

              GPUF_UNROLL
              for (int c = 0; c < 3; c++)
                square += (colors[c] - cell.colors[c]) * (colors[c] - cell.colors[c]);
              likeness = 1.0f / (square * square);

              inside->weight += within;
              inside->likeness += within * likeness;
              outside->weight += within - weight;
              outside->likeness += (within - weight) * likeness;
            }
        }
    }
}

/* Mostly the distance to its nearest colour. */
GPUF_INLINE float
gpuf_refine_distance (GpufRefineSide side)
{
  return sqrtf (sqrtf (side.weight / side.likeness));
}

GPUF_INLINE void
gpuf_refine_finish (GpufFormat format, const GpufRefineArgs *args, int x, int y)
{
  const GpufGridPlace place  = gpuf_grid_locate (&args->mask, x, y);
  const float         enough = GPUF_REFINE_ENOUGH * args->window * args->window;
  float doubt = 1.0f - fabsf (gpuf_refine_sureness (gpuf_grid_interpolate (&args->mask, 0, place)));
  GpufRefineSide inside = { 0.0f, 0.0f }, outside = { 0.0f, 0.0f };
  float          samples[4] = { 0.0f }, colors[3] = { 0.0f }, guide[3];

  if (gpuf_read_colors (format, &args->tile, x, y, samples, colors) && doubt > 0.0f)
    {
      gpuf_read_guide (&args->guide, x, y, guide);
      gpuf_refine_compare (args, place, guide, &inside, &outside);
    }

  /* A part too thin to have a sure middle stays as it was drawn. */
  doubt *= gpuf_ease (inside.weight / enough) * gpuf_ease (outside.weight / enough);
  if (doubt > 1e-9f)
    {
      const float to_inside  = gpuf_refine_distance (inside),
                  to_outside = gpuf_refine_distance (outside);
      const float share      = (to_outside + GPUF_REFINE_PRIOR * gpuf_refine_value (true, colors)) /
                          (to_inside + to_outside + GPUF_REFINE_PRIOR);
      const float refined = gpuf_clamp (0.5f + args->gain * (share - 0.5f), 0.0f, 1.0f);

      GPUF_UNROLL
      for (int c = 0; c < gpuf_colors (format.channels); c++)
        samples[c] = gpuf_mix (samples[c], refined * gpuf_white (format.type), doubt);
    }

  gpuf_write_result (format, &args->tile, x, y, samples);
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_refine_gather_cpu, (GpufRun * run, const GpufRefineArgs *args));
GPUF_CPU_DECLARE (gpuf_refine_judge_cpu, (GpufRun * run, const GpufRefineArgs *args));
GPUF_CPU_DECLARE (gpuf_refine_finish_cpu, (GpufRun * run, const GpufRefineArgs *args));
#endif
