/* Coarse planes over a tile. What varies slowly is worked out once for each square cell, and pixels
 * interpolate. The cells are counted from the layer's corner, so every tile sees the same ones.
 */

#pragma once

#include "gpu/primitives/pixels/tone.h"

/* Its planes lie one above the other, so one blur serves all. A blur spoils as many cells at each
 * edge as its radius, which the margin must allow for.
 */
typedef struct
{
  GpufImage planes;
  int       step; /* a cell's side, in pixels */
  int       x;    /* the first cell's corner, in dst */
  int       y;
  int       width; /* in cells */
  int       height;
} GpufGrid;

GPUF_INLINE float *
gpuf_grid_cell (const GpufGrid *grid, int plane, int x, int y)
{
  return gpuf_floats_at (&grid->planes, plane * grid->height + y) + x;
}

/* The cell whose centre is at or before a pixel's, and how far the pixel lies toward the next. */
typedef struct
{
  int   x;
  int   y;
  float right;
  float down;
} GpufGridPlace;

GPUF_INLINE GpufGridPlace
gpuf_grid_locate (const GpufGrid *grid, int x, int y)
{
  /* In half pixels, which are whole numbers in every tile. */
  const int           cell   = 2 * grid->step;
  const int           across = 2 * (x - grid->x) + 1 - grid->step;
  const int           down   = 2 * (y - grid->y) + 1 - grid->step;
  const GpufGridPlace place  = { across / cell, down / cell, (float) (across % cell) / (float) cell,
                                 (float) (down % cell) / (float) cell };

  return place;
}

GPUF_INLINE float
gpuf_mix (float from, float to, float share)
{
  return from + share * (to - from);
}

GPUF_INLINE float
gpuf_grid_interpolate (const GpufGrid *grid, int plane, GpufGridPlace place)
{
  const float *above = gpuf_grid_cell (grid, plane, place.x, place.y);
  const float *below = gpuf_grid_cell (grid, plane, place.x, place.y + 1);

  return gpuf_mix (gpuf_mix (above[0], above[1], place.right),
                   gpuf_mix (below[0], below[1], place.right), place.down);
}

/* Where the i-th of so many evenly spread samples lies in a cell. */
GPUF_INLINE int
gpuf_grid_sample (const GpufGrid *grid, int i, int count)
{
  return grid->step * (2 * i + 1) / (2 * count);
}

#ifndef __cplusplus
#include "gpu/core/run.h"

/* The margin is in cells beyond those under dst, and includes the one that interpolation needs. */
GpufGrid gpuf_grid_new (GpufRun *run, const GpufTile *tile, gint step, gint margin, gint n_planes);

/* In pixels. */
gint gpuf_grid_get_reach (gint step, gint margin);

/* The same cells, with fresh planes. */
GpufGrid gpuf_grid_new_like (GpufRun *run, const GpufGrid *grid, gint n_planes);

/* A new grid. Sigma is in cells. */
GpufGrid gpuf_grid_blur (GpufRun *run, const GpufGrid *grid, gdouble sigma);
#endif
