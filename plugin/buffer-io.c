#include "plugin/buffer-io.h"

#include <string.h>

/* Conversions go through scratch strips of about this many pixels. */
#define STRIP_PIXELS (1 << 17)

typedef enum
{
  CURVE_LINEAR,
  CURVE_OF_SPACE,
  CURVE_SRGB
} Curve;

static const gchar *const model_names[][4] = {
  [CURVE_LINEAR]   = { "Y", "YA", "RGB", "RGBA" },
  [CURVE_OF_SPACE] = { "Y'", "Y'A", "R'G'B'", "R'G'B'A" },
  [CURVE_SRGB]     = { "Y~", "Y~A", "R~G~B~", "R~G~B~A" },
};

static const gchar *const type_names[] = {
  [GPUF_TYPE_U8] = "u8",     [GPUF_TYPE_U16] = "u16", [GPUF_TYPE_FLOAT] = "float",
  [GPUF_TYPE_HALF] = "half", [GPUF_TYPE_U32] = "u32",
};

static const gchar *
type_name_of (const Babl *format)
{
  return babl_get_name (babl_format_get_type (format, 0));
}

static gboolean
find_engine_type (const Babl *format, GpufType *type)
{
  for (gsize i = 0; i < G_N_ELEMENTS (type_names); i++)
    if (strcmp (type_name_of (format), type_names[i]) == 0)
      {
        *type = (GpufType) i;
        return TRUE;
      }

  return FALSE;
}

static const Babl *
make_format (const Babl *like, Curve curve, const gchar *type_name, const Babl *space)
{
  const gchar      *model    = model_names[curve][babl_format_get_n_components (like) - 1];
  g_autofree gchar *encoding = g_strconcat (model, " ", type_name, NULL);

  return babl_format_with_space (encoding, space);
}

static Curve
curve_of_format (const Babl *format)
{
  const BablModelFlag flags = babl_get_model_flags (format);

  if (flags & BABL_MODEL_FLAG_LINEAR)
    return CURVE_LINEAR;

  return (flags & BABL_MODEL_FLAG_PERCEPTUAL) ? CURVE_SRGB : CURVE_OF_SPACE;
}

static gboolean
space_has_curve (const Babl *space, const gchar *name)
{
  const Babl *curve = babl_trc (name);
  const Babl *red;
  const Babl *green;
  const Babl *blue;

  babl_space_get (space, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, &red, &green, &blue);

  return red == curve && green == curve && blue == curve;
}

/* Gives equal curves one name. */
static Curve
resolve_curve (Curve curve, const Babl *space)
{
  if (curve != CURVE_OF_SPACE)
    return curve;

  if (space_has_curve (space, "linear"))
    return CURVE_LINEAR;

  return space_has_curve (space, "sRGB") ? CURVE_SRGB : CURVE_OF_SPACE;
}

const Babl *
gpuf_working_format (const Babl *stored, GpufEncoding encoding)
{
  const Babl *space = babl_format_get_space (stored);
  const Curve own   = curve_of_format (stored);
  Curve       curve = own;
  GpufType    type;

  if (encoding == GPUF_ENCODING_LINEAR)
    curve = CURVE_LINEAR;

  /* A linear profile has no perceptual curve of its own to offer. */
  if (encoding == GPUF_ENCODING_PERCEPTUAL)
    curve = space_has_curve (space, "linear") ? CURVE_SRGB : CURVE_OF_SPACE;

  if (resolve_curve (curve, space) != resolve_curve (own, space))
    return make_format (stored, curve, "float", space);

  return find_engine_type (stored, &type) ? stored : make_format (stored, own, "float", space);
}

const Babl *
gpuf_format_in_space (const Babl *format, const Babl *space)
{
  return make_format (format, CURVE_OF_SPACE, type_name_of (format), space);
}

static GeglRectangle
buffer_rect (const GpufBufferIo *io, const GpufRect *rect)
{
  const GeglRectangle *extent = gegl_buffer_get_extent (io->input);

  return (GeglRectangle){ extent->x + rect->x, extent->y + rect->y, rect->width, rect->height };
}

static gint
strip_height (const GpufRect *rect)
{
  return CLAMP (STRIP_PIXELS / rect->width, 1, rect->height);
}

static gsize
row_size (const Babl *format, gint width)
{
  return (gsize) babl_format_get_bytes_per_pixel (format) * (gsize) width;
}

static void
read_stored (const GpufRect *rect, guint8 *pixels, gsize stride, gpointer data)
{
  const GpufBufferIo *io   = data;
  const GeglRectangle area = buffer_rect (io, rect);

  gegl_buffer_get (io->input, &area, 1.0, NULL, pixels, (gint) stride, GEGL_ABYSS_NONE);
}

