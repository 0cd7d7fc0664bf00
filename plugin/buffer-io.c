#include "plugin/buffer-io.h"

#include <string.h>

/* Threads share out cells of whole tiles, whichever of their usual sizes GIMP and GEGL use. */
#define CELL_WIDTH  256
#define CELL_HEIGHT 128

/* Copying less than this is not worth waking a thread for. */
#define BYTES_PER_THREAD (128 << 10)

static const gchar *const model_names[][4] = {
  [GPUF_CURVE_LINEAR]   = { "Y", "YA", "RGB", "RGBA" },
  [GPUF_CURVE_OF_SPACE] = { "Y'", "Y'A", "R'G'B'", "R'G'B'A" },
  [GPUF_CURVE_SRGB]     = { "Y~", "Y~A", "R~G~B~", "R~G~B~A" },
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
make_format (const Babl *like, GpufCurve curve, const gchar *type_name, const Babl *space)
{
  const gchar      *model    = model_names[curve][babl_format_get_n_components (like) - 1];
  g_autofree gchar *encoding = g_strconcat (model, " ", type_name, NULL);

  return babl_format_with_space (encoding, space);
}

GpufCurve
gpuf_format_get_curve (const Babl *format)
{
  const BablModelFlag flags = babl_get_model_flags (format);

  if (flags & BABL_MODEL_FLAG_LINEAR)
    return GPUF_CURVE_LINEAR;

  return (flags & BABL_MODEL_FLAG_PERCEPTUAL) ? GPUF_CURVE_SRGB : GPUF_CURVE_OF_SPACE;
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
static GpufCurve
resolve_curve (GpufCurve curve, const Babl *space)
{
  if (curve != GPUF_CURVE_OF_SPACE)
    return curve;

  if (space_has_curve (space, "linear"))
    return GPUF_CURVE_LINEAR;

  return space_has_curve (space, "sRGB") ? GPUF_CURVE_SRGB : GPUF_CURVE_OF_SPACE;
}

const Babl *
gpuf_working_format (const Babl *stored, GpufEncoding encoding)
{
  const Babl     *space = babl_format_get_space (stored);
  const GpufCurve own   = gpuf_format_get_curve (stored);
  GpufCurve       curve = own;
  GpufType        type;

  if (encoding == GPUF_ENCODING_LINEAR)
    curve = GPUF_CURVE_LINEAR;

  /* A linear profile has no perceptual curve of its own to offer. */
  if (encoding == GPUF_ENCODING_PERCEPTUAL)
    curve = space_has_curve (space, "linear") ? GPUF_CURVE_SRGB : GPUF_CURVE_OF_SPACE;

  if (resolve_curve (curve, space) != resolve_curve (own, space))
    return make_format (stored, curve, "float", space);

  return find_engine_type (stored, &type) ? stored : make_format (stored, own, "float", space);
}

const Babl *
gpuf_format_in_space (const Babl *format, const Babl *space)
{
  return make_format (format, GPUF_CURVE_OF_SPACE, type_name_of (format), space);
}

gboolean
gpuf_format_is_plain (const Babl *format)
{
  return babl_format_get_n_components (format) <= 4 && ! babl_format_is_palette (format) &&
         (babl_get_model_flags (format) & (BABL_MODEL_FLAG_RGB | BABL_MODEL_FLAG_GRAY)) &&
         (find_engine_type (format, &(GpufType){ 0 }) ||
          strcmp (type_name_of (format), "double") == 0) &&
         format == make_format (format, gpuf_format_get_curve (format), type_name_of (format),
                                babl_format_get_space (format));
}

static GeglRectangle
buffer_rect (const GpufBufferIo *io, const GpufRect *rect)
{
  return (GeglRectangle){ io->layer.x + rect->x, io->layer.y + rect->y, rect->width, rect->height };
}

static gsize
row_size (const Babl *format, gint width)
{
  return (gsize) babl_format_get_bytes_per_pixel (format) * (gsize) width;
}

typedef void (*CellFunc) (const GpufBufferIo *io, const GeglRectangle *cell, guint8 *pixels,
                          gsize stride);

static void
read_stored (const GpufBufferIo *io, const GeglRectangle *cell, guint8 *pixels, gsize stride)
{
  gegl_buffer_get (io->input, cell, 1.0, io->access, pixels, (gint) stride, GEGL_ABYSS_NONE);
}

static void
write_stored (const GpufBufferIo *io, const GeglRectangle *cell, guint8 *pixels, gsize stride)
{
  gegl_buffer_set (io->output, cell, 0, io->access, pixels, (gint) stride);
}

/* babl's vector code rounds unlike the code for unaligned or left-over pixels. So that a result
 * does not depend on how the layer was cut, every conversion is of an aligned, whole Row.
 */
typedef struct
{
  _Alignas(64) guint8 bytes[sizeof (gdouble) * 4 * CELL_WIDTH];
} Row;

static void
convert_row (const Babl *fish, const Row *from, Row *to, gint width)
{
  babl_process (fish, from->bytes, to->bytes, ((glong) width + 63) / 64 * 64);
}

static void
read_converted (const GpufBufferIo *io, const GeglRectangle *cell, guint8 *pixels, gsize stride)
{
  const Babl        *decode     = babl_fish (io->stored, io->working);
  const gsize        stored_row = row_size (io->stored, cell->width);
  g_autofree guint8 *stored     = g_malloc (stored_row * cell->height);
  Row                encoded    = { 0 }, decoded;

  read_stored (io, cell, stored, stored_row);

  for (gint y = 0; y < cell->height; y++)
    {
      memcpy (encoded.bytes, stored + stored_row * y, stored_row);
      convert_row (decode, &encoded, &decoded, cell->width);
      memcpy (pixels + stride * y, decoded.bytes, row_size (io->working, cell->width));
    }
}

/* A conversion there and back is not exact, so a sample that the filter left alone keeps the
 * bytes that it had.
 */
static void
write_converted (const GpufBufferIo *io, const GeglRectangle *cell, guint8 *pixels, gsize stride)
{
  const Babl        *decode      = babl_fish (io->stored, io->working);
  const Babl        *encode      = babl_fish (io->working, io->stored);
  const gsize        stored_row  = row_size (io->stored, cell->width);
  const gsize        n_samples   = row_size (io->working, cell->width) / sizeof (gfloat);
  const gsize        sample_size = stored_row / n_samples;
  g_autofree guint8 *stored      = g_malloc (stored_row * cell->height);
  Row                encoded = { 0 }, after = { 0 }, before;

  read_stored (io, cell, stored, stored_row);

  for (gint y = 0; y < cell->height; y++)
    {
      guint8 *row = stored + stored_row * y;

      memcpy (encoded.bytes, row, stored_row);
      memcpy (after.bytes, pixels + stride * y, n_samples * sizeof (gfloat));
      convert_row (decode, &encoded, &before, cell->width);
      convert_row (encode, &after, &encoded, cell->width);

      for (gsize i = 0; i < n_samples; i++)
        if (memcmp (after.bytes + sizeof (gfloat) * i, before.bytes + sizeof (gfloat) * i,
                    sizeof (gfloat)) == 0)
          memcpy (encoded.bytes + sample_size * i, row + sample_size * i, sample_size);

      memcpy (row, encoded.bytes, stored_row);
    }

  write_stored (io, cell, stored, stored_row);
}

typedef struct
{
  const GpufBufferIo *io;
  CellFunc            func;
  GeglRectangle       area;
  GeglRectangle       grid; /* the area, grown to whole cells */
  guint8             *pixels;
  gsize               stride;
  gint                next_cell; /* atomic */
} Copy;

static void
copy_cells (G_GNUC_UNUSED gint thread, G_GNUC_UNUSED gint n_threads, gpointer data)
{
  Copy      *copy    = data;
  const gint columns = copy->grid.width / CELL_WIDTH;
  const gint rows    = copy->grid.height / CELL_HEIGHT;
  gint       index;

  while ((index = g_atomic_int_add (&copy->next_cell, 1)) / columns < rows)
    {
      GeglRectangle cell = { copy->grid.x + index % columns * CELL_WIDTH,
                             copy->grid.y + index / columns * CELL_HEIGHT, CELL_WIDTH,
                             CELL_HEIGHT };

      gegl_rectangle_intersect (&cell, &cell, &copy->area);
      copy->func (copy->io, &cell,
                  copy->pixels + copy->stride * (gsize) (cell.y - copy->area.y) +
                      row_size (copy->io->working, cell.x - copy->area.x),
                  copy->stride);
    }
}

/* Returns the microseconds that it took. */
static gint64
copy_rect (const GpufBufferIo *io, CellFunc func, const GpufRect *rect, guint8 *pixels,
           gsize stride)
{
  const gint64 start  = g_get_monotonic_time ();
  const gsize  useful = 1 + row_size (io->working, rect->width) * rect->height / BYTES_PER_THREAD;
  Copy         copy = { .io = io, .func = func, .area = buffer_rect (io, rect), .stride = stride };

  copy.pixels = pixels;
  gegl_rectangle_align (&copy.grid, &copy.area, GEGL_RECTANGLE (0, 0, CELL_WIDTH, CELL_HEIGHT),
                        GEGL_RECTANGLE_ALIGNMENT_SUPERSET);
  gegl_parallel_distribute ((gint) MIN (useful, G_MAXINT), copy_cells, &copy);

  return g_get_monotonic_time () - start;
}

static void
read_rect (const GpufRect *rect, guint8 *pixels, gsize stride, gpointer data)
{
  GpufBufferIo *io = data;

  io->reading_time += copy_rect (io, io->working == io->stored ? read_stored : read_converted, rect,
                                 pixels, stride);
}

static void
write_rect (const GpufRect *rect, const guint8 *pixels, gsize stride, gpointer data)
{
  GpufBufferIo *io = data;

  io->writing_time += copy_rect (io, io->working == io->stored ? write_stored : write_converted,
                                 rect, (guint8 *) pixels, stride);
}

static GpufEncoding
get_true_encoding (const Babl *format)
{
  return resolve_curve (gpuf_format_get_curve (format), babl_format_get_space (format)) ==
                 GPUF_CURVE_LINEAR
             ? GPUF_ENCODING_LINEAR
             : GPUF_ENCODING_PERCEPTUAL;
}

void
gpuf_buffer_io_connect (GpufBufferIo *io, GpufJob *job)
{
  if (gegl_rectangle_is_empty (&io->layer))
    io->layer = *gegl_buffer_get_extent (io->input);

  find_engine_type (io->working, &job->format.type);
  job->format.channels = babl_format_get_n_components (io->working);

  if (job->settings.filter && ! job->settings.filter->writes_files)
    gpuf_settings_set (&job->settings, gpuf_encoding_param.name, get_true_encoding (io->working));

  job->width  = io->layer.width;
  job->height = io->layer.height;
  job->source = (GpufSource){ .read = read_rect, .data = io };
  job->sink   = (GpufSink){ .write = write_rect, .data = io };
}
