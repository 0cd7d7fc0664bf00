/* Square windows of floats on the GPU, for any cell of a few floats that can be merged with
 * another. Nothing is ever taken out of a cell, so nothing from beyond a window gets into it.
 *
 * A thread makes a group of results down one column. It merges once the rows that all their windows
 * hold, and adds to that the rows above and below. Groups are fixed in the layer, so that rounding
 * does not depend on the tiling. A pass swaps rows and columns, so a second one does the rows.
 */

#pragma once

#include "gpu/primitives/pixels/float-planes.h"

#define GPUF_SLIDE_GROUP 8

/* The results that a block makes in each of its columns, of which it has a warp's width. */
#define GPUF_SLIDE_ROWS (GPUF_SLIDE_GROUP * GPUF_BLOCK / GPUF_WARP)

/* Long windows are merged from totals. One of the first level holds a group of rows, and one of
 * each later level a group of the level before. Each level has a total for every group's place.
 */
#define GPUF_SLIDE_LEVELS 3

typedef struct
{
  GpufImage  turned; /* planes: what the first pass makes, and the second reads */
  GpufImage  totals; /* planes for each level */
  int        columns;
  int        rows; /* that the pass reads */
  GpufBorder border;
  int        side;

  /* The results from `start` to before `end` are wanted. The first group begins at `base`, and
   * its first window at the row `top`.
   */
  int start;
  int end;
  int base;
  int top;

  int levels;
  int totalled; /* the groups of rows in each window that come from totals */
  int making;   /* a level of totals, or after the last the results */
} GpufSlide;

/* How many groups of rows a level's totals hold. */
GPUF_INLINE int
gpuf_slide_span (int level)
{
  return level == 0 ? 1 : level == 1 ? GPUF_SLIDE_GROUP : GPUF_SLIDE_GROUP * GPUF_SLIDE_GROUP;
}

GPUF_INLINE int
gpuf_slide_count_totals (const GpufSlide *slide, int level)
{
  return gpuf_div_up (slide->end - slide->base, GPUF_SLIDE_GROUP) + slide->totalled -
         gpuf_slide_span (level);
}
