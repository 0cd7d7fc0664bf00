#include "cli/picture/levels.h"

#include <string.h>

gboolean
gpuf_page_fits_bits (const GpufPage *page, gint bits)
{
  const gsize count = gpuf_page_count_samples (page);
  gboolean    is_level[256];

  for (guint i = 0; i < G_N_ELEMENTS (is_level); i++)
    is_level[i] = gpuf_sample_rescale (gpuf_sample_rescale (i, 8, bits), bits, 8) == i;

  for (gsize i = 0; i < count; i++)
    if (! is_level[page->pixels[i]])
      return FALSE;

  return TRUE;
}

/* Starts at the last pixel's entry, which is the likeliest. */
static gboolean
find_entry (const GpufPage *page, const guint8 *pixel, guint *entry)
{
  const gsize size  = (gsize) page->channels;
  const guint count = page->palette->len / (guint) size;

  for (guint i = 0; i < count; i++, *entry = *entry + 1 < count ? *entry + 1 : 0)
    {
      const guint8 *color = page->palette->data + size * *entry;

      if (*color == *pixel && memcmp (color, pixel, size) == 0)
        return TRUE;
    }

  return FALSE;
}

gboolean
gpuf_page_fits_palette (const GpufPage *page)
{
  const gsize count = gpuf_page_count_samples (page);
  guint       entry = 0;

  for (gsize at = 0; at < count; at += (gsize) page->channels)
    if (! find_entry (page, page->pixels + at, &entry))
      return FALSE;

  return TRUE;
}

void
gpuf_page_index_row (const GpufPage *page, gint y, guint8 *indices)
{
  const guint8 *pixel = gpuf_page_get_row (page, y);
  guint         entry = 0;

  for (gint x = 0; x < page->width; x++, pixel += page->channels)
    {
      find_entry (page, pixel, &entry);
      indices[x] = (guint8) entry;
    }
}

gboolean
gpuf_page_is_opaque (const GpufPage *page)
{
  const gsize count = gpuf_has_alpha (page->channels) ? gpuf_page_count_samples (page) : 0;

  for (gsize at = (gsize) page->channels - 1; at < count; at += (gsize) page->channels)
    if (gpuf_sample_get (page->type, page->pixels, at) < 1.0)
      return FALSE;

  return TRUE;
}

gboolean
gpuf_page_is_black_and_white (const GpufPage *page)
{
  /* A filter's white may have been through a tone curve. */
  const gdouble slack = 1e-5;
  const gsize   count = gpuf_page_count_samples (page);

  for (gsize at = 0; at < count; at += (gsize) page->channels)
    {
      const gdouble wanted = gpuf_sample_get (page->type, page->pixels, at) > 0.5;

      for (gsize c = 0; c < (gsize) gpuf_colors (page->channels); c++)
        if (! (ABS (gpuf_sample_get (page->type, page->pixels, at + c) - wanted) < slack))
          return FALSE;
    }

  return TRUE;
}
