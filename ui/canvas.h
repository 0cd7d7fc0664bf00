/* The area that shows a preview, and takes the mouse and the keys. */

#pragma once

#include "ui/renderer.h"
#include "ui/viewport.h"

typedef enum
{
  GPUF_DRAG_NONE,
  GPUF_DRAG_PAN,
  GPUF_DRAG_SPLIT
} GpufDrag;

typedef struct
{
  GtkWidget           *area;
  const GpufRendering *rendering;
  GpufViewport         viewport;
  gboolean             has_size;
  gboolean             is_split;
  gdouble              split; /* as a share of the width */
  gboolean             shows_original;

  GpufDrag drag;
  gdouble  drag_x;
  gdouble  drag_y;

  cairo_surface_t *outline; /* of the selection */
  GpufRect         outline_placement;

  GHookFunc changed; /* after any change to the above */
  gpointer  data;
} GpufCanvas;

/* Destroy the area before the canvas is cleared. */
void gpuf_canvas_init (GpufCanvas *canvas, const GpufSubject *subject,
                       const GpufRendering *rendering, GHookFunc changed, gpointer data);
void gpuf_canvas_clear (GpufCanvas *canvas);

/* These zoom about the middle. */
void gpuf_canvas_zoom_in (GpufCanvas *canvas);
void gpuf_canvas_zoom_out (GpufCanvas *canvas);
void gpuf_canvas_zoom_to_actual_size (GpufCanvas *canvas);
void gpuf_canvas_fit (GpufCanvas *canvas);

void gpuf_canvas_set_split (GpufCanvas *canvas, gboolean is_split);

/* All but the window's size. */
void gpuf_canvas_set_viewport (GpufCanvas *canvas, const GpufViewport *viewport);

/* Shows the original for as long as that mouse button, or the space bar, is held on the widget. */
void gpuf_canvas_hold_original_with (GpufCanvas *canvas, GtkWidget *widget, guint button);

void gpuf_canvas_draw (cairo_t *cr, gpointer data);
