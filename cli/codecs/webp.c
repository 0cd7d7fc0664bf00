/* WebP, through libwebp. Its muxer puts a new picture among the old chunks. */

#include <webp/decode.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <glib/gi18n-lib.h>

#include "cli/codecs/codec.h"
#include "cli/metadata/previews.h"
#include "cli/picture/bytes.h"

#define FORMAT_LOSSLESS 2

typedef struct
{
  GpufReader            reader;
  WebPMux              *mux;
  WebPBitstreamFeatures features;
} WebpReader;

static gboolean
recognize (const guint8 *bytes, gsize size)
{
  return size >= 12 && GPUF_STARTS_WITH (bytes, size, "RIFF") &&
         GPUF_STARTS_WITH (bytes + 8, 4, "WEBP");
}

static WebPMux *
open_mux (const GpufReader *reader)
{
  return WebPMuxCreate (&(WebPData){ reader->bytes, reader->size }, FALSE);
}

static gboolean
open_webp (GpufReader *reader, GError **error)
{
  WebpReader *self     = (WebpReader *) reader;
  gint        n_frames = 0;

  self->mux = open_mux (reader);
  if (! self->mux ||
      WebPGetFeatures (reader->bytes, reader->size, &self->features) != VP8_STATUS_OK)
    return gpuf_refuse_damaged (error);

  WebPMuxNumChunks (self->mux, WEBP_CHUNK_ANMF, &n_frames);
  reader->is_animation = self->features.has_animation;
  reader->n_pages      = (guint) MAX (n_frames, 1);

  return gpuf_reader_expect (reader, (guint64) self->features.width,
                             (guint64) self->features.height, self->features.has_alpha ? 4 : 3,
                             GPUF_SAMPLE_U8, error);
}

static void
close_webp (GpufReader *reader)
{
  WebPMuxDelete (((WebpReader *) reader)->mux);
}

/* Empty if there is none. */
static WebPData
get_chunk (const WebPMux *mux, const gchar *name)
{
  WebPData data;

  return WebPMuxGetChunk (mux, name, &data) == WEBP_MUX_OK ? data
                                                           : (WebPData){ (const guint8 *) "", 0 };
}

static gboolean
read_webp (GpufReader *reader, G_GNUC_UNUSED guint index, GpufPage *page, GError **error)
{
  const WebpReader *self    = (const WebpReader *) reader;
  const WebPData    profile = get_chunk (self->mux, "ICCP");
  const WebPData    exif    = get_chunk (self->mux, "EXIF");

  if (profile.size > 0)
    page->profile = g_bytes_new (profile.bytes, profile.size);
  page->orientation = gpuf_exif_get_orientation (exif.bytes, exif.size);

  return gpuf_page_allocate (page, error) &&
         ((page->channels == 4 ? WebPDecodeRGBAInto : WebPDecodeRGBInto) (
              reader->bytes, reader->size, page->pixels, gpuf_page_get_size (page),
              (gint) gpuf_page_get_stride (page)) ||
          gpuf_refuse_damaged (error));
}

static void
get_metadata (const GpufReader *reader, GpufMetadata *metadata)
{
  const WebpReader *self    = (const WebpReader *) reader;
  const WebPData    exif    = get_chunk (self->mux, "EXIF");
  const WebPData    xmp     = get_chunk (self->mux, "XMP ");
  gint              n_other = 0;

  gpuf_metadata_set_exif (metadata, exif.bytes, exif.size);
  gpuf_metadata_set (&metadata->xmp, xmp.bytes, xmp.size);

  WebPMuxNumChunks (self->mux, WEBP_CHUNK_UNKNOWN, &n_other);
  if (n_other > 0)
    gpuf_note_lost_metadata (reader->notes, "RIFF");
}

static int
tell_progress (int percent, const WebPPicture *picture)
{
  gpuf_watch_tell (picture->user_data, percent / 100.0);
  return TRUE;
}

