/* A layer on its way from or to the plug-in. */

#include "cli/codecs/codec.h"
#include "cli/picture/bytes.h"
#include "common/layer-file.h"

typedef struct
{
  GpufReader      reader;
  GpufLayerHeader header;
} LayerReader;

static gboolean
recognize (const guint8 *bytes, gsize size)
{
  return size >= sizeof (GpufLayerHeader) && GPUF_STARTS_WITH (bytes, size, GPUF_LAYER_FILE_MAGIC);
}

static gboolean
open_layer (GpufReader *reader, GError **error)
{
  static const gchar *const types[] = {
    [GPUF_SAMPLE_U8] = "u8",     [GPUF_SAMPLE_U16] = "u16", [GPUF_SAMPLE_FLOAT] = "float",
    [GPUF_SAMPLE_HALF] = "half", [GPUF_SAMPLE_U32] = "u32", [GPUF_SAMPLE_DOUBLE] = "double",
  };

  GpufLayerHeader *header = &((LayerReader *) reader)->header;

  memcpy (header, reader->bytes, sizeof *header);

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (strncmp (header->type, types[i], sizeof header->type) == 0)
      return gpuf_reader_expect (reader, (guint64) header->width, (guint64) header->height,
                                 header->channels, (GpufSampleType) i, error);

  return gpuf_refuse_damaged (error);
}

static gboolean
read_layer (GpufReader *reader, G_GNUC_UNUSED guint index, GpufPage *page, GError **error)
{
  const GpufLayerHeader *header = &((const LayerReader *) reader)->header;
  const gsize            start  = sizeof *header + header->profile_size;

  if (reader->size != start + gpuf_page_get_size (page))
    return gpuf_refuse_damaged (error);

  if (! gpuf_page_allocate (page, error))
    return FALSE;

  page->x     = header->x;
  page->y     = header->y;
  page->curve = (GpufCurve) header->curve;
  if (header->profile_size > 0)
    page->profile = g_bytes_new (reader->bytes + sizeof *header, header->profile_size);
  memcpy (page->pixels, reader->bytes + start, gpuf_page_get_size (page));

  return TRUE;
}

static gboolean
write_layer (GpufWriter *writer, const GpufPage *page, G_GNUC_UNUSED GError **error)
{
  const GpufLayerHeader *header = &((const LayerReader *) writer->source)->header;

  gpuf_writer_put (writer, writer->source->bytes, sizeof *header + header->profile_size);
  gpuf_writer_put (writer, page->pixels, gpuf_page_get_size (page));

  return TRUE;
}

const GpufCodec gpuf_layer_codec = {
  .holds       = GPUF_HOLDS_ALPHA | GPUF_HOLDS_GREY | GPUF_HOLDS_PROFILE,
  .types       = G_MAXUINT,
  .seconds     = 0.005,
  .reader_size = sizeof (LayerReader),
  .recognize   = recognize,
  .open        = open_layer,
  .read        = read_layer,
  .write       = write_layer,
};
