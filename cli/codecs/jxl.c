/* JPEG XL, through libjxl. */

#include <math.h>

#include <glib/gi18n-lib.h>
#include <jxl/decode.h>
#include <jxl/encode.h>
#include <jxl/thread_parallel_runner.h>
#include <jxl/version.h>

#include "cli/codecs/codec.h"
#include "cli/metadata/previews.h"
#include "cli/picture/bytes.h"

/* Before 0.9, the calls about colour took a pixel format too. */
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
#define COLOR_OF(decoder, target) decoder, NULL, target
#else
#define COLOR_OF(decoder, target) decoder, target
#endif

#define BLOCK_SIZE   65536
#define MAX_BOX_SIZE (256 << 20)

typedef struct
{
  gchar       type[5];
  GByteArray *data;
} Box;

typedef struct
{
  GpufReader       reader;
  JxlDecoder      *decoder;
  gpointer         threads;
  JxlBasicInfo     info;
  JxlColorEncoding colors;
  gboolean         has_colors; /* as numbers, rather than as a profile */
  gboolean         was_jpeg;
  GArray          *boxes;
  gboolean         is_in_box; /* the last is still being read */
} JxlReader;

static gboolean
recognize (const guint8 *bytes, gsize size)
{
  return GPUF_STARTS_WITH (bytes, size, "\xff\x0a") ||
         GPUF_STARTS_WITH (bytes, size, "\0\0\0\x0cJXL ");
}

static void
clear_box (gpointer data)
{
  g_byte_array_unref (((Box *) data)->data);
}

static void
end_box (JxlReader *self)
{
  if (self->is_in_box)
    {
      GByteArray *data = g_array_index (self->boxes, Box, self->boxes->len - 1).data;

      g_byte_array_set_size (data, data->len - (guint) JxlDecoderReleaseBoxBuffer (self->decoder));
    }

  self->is_in_box = FALSE;
}

static gboolean
extend_box (JxlReader *self)
{
  GByteArray *data = g_array_index (self->boxes, Box, self->boxes->len - 1).data;

  end_box (self);
  g_byte_array_set_size (data, data->len + BLOCK_SIZE);
  self->is_in_box = TRUE;

  return data->len < MAX_BOX_SIZE &&
         JxlDecoderSetBoxBuffer (self->decoder, data->data + data->len - BLOCK_SIZE, BLOCK_SIZE) ==
             JXL_DEC_SUCCESS;
}

static gboolean
begin_box (JxlReader *self)
{
  Box box = { 0 };

  end_box (self);
  if (JxlDecoderGetBoxType (self->decoder, box.type, TRUE) != JXL_DEC_SUCCESS)
    return FALSE;

  self->was_jpeg |= g_str_equal (box.type, "jbrd");
  if (g_ascii_strncasecmp (box.type, "jxl", 3) == 0 || g_str_equal (box.type, "ftyp") ||
      g_str_equal (box.type, "jbrd"))
    return TRUE;

  box.data = g_byte_array_new ();
  g_array_append_val (self->boxes, box);

  return extend_box (self);
}

/* Gathers the boxes on the way. */
static gboolean
decode_until (JxlReader *self, JxlDecoderStatus wanted, GError **error)
{
  for (;;)
    {
      const JxlDecoderStatus status = JxlDecoderProcessInput (self->decoder);

      if (status == wanted)
        return TRUE;

      if (! (status == JXL_DEC_BOX                    ? begin_box (self)
             : status == JXL_DEC_BOX_NEED_MORE_OUTPUT ? extend_box (self)
                                                      : status == JXL_DEC_FULL_IMAGE))
        return gpuf_refuse_damaged (error);
    }
}

static GpufSampleType
get_type (const JxlBasicInfo *info)
{
  if (info->exponent_bits_per_sample > 0 || info->bits_per_sample > 16)
    return GPUF_SAMPLE_FLOAT;

  return MAX (info->bits_per_sample, info->alpha_bits) > 8 ? GPUF_SAMPLE_U16 : GPUF_SAMPLE_U8;
}

