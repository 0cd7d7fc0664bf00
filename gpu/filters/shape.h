/* The choice between a round window and a square one. */

#pragma once

#include "gpu/gpuf-filter.h"

typedef enum
{
  GPUF_SHAPE_DISC,
  GPUF_SHAPE_SQUARE
} GpufShape;

extern const GpufChoice gpuf_shapes[];

/* How far a window extends along one axis, at an offset along the other. */
gint gpuf_shape_get_extent (GpufShape shape, gint radius, gint offset);
