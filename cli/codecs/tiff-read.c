#include <glib/gi18n-lib.h>

#include "cli/codecs/tiff.h"
#include "cli/file-names.h"
#include "cli/output.h"
#include "cli/picture/bytes.h"

/* More is a loop. */
#define MAX_DIRECTORIES 65536

/* Photoshop allows 56 channels. */
#define MAX_SAMPLES 64

#define PHOTOMETRIC_LINEAR_RAW 34892

/* libtiff has one handler for all files, and for this thread it is busy with this one. */
static GPrivate decoding_reader;

static void
hear_error (G_GNUC_UNUSED const char *module, G_GNUC_UNUSED const char *format,
            G_GNUC_UNUSED va_list arguments)
{
  GpufTiffReader *self = g_private_get (&decoding_reader);

  if (self)
    self->has_complained = TRUE;
}

/* These two decoders only warn as they make up the missing pixels. */
static void
hear_warning (const char *module, const char *format, va_list arguments)
{
  if (module && (g_str_has_prefix (module, "Fax") || g_str_equal (module, "JPEGLib")))
    hear_error (module, format, arguments);
}

void
gpuf_tiff_init (void)
{
  static gsize done;

  if (g_once_init_enter (&done))
    {
      TIFFSetErrorHandler (hear_error);
      TIFFSetWarningHandler (hear_warning);
      g_once_init_leave (&done, 1);
    }
}

static tmsize_t
read_bytes (thandle_t handle, void *bytes, tmsize_t size)
{
  GpufTiffReader *self  = handle;
  const gsize     start = MIN (self->position, self->reader.size);
  const gsize     count = MIN ((gsize) size, self->reader.size - start);

  memcpy (bytes, self->reader.bytes + start, count);
  self->position += count;

  return (tmsize_t) count;
}

static toff_t
seek (thandle_t handle, toff_t offset, int whence)
{
  GpufTiffReader *self = handle;

  self->position = offset + (whence == SEEK_SET   ? 0
                             : whence == SEEK_CUR ? self->position
                                                  : self->reader.size);
  return self->position;
}

static toff_t
get_size (thandle_t handle)
{
  return ((GpufTiffReader *) handle)->reader.size;
}

static int
map_bytes (thandle_t handle, void **bytes, toff_t *size)
{
  *bytes = (void *) ((GpufTiffReader *) handle)->reader.bytes;
  *size  = get_size (handle);

  return TRUE;
}

static int
close_nothing (G_GNUC_UNUSED thandle_t handle)
{
  return 0;
}

static gboolean
recognize (const guint8 *bytes, gsize size)
{
  return GPUF_STARTS_WITH (bytes, size, "II*\0") || GPUF_STARTS_WITH (bytes, size, "MM\0*") ||
         GPUF_STARTS_WITH (bytes, size, "II+\0") || GPUF_STARTS_WITH (bytes, size, "MM\0+");
}

static guint16
get_short (TIFF *tiff, guint32 tag)
{
  guint16 value = 0;

  TIFFGetFieldDefaulted (tiff, tag, &value);
  return value;
}

static gint
count_colors (const GpufTiffLayout *layout)
{
  return layout->photometric == PHOTOMETRIC_RGB || layout->photometric == PHOTOMETRIC_YCBCR ? 3 : 1;
}

/* A fourth sample that the file does not explain is alpha, as its writers mean it. */
static void
find_alpha (GpufTiffReader *self, GpufTiffLayout *layout)
{
  const GpufTag *kinds  = gpuf_tags_find (self->tags, TIFFTAG_EXTRASAMPLES);
  const gint     colors = count_colors (layout);

  layout->alpha = ! kinds && layout->samples == colors + 1 ? colors : -1;

  for (gint i = layout->samples - 1; kinds && i >= colors; i--)
    {
      const guint64 kind = gpuf_tag_get (&self->file, kinds, (guint64) (i - colors));

      if (kind != EXTRASAMPLE_UNSPECIFIED)
        {
          layout->alpha            = i;
          layout->is_premultiplied = kind == EXTRASAMPLE_ASSOCALPHA;
        }
    }
}

