#include "ui/canvas.h"

#include <math.h>
#include <string.h>

#include <glib/gi18n-lib.h>

#define BADGE_MARGIN  8.0
#define BADGE_PADDING 5.0
#define GRIP_RADIUS   7.0
#define DASH_LENGTH   4

/* Until a new one comes, a frame of another view is stretched to where its pixels now lie. */
static void
draw_frame (cairo_t *cr, const GpufFrame *frame, const GpufRect *placed, gint left, gint right,
            gint height)
{
  const GpufRect  *rect = &frame->view.rect;
  cairo_pattern_t *checks;
  gdouble          scale_x, scale_y;

  if (! frame->surface || left >= right)
    return;

  scale_x = (gdouble) placed->width / frame->view.scaled_width;
  scale_y = (gdouble) placed->height / frame->view.scaled_height;
  checks  = gpuf_checkerboard_new (cr);

  cairo_save (cr);
  cairo_rectangle (cr, left, 0, right - left, height);
  cairo_clip (cr);

  cairo_set_source (cr, checks);
  cairo_translate (cr, placed->x + rect->x * scale_x, placed->y + rect->y * scale_y);
  cairo_scale (cr, scale_x, scale_y);
  cairo_rectangle (cr, 0, 0, rect->width, rect->height);
  cairo_fill_preserve (cr);

  cairo_set_source_surface (cr, frame->surface, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_NEAREST);
  cairo_fill (cr);
  cairo_restore (cr);

  cairo_pattern_destroy (checks);
}

/* The layer's pixel under the middle of the screen's, or -1. */
static gint
locate (gint position, gint start, gint length, gint layer)
{
  if (position < start || position >= start + length)
    return -1;

  return (gint) ((2 * (gint64) (position - start) + 1) * layer / (2 * (gint64) length));
}

/* Dashes along the line where half is selected, as on GIMP's canvas. */
static cairo_surface_t *
trace_outline (const GpufViewport *viewport, const GpufRect *placed, const guint16 *coverage)
{
  const gint       width = viewport->width;
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, viewport->height);
  guint32 *pixels = (guint32 *) cairo_image_surface_get_data (surface);

  g_autofree gint     *columns = g_new (gint, (gsize) width);
  g_autofree gboolean *above   = g_new0 (gboolean, (gsize) width);

  for (gint x = 0; x < width; x++)
    columns[x] = locate (x, placed->x, placed->width, viewport->layer_width);

  for (gint y = 0; pixels && y < viewport->height; y++, pixels += width)
    {
      const gint row = locate (y, placed->y, placed->height, viewport->layer_height);

      for (gint x = 0; x < width; x++)
        {
          const gboolean inside =
              row >= 0 && columns[x] >= 0 &&
              coverage[(gsize) row * (gsize) viewport->layer_width + (gsize) columns[x]] >
                  G_MAXUINT16 / 2;

          if ((y > 0 && inside != above[x]) || (x > 0 && inside != above[x - 1]))
            pixels[x] = (x + y) / DASH_LENGTH % 2 ? 0xff000000 : 0xffffffff;
          above[x] = inside;
        }
    }

  cairo_surface_mark_dirty (surface);
  return surface;
}

static void
draw_outline (cairo_t *cr, GpufCanvas *canvas, const GpufRect *placed)
{
  if (! canvas->outline || memcmp (placed, &canvas->outline_placement, sizeof *placed) != 0 ||
      cairo_image_surface_get_width (canvas->outline) != canvas->viewport.width ||
      cairo_image_surface_get_height (canvas->outline) != canvas->viewport.height)
    {
      cairo_surface_destroy (canvas->outline);
      canvas->outline = trace_outline (&canvas->viewport, placed, canvas->rendering->coverage);
      canvas->outline_placement = *placed;
    }

  cairo_set_source_surface (cr, canvas->outline, 0, 0);
  cairo_paint (cr);
}

