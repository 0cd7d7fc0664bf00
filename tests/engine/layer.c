#include "tests/engine/layer.h"

#include <math.h>
#include <string.h>

/* Large and finite in every type, so that it shows wherever it is read or left. */
#define POISON 0x7a

GpufFormat
nth_format (guint index)
{
  return (GpufFormat){ index / 4 % ORACLE_N_TYPES, (gint) (index % 4) + 1 };
}

static gsize
row_size (const Layer *layer)
{
  return layer->image.stride - layer->layout.padding;
}

Layer *
layer_new_laid_out (GpufFormat format, gint width, gint height, Layout layout)
{
  const gsize stride = oracle_type_size (format.type) * format.channels * width + layout.padding;
  const gsize size   = layout.misalignment + stride * height - layout.padding;
  Layer      *layer  = g_new (Layer, 1);

  layer->allocation = memset (g_malloc (size), POISON, size);
  layer->layout     = layout;
  layer->image =
      (OracleImage){ format, width, height, layer->allocation + layout.misalignment, stride };

  return layer;
}

Layer *
layer_new (GpufFormat format, gint width, gint height)
{
  return layer_new_laid_out (format, width, height, (Layout){ 0 });
}

Layer *
layer_new_flat (GpufFormat format, gint width, gint height, gdouble value)
{
  Layer *layer = layer_new (format, width, height);

  layer_fill (layer, layer_bounds (layer), value);
  return layer;
}

Layer *
layer_copy (const Layer *layer, Layout layout)
{
  const OracleImage *image = &layer->image;
  Layer             *copy = layer_new_laid_out (image->format, image->width, image->height, layout);

  for (gint y = 0; y < image->height; y++)
    memcpy (layer_address (copy, 0, y), layer_address (layer, 0, y), row_size (layer));

  return copy;
}

void
layer_free (Layer *layer)
{
  g_free (layer->allocation);
  g_free (layer);
}

GpufRect
layer_bounds (const Layer *layer)
{
  return (GpufRect){ 0, 0, layer->image.width, layer->image.height };
}

guint8 *
layer_address (const Layer *layer, gint x, gint y)
{
  return (guint8 *) oracle_image_address (&layer->image, x, y, 0);
}

gdouble
layer_get (const Layer *layer, gint x, gint y, gint channel)
{
  return oracle_image_sample (&layer->image, x, y, channel);
}

void
layer_set (Layer *layer, gint x, gint y, gint channel, gdouble value)
{
  oracle_store (layer->image.format.type,
                (guint8 *) oracle_image_address (&layer->image, x, y, channel), value);
}

void
layer_fill (Layer *layer, GpufRect rect, gdouble value)
{
  for (gint y = MAX (rect.y, 0); y < MIN (rect.y + rect.height, layer->image.height); y++)
    for (gint x = MAX (rect.x, 0); x < MIN (rect.x + rect.width, layer->image.width); x++)
      for (gint c = 0; c < layer->image.format.channels; c++)
        layer_set (layer, x, y, c, value);
}

gsize
layer_count (const Layer *layer, GpufRect rect, gdouble value)
{
  gsize count = 0;

  for (gint y = rect.y; y < rect.y + rect.height; y++)
    for (gint x = rect.x; x < rect.x + rect.width; x++)
      for (gint c = 0; c < layer->image.format.channels; c++)
        count += layer_get (layer, x, y, c) == value;

  return count;
}

static gboolean
is_poison (const guint8 *bytes, gsize size)
{
  for (gsize i = 0; i < size; i++)
    if (bytes[i] != POISON)
      return FALSE;

  return TRUE;
}

gboolean
layer_padding_is_untouched (const Layer *layer)
{
  for (gint y = 0; y < layer->image.height - 1; y++)
    if (! is_poison (layer_address (layer, layer->image.width, y), layer->layout.padding))
      return FALSE;

  return is_poison (layer->allocation, layer->layout.misalignment);
}

gboolean
layer_is_untouched (const Layer *layer)
{
  return is_poison (layer->allocation,
                    layer_address (layer, layer->image.width, layer->image.height - 1) -
                        layer->allocation);
}

gboolean
layer_equals_crop (const Layer *part, const Layer *whole, gint x, gint y, GError **error)
{
  for (gint v = 0; v < part->image.height; v++)
    {
      if (memcmp (layer_address (part, 0, v), layer_address (whole, x, y + v), row_size (part)) ==
          0)
        continue;

      for (gint u = 0; u < part->image.width; u++)
        for (gint c = 0; c < part->image.format.channels; c++)
          {
            const gdouble got    = layer_get (part, u, v, c);
            const gdouble wanted = layer_get (whole, x + u, y + v, c);

            if (got != wanted && ! (isnan (got) && isnan (wanted)))
              {
                g_set_error (error, ORACLE_ERROR, ORACLE_ERROR_WRONG,
                             "(%d, %d) channel %d is %.10g here, but %.10g in the plain run", x + u,
                             y + v, c, got, wanted);
                return FALSE;
              }
          }
    }

  return TRUE;
}

Layer *
layer_new_step (GpufFormat format, gint width, gint edge, gdouble left, gdouble right)
{
  Layer *layer = layer_new_flat (format, width, 8, left);

  layer_fill (layer, (GpufRect){ edge, 0, width, 8 }, right);
  return layer;
}