static GpufTiffLayout
read_layout (GpufTiffReader *self, guint32 width, guint32 height)
{
  TIFF          *tiff   = self->tiff;
  GpufTiffLayout layout = {
    .bits          = get_short (tiff, TIFFTAG_BITSPERSAMPLE),
    .samples       = get_short (tiff, TIFFTAG_SAMPLESPERPIXEL),
    .sample_format = get_short (tiff, TIFFTAG_SAMPLEFORMAT),
    .compression   = get_short (tiff, TIFFTAG_COMPRESSION),
    .predictor =
        (guint16) gpuf_tags_get (&self->file, self->tags, TIFFTAG_PREDICTOR, PREDICTOR_NONE),
    .is_tiled    = TIFFIsTiled (tiff),
    .block_width = width,
  };

  if (! TIFFGetField (tiff, TIFFTAG_PHOTOMETRIC, &layout.photometric))
    layout.photometric = layout.samples >= 3 ? PHOTOMETRIC_RGB
                         : layout.bits == 1  ? PHOTOMETRIC_MINISWHITE
                                             : PHOTOMETRIC_MINISBLACK;

  layout.is_planar =
      layout.samples > 1 && get_short (tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;

  if (layout.is_tiled)
    TIFFGetField (tiff, TIFFTAG_TILEWIDTH, &layout.block_width);
  TIFFGetFieldDefaulted (tiff, layout.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                         &layout.block_height);
  if (! layout.is_tiled)
    layout.block_height = MIN (layout.block_height, height);

  find_alpha (self, &layout);

  return layout;
}

static gboolean
find_type (const GpufTiffLayout *layout, GpufSampleType *type, GError **error)
{
  const guint bits = layout->bits;

  if (layout->sample_format == SAMPLEFORMAT_INT)
    return gpuf_refuse (error, "%s",
                        _ ("Its samples are signed integers, which the filters do not take. "
                           "Convert it to floating point first."));

  if (layout->sample_format == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32 || bits == 64))
    *type = bits == 16 ? GPUF_SAMPLE_HALF : bits == 32 ? GPUF_SAMPLE_FLOAT : GPUF_SAMPLE_DOUBLE;
  else if ((layout->sample_format == SAMPLEFORMAT_UINT ||
            layout->sample_format == SAMPLEFORMAT_VOID) &&
           (bits <= 16 || bits == 32))
    *type = bits <= 8 ? GPUF_SAMPLE_U8 : bits <= 16 ? GPUF_SAMPLE_U16 : GPUF_SAMPLE_U32;
  else
    return gpuf_refuse (error,
                        _ ("Its samples are of a rare kind, of %u bits, which the filters do not "
                           "take. Convert it to 16 bits or floating point first."),
                        bits);

  return TRUE;
}

static gboolean
check_layout (const GpufTiffLayout *layout, GError **error)
{
  const guint model = layout->photometric;

  if (model == PHOTOMETRIC_CFA || model == PHOTOMETRIC_LINEAR_RAW)
    return gpuf_refuse_raw (error);

  if (model > PHOTOMETRIC_PALETTE && model != PHOTOMETRIC_YCBCR)
    return gpuf_refuse_color_model (model == PHOTOMETRIC_SEPARATED ? "CMYK"
                                    : model >= PHOTOMETRIC_LOGL    ? "LogLuv"
                                                                   : "Lab",
                                    error);

  if (! TIFFIsCODECConfigured (layout->compression))
    {
      g_autofree gchar *cause = g_strdup_printf (_ ("compression %u"), layout->compression);

      return gpuf_refuse_to_decode (cause, error);
    }

  if (layout->samples > MAX_SAMPLES ||
      (model == PHOTOMETRIC_PALETTE && (layout->samples > 1 || layout->bits > 8)) ||
      (model == PHOTOMETRIC_YCBCR && (layout->samples > 3 || layout->bits != 8)))
    {
      g_autofree gchar *cause =
          g_strdup_printf (_ ("%u channels of %u bits"), layout->samples, layout->bits);

      return gpuf_refuse_to_decode (cause, error);
    }

  return (layout->bits > 0 && layout->samples >= count_colors (layout) &&
          layout->block_height > 0 && layout->block_width > 0 && layout->block_width <= G_MAXINT &&
          layout->block_height <= G_MAXINT) ||
         gpuf_refuse_damaged (error);
}