/* Along the top. The side is -1 for left of x, 0 for centred on it and 1 for right of it. */
static void
draw_badge (cairo_t *cr, GtkWidget *area, const gchar *text, gdouble x, gint side)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (area, text);
  gint         width, height;
  gdouble      left;

  pango_layout_get_pixel_size (layout, &width, &height);
  left = floor (x + side * BADGE_MARGIN + (side - 1) * (width / 2.0 + BADGE_PADDING));

  cairo_set_source_rgba (cr, 0.0, 0.0, 0.0, 0.65);
  cairo_rectangle (cr, left, BADGE_MARGIN, width + 2 * BADGE_PADDING, height + BADGE_PADDING + 1);
  cairo_fill (cr);

  cairo_set_source_rgb (cr, 1.0, 1.0, 1.0);
  cairo_move_to (cr, left + BADGE_PADDING, BADGE_MARGIN + ceil (BADGE_PADDING / 2));
  pango_cairo_show_layout (cr, layout);
  cairo_new_path (cr);

  g_object_unref (layout);
}

/* White on black, to show on any picture. */
static void
stroke_plainly (cairo_t *cr)
{
  cairo_set_source_rgba (cr, 0.0, 0.0, 0.0, 0.6);
  cairo_set_line_width (cr, 3.0);
  cairo_stroke_preserve (cr);
  cairo_set_source_rgb (cr, 1.0, 1.0, 1.0);
  cairo_set_line_width (cr, 1.0);
  cairo_stroke (cr);
}

static void
draw_split (cairo_t *cr, GtkWidget *area, gdouble x, gdouble height)
{
  x = floor (x) + 0.5;

  cairo_move_to (cr, x, 0.0);
  cairo_line_to (cr, x, height);
  stroke_plainly (cr);

  cairo_arc (cr, x, height / 2.0, GRIP_RADIUS, 0.0, 2.0 * G_PI);
  cairo_fill_preserve (cr);
  stroke_plainly (cr);

  draw_badge (cr, area, _ ("Before"), x, -1);
  draw_badge (cr, area, _ ("After"), x, 1);
}

void
gpuf_canvas_draw (cairo_t *cr, gpointer data)
{
  GpufCanvas          *canvas    = data;
  const GpufRendering *rendering = canvas->rendering;
  const GpufViewport  *viewport  = &canvas->viewport;
  const GpufRect       placed    = gpuf_viewport_get_placement (viewport);
  const gdouble        scale     = gpuf_widget_get_scale (canvas->area);
  const gboolean       original  = canvas->shows_original || ! rendering->after.surface;

  const gint divide = original           ? viewport->width
                      : canvas->is_split ? (gint) (canvas->split * viewport->width)
                                         : 0;

  cairo_set_source_rgba (cr, 0.0, 0.0, 0.0, 0.2);
  cairo_paint (cr);

  cairo_save (cr);
  cairo_scale (cr, 1.0 / scale, 1.0 / scale);
  draw_frame (cr, &rendering->before, &placed, 0, divide, viewport->height);
  draw_frame (cr, &rendering->after, &placed, divide, viewport->width, viewport->height);
  if (rendering->coverage)
    draw_outline (cr, canvas, &placed);
  cairo_restore (cr);

  if (original && rendering->before.surface)
    draw_badge (cr, canvas->area, _ ("Original"), 0.0, 1);
  else if (! original && canvas->is_split)
    draw_split (cr, canvas->area, divide / scale, viewport->height / scale);

  if (rendering->is_late)
    draw_badge (cr, canvas->area, _ ("Updating…"), viewport->width / scale, -1);

  if (gtk_widget_has_focus (canvas->area))
    {
      cairo_set_source_rgb (cr, 0.6, 0.6, 0.6);
      cairo_set_line_width (cr, 2.0);
      cairo_rectangle (cr, 0.0, 0.0, viewport->width / scale, viewport->height / scale);
      cairo_stroke (cr);
    }
}
