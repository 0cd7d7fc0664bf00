/* Which part of a layer a window shows, and how large. Its lengths are the screen's true pixels. */

#pragma once

#include "gpu/include/gpuf-preview.h"

#define GPUF_MAX_ZOOM 32.0

typedef struct
{
  gint     layer_width;
  gint     layer_height;
  gint     width;
  gint     height;
  gboolean fits; /* the zoom follows the size */
  gdouble  zoom;
  gdouble  center_x; /* in the layer */
  gdouble  center_y;
  gdouble  home_x; /* the centre that the user last chose, by panning or zooming in */
  gdouble  home_y;
} GpufViewport;

void gpuf_viewport_resize (GpufViewport *viewport, gint width, gint height);
void gpuf_viewport_fit (GpufViewport *viewport);
void gpuf_viewport_pan (GpufViewport *viewport, gdouble dx, gdouble dy);

/* What is under the point stays there, unless that would bring the layer's edge inside. */
void gpuf_viewport_zoom (GpufViewport *viewport, gdouble zoom, gdouble x, gdouble y);

/* From further out, it goes home. */
void gpuf_viewport_zoom_to_actual_size (GpufViewport *viewport);

/* The next of the usual zooms, going in or out. */
gdouble gpuf_viewport_get_next_zoom (const GpufViewport *viewport, gboolean in);

/* Where the whole layer lies in the window. */
GpufRect gpuf_viewport_get_placement (const GpufViewport *viewport);

/* The picture that covers the window. Above 100% it is left to be enlarged as it is drawn. */
GpufView gpuf_viewport_get_view (const GpufViewport *viewport);
