#include "cli/picture/page.h"

#include <string.h>

/* A square of this side stays in the cache while it is turned. */
#define TURN_BLOCK 64

void
gpuf_page_clear (GpufPage *page)
{
  g_clear_pointer (&page->pixels, gpuf_buffer_free);
  g_clear_pointer (&page->extras, gpuf_buffer_free);
  g_clear_pointer (&page->palette, g_byte_array_unref);
  g_clear_pointer (&page->profile, g_bytes_unref);
}

gsize
gpuf_page_get_pixel_size (const GpufPage *page)
{
  return gpuf_sample_size (page->type) * (gsize) page->channels;
}

gsize
gpuf_page_get_stride (const GpufPage *page)
{
  return gpuf_page_get_pixel_size (page) * (gsize) page->width;
}

gsize
gpuf_page_get_size (const GpufPage *page)
{
  return gpuf_page_get_stride (page) * (gsize) page->height;
}

gsize
gpuf_page_count_samples (const GpufPage *page)
{
  return (gsize) page->width * (gsize) page->height * (gsize) page->channels;
}

guint8 *
gpuf_page_get_row (const GpufPage *page, gint y)
{
  return page->pixels + gpuf_page_get_stride (page) * (gsize) y;
}

gboolean
gpuf_page_allocate (GpufPage *page, GError **error)
{
  page->pixels = gpuf_buffer_new (gpuf_page_get_size (page), error);

  return page->pixels != NULL;
}

void
gpuf_page_replace_pixels (GpufPage *page, guint8 *pixels)
{
  gpuf_buffer_free (page->pixels);
  page->pixels = pixels;
}

static void
convert_pixel (const GpufPage *from, const GpufPage *to, gsize pixel)
{
  const gsize   source = pixel * (gsize) from->channels;
  const gsize   target = pixel * (gsize) to->channels;
  const gdouble alpha =
      gpuf_has_alpha (from->channels)
          ? gpuf_sample_get (from->type, from->pixels, source + (gsize) from->channels - 1)
          : 1.0;

  for (gint c = 0; c < gpuf_colors (to->channels); c++)
    {
      gdouble value = gpuf_sample_get (from->type, from->pixels,
                                       source + (gsize) MIN (c, gpuf_colors (from->channels) - 1));

      if (! gpuf_has_alpha (to->channels) && alpha < 1.0)
        value = alpha > 0.0 ? value * alpha + 1.0 - alpha : 1.0;
      gpuf_sample_set (to->type, to->pixels, target + (gsize) c, value);
    }

  if (gpuf_has_alpha (to->channels))
    gpuf_sample_set (to->type, to->pixels, target + (gsize) to->channels - 1, alpha);
}

static gboolean
convert_extras (GpufPage *page, GpufSampleType type, GError **error)
{
  const gsize count  = (gsize) page->width * (gsize) page->height * (gsize) page->n_extras;
  guint8     *extras = count > 0 ? gpuf_buffer_new (count * gpuf_sample_size (type), error) : NULL;

  if (! extras)
    return count == 0;

  for (gsize i = 0; i < count; i++)
    gpuf_sample_set (type, extras, i, gpuf_sample_get (page->type, page->extras, i));

  gpuf_buffer_free (page->extras);
  page->extras = extras;

  return TRUE;
}

gboolean
gpuf_page_convert (GpufPage *page, GpufSampleType type, gint channels, GError **error)
{
  GpufPage to = {
    .width = page->width, .height = page->height, .channels = channels, .type = type
  };

  if (type == page->type && channels == page->channels)
    return TRUE;

  if (! gpuf_page_allocate (&to, error))
    return FALSE;

  for (gsize i = 0; i < (gsize) page->width * (gsize) page->height; i++)
    convert_pixel (page, &to, i);

  gpuf_page_replace_pixels (page, to.pixels);
  page->channels = channels;

  if (type == page->type)
    return TRUE;

  if (! convert_extras (page, type, error))
    return FALSE;

  page->type = type;
  page->bits = 8 * (gint) gpuf_sample_size (type);

  return TRUE;
}

/* Where the source's pixels lie, in bytes, as the result's x and y go up. */
typedef struct
{
  const guint8 *origin;
  gssize        across;
  gssize        down;
} Walk;

GPUF_INLINE void
gather (gsize size, const Walk *walk, const GpufPage *to)
{
  for (gint top = 0; top < to->height; top += TURN_BLOCK)
    for (gint left = 0; left < to->width; left += TURN_BLOCK)
      for (gint y = top; y < MIN (top + TURN_BLOCK, to->height); y++)
        {
          guint8 *row = gpuf_page_get_row (to, y);

          for (gint x = left; x < MIN (left + TURN_BLOCK, to->width); x++)
            memcpy (row + size * (gsize) x, walk->origin + walk->across * x + walk->down * y, size);
        }
}

gboolean
gpuf_page_turn (GpufPage *page, gint orientation, GError **error)
{
  /* The two quarter turns undo each other, and each of the rest undoes itself. */
  const gint turn = orientation == GPUF_UPRIGHT ? page->orientation
                    : orientation == 6          ? 8
                    : orientation == 8          ? 6
                                                : orientation;

  const gboolean transposes  = turn >= 5;
  const gboolean from_right  = turn == 2 || turn == 3 || turn == 7 || turn == 8;
  const gboolean from_bottom = turn == 3 || turn == 4 || turn == 6 || turn == 7;
  const gsize    size        = gpuf_page_get_pixel_size (page);
  const gssize   column      = (gssize) size * (from_right ? -1 : 1);
  const gssize   row         = (gssize) gpuf_page_get_stride (page) * (from_bottom ? -1 : 1);
  const Walk     walk        = { gpuf_page_get_row (page, from_bottom ? page->height - 1 : 0) +
                                     (from_right ? size * (gsize) (page->width - 1) : 0),
                      transposes ? row : column, transposes ? column : row };
  GpufPage       to          = *page;

  if (orientation == page->orientation)
    return TRUE;

  if (transposes)
    {
      to.width  = page->height;
      to.height = page->width;
      to.x_dpi  = page->y_dpi;
      to.y_dpi  = page->x_dpi;
    }

  if (! gpuf_page_allocate (&to, error))
    return FALSE;

  /* With a constant size, the usual pixel is copied without a call. */
  if (size == 3)
    gather (3, &walk, &to);
  else
    gather (size, &walk, &to);

  gpuf_buffer_free (page->pixels);
  *page             = to;
  page->orientation = orientation;

  return TRUE;
}

void
gpuf_page_unpremultiply (GpufPage *page)
{
  const gsize colors = (gsize) page->channels - 1;

  for (gsize at = 0; at < gpuf_page_count_samples (page); at += colors + 1)
    {
      const gdouble alpha = gpuf_sample_get (page->type, page->pixels, at + colors);

      for (gsize c = 0; alpha > 0.0 && c < colors; c++)
        gpuf_sample_set (page->type, page->pixels, at + c,
                         gpuf_sample_get (page->type, page->pixels, at + c) / alpha);
    }
}