static gboolean
open_jxl (GpufReader *reader, GError **error)
{
  JxlReader          *self = (JxlReader *) reader;
  const JxlBasicInfo *info = &self->info;

  self->boxes   = g_array_new (FALSE, FALSE, sizeof (Box));
  self->decoder = JxlDecoderCreate (NULL);
  self->threads = JxlThreadParallelRunnerCreate (NULL, gpuf_get_n_threads ());
  g_array_set_clear_func (self->boxes, clear_box);

  JxlDecoderSetParallelRunner (self->decoder, JxlThreadParallelRunner, self->threads);
  JxlDecoderSubscribeEvents (self->decoder, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING |
                                                JXL_DEC_FULL_IMAGE | JXL_DEC_BOX);
  JxlDecoderSetKeepOrientation (self->decoder, TRUE);
  JxlDecoderSetDecompressBoxes (self->decoder, TRUE);
  JxlDecoderSetInput (self->decoder, reader->bytes, reader->size);
  JxlDecoderCloseInput (self->decoder);

  if (! decode_until (self, JXL_DEC_BASIC_INFO, error))
    return FALSE;

  JxlDecoderGetBasicInfo (self->decoder, &self->info);
  if (info->have_animation)
    return gpuf_refuse_animation (error);

  for (guint i = 0; i < info->num_extra_channels; i++)
    {
      JxlExtraChannelInfo channel;

      if (JxlDecoderGetExtraChannelInfo (self->decoder, i, &channel) == JXL_DEC_SUCCESS &&
          channel.type == JXL_CHANNEL_BLACK)
        return gpuf_refuse_color_model ("CMYK", error);
    }

  if (info->num_extra_channels > (info->alpha_bits > 0))
    gpuf_note_lost_attachments (reader->notes);

  return gpuf_reader_expect (reader, info->xsize, info->ysize,
                             (gint) info->num_color_channels + (info->alpha_bits > 0),
                             get_type (info), error);
}

static void
close_jxl (GpufReader *reader)
{
  JxlReader *self = (JxlReader *) reader;

  g_clear_pointer (&self->decoder, JxlDecoderDestroy);
  g_clear_pointer (&self->threads, JxlThreadParallelRunnerDestroy);
  g_clear_pointer (&self->boxes, g_array_unref);
}

static JxlPixelFormat
get_format (const GpufPage *page)
{
  return (JxlPixelFormat){ (guint32) page->channels,
                           page->type == GPUF_SAMPLE_U8    ? JXL_TYPE_UINT8
                           : page->type == GPUF_SAMPLE_U16 ? JXL_TYPE_UINT16
                                                           : JXL_TYPE_FLOAT,
                           JXL_NATIVE_ENDIAN, 0 };
}

/* A lossy file with a profile has its own colour space inside, and libjxl leads back from that only
 * to spaces that it can name.
 */
static void
read_colors (JxlReader *self, GpufPage *page)
{
  JxlDecoder *decoder = self->decoder;
  gsize       size    = 0;

  if (! self->info.uses_original_profile &&
      JxlDecoderGetColorAsEncodedProfile (COLOR_OF (decoder, JXL_COLOR_PROFILE_TARGET_ORIGINAL),
                                          &self->colors) != JXL_DEC_SUCCESS)
    {
      JxlColorEncodingSetToSRGB (&self->colors, page->channels < 3);
      JxlDecoderSetPreferredColorProfile (decoder, &self->colors);
      gpuf_note_loss (self->reader.notes, "%s",
                      _ ("The result is in sRGB instead of its own color profile."));
    }

  self->has_colors =
      JxlDecoderGetColorAsEncodedProfile (COLOR_OF (decoder, JXL_COLOR_PROFILE_TARGET_DATA),
                                          &self->colors) == JXL_DEC_SUCCESS;

  if (JxlDecoderGetICCProfileSize (COLOR_OF (decoder, JXL_COLOR_PROFILE_TARGET_DATA), &size) ==
          JXL_DEC_SUCCESS &&
      size > 0)
    {
      guint8 *bytes = g_malloc0 (size);

      JxlDecoderGetColorAsICCProfile (COLOR_OF (decoder, JXL_COLOR_PROFILE_TARGET_DATA), bytes,
                                      size);
      page->profile = g_bytes_new_take (bytes, size);
    }
}

