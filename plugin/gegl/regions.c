#include "plugin/gegl/regions.h"

/* Along one axis. The end of GEGL's infinite plane, plus a reach, would overflow an int. */
typedef struct
{
  gint64 start;
  gint64 end;
} Span;

typedef Span (*SpanFunc) (Span span, Span layer, gint reach, gboolean wraps);

gboolean
gpuf_region_is_endless (const GeglRectangle *layer)
{
  return layer->width > GPUF_ENDLESS_SIDE || layer->height > GPUF_ENDLESS_SIDE;
}

static Span
clip (Span span, Span layer)
{
  return (Span){ CLAMP (span.start, layer.start, layer.end),
                 CLAMP (span.end, layer.start, layer.end) };
}

static gboolean
reaches_over_edge (Span span, Span layer, gint reach)
{
  return span.start - reach < layer.start || span.end + reach > layer.end;
}

static Span
get_reached_span (Span span, Span layer, gint reach, gboolean wraps)
{
  if (wraps && reaches_over_edge (span, layer, reach))
    return layer;

  return clip ((Span){ span.start - reach, span.end + reach }, layer);
}

static Span
get_excerpt_span (Span span, Span layer, gint reach, G_GNUC_UNUSED gboolean wraps)
{
  return clip ((Span){ (span.start - reach) & -GPUF_EXCERPT_GRID, span.end + reach }, layer);
}

static Span
get_worthwhile_span (Span span, Span layer, gint reach, gboolean wraps)
{
  if (reach > GPUF_SMALL_REACH)
    {
      const gint64 block = (gint64) 1 << g_bit_storage ((gulong) reach - 1);

      span.start -= (span.start - layer.start) % block;
      span.end += (block - (span.end - layer.start) % block) % block;
    }

  /* The operations before this one must then compute the whole axis, so once is enough. */
  return wraps && reaches_over_edge (span, layer, reach) ? layer : clip (span, layer);
}

static GeglRectangle
map_axes (SpanFunc func, const GpufSettings *settings, const GeglRectangle *layer,
          const GeglRectangle *rect)
{
  const gboolean endless = gpuf_region_is_endless (layer);
  const gboolean wraps   = ! endless && gpuf_settings_get_border (settings) == GPUF_BORDER_WRAP;
  const gint     reach   = gpuf_settings_get_reach (settings, layer->width, layer->height);
  Span           x, y;

  if (reach == GPUF_REACH_WHOLE_LAYER)
    return endless ? *rect : *layer;

  x = func ((Span){ rect->x, (gint64) rect->x + rect->width },
            (Span){ layer->x, (gint64) layer->x + layer->width }, reach, wraps);
  y = func ((Span){ rect->y, (gint64) rect->y + rect->height },
            (Span){ layer->y, (gint64) layer->y + layer->height }, reach, wraps);

  return (GeglRectangle){ (gint) x.start, (gint) y.start, (gint) (x.end - x.start),
                          (gint) (y.end - y.start) };
}

GeglRectangle
gpuf_region_get_reached (const GpufSettings *settings, const GeglRectangle *layer,
                         const GeglRectangle *rect)
{
  return map_axes (gpuf_region_is_endless (layer) ? get_excerpt_span : get_reached_span, settings,
                   layer, rect);
}

GeglRectangle
gpuf_region_get_worthwhile (const GpufSettings *settings, const GeglRectangle *layer,
                            const GeglRectangle *rect)
{
  return map_axes (get_worthwhile_span, settings, layer, rect);
}

GeglRectangle
gpuf_region_get_spread (const GpufSettings *settings, const GeglRectangle *layer)
{
  /* The outermost pixels must be clear, since the border repeats them. */
  const gint margin = gpuf_settings_get_reach (settings, layer->width, layer->height) + 1;

  if (gegl_rectangle_is_empty (layer) || gpuf_region_is_endless (layer))
    return *layer;

  return (GeglRectangle){ layer->x - margin, layer->y - margin, layer->width + 2 * margin,
                          layer->height + 2 * margin };
}
