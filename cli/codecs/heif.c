/* HEIC and AVIF, through libheif. It turns a picture upright as it decodes, and writes a new
 * container, so even a result in the same format gets its metadata by way of a GpufMetadata.
 */

#include <glib/gi18n-lib.h>

#include "cli/codecs/codec.h"
#include "cli/codecs/heif-library.h"
#include "cli/picture/bytes.h"
#include "cli/picture/profile.h"

#define MAX_BLOCKS 64

typedef struct
{
  GpufReader                      reader;
  struct heif_context            *context;
  struct heif_image_handle       *handle;
  struct heif_color_profile_nclx *colors; /* or NULL */
  gboolean                        has_profile;
} HeifReader;

static gboolean
has_brand (const guint8 *bytes, gsize size, const gchar *brand)
{
  return size >= 16 && GPUF_STARTS_WITH (bytes + 4, 4, "ftyp") &&
         gpuf_find_bytes (bytes + 8, MIN (size, MAX (gpuf_get_number (bytes, 4, TRUE), 8)) - 8,
                          brand, 4);
}

static gboolean
recognize_avif (const guint8 *bytes, gsize size)
{
  return has_brand (bytes, size, "avif") || has_brand (bytes, size, "avis");
}

static gboolean
recognize_heic (const guint8 *bytes, gsize size)
{
  return has_brand (bytes, size, "heic") || has_brand (bytes, size, "heix");
}

static gboolean
has_coder (enum heif_compression_format format, gboolean to_write)
{
  return gpuf_heif_load () && (to_write ? gpuf_heif.have_encoder_for_format
                                        : gpuf_heif.have_decoder_for_format) (format);
}

static gboolean
is_avif_available (gboolean to_write)
{
  return has_coder (heif_compression_AV1, to_write);
}

static gboolean
is_heic_available (gboolean to_write)
{
  return has_coder (heif_compression_HEVC, to_write);
}

static gboolean
check_read (struct heif_error result, GError **error)
{
  if (result.code == heif_error_Invalid_input || result.code == heif_error_Decoder_plugin_error)
    return gpuf_refuse_damaged (error);

  return result.code == heif_error_Ok || gpuf_refuse_to_decode (result.message, error);
}

static gboolean
open_heif (GpufReader *reader, GError **error)
{
  HeifReader *self = (HeifReader *) reader;

  if (has_brand (reader->bytes, reader->size, "msf1") ||
      has_brand (reader->bytes, reader->size, "avis"))
    return gpuf_refuse_animation (error);

  self->context = gpuf_heif.context_alloc ();
  if (! check_read (gpuf_heif.context_read_from_memory_without_copy (self->context, reader->bytes,
                                                                     reader->size, NULL),
                    error) ||
      ! check_read (gpuf_heif.context_get_primary_image_handle (self->context, &self->handle),
                    error))
    return FALSE;

  if (gpuf_heif.image_handle_get_nclx_color_profile (self->handle, &self->colors).code !=
      heif_error_Ok)
    self->colors = NULL;

  return gpuf_reader_expect (reader, (guint64) gpuf_heif.image_handle_get_width (self->handle),
                             (guint64) gpuf_heif.image_handle_get_height (self->handle),
                             gpuf_heif.image_handle_has_alpha_channel (self->handle) ? 4 : 3,
                             gpuf_heif.image_handle_get_luma_bits_per_pixel (self->handle) > 8
                                 ? GPUF_SAMPLE_U16
                                 : GPUF_SAMPLE_U8,
                             error);
}

static void
close_heif (GpufReader *reader)
{
  HeifReader *self = (HeifReader *) reader;

  g_clear_pointer (&self->colors, gpuf_heif.nclx_color_profile_free);
  g_clear_pointer (&self->handle, gpuf_heif.image_handle_release);
  g_clear_pointer (&self->context, gpuf_heif.context_free);
}

