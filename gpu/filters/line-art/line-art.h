/* Ink goes where the picture is darker than its surroundings, by a difference of Gaussians. That is
 * combed along the edges, as in Kang, Lee and Chui's coherent line drawing, which joins broken
 * lines and wipes out specks. All this is done on cells about as wide as the pen. Only the
 * threshold is taken at each pixel, so the lines are crisp at any size.
 */

#pragma once

#include "gpu/primitives/grid/grid.h"

/* The comb's teeth on either side. */
#define GPUF_LINE_TEETH 4

/* A difference is measured against the surroundings plus this, so shadows get their lines too. */
#define GPUF_LINE_PEDESTAL 0.25f

/* Slopes well below this have no say in the direction, and directions that agree by less than this
 * shorten the comb.
 */
#define GPUF_LINE_FAINT_SLOPE     0.01f
#define GPUF_LINE_FAINT_DIRECTION 0.001f

/* Below this agreement the comb shortens in proportion, not by the root, which would magnify the
 * rounding where directions cancel, as in the middle of a dot.
 */
#define GPUF_LINE_NO_DIRECTION 0.0001f

/* This share of the crowding comes off the darkness, which thins the lines in hair and leaves. */
#define GPUF_LINE_THINNING 0.5f

/* The planes of `direction`. The angle is doubled, so that opposite slopes add up. */
enum
{
  GPUF_LINE_COSINE,
  GPUF_LINE_SINE,
  GPUF_LINE_CROWDING, /* the darkness without its sign */
  GPUF_LINE_PLANES
};

typedef struct
{
  GpufPlain plain;
  GpufTile  tile;
  GpufGrid  narrow; /* the luma, and its two blurs */
  GpufGrid  wide;
  GpufGrid  darkness;
  GpufGrid  combed;
  GpufGrid  direction;
  float     thinning; /* in the first comb alone */
  float     size;     /* in cells */
  float     spacing;  /* of the teeth */
  float     threshold;
} GpufLineArgs;

GPUF_INLINE float
gpuf_line_cell (const GpufGrid *grid, int x, int y)
{
  return *gpuf_grid_cell (grid, 0, gpuf_border_index (x, grid->width, GPUF_BORDER_CLAMP),
                          gpuf_border_index (y, grid->height, GPUF_BORDER_CLAMP));
}

/* In these three, (x, y) is a cell. */

GPUF_INLINE void
gpuf_line_gather (GpufFormat format, const GpufLineArgs *args, int x, int y)
{
  const GpufGrid *grid = &args->narrow;
  float           sum  = 0.0f;

  for (int j = 0; j < grid->step; j++)
    {
      float row = 0.0f;

      for (int i = 0; i < grid->step; i++)
        {
          float      samples[4] = { 0.0f }, colors[3] = { 0.0f };
          const bool is_present =
              gpuf_read_colors (format, &args->tile, grid->x + x * grid->step + i,
                                grid->y + y * grid->step + j, samples, colors);
          const float alpha = gpuf_has_alpha (format.channels)
                                  ? samples[format.channels - 1] * (1.0f / gpuf_white (format.type))
                                  : 1.0f;

          if (is_present)
            row +=
                gpuf_clamp (alpha, 0.0f, 1.0f) * gpuf_clamp (1.0f - gpuf_luma (colors), 0.0f, 1.0f);
        }
      sum += row;
    }

  *gpuf_grid_cell (grid, 0, x, y) = 1.0f - sum / (float) (grid->step * grid->step);
}

GPUF_INLINE void
gpuf_line_differ (GPUF_UNUSED GpufFormat format, const GpufLineArgs *args, int x, int y)
{
  const GpufGrid *narrow = &args->narrow;
  const float     wide   = *gpuf_grid_cell (&args->wide, 0, x, y);
  const float     across =
      args->size * (gpuf_line_cell (narrow, x + 1, y) - gpuf_line_cell (narrow, x - 1, y));
  const float down =
      args->size * (gpuf_line_cell (narrow, x, y + 1) - gpuf_line_cell (narrow, x, y - 1));
  const float slope =
      sqrtf (across * across + down * down + GPUF_LINE_FAINT_SLOPE * GPUF_LINE_FAINT_SLOPE);

  *gpuf_grid_cell (&args->darkness, 0, x, y) =
      (wide - *gpuf_grid_cell (narrow, 0, x, y)) / (wide + GPUF_LINE_PEDESTAL);
  *gpuf_grid_cell (&args->direction, GPUF_LINE_COSINE, x, y) =
      (across * across - down * down) / slope;
  *gpuf_grid_cell (&args->direction, GPUF_LINE_SINE, x, y) = 2.0f * across * down / slope;
  *gpuf_grid_cell (&args->direction, GPUF_LINE_CROWDING, x, y) =
      fabsf (*gpuf_grid_cell (&args->darkness, 0, x, y));
}