static void
write_stored (const GpufRect *rect, const guint8 *pixels, gsize stride, gpointer data)
{
  const GpufBufferIo *io   = data;
  const GeglRectangle area = buffer_rect (io, rect);

  gegl_buffer_set (io->output, &area, 0, NULL, pixels, (gint) stride);
}

static void
read_converted (const GpufRect *rect, guint8 *pixels, gsize stride, gpointer data)
{
  const GpufBufferIo *io         = data;
  const Babl         *decode     = babl_fish (io->stored, io->working);
  const gint          rows       = strip_height (rect);
  const gsize         stored_row = row_size (io->stored, rect->width);
  g_autofree guint8  *stored     = g_malloc (stored_row * rows);

  for (gint top = 0; top < rect->height; top += rows)
    {
      const GpufRect strip = { rect->x, rect->y + top, rect->width,
                               MIN (rows, rect->height - top) };

      read_stored (&strip, stored, stored_row, data);

      for (gint y = 0; y < strip.height; y++)
        babl_process (decode, stored + stored_row * y, pixels + stride * (top + y), rect->width);
    }
}

/* A conversion there and back is not exact, so a sample that the filter left alone keeps the
 * bytes that it had.
 */
static void
write_converted (const GpufRect *rect, const guint8 *pixels, gsize stride, gpointer data)
{
  const GpufBufferIo *io          = data;
  const Babl         *decode      = babl_fish (io->stored, io->working);
  const Babl         *encode      = babl_fish (io->working, io->stored);
  const gint          rows        = strip_height (rect);
  const gsize         stored_row  = row_size (io->stored, rect->width);
  const gsize         n_samples   = row_size (io->working, rect->width) / sizeof (gfloat);
  const gsize         sample_size = stored_row / n_samples;
  g_autofree guint8  *stored      = g_malloc (stored_row * rows);
  g_autofree guint8  *encoded     = g_malloc (stored_row);
  g_autofree guint32 *bits_before = g_new (guint32, n_samples);
  g_autofree guint32 *bits_after  = g_new (guint32, n_samples);

  for (gint top = 0; top < rect->height; top += rows)
    {
      const GpufRect strip = { rect->x, rect->y + top, rect->width,
                               MIN (rows, rect->height - top) };

      read_stored (&strip, stored, stored_row, data);

      for (gint y = 0; y < strip.height; y++)
        {
          guint8 *row = stored + stored_row * y;

          memcpy (bits_after, pixels + stride * (top + y), n_samples * sizeof (gfloat));
          babl_process (decode, row, bits_before, rect->width);
          babl_process (encode, bits_after, encoded, rect->width);

          for (gsize i = 0; i < n_samples; i++)
            if (bits_after[i] == bits_before[i])
              memcpy (encoded + sample_size * i, row + sample_size * i, sample_size);

          memcpy (row, encoded, stored_row);
        }

      write_stored (&strip, stored, stored_row, data);
    }
}

void
gpuf_buffer_io_connect (GpufBufferIo *io, GpufJob *job)
{
  const gboolean converts = io->working != io->stored;

  find_engine_type (io->working, &job->format.type);
  job->format.channels = babl_format_get_n_components (io->working);

  job->width  = gegl_buffer_get_width (io->input);
  job->height = gegl_buffer_get_height (io->input);
  job->source = (GpufSource){ .read = converts ? read_converted : read_stored, .data = io };
  job->sink   = (GpufSink){ .write = converts ? write_converted : write_stored, .data = io };
}

void
gpuf_buffer_io_prefetch (const GpufBufferIo *io, const GpufJob *job)
{
  const gint          reach = gpuf_settings_get_reach (&job->settings);
  GeglRectangle       area  = *gegl_buffer_get_extent (io->input);
  GeglBufferIterator *tiles;
  guint64             cache_size;

  if (reach != GPUF_REACH_WHOLE_LAYER && job->region.width > 0)
    {
      const GpufRect      grown  = { job->region.x - reach, job->region.y - reach,
                                     job->region.width + 2 * reach, job->region.height + 2 * reach };
      const GeglRectangle wanted = buffer_rect (io, &grown);

      gegl_rectangle_intersect (&area, &area, &wanted);
    }

  /* The output needs as much of the cache again. */
  g_object_get (gegl_config (), "tile-cache-size", &cache_size, NULL);
  if ((guint64) row_size (io->stored, area.width) * (guint64) area.height > cache_size / 2)
    return;

  tiles =
      gegl_buffer_iterator_new (io->input, &area, 0, NULL, GEGL_ACCESS_READ, GEGL_ABYSS_NONE, 1);
  while (gegl_buffer_iterator_next (tiles))
    continue;
}