static enum heif_chroma
get_chroma (const GpufPage *page)
{
  if (page->type == GPUF_SAMPLE_U8)
    return page->channels == 4 ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB;

  if (G_BYTE_ORDER == G_BIG_ENDIAN)
    return page->channels == 4 ? heif_chroma_interleaved_RRGGBBAA_BE
                               : heif_chroma_interleaved_RRGGBB_BE;

  return page->channels == 4 ? heif_chroma_interleaved_RRGGBBAA_LE
                             : heif_chroma_interleaved_RRGGBB_LE;
}

static gboolean
is_hdr (const struct heif_color_profile_nclx *colors)
{
  return colors &&
         (colors->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_PQ ||
          colors->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_HLG);
}

static GBytes *
make_profile (const struct heif_color_profile_nclx *colors)
{
  const gboolean is_linear =
      colors->transfer_characteristics == heif_transfer_characteristic_linear;
  const gboolean      is_wide   = colors->color_primaries > heif_color_primaries_unspecified;
  const GpufPrimaries primaries = {
    { colors->color_primary_white_x, colors->color_primary_white_y, colors->color_primary_red_x,
      colors->color_primary_red_y, colors->color_primary_green_x, colors->color_primary_green_y,
      colors->color_primary_blue_x, colors->color_primary_blue_y }
  };

  return is_linear || is_wide ? gpuf_profile_new (3, is_wide ? &primaries : &gpuf_srgb_primaries,
                                                  is_linear ? 1.0 : GPUF_GAMMA_OF_SRGB)
                              : NULL;
}

static GBytes *
get_profile (HeifReader *self)
{
  const gsize        size  = gpuf_heif.image_handle_get_raw_color_profile_size (self->handle);
  g_autofree guint8 *bytes = g_malloc (size);

  self->has_profile =
      size > 0 &&
      gpuf_heif.image_handle_get_raw_color_profile (self->handle, bytes).code == heif_error_Ok;

  if (self->has_profile)
    return g_bytes_new_take (g_steal_pointer (&bytes), size);

  return self->colors ? make_profile (self->colors) : NULL;
}

static gboolean
take_pixels (struct heif_image *image, GpufPage *page, GError **error)
{
  gint          stride;
  const guint8 *rows = gpuf_heif.image_get_plane (image, heif_channel_interleaved, &stride);

  page->width  = gpuf_heif.image_get_width (image, heif_channel_interleaved);
  page->height = gpuf_heif.image_get_height (image, heif_channel_interleaved);
  if (! rows)
    return gpuf_refuse_damaged (error);

  if (! gpuf_page_allocate (page, error))
    return FALSE;

  for (gint y = 0; y < page->height; y++)
    memcpy (gpuf_page_get_row (page, y), rows + (gsize) stride * (gsize) y,
            gpuf_page_get_stride (page));

  if (page->type == GPUF_SAMPLE_U16)
    gpuf_samples_rescale ((guint16 *) page->pixels, gpuf_page_count_samples (page), page->bits, 16);

  return TRUE;
}

/* Debian 12's libheif does not tell. A decoder's configuration does, but it may be that of the
 * alpha channel or of a map, so the pixels must agree.
 */
static gboolean
was_grey (const GpufReader *reader, const GpufPage *page)
{
  const gboolean is_av1 = reader->codec == &gpuf_avif_codec;
  const guint8  *end    = reader->bytes + reader->size - MIN (reader->size, 32);
  const gsize    size   = gpuf_sample_size (page->type);

  for (gsize at = 0, count = gpuf_page_get_size (page); at < count;
       at += size * (gsize) page->channels)
    if (memcmp (page->pixels + at, page->pixels + at + size, 2 * size) != 0)
      return FALSE;

  for (const guint8 *at = reader->bytes;
       (at = gpuf_find_bytes (at, (gsize) (end - at), is_av1 ? "av1C\x81" : "hvcC\1", 5)); at++)
    if (is_av1 ? (at[6] & 16) != 0 : (at[20] & 3) == 0)
      return TRUE;

  return FALSE;
}