GPUF_INLINE float
gpuf_line_between (const GpufGrid *grid, int x, int y, float across, float down)
{
  const float         left = floorf (across), top = floorf (down);
  const GpufGridPlace place = {
    gpuf_border_index (x + (int) left, grid->width - 1, GPUF_BORDER_CLAMP),
    gpuf_border_index (y + (int) top, grid->height - 1, GPUF_BORDER_CLAMP), across - left,
    down - top
  };

  return gpuf_grid_interpolate (grid, 0, place);
}

GPUF_INLINE void
gpuf_line_comb (GPUF_UNUSED GpufFormat format, const GpufLineArgs *args, int x, int y)
{
  const float cosine    = *gpuf_grid_cell (&args->direction, GPUF_LINE_COSINE, x, y);
  const float sine      = *gpuf_grid_cell (&args->direction, GPUF_LINE_SINE, x, y);
  const float agreement = sqrtf (cosine * cosine + sine * sine);

  /* Halving the angle, by the larger of its cosine and sine, which does not cancel. */
  const float scale =
      args->spacing *
      sqrtf (agreement / ((agreement + GPUF_LINE_FAINT_DIRECTION) *
                          gpuf_clamp (agreement, GPUF_LINE_NO_DIRECTION, INFINITY)));
  const float larger  = sqrtf (0.5f * (agreement + fabsf (cosine)) + 1e-20f);
  const float smaller = -0.5f * sine / larger;
  const float across  = scale * (cosine < 0.0f ? larger : smaller);
  const float down    = scale * (cosine < 0.0f ? smaller : larger);
  float       sum     = (GPUF_LINE_TEETH + 1) * *gpuf_grid_cell (&args->darkness, 0, x, y);

  for (int i = 1; i <= GPUF_LINE_TEETH; i++)
    sum += (float) (GPUF_LINE_TEETH + 1 - i) *
           (gpuf_line_between (&args->darkness, x, y, (float) i * across, (float) i * down) +
            gpuf_line_between (&args->darkness, x, y, (float) -i * across, (float) -i * down));

  *gpuf_grid_cell (&args->combed, 0, x, y) =
      sum / ((GPUF_LINE_TEETH + 1) * (GPUF_LINE_TEETH + 1)) -
      args->thinning * *gpuf_grid_cell (&args->direction, GPUF_LINE_CROWDING, x, y);
}

/* A quadratic B-spline over three cells, and its slope. */
typedef struct
{
  int   first;
  float weights[3];
  float slopes[3];
} GpufSpline;

GPUF_INLINE GpufSpline
gpuf_line_spline (int cell, float fraction)
{
  const bool       is_nearer_next = fraction >= 0.5f;
  const float      t              = fraction + (is_nearer_next ? -0.5f : 0.5f);
  const GpufSpline spline         = { is_nearer_next ? cell : cell - 1,
                              { 0.5f * (1.0f - t) * (1.0f - t), 0.5f + t * (1.0f - t),
                                0.5f * t * t },
                              { t - 1.0f, 1.0f - 2.0f * t, t } };

  return spline;
}

/* The threshold is a ramp that is never less than about a pixel wide. */
GPUF_INLINE void
gpuf_line_finish (GpufFormat format, const GpufLineArgs *args, int x, int y)
{
  const GpufGrid     *grid     = &args->darkness;
  const GpufGridPlace place    = gpuf_grid_locate (grid, x, y);
  const GpufSpline    columns  = gpuf_line_spline (place.x, place.right);
  const GpufSpline    rows     = gpuf_line_spline (place.y, place.down);
  float               darkness = 0.0f, across = 0.0f, down = 0.0f, ramp, samples[4] = { 0.0f };

  GPUF_UNROLL
  for (int j = 0; j < 3; j++)
    GPUF_UNROLL
  for (int i = 0; i < 3; i++)
    {
      const float cell = *gpuf_grid_cell (grid, 0, columns.first + i, rows.first + j);

      darkness += columns.weights[i] * rows.weights[j] * cell;
      across += columns.slopes[i] * rows.weights[j] * cell;
      down += columns.weights[i] * rows.slopes[j] * cell;
    }

  ramp = 0.6f * args->threshold + 1.2f * sqrtf (across * across + down * down) / (float) grid->step;

  gpuf_read_source (format, &args->tile, x, y, samples);
  GPUF_UNROLL
  for (int c = 0; c < gpuf_colors (format.channels); c++)
    samples[c] = gpuf_white (format.type) * gpuf_ease (0.5f + (args->threshold - darkness) / ramp);
  gpuf_write_result (format, &args->tile, x, y, samples);
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_line_gather_cpu, (GpufRun * run, const GpufLineArgs *args));
GPUF_CPU_DECLARE (gpuf_line_differ_cpu, (GpufRun * run, const GpufLineArgs *args));
GPUF_CPU_DECLARE (gpuf_line_comb_cpu, (GpufRun * run, const GpufLineArgs *args));
GPUF_CPU_DECLARE (gpuf_line_finish_cpu, (GpufRun * run, const GpufLineArgs *args));
#endif