static gboolean
read_jxl (GpufReader *reader, G_GNUC_UNUSED guint index, GpufPage *page, GError **error)
{
  JxlReader           *self   = (JxlReader *) reader;
  const JxlPixelFormat format = get_format (page);

  if (! gpuf_page_allocate (page, error) || ! decode_until (self, JXL_DEC_COLOR_ENCODING, error))
    return FALSE;

  read_colors (self, page);
  page->orientation = (gint) self->info.orientation;
  if (page->type == GPUF_SAMPLE_U16 && self->info.bits_per_sample > 8)
    page->bits = (gint) self->info.bits_per_sample;

  if (! decode_until (self, JXL_DEC_NEED_IMAGE_OUT_BUFFER, error))
    return FALSE;

  JxlDecoderSetImageOutBuffer (self->decoder, &format, page->pixels, gpuf_page_get_size (page));
  if (! decode_until (self, JXL_DEC_SUCCESS, error))
    return FALSE;

  end_box (self);
  if (self->info.alpha_premultiplied)
    gpuf_page_unpremultiply (page);

  return TRUE;
}

/* The box starts with the distance to the TIFF header. */
static gsize
find_exif (const Box *box)
{
  const GByteArray *data = box->data;

  return g_str_equal (box->type, "Exif") && data->len > 4 &&
                 gpuf_get_number (data->data, 4, TRUE) < data->len - 4
             ? 4 + gpuf_get_number (data->data, 4, TRUE)
             : 0;
}

static void
get_metadata (const GpufReader *reader, GpufMetadata *metadata)
{
  const JxlReader *self = (const JxlReader *) reader;

  for (guint i = 0; i < self->boxes->len; i++)
    {
      const Box  *box   = &g_array_index (self->boxes, Box, i);
      const gsize start = find_exif (box);

      if (start > 0)
        gpuf_metadata_set_exif (metadata, box->data->data + start, box->data->len - start);
      else if (g_str_equal (box->type, "xml "))
        gpuf_metadata_set (&metadata->xmp, box->data->data, box->data->len);
      else
        gpuf_note_lost_metadata (reader->notes, "JPEG XL");
    }
}

static gboolean
add_box (JxlEncoder *encoder, const gchar *type, const GByteArray *data)
{
  return ! data ||
         JxlEncoderAddBox (encoder, type, data->data, data->len, FALSE) == JXL_ENC_SUCCESS;
}

static gboolean
copy_boxes (JxlEncoder *encoder, const GpufWriter *writer, const GpufPage *page)
{
  const GArray *boxes = ((const JxlReader *) writer->source)->boxes;
  gboolean      done  = TRUE;

  for (guint i = 0; i < boxes->len && done; i++)
    {
      const Box *box              = &g_array_index (boxes, Box, i);
      g_autoptr (GByteArray) data = gpuf_copy_bytes (box->data->data, box->data->len);
      const gsize start           = find_exif (box);

      if (start > 0)
        gpuf_previews_remake_in_exif (data->data + start, data->len - start, page);
      else if (g_str_equal (box->type, "xml "))
        gpuf_previews_remake_in_xmp (data->data, data->len, page, writer->notes);
      else
        gpuf_previews_remake_likely (data->data, data->len, page, writer->notes);

      if (g_str_equal (box->type, "jhgm"))
        gpuf_note_unfiltered_attachments (writer->notes);

      done = add_box (encoder, box->type, data);
    }

  return done;
}

static gboolean
add_boxes (JxlEncoder *encoder, const GpufWriter *writer, const GpufPage *page)
{
  const GByteArray *exif = writer->source ? NULL : writer->metadata->exif;
  g_autoptr (GByteArray) box =
      exif ? g_byte_array_append (gpuf_copy_bytes ("\0\0\0", 4), exif->data, exif->len) : NULL;

  if (writer->source ? ((const JxlReader *) writer->source)->boxes->len == 0
                     : ! exif && ! writer->metadata->xmp)
    return TRUE;

  JxlEncoderUseBoxes (encoder);

  return writer->source
             ? copy_boxes (encoder, writer, page)
             : add_box (encoder, "Exif", box) && add_box (encoder, "xml ", writer->metadata->xmp);
}

static JxlBasicInfo
make_info (const JxlReader *source, const GpufPage *page, gboolean is_lossless)
{
  const gboolean has_alpha = gpuf_has_alpha (page->channels);
  JxlBasicInfo   info;

  JxlEncoderInitBasicInfo (&info);
  info.xsize                    = (guint32) page->width;
  info.ysize                    = (guint32) page->height;
  info.num_color_channels       = (guint32) gpuf_colors (page->channels);
  info.num_extra_channels       = has_alpha;
  info.bits_per_sample          = (guint32) page->bits;
  info.exponent_bits_per_sample = page->type == GPUF_SAMPLE_FLOAT ? 8 : 0;
  info.alpha_bits               = has_alpha ? info.bits_per_sample : 0;
  info.alpha_exponent_bits      = has_alpha ? info.exponent_bits_per_sample : 0;
  info.orientation              = (JxlOrientation) page->orientation;
  info.uses_original_profile    = is_lossless;
  if (source)
    info.intensity_target = source->info.intensity_target;

  return info;
}

