#include <glib/gi18n-lib.h>
#include <math.h>

#include "gpu/primitives/pixels/shape.h"

const GpufChoice gpuf_shapes[] = {
  { "disc", N_ ("Disc") },
  { "square", N_ ("Square") },
  { NULL, NULL },
};

gint
gpuf_shape_get_extent (GpufWindowShape shape, gint radius, gint offset)
{
  return shape == GPUF_SHAPE_SQUARE ? radius : (gint) sqrt (radius * radius - offset * offset);
}
