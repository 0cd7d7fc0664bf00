#include "cli/picture/encoding.h"

#include <string.h>

void
gpuf_recoder_init (GpufRecoder *recoder, const GpufPage *page, GpufEncoding encoding)
{
  GpufCurve own;

  *recoder = (GpufRecoder){ .page = page };
  gpuf_space_init (&recoder->space, page);
  own = gpuf_space_resolve (&recoder->space, page->curve);

  /* A linear profile has no perceptual curve of its own to offer. */
  recoder->curve = encoding == GPUF_ENCODING_STORED           ? own
                   : encoding == GPUF_ENCODING_LINEAR         ? GPUF_CURVE_LINEAR
                   : recoder->space.kind == GPUF_CURVE_LINEAR ? GPUF_CURVE_SRGB
                                                              : recoder->space.kind;

  recoder->is_needed = recoder->curve != own || page->type == GPUF_SAMPLE_DOUBLE;
  recoder->format =
      (GpufFormat){ recoder->is_needed ? GPUF_TYPE_FLOAT : (GpufType) page->type, page->channels };
}

void
gpuf_recoder_clear (GpufRecoder *recoder)
{
  gpuf_space_clear (&recoder->space);
  g_clear_pointer (&recoder->table, g_free);
}

GpufEncoding
gpuf_recoder_get_encoding (const GpufRecoder *recoder)
{
  return recoder->curve == GPUF_CURVE_LINEAR ? GPUF_ENCODING_LINEAR : GPUF_ENCODING_PERCEPTUAL;
}

static gdouble
recode (const GpufRecoder *recoder, gint channel, GpufCurve from, GpufCurve to, gdouble value)
{
  return channel < gpuf_colors (recoder->page->channels)
             ? gpuf_space_recode (&recoder->space, channel, from, to, value)
             : value;
}

static void
make_table (GpufRecoder *recoder)
{
  const GpufPage *page = recoder->page;
  const gsize     size = page->type == GPUF_SAMPLE_U8 ? 2 << 8 : 2 << 16;

  if (recoder->table || (page->type != GPUF_SAMPLE_U8 && page->type != GPUF_SAMPLE_U16))
    return;

  recoder->table_size = size;
  recoder->table      = g_new (gfloat, size * (gsize) page->channels);

  for (gint c = 0; c < page->channels; c++)
    for (gsize i = 0; i < size; i++)
      recoder->table[size * (gsize) c + i] = (gfloat) recode (
          recoder, c, page->curve, recoder->curve, (gdouble) i / (gdouble) (size - 2));
}

static inline gfloat
decode (const GpufRecoder *recoder, const guint8 *row, gsize index, gint channel)
{
  const GpufPage *page = recoder->page;
  gsize           level;

  if (! recoder->table)
    return (gfloat) recode (recoder, channel, page->curve, recoder->curve,
                            gpuf_sample_get (page->type, row, index));

  level = page->type == GPUF_SAMPLE_U8 ? row[index] : ((const guint16 *) row)[index];
  return recoder->table[recoder->table_size * (gsize) channel + 2 * level];
}

/* A level begins half a level below itself, so a search of the table rounds exactly. */
static inline void
encode (const GpufRecoder *recoder, guint8 *row, gsize index, gint channel, gfloat value)
{
  const GpufPage *page  = recoder->page;
  gsize           level = 0;

  if (! recoder->table)
    {
      gpuf_sample_set (page->type, row, index,
                       recode (recoder, channel, recoder->curve, page->curve, value));
      return;
    }

  for (gsize step = recoder->table_size / 4; step > 0; step /= 2)
    level +=
        step *
        (value >= recoder->table[recoder->table_size * (gsize) channel + 2 * (level + step) - 1]);

  if (page->type == GPUF_SAMPLE_U8)
    row[index] = (guint8) level;
  else
    ((guint16 *) row)[index] = (guint16) level;
}

static gsize
get_offset (const GpufPage *page, gint x, gint y)
{
  return gpuf_page_get_stride (page) * (gsize) y + gpuf_page_get_pixel_size (page) * (gsize) x;
}

static void
read_rect (const GpufRect *rect, guint8 *pixels, gsize stride, gpointer data)
{
  const GpufRecoder *recoder = data;
  const GpufPage    *page    = recoder->page;

  for (gint y = 0; y < rect->height; y++, pixels += stride)
    {
      const guint8 *stored = page->pixels + get_offset (page, rect->x, rect->y + y);
      gsize         index  = 0;

      for (gint x = 0; x < rect->width; x++)
        for (gint c = 0; c < page->channels; c++, index++)
          ((gfloat *) pixels)[index] = decode (recoder, stored, index, c);
    }
}

static void
write_rect (const GpufRect *rect, const guint8 *pixels, gsize stride, gpointer data)
{
  const GpufRecoder *recoder = data;
  const GpufPage    *page    = recoder->page;

  for (gint y = 0; y < rect->height; y++, pixels += stride)
    {
      const gsize   offset   = get_offset (page, rect->x, rect->y + y);
      const gfloat *filtered = (const gfloat *) pixels;
      guint8       *row      = recoder->result + offset;
      gsize         index    = 0;

      memcpy (row, page->pixels + offset, get_offset (page, rect->width, 0));

      for (gint x = 0; x < rect->width; x++)
        for (gint c = 0; c < page->channels; c++, index++)
          if (filtered[index] != decode (recoder, row, index, c))
            encode (recoder, row, index, c, filtered[index]);
    }
}

GpufSource
gpuf_recoder_get_source (GpufRecoder *recoder)
{
  if (! recoder->is_needed)
    return (GpufSource){ .pixels = recoder->page->pixels,
                         .stride = gpuf_page_get_stride (recoder->page) };

  make_table (recoder);
  return (GpufSource){ .read = read_rect, .data = recoder };
}

GpufSink
gpuf_recoder_get_sink (GpufRecoder *recoder, guint8 *result)
{
  if (! recoder->is_needed)
    return (GpufSink){ .pixels = result, .stride = gpuf_page_get_stride (recoder->page) };

  make_table (recoder);
  recoder->result = result;
  return (GpufSink){ .write = write_rect, .data = recoder };
}
