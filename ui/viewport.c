#include "ui/viewport.h"

#include <math.h>

/* Whole numbers above 1, so that all enlarged pixels are alike. */
static const gdouble zooms[] = { 1.0 / 64, 1.0 / 45,
                                 1.0 / 32, 1.0 / 23,
                                 1.0 / 16, 1.0 / 11,
                                 1.0 / 8,  2.0 / 11,
                                 1.0 / 4,  1.0 / 3,
                                 1.0 / 2,  2.0 / 3,
                                 1,        2,
                                 3,        4,
                                 6,        8,
                                 11,       16,
                                 23,       GPUF_MAX_ZOOM };

static gdouble
get_fitting_zoom (const GpufViewport *viewport)
{
  const gdouble zoom = MIN ((gdouble) viewport->width / viewport->layer_width,
                            (gdouble) viewport->height / viewport->layer_height);

  return zoom > 1.0 ? MIN (floor (zoom), GPUF_MAX_ZOOM) : zoom;
}

static gdouble
limit_center (gdouble center, gint layer, gint window, gdouble zoom)
{
  const gdouble margin = MIN (window / zoom, layer) / 2.0;

  return CLAMP (center, margin, layer - margin);
}

static void
settle (GpufViewport *viewport)
{
  if (viewport->fits)
    viewport->zoom = get_fitting_zoom (viewport);

  viewport->center_x =
      limit_center (viewport->center_x, viewport->layer_width, viewport->width, viewport->zoom);
  viewport->center_y =
      limit_center (viewport->center_y, viewport->layer_height, viewport->height, viewport->zoom);
}

static void
mark_home (GpufViewport *viewport)
{
  if (viewport->fits)
    return;

  viewport->home_x = viewport->center_x;
  viewport->home_y = viewport->center_y;
}

void
gpuf_viewport_resize (GpufViewport *viewport, gint width, gint height)
{
  viewport->width  = MAX (width, 1);
  viewport->height = MAX (height, 1);
  settle (viewport);
}

void
gpuf_viewport_fit (GpufViewport *viewport)
{
  viewport->fits = TRUE;
  settle (viewport);
}

void
gpuf_viewport_pan (GpufViewport *viewport, gdouble dx, gdouble dy)
{
  viewport->center_x -= dx / viewport->zoom;
  viewport->center_y -= dy / viewport->zoom;
  settle (viewport);
  mark_home (viewport);
}

void
gpuf_viewport_zoom (GpufViewport *viewport, gdouble zoom, gdouble x, gdouble y)
{
  const gdouble smallest = MIN (get_fitting_zoom (viewport), 1.0);
  gdouble       change;

  /* Nothing is gained by going smaller than the window. */
  viewport->fits = zoom <= smallest && smallest < 1.0;
  zoom           = CLAMP (zoom, smallest, GPUF_MAX_ZOOM);
  change         = 1.0 / viewport->zoom - 1.0 / zoom;

  viewport->center_x += (x - viewport->width / 2.0) * change;
  viewport->center_y += (y - viewport->height / 2.0) * change;
  viewport->zoom = zoom;
  settle (viewport);

  /* On the way out, the layer's edges push the centre away from where the user was. */
  if (change > 0.0)
    mark_home (viewport);
}

void
gpuf_viewport_zoom_to_actual_size (GpufViewport *viewport)
{
  if (viewport->zoom < 1.0)
    {
      viewport->center_x = viewport->home_x;
      viewport->center_y = viewport->home_y;
    }

  gpuf_viewport_zoom (viewport, 1.0, viewport->width / 2.0, viewport->height / 2.0);
}

gdouble
gpuf_viewport_get_next_zoom (const GpufViewport *viewport, gboolean in)
{
  const gsize count = G_N_ELEMENTS (zooms);

  for (gsize i = 0; i < count; i++)
    {
      const gdouble zoom = zooms[in ? i : count - 1 - i];

      if (in ? zoom > viewport->zoom : zoom < viewport->zoom)
        return zoom;
    }

  return in ? GPUF_MAX_ZOOM : 0.0;
}

static void
place (gint layer, gint window, gdouble zoom, gdouble center, gint *start, gint *length)
{
  const gint wanted = (gint) floor (window / 2.0 - center * zoom + 0.5);

  *length = MAX ((gint) round (layer * zoom), 1);
  *start  = *length <= window ? (window - *length) / 2 : CLAMP (wanted, window - *length, 0);
}

GpufRect
gpuf_viewport_get_placement (const GpufViewport *viewport)
{
  GpufRect rect;

  place (viewport->layer_width, viewport->width, viewport->zoom, viewport->center_x, &rect.x,
         &rect.width);
  place (viewport->layer_height, viewport->height, viewport->zoom, viewport->center_y, &rect.y,
         &rect.height);

  return rect;
}

static void
cover (gint start, gint length, gint window, gint scaled, gint *first, gint *count)
{
  const gint64 end = MIN (length, window - start);

  *first = (gint) ((gint64) MAX (-start, 0) * scaled / length);
  *count = (gint) ((end * scaled + length - 1) / length) - *first;
}

GpufView
gpuf_viewport_get_view (const GpufViewport *viewport)
{
  const GpufRect placed = gpuf_viewport_get_placement (viewport);
  GpufView       view   = { .scaled_width  = MIN (placed.width, viewport->layer_width),
                            .scaled_height = MIN (placed.height, viewport->layer_height) };

  cover (placed.x, placed.width, viewport->width, view.scaled_width, &view.rect.x,
         &view.rect.width);
  cover (placed.y, placed.height, viewport->height, view.scaled_height, &view.rect.y,
         &view.rect.height);

  return view;
}