/* Sets the reader's tags and layout, and the page's size and kind. */
static gboolean
select_page (GpufTiffReader *self, guint index, GpufPage *page, GError **error)
{
  const guint64         offset = g_array_index (self->offsets, guint64, index);
  const GpufTiffLayout *layout = &self->layout;
  guint32               width = 0, height = 0;

  g_clear_pointer (&self->tags, g_array_unref);
  self->tags = gpuf_tags_read (&self->file, offset, NULL);

  if (! self->tags || ! TIFFSetSubDirectory (self->tiff, offset))
    return gpuf_refuse_damaged (error);

  TIFFGetField (self->tiff, TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField (self->tiff, TIFFTAG_IMAGELENGTH, &height);
  self->layout = read_layout (self, width, height);

  page->width    = (gint) width;
  page->height   = (gint) height;
  page->bits     = layout->bits;
  page->channels = (layout->photometric == PHOTOMETRIC_PALETTE ? 3 : count_colors (layout)) +
                   (layout->alpha >= 0);
  page->n_extras = layout->samples - count_colors (layout) - (layout->alpha >= 0);

  return check_layout (layout, error) && find_type (layout, &page->type, error) &&
         gpuf_reader_expect (&self->reader, width, height, page->channels, page->type, error);
}

/* How many frames ImageJ's or tifffile's description says begin at this page. */
static gdouble
count_described_frames (const gchar *text, gdouble n_samples)
{
  const gchar *images = g_str_has_prefix (text, "ImageJ=") ? strstr (text, "\nimages=") : NULL;
  gdouble      total  = 1.0;

  if (images)
    return g_ascii_strtod (images + strlen ("\nimages="), NULL);

  if (! g_str_has_prefix (text, "{\"shape\": [") && ! g_str_has_prefix (text, "shape=("))
    return 1.0;

  for (gchar *at = strpbrk (text, "[("); *at == '[' || *at == '(' || *at == ',';)
    {
      const guint64 side = g_ascii_strtoull (at + 1, &at, 10);

      total *= (gdouble) MAX (side, 1);
    }

  return total / n_samples;
}

/* A large stack has one directory, and its other frames follow the first. A page that was taken out
 * of a stack may still have the description, but not the room.
 */
static gboolean
check_stack (const GpufTiffReader *self, guint index, const GpufPage *page, GError **error)
{
  const GpufTag    *tag       = gpuf_tags_find (self->tags, TIFFTAG_IMAGEDESCRIPTION);
  g_autofree gchar *text      = tag ? g_strndup ((const gchar *) tag->value, tag->size) : NULL;
  const gdouble     n_samples = (gdouble) page->width * page->height * self->layout.samples;
  const guint       n_left    = self->reader.n_pages - index;

  if (text && self->layout.compression == COMPRESSION_NONE &&
      (strstr (text, "\"truncated\": true") ||
       (count_described_frames (text, n_samples) > n_left &&
        (gdouble) self->reader.size >= (n_left + 1) * n_samples * self->layout.bits / 8)))
    return gpuf_refuse (error, "%s",
                        _ ("It is a stack that has no page for each frame, so frames would be "
                           "lost. Save the frames as separate files."));

  return TRUE;
}

/* Each page may have one thumbnail. */
static void
note_reduced_images (const GpufTiffReader *self, const GArray *reduced)
{
  for (guint i = 0; i < reduced->len; i++)
    {
      g_autoptr (GArray) tags =
          gpuf_tags_read (&self->file, g_array_index (reduced, guint64, i), NULL);
      g_autoptr (GArray) page =
          i < self->offsets->len
              ? gpuf_tags_read (&self->file, g_array_index (self->offsets, guint64, i), NULL)
              : NULL;

      gpuf_tiff_note_reduced (self, tags, page);
    }
}

/* Reduced images are no pages, and go. */
static gboolean
list_pages (GpufTiffReader *self, GError **error)
{
  g_autoptr (GArray) reduced = g_array_new (FALSE, FALSE, sizeof (guint64));
  guint64 offset             = self->file.first;

  for (guint i = 0; offset != 0; i++)
    {
      guint64 next            = 0;
      g_autoptr (GArray) tags = gpuf_tags_read (&self->file, offset, &next);
      const guint64 kind      = gpuf_tags_get (&self->file, tags, TIFFTAG_SUBFILETYPE, 0);

      if (! tags || i == MAX_DIRECTORIES)
        return gpuf_refuse_damaged (error);

      if (gpuf_tags_find (tags, TIFFTAG_DNGVERSION))
        return gpuf_refuse_raw (error);

      if (kind & FILETYPE_MASK)
        gpuf_note_lost_attachments (self->reader.notes);
      else if (! (kind & FILETYPE_REDUCEDIMAGE) ||
               (i == 0 && next == 0 && ! gpuf_tags_find (tags, TIFFTAG_SUBIFD)))
        g_array_append_val (self->offsets, offset);
      else
        g_array_append_val (reduced, offset);

      offset = next;
    }

  note_reduced_images (self, reduced);

  /* Raw formats keep a thumbnail in front, and the sensor's data beneath it. */
  return self->offsets->len > 0 ||
         (self->file.first ? gpuf_refuse_raw (error) : gpuf_refuse_damaged (error));
}

static gboolean
open_tiff (GpufReader *reader, GError **error)
{
  GpufTiffReader *self = (GpufTiffReader *) reader;

  gpuf_tiff_init ();
  self->offsets = g_array_new (FALSE, FALSE, sizeof (guint64));

  if (! gpuf_tag_file_open (&self->file, reader->bytes, reader->size))
    return gpuf_refuse_damaged (error);

  if (gpuf_extension_is_raw (reader->extension) || GPUF_STARTS_WITH (reader->bytes + 8, 4, "CR\2"))
    return gpuf_refuse_raw (error);

  if (! list_pages (self, error))
    return FALSE;

  reader->n_pages = self->offsets->len;
  self->tiff      = TIFFClientOpen ("", "rh", self, read_bytes, read_bytes, seek, close_nothing,
                                    get_size, map_bytes, NULL);
  if (! self->tiff)
    return gpuf_refuse_damaged (error);

  for (guint i = 0; i < reader->n_pages; i++)
    {
      GpufPage page = { 0 };

      if (! select_page (self, i, &page, error) || ! check_stack (self, i, &page, error))
        return FALSE;
    }

  return TRUE;
}

static void
close_tiff (GpufReader *reader)
{
  GpufTiffReader *self = (GpufTiffReader *) reader;

  g_clear_pointer (&self->tiff, TIFFClose);
  g_clear_pointer (&self->offsets, g_array_unref);
  g_clear_pointer (&self->tags, g_array_unref);
}

/* Old writers put 8-bit numbers into the 16-bit map. */
static GByteArray *
read_palette (TIFF *tiff, guint bits)
{
  GByteArray *palette = g_byte_array_new ();
  guint16    *map[3];
  guint       any = 0;

  if (! TIFFGetField (tiff, TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]))
    return palette;

  for (guint i = 0; i < 3U << bits; i++)
    any |= map[i % 3][i / 3];

  for (guint i = 0; i < 3U << bits; i++)
    g_byte_array_append (palette, &(guint8){ map[i % 3][i / 3] >> (any > G_MAXUINT8 ? 8 : 0) }, 1);

  return palette;
}

