/* Which pixels an operation needs, spoils and computes. The layer is its input's bounding box. */

#pragma once

#include <gegl.h>

#include "gpu/include/gpuf-filter.h"

/* Up to this reach, even GIMP's smallest chunks are not swamped by their halos. */
#define GPUF_SMALL_REACH 64

/* Such as a plain colour or a pattern, which has no edges for a border to apply to. */
gboolean gpuf_region_is_endless (const GeglRectangle *layer);

/* The bounds of the layer's pixels that lie within the filter's reach of a rect. */
GeglRectangle gpuf_region_get_reached (const GpufSettings *settings, const GeglRectangle *layer,
                                       const GeglRectangle *rect);

/* What to compute and keep when asked for a rect, so that the next chunk repeats little of it. */
GeglRectangle gpuf_region_get_worthwhile (const GpufSettings *settings, const GeglRectangle *layer,
                                          const GeglRectangle *rect);

/* The layer with all that it can reach, unless it is empty or endless. */
GeglRectangle gpuf_region_get_spread (const GpufSettings *settings, const GeglRectangle *layer);