static gboolean
read_heif (GpufReader *reader, G_GNUC_UNUSED guint index, GpufPage *page, GError **error)
{
  HeifReader        *self  = (HeifReader *) reader;
  struct heif_image *image = NULL;
  gboolean           done;

  page->bits    = CLAMP (gpuf_heif.image_handle_get_luma_bits_per_pixel (self->handle), 8, 16);
  page->profile = get_profile (self);

  done = check_read (gpuf_heif.decode_image (self->handle, &image, heif_colorspace_RGB,
                                             get_chroma (page), NULL),
                     error) &&
         take_pixels (image, page, error);
  g_clear_pointer (&image, gpuf_heif.image_release);

  if (done && was_grey (reader, page))
    gpuf_note (reader->notes, "%s", _ ("The result is stored as RGB instead of gray."));

  if (done && page->channels == 4 && gpuf_heif.image_handle_is_premultiplied_alpha (self->handle))
    gpuf_page_unpremultiply (page);

  if (gpuf_heif.context_get_number_of_top_level_images (self->context) > 1 ||
      gpuf_heif.image_handle_get_number_of_auxiliary_images (
          self->handle, LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA) > 0 ||
      GPUF_FIND_TEXT (reader->bytes, reader->size, "mpvd\0\0\0"))
    gpuf_note_lost_attachments (reader->notes);

  /* Each is a box's size and name. */
  if (GPUF_FIND_TEXT (reader->bytes, reader->size,
                      "\0\0\0\x0c"
                      "clli") ||
      GPUF_FIND_TEXT (reader->bytes, reader->size,
                      "\0\0\0\x20"
                      "mdcv"))
    gpuf_note_lost_metadata (reader->notes, "HEIF clli, mdcv");

  return done;
}

static void
take_block (const HeifReader *self, heif_item_id id, GpufMetadata *metadata)
{
  const gchar       *type    = gpuf_heif.image_handle_get_metadata_type (self->handle, id);
  const gchar       *content = gpuf_heif.image_handle_get_metadata_content_type (self->handle, id);
  const gsize        size    = gpuf_heif.image_handle_get_metadata_size (self->handle, id);
  g_autofree guint8 *bytes   = g_malloc0 (size + 4);
  g_autofree gchar  *name    = g_strconcat ("HEIF ", type, NULL);
  gsize              start;

  gpuf_heif.image_handle_get_metadata (self->handle, id, bytes);
  start = 4 + gpuf_get_number (bytes, 4, TRUE);

  if (g_strcmp0 (type, "Exif") == 0 && start < size && ! metadata->exif)
    gpuf_metadata_set_exif (metadata, bytes + start, size - start);
  else if (g_strcmp0 (content, "application/rdf+xml") == 0 && ! metadata->xmp)
    gpuf_metadata_set (&metadata->xmp, bytes, size);
  else
    gpuf_note_lost_metadata (self->reader.notes,
                             g_strcanon (name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, ' '));
}

static void
take_blocks (const HeifReader *self, GpufMetadata *metadata)
{
  heif_item_id ids[MAX_BLOCKS];
  const gint   count =
      gpuf_heif.image_handle_get_list_of_metadata_block_IDs (self->handle, NULL, ids, MAX_BLOCKS);

  for (gint i = 0; i < count; i++)
    take_block (self, ids[i], metadata);
}

static void
get_metadata (const GpufReader *reader, GpufMetadata *metadata)
{
  const HeifReader *self = (const HeifReader *) reader;

  take_blocks (self, metadata);
  if (is_hdr (self->colors) && ! self->has_profile)
    gpuf_note_lost_metadata (reader->notes, _ ("the HDR tone curve"));
}

/* Everything that an encoding takes, so that it can all be freed in one place. */
typedef struct
{
  GpufWriter                     *writer;
  const HeifReader               *source;
  struct heif_context            *context;
  struct heif_encoder            *encoder;
  struct heif_encoding_options   *options;
  struct heif_color_profile_nclx *colors;
  struct heif_image              *image;
  struct heif_image_handle       *handle;
} Encoding;

