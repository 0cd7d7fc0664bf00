#include "ui/canvas.h"

#include <math.h>

#define MIN_WIDTH  320
#define MIN_HEIGHT 240

#define SPLIT_GRIP 8.0  /* how near the pointer must be */
#define KEY_STEP   0.05 /* as a share of the area */

static gboolean
announce (GpufCanvas *canvas)
{
  gtk_widget_queue_draw (canvas->area);
  canvas->changed (canvas->data);

  return TRUE;
}

static void
zoom_about_middle (GpufCanvas *canvas, gdouble zoom)
{
  GpufViewport *viewport = &canvas->viewport;

  gpuf_viewport_zoom (viewport, zoom, viewport->width / 2.0, viewport->height / 2.0);
  announce (canvas);
}

void
gpuf_canvas_zoom_in (GpufCanvas *canvas)
{
  zoom_about_middle (canvas, gpuf_viewport_get_next_zoom (&canvas->viewport, TRUE));
}

void
gpuf_canvas_zoom_out (GpufCanvas *canvas)
{
  zoom_about_middle (canvas, gpuf_viewport_get_next_zoom (&canvas->viewport, FALSE));
}

void
gpuf_canvas_zoom_to_actual_size (GpufCanvas *canvas)
{
  gpuf_viewport_zoom_to_actual_size (&canvas->viewport);
  announce (canvas);
}

void
gpuf_canvas_fit (GpufCanvas *canvas)
{
  gpuf_viewport_fit (&canvas->viewport);
  announce (canvas);
}

void
gpuf_canvas_set_split (GpufCanvas *canvas, gboolean is_split)
{
  canvas->is_split = is_split;
  announce (canvas);
}

void
gpuf_canvas_set_viewport (GpufCanvas *canvas, const GpufViewport *viewport)
{
  const gint width  = canvas->viewport.width;
  const gint height = canvas->viewport.height;

  canvas->viewport        = *viewport;
  canvas->viewport.width  = width;
  canvas->viewport.height = height;
  if (canvas->has_size)
    gpuf_viewport_resize (&canvas->viewport, width, height);

  g_clear_pointer (&canvas->outline, cairo_surface_destroy);
  announce (canvas);
}

static void
resize (GtkWidget *area, const GtkAllocation *size, GpufCanvas *canvas)
{
  const gint scale = gpuf_widget_get_scale (area);

  gpuf_viewport_resize (&canvas->viewport, size->width * scale, size->height * scale);
  canvas->has_size = TRUE;
  announce (canvas);
}

static gboolean
is_on_split (const GpufCanvas *canvas, gdouble x)
{
  const gdouble width = (gdouble) canvas->viewport.width / gpuf_widget_get_scale (canvas->area);

  return canvas->is_split && fabs (x - canvas->split * width) <= SPLIT_GRIP;
}

static void
move_split (GpufCanvas *canvas, gdouble share)
{
  canvas->split = CLAMP (share, 0.0, 1.0);
}

static gboolean
press (GtkWidget *area, const GdkEventButton *event, GpufCanvas *canvas)
{
  gtk_widget_grab_focus (area);
  if (event->button > 2)
    return FALSE;

  canvas->drag   = is_on_split (canvas, event->x) ? GPUF_DRAG_SPLIT : GPUF_DRAG_PAN;
  canvas->drag_x = event->x;
  canvas->drag_y = event->y;

  return TRUE;
}

static gboolean
release (G_GNUC_UNUSED GtkWidget *area, const GdkEventButton *event, GpufCanvas *canvas)
{
  if (event->button <= 2)
    canvas->drag = GPUF_DRAG_NONE;

  return FALSE;
}

static gboolean
move (GtkWidget *area, const GdkEventMotion *event, GpufCanvas *canvas)
{
  const gint scale = gpuf_widget_get_scale (area);

  if (canvas->drag == GPUF_DRAG_NONE)
    {
      gpuf_widget_set_cursor (area,
                              is_on_split (canvas, event->x) ? GDK_SB_H_DOUBLE_ARROW : GDK_FLEUR);
      return TRUE;
    }

  if (canvas->drag == GPUF_DRAG_SPLIT)
    move_split (canvas, event->x * scale / canvas->viewport.width);
  else
    gpuf_viewport_pan (&canvas->viewport, (event->x - canvas->drag_x) * scale,
                       (event->y - canvas->drag_y) * scale);

  canvas->drag_x = event->x;
  canvas->drag_y = event->y;

  return announce (canvas);
}

static gboolean
scroll (GtkWidget *area, const GdkEventScroll *event, GpufCanvas *canvas)
{
  const gint     scale = gpuf_widget_get_scale (area);
  const gboolean in    = event->direction == GDK_SCROLL_UP;

  if (! in && event->direction != GDK_SCROLL_DOWN)
    return FALSE;

  gpuf_viewport_zoom (&canvas->viewport, gpuf_viewport_get_next_zoom (&canvas->viewport, in),
                      event->x * scale, event->y * scale);
  return announce (canvas);
}

