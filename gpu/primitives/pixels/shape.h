/* The choice between a round window and a square one. */

#pragma once

#include "gpu/include/gpuf-filter.h"

typedef enum
{
  GPUF_SHAPE_DISC,
  GPUF_SHAPE_SQUARE
} GpufWindowShape;

extern const GpufChoice gpuf_shapes[];

#define GPUF_WINDOW_SHAPE_PARAM                                                                    \
  {                                                                                                \
    .name = "window", .label = N_ ("_Window"),                                                     \
    .tooltip = N_ ("The shape of the area around each pixel"), .type = GPUF_PARAM_CHOICE,          \
    .advanced = TRUE, .choices = gpuf_shapes,                                                      \
  }

/* How far a window extends along one axis, at an offset along the other. */
gint gpuf_shape_get_extent (GpufWindowShape shape, gint radius, gint offset);