static void
clear_encoding (Encoding *encoding)
{
  g_clear_pointer (&encoding->handle, gpuf_heif.image_handle_release);
  g_clear_pointer (&encoding->image, gpuf_heif.image_release);
  g_clear_pointer (&encoding->colors, gpuf_heif.nclx_color_profile_free);
  g_clear_pointer (&encoding->options, gpuf_heif.encoding_options_free);
  g_clear_pointer (&encoding->encoder, gpuf_heif.encoder_release);
  g_clear_pointer (&encoding->context, gpuf_heif.context_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Encoding, clear_encoding)

static gboolean
check_write (struct heif_error result, GError **error)
{
  return result.code == heif_error_Ok || gpuf_refuse_to_encode (result.message, error);
}

/* Debian 12's libheif does not tell; the decoder's configuration, which comes early, does. */
static const gchar *
get_subsampling (const GpufReader *source)
{
  const gsize   size = source ? source->size - MIN (source->size, 32) : 0;
  const guint8 *hevc = source && source->codec == &gpuf_heic_codec
                           ? GPUF_FIND_TEXT (source->bytes, size, "hvcC\1")
                           : NULL;
  const guint8 *av1  = source && source->codec == &gpuf_avif_codec
                           ? GPUF_FIND_TEXT (source->bytes, size, "av1C\x81")
                           : NULL;

  if ((hevc && (hevc[20] & 3) == 3) || (av1 && (av1[6] & 12) == 0))
    return "444";

  return (hevc && (hevc[20] & 3) == 2) || (av1 && (av1[6] & 12) == 8) ? "422" : "420";
}

/* Only a lossless file has reason to store RGB itself. */
static gboolean
choose_coding (Encoding *encoding, GError **error)
{
  const GpufWriter                     *writer = encoding->writer;
  const struct heif_color_profile_nclx *old    = encoding->source ? encoding->source->colors : NULL;
  const gboolean                        is_lossless =
      ! writer->has_quality && old && old->matrix_coefficients == heif_matrix_coefficients_RGB_GBR;

  if (old)
    *encoding->colors = *old;
  else
    {
      encoding->colors->color_primaries          = heif_color_primaries_ITU_R_BT_709_5;
      encoding->colors->transfer_characteristics = heif_transfer_characteristic_IEC_61966_2_1;
    }

  /* libheif's older releases encode limited range, and some matrices, wrongly. */
  encoding->colors->full_range_flag = TRUE;
  encoding->colors->matrix_coefficients =
      is_lossless ? heif_matrix_coefficients_RGB_GBR : heif_matrix_coefficients_ITU_R_BT_601_6;
  encoding->options->output_nclx_profile                             = encoding->colors;
  encoding->options->save_two_colr_boxes_when_ICC_and_nclx_available = TRUE;
  encoding->options->macOS_compatibility_workaround_no_nclx_profile  = FALSE;

  if (! check_write (gpuf_heif.context_get_encoder_for_format (encoding->context,
                                                               writer->codec == &gpuf_avif_codec
                                                                   ? heif_compression_AV1
                                                                   : heif_compression_HEVC,
                                                               &encoding->encoder),
                     error))
    return FALSE;

  gpuf_heif.encoder_set_lossy_quality (encoding->encoder, is_lossless ? 100 : writer->quality);
  gpuf_heif.encoder_set_lossless (encoding->encoder, is_lossless);
  gpuf_heif.encoder_set_parameter_string (encoding->encoder, "chroma",
                                          is_lossless ? "444" : get_subsampling (writer->source));

  return TRUE;
}

static gboolean
make_image (Encoding *encoding, const GpufPage *page, GError **error)
{
  const gint bits = page->type == GPUF_SAMPLE_U8 ? 8 : page->bits == 12 ? 12 : 10;
  guint8    *row;
  gint       stride;

  if (! check_write (gpuf_heif.image_create (page->width, page->height, heif_colorspace_RGB,
                                             get_chroma (page), &encoding->image),
                     error) ||
      ! check_write (gpuf_heif.image_add_plane (encoding->image, heif_channel_interleaved,
                                                page->width, page->height, bits),
                     error))
    return FALSE;

  if (page->bits > bits)
    gpuf_note_fewer_bits (encoding->writer->notes, bits, page->bits);

  row = gpuf_heif.image_get_plane (encoding->image, heif_channel_interleaved, &stride);
  for (gint y = 0; y < page->height; y++, row += stride)
    {
      memcpy (row, gpuf_page_get_row (page, y), gpuf_page_get_stride (page));
      if (bits > 8)
        gpuf_samples_rescale ((guint16 *) row, (gsize) page->width * (gsize) page->channels, 16,
                              bits);
    }

  if (page->profile && (! encoding->source || encoding->source->has_profile) &&
      ! check_write (gpuf_heif.image_set_raw_color_profile (encoding->image, "prof",
                                                            g_bytes_get_data (page->profile, NULL),
                                                            g_bytes_get_size (page->profile)),
                     error))
    return FALSE;

  return check_write (gpuf_heif.image_set_nclx_color_profile (encoding->image, encoding->colors),
                      error);
}

static gboolean
add_metadata (Encoding *encoding, const GpufPage *page, GError **error)
{
  g_auto (GpufMetadata) own    = { 0 };
  const GpufMetadata *metadata = encoding->source ? &own : encoding->writer->metadata;

  if (encoding->source)
    {
      take_blocks (encoding->source, &own);
      gpuf_metadata_update (&own, page, encoding->writer->notes);
    }

  return (! metadata->exif || check_write (gpuf_heif.context_add_exif_metadata (
                                               encoding->context, encoding->handle,
                                               metadata->exif->data, (gint) metadata->exif->len),
                                           error)) &&
         (! metadata->xmp || check_write (gpuf_heif.context_add_XMP_metadata (
                                              encoding->context, encoding->handle,
                                              metadata->xmp->data, (gint) metadata->xmp->len),
                                          error));
}

static struct heif_error
put_bytes (G_GNUC_UNUSED struct heif_context *context, const void *bytes, size_t size, void *data)
{
  gpuf_writer_put (data, bytes, size);

  return (struct heif_error){ heif_error_Ok, heif_suberror_Unspecified, "" };
}

static gboolean
write_heif (GpufWriter *writer, const GpufPage *page, GError **error)
{
  struct heif_writer output  = { 1, put_bytes };
  g_auto (Encoding) encoding = { .writer  = writer,
                                 .source  = (const HeifReader *) writer->source,
                                 .context = gpuf_heif.context_alloc (),
                                 .options = gpuf_heif.encoding_options_alloc (),
                                 .colors  = gpuf_heif.nclx_color_profile_alloc () };

  return choose_coding (&encoding, error) && make_image (&encoding, page, error) &&
         check_write (gpuf_heif.context_encode_image (encoding.context, encoding.image,
                                                      encoding.encoder, encoding.options,
                                                      &encoding.handle),
                      error) &&
         add_metadata (&encoding, page, error) &&
         check_write (gpuf_heif.context_write (encoding.context, &output, writer), error);
}

#define HEIF_CODEC                                                                                 \
  .holds = GPUF_HOLDS_ALPHA | GPUF_HOLDS_PROFILE,                                                  \
  .types = GPUF_TYPE_BIT (GPUF_SAMPLE_U8) | GPUF_TYPE_BIT (GPUF_SAMPLE_U16), .copies = 24,         \
  .seconds = 1.0, .reader_size = sizeof (HeifReader), .open = open_heif, .close = close_heif,      \
  .read = read_heif, .get_metadata = get_metadata, .write = write_heif

const GpufCodec gpuf_heic_codec = { .extensions   = { "heic", "heif", "hif" },
                                    .is_available = is_heic_available,
                                    .recognize    = recognize_heic,
                                    HEIF_CODEC };
const GpufCodec gpuf_avif_codec = { .extensions   = { "avif" },
                                    .is_available = is_avif_available,
                                    .recognize    = recognize_avif,
                                    HEIF_CODEC };
