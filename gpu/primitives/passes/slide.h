/* The plan for slide-layout.h. */

#pragma once

#include "gpu/core/step.h"
#include "gpu/primitives/passes/slide-layout.h"

/* Its memory also serves smaller tiles, and cells of fewer fields. */
GpufSlide gpuf_slide_new (GpufRun *run, const GpufTile *tile, gint radius, gint fields);

/* The steps name the kernels of the two passes, and their cost for a result. The slide is a part
 * of their arguments.
 */
void gpuf_slide (GpufRun *run, GpufSlide *slide, const GpufTile *tile, const GpufStep *down,
                 const GpufStep *across);

/* A single pass, for cells of one field whose merging is exact, and so needs no anchor in the
 * layer. */
typedef struct
{
  gint       columns;
  gint       rows; /* that it reads */
  GpufBorder border;
  gint       side;
  gint       top;    /* the row at which the first window starts; it may lie beyond the edge */
  gint       count;  /* of windows */
  guint8    *totals; /* of gpuf_slide_get_totals_size() */
} GpufSlideColumns;

gsize gpuf_slide_get_totals_size (gint side, gint columns, gint count);

/* Sets the slide, which is a part of the step's arguments. */
void gpuf_slide_columns (GpufRun *run, GpufSlide *slide, const GpufSlideColumns *pass,
                         const GpufStep *step);
