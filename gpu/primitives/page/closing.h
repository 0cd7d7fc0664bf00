/* A grey-level closing down the columns, then one along the rows, at a cost that does not grow
 * with the width. It fills each dark run up to that wide from its sides, and moves no other edge.
 */

#pragma once

#include "gpu/core/cpu.h"
#include "gpu/primitives/page/closing-words.h"

/* Memory that serves any number of closings of one tile. */
typedef struct
{
  GpufImage  in;     /* for the caller to fill before each */
  GpufRect   needed; /* the part of the tile's src that it stands for */
  GpufImage  out; /* the size of dst; it shares its memory with in, so it suits the last result */
  guint8    *turned; /* between the columns and the rows */
  guint8    *dilated;
  guint8    *totals;
  gint       x; /* where out lies in in */
  gint       y;
  gint       widest;
  GpufBorder border;
} GpufClosing;

/* Its reach is the widest run that it fills. */
GpufClosing gpuf_closing (GpufRun *run, const GpufTile *tile, gint widest);

/* Spoils the closing's in. */
void gpuf_close (GpufRun *run, const GpufClosing *closing, const GpufImage *out);
