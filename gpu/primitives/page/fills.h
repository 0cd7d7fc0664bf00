/* Tells a page's fills and pictures from its shadows. */

#pragma once

#include "gpu/include/gpuf-filter.h"

typedef enum
{
  GPUF_FILLS_ALL,
  GPUF_FILLS_UNWRITTEN /* one with dark writing on it counts as paper */
} GpufFillsWanted;

/* It is given each cell's brightest colours, and in the fourth byte whether that has a dark mark.
 * It makes that byte 255 in the fills and 0 elsewhere, and gives those the colours of the paper
 * around. Returns the level of the paper's brightest colour.
 */
gdouble gpuf_fills_find (GpufMap *map, GpufFillsWanted wanted);
