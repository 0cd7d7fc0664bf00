#include "gpu/primitives/pixels/rows.h"

GPUF_INLINE void
load_pixel (GpufFormat format, GpufRowKind kind, const guint8 *row, gssize x, gfloat *to,
            gsize pitch)
{
  const gint count = kind == GPUF_ROW_SHADE ? gpuf_colors (format.channels) : format.channels;

  GPUF_UNROLL
  for (gint c = 0; c < count; c++)
    to[(gsize) c * pitch] = kind == GPUF_ROW_SHADE
                                ? gpuf_get_shade (format, row, x, c)
                                : gpuf_get_sample (format.type, row, x * format.channels + c);
}

GPUF_INLINE void
load_row (GpufFormat format, GpufRowKind kind, const GpufTile *tile, gint x, gint y, gint count,
          GpufPlanes planes)
{
  const guint8  *row   = gpuf_source_row (tile, y);
  const gint     first = tile->x + x;
  const GpufSpan inner = gpuf_inner_span (tile, x, count);

  GPUF_VECTORIZE
  for (gssize i = inner.start; i < inner.start + inner.length; i++)
    load_pixel (format, kind, row, first + i, planes.samples + i, planes.pitch);

  for (gint i = 0; i < count - inner.length; i++)
    {
      const gint outside = gpuf_outside_span (inner, i);

      load_pixel (format, kind, row, gpuf_source_column (tile, x + outside),
                  planes.samples + outside, planes.pitch);
    }
}

static void
premultiply (GpufPlanes planes, gint colors, gint count)
{
  const gfloat *alpha = gpuf_plane (planes, colors);

  for (gint c = 0; c < colors; c++)
    {
      gfloat *samples = gpuf_plane (planes, c);

      GPUF_VECTORIZE
      for (gint i = 0; i < count; i++)
        samples[i] = gpuf_premultiply (samples[i], alpha[i]);
    }
}

void
GPUF_CPU (gpuf_load_row) (const GpufTile *tile, GpufRowKind kind, gint x, gint y, gint count,
                          GpufPlanes planes)
{
  if (kind == GPUF_ROW_SHADE)
    GPUF_SPECIALIZE (tile->src.format, load_row, GPUF_ROW_SHADE, tile, x, y, count, planes);
  else
    GPUF_SPECIALIZE (tile->src.format, load_row, GPUF_ROW_STORED, tile, x, y, count, planes);

  if (kind == GPUF_ROW_PREMULTIPLIED && gpuf_has_alpha (tile->src.format.channels))
    premultiply (planes, tile->src.format.channels - 1, count);
}

GPUF_INLINE void
store_row (GpufFormat format, guint8 *row, gint count, GpufPlanes planes)
{
  GPUF_VECTORIZE
  for (gssize i = 0; i < count; i++)
    {
      GPUF_UNROLL
      for (gint c = 0; c < format.channels; c++)
        gpuf_put_sample (format.type, row, i * format.channels + c, gpuf_plane (planes, c)[i]);
    }
}

GPUF_INLINE void
load_alpha (GpufFormat format, const guint8 *row, gint count, gfloat *alpha)
{
  GPUF_VECTORIZE
  for (gssize i = 0; i < count; i++)
    alpha[i] = gpuf_get_sample (format.type, row, (i + 1) * format.channels - 1);
}

static void
store_all (const GpufImage *image, gint x, gint y, gint count, GpufPlanes planes)
{
  GPUF_SPECIALIZE (image->format, store_row, gpuf_pixel (image, x, y), count, planes);
}

void
GPUF_CPU (gpuf_store_row) (const GpufTile *tile, gint x, gint y, gint count, GpufPlanes planes)
{
  const gint channels = tile->dst.format.channels;

  if (gpuf_has_alpha (channels))
    GPUF_SPECIALIZE (tile->src.format, load_alpha,
                     gpuf_pixel (&tile->src, tile->x + x, tile->y + y), count,
                     gpuf_plane (planes, channels - 1));

  store_all (&tile->dst, x, y, count, planes);
}

GPUF_INLINE void
finish_planes (GpufType type, gint channels, GpufSharpen sharpen, gint count, GpufPlanes means,
               GpufPlanes originals)
{
  gfloat *alpha = gpuf_plane (means, channels - 1);

  for (gint c = 0; c < channels; c++)
    {
      const gfloat *original = gpuf_plane (originals, c);
      gfloat       *mean     = gpuf_plane (means, c);

      if (! gpuf_has_alpha (channels))
        for (gint i = 0; i < count; i++)
          mean[i] = gpuf_finish_color (type, sharpen, original[i], mean[i], 1.0f);
      else if (c < channels - 1)
        for (gint i = 0; i < count; i++)
          mean[i] = gpuf_finish_color (type, sharpen, original[i], mean[i], alpha[i]);
      else
        for (gint i = 0; i < count; i++)
          mean[i] = gpuf_finish_alpha (type, sharpen, original[i], mean[i]);
    }
}

void
GPUF_CPU (gpuf_store_blurred_row) (const GpufTile *tile, GpufSharpen sharpen, gint x, gint y,
                                   gint count, GpufPlanes means, GpufPlanes spare)
{
  const GpufFormat format = tile->dst.format;

  GPUF_CPU (gpuf_load_row) (tile, GPUF_ROW_STORED, x, y, count, spare);
  if (format.type == GPUF_TYPE_FLOAT)
    finish_planes (GPUF_TYPE_FLOAT, format.channels, sharpen, count, means, spare);
  else
    finish_planes (GPUF_TYPE_U16, format.channels, sharpen, count, means, spare);
  store_all (&tile->dst, x, y, count, means);
}