static void
describe_page (GpufTiffReader *self, GpufPage *page)
{
  const GpufTag *profile = gpuf_tags_find (self->tags, GPUF_TAG_PROFILE);
  const guint    unit    = get_short (self->tiff, TIFFTAG_RESOLUTIONUNIT);
  gfloat         across, down;

  page->orientation = CLAMP (get_short (self->tiff, TIFFTAG_ORIENTATION), 1, 8);

  if (profile)
    page->profile = g_bytes_new (profile->value, profile->size);

  if (self->layout.photometric == PHOTOMETRIC_PALETTE)
    page->palette = read_palette (self->tiff, self->layout.bits);

  if (unit != RESUNIT_NONE && TIFFGetField (self->tiff, TIFFTAG_XRESOLUTION, &across) &&
      TIFFGetField (self->tiff, TIFFTAG_YRESOLUTION, &down))
    {
      page->x_dpi = across * (unit == RESUNIT_CENTIMETER ? 2.54 : 1.0);
      page->y_dpi = down * (unit == RESUNIT_CENTIMETER ? 2.54 : 1.0);
    }
}

static gboolean
decode_blocks (GpufTiffReader *self, GpufPage *page, GError **error)
{
  const GpufTiffLayout *layout = &self->layout;
  const guint32         count  = gpuf_tiff_count_blocks (layout, page);
  g_autoptr (GpufBuffer) bytes =
      gpuf_buffer_new (gpuf_tiff_get_block (layout, page, 0).size, error);

  for (guint32 i = 0; bytes && i < count; i++)
    {
      const GpufTiffBlock block = gpuf_tiff_get_block (layout, page, i);

      if ((layout->is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip) (
              self->tiff, i, bytes, (tmsize_t) block.size) != (tmsize_t) block.size ||
          self->has_complained)
        return gpuf_refuse_damaged (error);

      gpuf_tiff_unpack (layout, &block, bytes, page);
      gpuf_watch_tell (&self->reader.watch, (gdouble) i / count);
    }

  return bytes != NULL;
}

