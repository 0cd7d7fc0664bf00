#define _POSIX_C_SOURCE 200809L

#include "cli/codecs/codec.h"

#include <errno.h>

#include <glib/gi18n-lib.h>

#include "cli/files.h"
#include "cli/output.h"

/* The engine's limit. */
#define MAX_SIDE (1 << 24)

static const GpufCodec *const codecs[] = {
  &gpuf_jpeg_codec, &gpuf_png_codec,  &gpuf_tiff_codec, &gpuf_webp_codec, &gpuf_radiance_codec,
#ifdef GPUF_HAVE_HEIF
  &gpuf_avif_codec, &gpuf_heic_codec,
#endif
#ifdef GPUF_HAVE_JXL
  &gpuf_jxl_codec,
#endif
};

GMappedFile *
gpuf_map_file (const gchar *path, GError **error)
{
  g_autofree gchar *spelt = gpuf_spell_path (path);

  if (g_file_test (spelt, G_FILE_TEST_EXISTS) && ! g_file_test (spelt, G_FILE_TEST_IS_REGULAR))
    {
      gpuf_refuse (error, "%s", _ ("It is not a file. Save the picture in one first."));
      return NULL;
    }

  return g_mapped_file_new (spelt, FALSE, error);
}

const GpufCodec *
gpuf_codec_for_file (GMappedFile *file)
{
  const guint8 *bytes = (const guint8 *) g_mapped_file_get_contents (file);
  const gsize   size  = g_mapped_file_get_length (file);

  for (gsize i = 0; i < G_N_ELEMENTS (codecs); i++)
    if (codecs[i]->recognize (bytes, size))
      return ! codecs[i]->is_available || codecs[i]->is_available (FALSE) ? codecs[i] : NULL;

  return NULL;
}

const GpufCodec *
gpuf_codec_for_extension (const gchar *extension)
{
  g_autofree gchar *lower = g_ascii_strdown (extension, -1);

  for (gsize i = 0; i < G_N_ELEMENTS (codecs); i++)
    if (g_strv_contains (codecs[i]->extensions, lower))
      return codecs[i];

  return NULL;
}

gboolean
gpuf_codec_can_write (const GpufCodec *codec)
{
  return ! codec->is_available || codec->is_available (TRUE);
}

GpufReader *
gpuf_reader_new (const GpufCodec *codec, GMappedFile *file, const gchar *extension,
                 GpufNotes *notes, GError **error)
{
  g_autoptr (GpufReader) reader = g_malloc0 (codec->reader_size);

  *reader = (GpufReader){ .codec     = codec,
                          .extension = extension,
                          .file      = g_mapped_file_ref (file),
                          .bytes     = (const guint8 *) g_mapped_file_get_contents (file),
                          .size      = g_mapped_file_get_length (file),
                          .notes     = notes,
                          .n_pages   = 1 };

  if (! codec->recognize (reader->bytes, reader->size))
    {
      gpuf_refuse_damaged (error);
      return NULL;
    }

  return codec->open (reader, error) ? g_steal_pointer (&reader) : NULL;
}

void
gpuf_reader_free (GpufReader *reader)
{
  if (reader->codec->close)
    reader->codec->close (reader);
  g_mapped_file_unref (reader->file);
  g_free (reader);
}

gboolean
gpuf_reader_read (GpufReader *reader, guint index, GpufPage *page, GError **error)
{
  *page = reader->largest;

  if (! reader->codec->read (reader, index, page, error))
    return FALSE;

  if (reader->ignores_profile)
    g_clear_pointer (&page->profile, g_bytes_unref);

  return TRUE;
}

gboolean
gpuf_check_size (guint64 width, guint64 height, GError **error)
{
  if (width == 0 || height == 0)
    return gpuf_refuse_damaged (error);

  if (width > MAX_SIDE || height > MAX_SIDE || width * height > (guint64) GPUF_MAX_GIGAPIXELS << 30)
    return gpuf_refuse (error,
                        _ ("It is %.0f × %.0f pixels, and the most is %d gigapixels, with no side "
                           "over %d. Cut it into parts first."),
                        (gdouble) width, (gdouble) height, GPUF_MAX_GIGAPIXELS, MAX_SIDE);

  return TRUE;
}

gboolean
gpuf_reader_expect (GpufReader *reader, guint64 width, guint64 height, gint channels,
                    GpufSampleType type, GError **error)
{
  const GpufPage page = { .width       = (gint) width,
                          .height      = (gint) height,
                          .channels    = channels,
                          .type        = type,
                          .bits        = 8 * (gint) gpuf_sample_size (type),
                          .orientation = GPUF_UPRIGHT };

  if (! gpuf_check_size (width, height, error))
    return FALSE;

  if (gpuf_page_get_size (&page) > gpuf_page_get_size (&reader->largest))
    reader->largest = page;

  return TRUE;
}

gboolean
gpuf_writer_open (GpufWriter *writer, const gchar *path, GError **error)
{
  writer->file = gpuf_file_create (path);

  return writer->file || gpuf_refuse_to_write (g_strerror (errno), error);
}

static void
check (GpufWriter *writer, gboolean succeeded)
{
  if (! succeeded && writer->failure == 0)
    writer->failure = errno != 0 ? errno : EIO;
}

void
gpuf_writer_put (GpufWriter *writer, gconstpointer bytes, gsize size)
{
  if (writer->failure == 0 && size > 0)
    check (writer, fwrite (bytes, size, 1, writer->file) == 1);
}

void
gpuf_writer_put_at (GpufWriter *writer, guint64 offset, gconstpointer bytes, gsize size)
{
  check (writer, fseeko (writer->file, (off_t) offset, SEEK_SET) == 0);
  gpuf_writer_put (writer, bytes, size);
}

gboolean
gpuf_writer_wants_lossless (const GpufWriter *writer, gboolean source_is_lossless)
{
  return writer->has_quality ? writer->quality == 100 : source_is_lossless;
}

gboolean
gpuf_writer_close (GpufWriter *writer, GError **error)
{
  check (writer, fclose (g_steal_pointer (&writer->file)) == 0);

  return writer->failure == 0 || gpuf_refuse_to_write (g_strerror (writer->failure), error);
}

void
gpuf_writer_clear (GpufWriter *writer)
{
  g_clear_pointer (&writer->tags, gpuf_tag_output_free);
  if (writer->file)
    gpuf_writer_close (writer, NULL);
}