static gboolean
press_arrow (GpufCanvas *canvas, const GdkEventKey *event, gint across, gint down)
{
  GpufViewport *viewport = &canvas->viewport;

  if (event->state & GDK_SHIFT_MASK)
    move_split (canvas, canvas->split + across * KEY_STEP);
  else
    gpuf_viewport_pan (viewport, -across * KEY_STEP * viewport->width,
                       -down * KEY_STEP * viewport->height);

  return announce (canvas);
}

static gboolean
press_key (G_GNUC_UNUSED GtkWidget *area, const GdkEventKey *event, GpufCanvas *canvas)
{
  switch (event->keyval)
    {
    case GDK_KEY_Left:
      return press_arrow (canvas, event, -1, 0);
    case GDK_KEY_Right:
      return press_arrow (canvas, event, 1, 0);
    case GDK_KEY_Up:
      return press_arrow (canvas, event, 0, -1);
    case GDK_KEY_Down:
      return press_arrow (canvas, event, 0, 1);

    case GDK_KEY_plus:
    case GDK_KEY_equal:
    case GDK_KEY_KP_Add:
      gpuf_canvas_zoom_in (canvas);
      return TRUE;

    case GDK_KEY_minus:
    case GDK_KEY_KP_Subtract:
      gpuf_canvas_zoom_out (canvas);
      return TRUE;

    case GDK_KEY_1:
    case GDK_KEY_KP_1:
      gpuf_canvas_zoom_to_actual_size (canvas);
      return TRUE;

    case GDK_KEY_0:
    case GDK_KEY_KP_0:
      gpuf_canvas_fit (canvas);
      return TRUE;

    default:
      return FALSE;
    }
}

static gboolean
hold (GtkWidget *widget, const GdkEvent *event, GpufCanvas *canvas)
{
  const guint    button   = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (widget), "hold-button"));
  const gboolean is_key   = event->type == GDK_KEY_PRESS || event->type == GDK_KEY_RELEASE;
  const gboolean is_click = event->type == GDK_BUTTON_PRESS || event->type == GDK_BUTTON_RELEASE;

  /* A release that goes to another window would never come. */
  if ((is_key && event->key.keyval == GDK_KEY_space) ||
      (is_click && event->button.button == button) ||
      (event->type == GDK_FOCUS_CHANGE && ! event->focus_change.in))
    {
      canvas->shows_original = event->type == GDK_KEY_PRESS || event->type == GDK_BUTTON_PRESS;
      announce (canvas);
    }

  return FALSE;
}

void
gpuf_canvas_hold_original_with (GpufCanvas *canvas, GtkWidget *widget, guint button)
{
  g_object_set_data (G_OBJECT (widget), "hold-button", GUINT_TO_POINTER (button));
  g_signal_connect (widget, "event", G_CALLBACK (hold), canvas);
}

void
gpuf_canvas_init (GpufCanvas *canvas, const GpufSubject *subject, const GpufRendering *rendering,
                  GHookFunc changed, gpointer data)
{
  GtkWidget *area = gtk_drawing_area_new ();

  *canvas = (GpufCanvas){
    .area      = g_object_ref_sink (area),
    .rendering = rendering,
    .viewport  = { .layer_width  = subject->width,
                   .layer_height = subject->height,
                   .width        = 1,
                   .height       = 1,
                   .zoom         = 1.0,
                   .center_x     = subject->bounds.x + subject->bounds.width / 2.0,
                   .center_y     = subject->bounds.y + subject->bounds.height / 2.0 },
    .split     = 0.5,
    .changed   = changed,
    .data      = data,
  };

  canvas->viewport.home_x = canvas->viewport.center_x;
  canvas->viewport.home_y = canvas->viewport.center_y;

  gtk_widget_set_size_request (area, MIN_WIDTH, MIN_HEIGHT);
  gtk_widget_set_can_focus (area, TRUE);
  gtk_widget_add_events (area, GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK |
                                   GDK_POINTER_MOTION_MASK | GDK_SCROLL_MASK | GDK_KEY_PRESS_MASK |
                                   GDK_KEY_RELEASE_MASK | GDK_FOCUS_CHANGE_MASK);

  gpuf_widget_connect_draw (area, gpuf_canvas_draw, canvas);
  gpuf_canvas_hold_original_with (canvas, area, 3);
  g_signal_connect (area, "size-allocate", G_CALLBACK (resize), canvas);
  g_signal_connect (area, "button-press-event", G_CALLBACK (press), canvas);
  g_signal_connect (area, "button-release-event", G_CALLBACK (release), canvas);
  g_signal_connect (area, "motion-notify-event", G_CALLBACK (move), canvas);
  g_signal_connect (area, "scroll-event", G_CALLBACK (scroll), canvas);
  g_signal_connect (area, "key-press-event", G_CALLBACK (press_key), canvas);
}

void
gpuf_canvas_clear (GpufCanvas *canvas)
{
  g_clear_object (&canvas->area);
  g_clear_pointer (&canvas->outline, cairo_surface_destroy);
}