static gboolean
encode (GpufWriter *writer, const GpufPage *page, WebPMemoryWriter *encoded)
{
  const WebpReader *source = (const WebpReader *) writer->source;
  WebPConfig        config;
  WebPPicture       picture;
  gboolean          done;

  if (! WebPConfigInit (&config) || ! WebPPictureInit (&picture))
    return FALSE;

  /* A lossless file's quality is only its encoder's effort. */
  config.lossless =
      gpuf_writer_wants_lossless (writer, source && source->features.format == FORMAT_LOSSLESS);
  config.exact = config.lossless;
  if (! config.lossless)
    config.quality = (gfloat) writer->quality;

  picture.width         = page->width;
  picture.height        = page->height;
  picture.use_argb      = config.lossless;
  picture.writer        = WebPMemoryWrite;
  picture.custom_ptr    = encoded;
  picture.progress_hook = tell_progress;
  picture.user_data     = &writer->watch;

  done = (page->channels == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB) (
             &picture, page->pixels, (gint) gpuf_page_get_stride (page)) &&
         WebPEncode (&config, &picture);
  WebPPictureFree (&picture);

  return done;
}

static gboolean
set_chunk (WebPMux *mux, const gchar *name, const GByteArray *data)
{
  return ! data || data->len == 0 ||
         WebPMuxSetChunk (mux, name, &(WebPData){ data->data, data->len }, TRUE) == WEBP_MUX_OK;
}

static gboolean
remake_previews (WebPMux *mux, const GpufPage *page, GpufNotes *notes)
{
  const WebPData old_exif     = get_chunk (mux, "EXIF");
  const WebPData old_xmp      = get_chunk (mux, "XMP ");
  const gsize    prefix       = gpuf_exif_get_prefix (old_exif.bytes, old_exif.size);
  g_autoptr (GByteArray) exif = gpuf_copy_bytes (old_exif.bytes, old_exif.size);
  g_autoptr (GByteArray) xmp  = gpuf_copy_bytes (old_xmp.bytes, old_xmp.size);

  gpuf_previews_remake_in_exif (exif->data + prefix, exif->len - prefix, page);
  gpuf_previews_remake_in_xmp (xmp->data, xmp->len, page, notes);

  return set_chunk (mux, "EXIF", exif) && set_chunk (mux, "XMP ", xmp);
}

static gboolean
add_metadata (WebPMux *mux, const GpufMetadata *metadata, const GpufPage *page)
{
  g_autoptr (GByteArray) profile =
      page->profile ? g_bytes_unref_to_array (g_bytes_ref (page->profile)) : NULL;

  return set_chunk (mux, "ICCP", profile) && set_chunk (mux, "EXIF", metadata->exif) &&
         set_chunk (mux, "XMP ", metadata->xmp);
}

static gboolean
write_webp (GpufWriter *writer, const GpufPage *page, GError **error)
{
  WebPData         file = { 0 };
  WebPMemoryWriter encoded;
  WebPMux         *mux;
  gboolean         done;

  if (MAX (page->width, page->height) > WEBP_MAX_DIMENSION)
    {
      g_autofree gchar *cause =
          g_strdup_printf (_ ("no side may be over %d pixels"), WEBP_MAX_DIMENSION);

      return gpuf_refuse_to_encode (cause, error);
    }

  WebPMemoryWriterInit (&encoded);
  mux  = writer->source ? open_mux (writer->source) : WebPMuxNew ();
  done = mux && encode (writer, page, &encoded) &&
         WebPMuxSetImage (mux, &(WebPData){ encoded.mem, encoded.size }, FALSE) == WEBP_MUX_OK &&
         (writer->source ? remake_previews (mux, page, writer->notes)
                         : add_metadata (mux, writer->metadata, page)) &&
         WebPMuxAssemble (mux, &file) == WEBP_MUX_OK;

  gpuf_writer_put (writer, file.bytes, file.size);
  WebPDataClear (&file);
  WebPMuxDelete (mux);
  WebPMemoryWriterClear (&encoded);

  return done || gpuf_refuse_to_encode ("libwebp", error);
}

const GpufCodec gpuf_webp_codec = {
  .extensions   = { "webp" },
  .holds        = GPUF_HOLDS_ALPHA | GPUF_HOLDS_PROFILE,
  .types        = GPUF_TYPE_BIT (GPUF_SAMPLE_U8),
  .copies       = 8,
  .seconds      = 0.2,
  .reader_size  = sizeof (WebpReader),
  .recognize    = recognize,
  .open         = open_webp,
  .close        = close_webp,
  .read         = read_webp,
  .get_metadata = get_metadata,
  .write        = write_webp,
};
