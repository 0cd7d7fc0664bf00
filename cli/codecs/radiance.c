/* Radiance's HDR, through stb. GEGL, and so GIMP, reads many such files as black. */

#include <math.h>

#include <stb_image.h>
#include <stb_image_write.h>

#include <glib/gi18n-lib.h>

#include "cli/codecs/codec.h"
#include "cli/picture/bytes.h"

typedef struct
{
  GpufReader reader;
  gsize      position;
  gboolean   ran_out;
} RadianceReader;

static gboolean
recognize (const guint8 *bytes, gsize size)
{
  return GPUF_STARTS_WITH (bytes, size, "#?RADIANCE\n") ||
         GPUF_STARTS_WITH (bytes, size, "#?RGBE\n");
}

/* An empty line ends it. */
static gsize
get_header_size (const guint8 *bytes, gsize size)
{
  const guint8 *end = GPUF_FIND_TEXT (bytes, size, "\n\n");

  return end ? (gsize) (end - bytes) : 0;
}

static gboolean
open_radiance (GpufReader *reader, GError **error)
{
  gint width, height, channels;

  if (get_header_size (reader->bytes, reader->size) == 0)
    return gpuf_refuse_damaged (error);

  if (! stbi_info_from_memory (reader->bytes, (gint) MIN (reader->size, G_MAXINT), &width, &height,
                               &channels))
    return gpuf_refuse_to_decode (_ ("it is not RGB, or not stored from the top left"), error);

  return gpuf_reader_expect (reader, (guint64) MAX (width, 0), (guint64) MAX (height, 0), 3,
                             GPUF_SAMPLE_FLOAT, error);
}

/* stb would take zeros for what is missing. Of these it makes pixels, and so comes to an end. */
static int
take_bytes (void *data, char *bytes, int size)
{
  RadianceReader *self  = data;
  const gsize     count = MIN ((gsize) size, self->reader.size - self->position);

  if (count == 0)
    {
      self->ran_out = TRUE;
      memset (bytes, 1, (gsize) size);
      return size;
    }

  memcpy (bytes, self->reader.bytes + self->position, count);
  self->position += count;

  return (int) count;
}

static void
skip_bytes (void *data, int count)
{
  RadianceReader *self = data;

  self->position = MIN (self->position + (gsize) count, self->reader.size);
}

static int
is_at_end (void *data)
{
  return ((const RadianceReader *) data)->ran_out;
}

static gboolean
read_radiance (GpufReader *reader, G_GNUC_UNUSED guint index, GpufPage *page, GError **error)
{
  static const stbi_io_callbacks callbacks = { take_bytes, skip_bytes, is_at_end };

  RadianceReader *self = (RadianceReader *) reader;
  gint            width, height, channels;
  gfloat *pixels = stbi_loadf_from_callbacks (&callbacks, self, &width, &height, &channels, 3);

  page->curve = GPUF_CURVE_LINEAR;

  if (! pixels || self->ran_out || width != page->width || height != page->height)
    gpuf_refuse_damaged (error);
  else if (gpuf_page_allocate (page, error))
    memcpy (page->pixels, pixels, gpuf_page_get_size (page));

  stbi_image_free (pixels);

  return page->pixels != NULL;
}

typedef struct
{
  GpufWriter *writer;
  gboolean    has_begun;
} Output;

/* stb's own header gives way to the source's. */
static void
put_bytes (void *data, void *piece, int size)
{
  Output           *output  = data;
  const GpufReader *source  = output->writer->source;
  const guint8     *bytes   = piece;
  gsize             skipped = 0;

  if (source && ! output->has_begun)
    {
      const guint8 *end = GPUF_FIND_TEXT (bytes, (gsize) size, "\n\n");

      if (! end)
        return;

      gpuf_writer_put (output->writer, source->bytes,
                       get_header_size (source->bytes, source->size));
      output->has_begun = TRUE;
      skipped           = (gsize) (end - bytes);
    }

  gpuf_writer_put (output->writer, bytes + skipped, (gsize) size - skipped);
}

static gboolean
write_radiance (GpufWriter *writer, const GpufPage *page, GError **error)
{
  g_autoptr (GpufBuffer) buffer = gpuf_buffer_new (gpuf_page_get_size (page), error);
  gfloat *lights                = (gfloat *) buffer;
  Output  output                = { writer, 0 };

  if (! buffer)
    return FALSE;

  /* The format has no sign. */
  for (gsize i = 0; i < gpuf_page_count_samples (page); i++)
    lights[i] = fminf (fmaxf (((const gfloat *) page->pixels)[i], 0.0f), 1e38f);

  return stbi_write_hdr_to_func (put_bytes, &output, page->width, page->height, 3, lights) ||
         gpuf_refuse_to_encode ("stb", error);
}

const GpufCodec gpuf_radiance_codec = {
  .extensions  = { "hdr" },
  .holds       = GPUF_HOLDS_LIGHT,
  .types       = GPUF_TYPE_BIT (GPUF_SAMPLE_FLOAT),
  .copies      = 1,
  .seconds     = 0.05,
  .reader_size = sizeof (RadianceReader),
  .recognize   = recognize,
  .open        = open_radiance,
  .read        = read_radiance,
  .write       = write_radiance,
};