static gboolean
set_colors (JxlEncoder *encoder, const JxlReader *source, const GpufPage *page)
{
  JxlColorEncoding colors;

  if (page->profile && ! (source && source->has_colors))
    return JxlEncoderSetICCProfile (encoder, g_bytes_get_data (page->profile, NULL),
                                    g_bytes_get_size (page->profile)) == JXL_ENC_SUCCESS;

  JxlColorEncodingSetToSRGB (&colors, page->channels < 3);

  return JxlEncoderSetColorEncoding (encoder, source && page->profile ? &source->colors
                                                                      : &colors) == JXL_ENC_SUCCESS;
}

/* On the scale of cjxl's --quality. */
static gfloat
get_distance (gint quality)
{
  return (gfloat) (quality >= 30 ? 0.1 + (100 - quality) * 0.09
                                 : MIN (6.4 + pow (2.5, (30 - quality) / 5.0) / 6.25, 15.0));
}

static gboolean
encode (JxlEncoder *encoder, GpufWriter *writer, const GpufPage *page)
{
  const JxlReader *source = (const JxlReader *) writer->source;

  /* With no source, lossless is what GIMP 2.10 writes. A repacked JPEG keeps its profile, too. */
  const gboolean is_lossless = gpuf_writer_wants_lossless (
      writer, ! source || (source->info.uses_original_profile && ! source->was_jpeg));
  const JxlBasicInfo       info     = make_info (source, page, is_lossless);
  const JxlPixelFormat     format   = get_format (page);
  JxlEncoderFrameSettings *settings = JxlEncoderFrameSettingsCreate (encoder, NULL);
  JxlEncoderStatus         status   = JXL_ENC_NEED_MORE_OUTPUT;

  if (! add_boxes (encoder, writer, page) ||
      JxlEncoderSetBasicInfo (encoder, &info) != JXL_ENC_SUCCESS ||
      ! set_colors (encoder, source, page) ||
      JxlEncoderSetFrameLossless (settings, is_lossless) != JXL_ENC_SUCCESS ||
      JxlEncoderSetFrameDistance (settings, is_lossless ? 0.0f : get_distance (writer->quality)) !=
          JXL_ENC_SUCCESS ||
      JxlEncoderAddImageFrame (settings, &format, page->pixels, gpuf_page_get_size (page)) !=
          JXL_ENC_SUCCESS)
    return FALSE;

  JxlEncoderCloseInput (encoder);

  while (status == JXL_ENC_NEED_MORE_OUTPUT)
    {
      guint8  block[BLOCK_SIZE];
      guint8 *next = block;
      gsize   room = sizeof block;

      status = JxlEncoderProcessOutput (encoder, &next, &room);
      gpuf_writer_put (writer, block, sizeof block - room);
    }

  return status == JXL_ENC_SUCCESS;
}

static gboolean
write_jxl (GpufWriter *writer, const GpufPage *page, GError **error)
{
  JxlEncoder *encoder = JxlEncoderCreate (NULL);
  gpointer    threads = JxlThreadParallelRunnerCreate (NULL, gpuf_get_n_threads ());
  gboolean    done;

  JxlEncoderSetParallelRunner (encoder, JxlThreadParallelRunner, threads);
  done = encode (encoder, writer, page);
  JxlEncoderDestroy (encoder);
  JxlThreadParallelRunnerDestroy (threads);

  return done || gpuf_refuse_to_encode ("libjxl", error);
}

const GpufCodec gpuf_jxl_codec = {
  .extensions = { "jxl" },
  .holds      = GPUF_HOLDS_ALPHA | GPUF_HOLDS_GREY | GPUF_HOLDS_PROFILE,
  .types      = GPUF_TYPE_BIT (GPUF_SAMPLE_U8) | GPUF_TYPE_BIT (GPUF_SAMPLE_U16) |
           GPUF_TYPE_BIT (GPUF_SAMPLE_FLOAT),
  .copies       = 60,
  .seconds      = 1.0,
  .reader_size  = sizeof (JxlReader),
  .recognize    = recognize,
  .open         = open_jxl,
  .close        = close_jxl,
  .read         = read_jxl,
  .get_metadata = get_metadata,
  .write        = write_jxl,
};