/* Only this interface of libtiff's undoes the subsampling of YCbCr. */
static gboolean
decode_ycbcr (GpufTiffReader *self, GpufPage *page, GError **error)
{
  const gsize count             = (gsize) page->width * (gsize) page->height;
  g_autoptr (GpufBuffer) buffer = gpuf_buffer_new (sizeof (guint32) * count, error);
  guint32 *raster               = (guint32 *) buffer;

  if (! buffer)
    return FALSE;

  if (! TIFFReadRGBAImageOriented (self->tiff, (guint32) page->width, (guint32) page->height,
                                   raster, page->orientation, TRUE) ||
      self->has_complained)
    return gpuf_refuse_damaged (error);

  for (gsize i = 0; i < count; i++)
    gpuf_put_number (page->pixels + 3 * i, 3, FALSE, raster[i]);

  return TRUE;
}

static gboolean
decode (GpufTiffReader *self, GpufPage *page, GError **error)
{
  const GpufTiffLayout *layout = &self->layout;

  if (layout->photometric != PHOTOMETRIC_YCBCR)
    return decode_blocks (self, page, error);

  if (layout->compression != COMPRESSION_JPEG || layout->is_planar)
    return decode_ycbcr (self, page, error);

  TIFFSetField (self->tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  return decode_blocks (self, page, error);
}

/* Premultiplied colour can glow where alpha is 0, which straight alpha has no way to say. */
static void
note_glow (const GpufPage *page, GpufNotes *notes)
{
  const gsize colors = (gsize) page->channels - 1;

  for (gsize at = 0, count = gpuf_page_count_samples (page); at < count; at += colors + 1)
    if (gpuf_sample_get (page->type, page->pixels, at + colors) <= 0.0)
      for (gsize c = 0; c < colors; c++)
        if (gpuf_sample_get (page->type, page->pixels, at + c) != 0.0)
          {
            gpuf_note_loss (notes, "%s",
                            _ ("The result lacks the color that fully transparent pixels had."));
            return;
          }
}

static gboolean
read_tiff (GpufReader *reader, guint index, GpufPage *page, GError **error)
{
  GpufTiffReader *self = (GpufTiffReader *) reader;
  gboolean        is_whole;

  if (! select_page (self, index, page, error) || ! gpuf_page_allocate (page, error))
    return FALSE;

  describe_page (self, page);
  if (page->palette && page->palette->len == 0)
    return gpuf_refuse_damaged (error);

  if (page->n_extras > 0)
    {
      page->extras = gpuf_buffer_new (
          gpuf_page_get_size (page) / (gsize) page->channels * (gsize) page->n_extras, error);
      if (! page->extras)
        return FALSE;
    }

  g_private_set (&decoding_reader, self);
  is_whole = decode (self, page, error);
  g_private_set (&decoding_reader, NULL);

  if (is_whole && self->layout.is_premultiplied)
    {
      note_glow (page, reader->notes);
      gpuf_page_unpremultiply (page);
    }
  gpuf_tiff_note_losses (self);

  return is_whole;
}

const GpufCodec gpuf_tiff_codec = {
  .extensions = { "tif", "tiff" },
  .holds      = GPUF_HOLDS_ALPHA | GPUF_HOLDS_GREY | GPUF_HOLDS_FEW_BITS | GPUF_HOLDS_PAGES |
           GPUF_HOLDS_PROFILE | GPUF_HOLDS_RESOURCES | GPUF_HOLDS_COMMENT | GPUF_HOLDS_DPI,
  .types        = G_MAXUINT,
  .copies       = 2,
  .seconds      = 0.05,
  .reader_size  = sizeof (GpufTiffReader),
  .recognize    = recognize,
  .open         = open_tiff,
  .close        = close_tiff,
  .read         = read_tiff,
  .get_metadata = gpuf_tiff_get_metadata,
  .write        = gpuf_tiff_write,
};
