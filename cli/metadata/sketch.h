/* A picture's rough tones, by which its previews are told from other pictures. */

#pragma once

#include "cli/picture/page.h"

#define GPUF_SKETCH_SIDE 48

typedef struct
{
  gdouble aspect; /* of the picture, which is stretched over the square */
  guint8  tones[GPUF_SKETCH_SIDE][GPUF_SKETCH_SIDE];
} GpufSketch;

/* From an 8-bit page without alpha. */
void gpuf_sketch_draw (GpufSketch *sketch, const GpufPage *page);

/* Whether the JPEG stream shows the same, even if turned, cropped or between bars. */
gboolean gpuf_sketch_resembles (const GpufSketch *sketch, const guint8 *bytes, gsize size);
