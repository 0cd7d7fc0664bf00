/* libtiff encodes each page as a small file in memory, whose blocks and tags are then laid out in
 * the result together with the tags that libtiff could not have written.
 */

#include <errno.h>

#include "cli/codecs/tiff.h"
#include "cli/picture/bytes.h"

#define STRIP_SIZE     ((gsize) 256 << 10)
#define MAX_STRIP_SIZE ((gsize) 16 << 20)

/* Compression can add a little, and tags add more. */
#define MOST_FOR_CLASSIC_TIFF ((guint64) 3 << 30)

static tmsize_t
read_nothing (G_GNUC_UNUSED thandle_t handle, G_GNUC_UNUSED void *bytes,
              G_GNUC_UNUSED tmsize_t size)
{
  return 0;
}

static tmsize_t
write_bytes (thandle_t handle, void *bytes, tmsize_t size)
{
  return g_output_stream_write (handle, bytes, (gsize) size, NULL, NULL);
}

static toff_t
get_size (thandle_t handle)
{
  return g_memory_output_stream_get_data_size (handle);
}

static toff_t
seek (thandle_t handle, toff_t offset, int whence)
{
  offset += whence == SEEK_SET   ? 0
            : whence == SEEK_CUR ? (toff_t) g_seekable_tell (handle)
                                 : get_size (handle);

  return g_seekable_seek (handle, (goffset) offset, G_SEEK_SET, NULL, NULL) ? offset : (toff_t) -1;
}

static int
close_nothing (G_GNUC_UNUSED thandle_t handle)
{
  return 0;
}

static gboolean
is_fax (guint compression)
{
  return compression == COMPRESSION_CCITTRLE || compression == COMPRESSION_CCITTFAX3 ||
         compression == COMPRESSION_CCITTFAX4;
}

/* The source's, wherever libtiff can still write the page so. */
static guint16
choose_compression (const GpufWriter *writer, const GpufTiffLayout *layout,
                    const GpufTiffLayout *old)
{
  const gboolean is_bitmap = layout->bits == 1 && layout->samples == 1;
  const gboolean is_photo =
      layout->bits == 8 && ! layout->is_planar && layout->photometric != PHOTOMETRIC_PALETTE;

  if (writer->is_scratch)
    return COMPRESSION_NONE;

  if (is_bitmap && layout->photometric != PHOTOMETRIC_PALETTE && (writer->wants_fax || ! old))
    return COMPRESSION_CCITTFAX4;

  switch (old ? old->compression : COMPRESSION_ADOBE_DEFLATE)
    {
    case COMPRESSION_NONE:
    case COMPRESSION_LZW:
    case COMPRESSION_PACKBITS:
    case COMPRESSION_DEFLATE:
    case COMPRESSION_LZMA:
    case COMPRESSION_ZSTD:
      return old->compression;
    case COMPRESSION_OJPEG:
    case COMPRESSION_JPEG:
      return is_photo && layout->samples <= 4 ? COMPRESSION_JPEG : COMPRESSION_ADOBE_DEFLATE;
    default:
      return old && is_bitmap && is_fax (old->compression) ? old->compression
                                                           : COMPRESSION_ADOBE_DEFLATE;
    }
}

static guint16
choose_photometric (const GpufWriter *writer, const GpufPage *page, const GpufTiffLayout *old)
{
  if (page->palette)
    return PHOTOMETRIC_PALETTE;

  if (page->channels >= 3)
    return PHOTOMETRIC_RGB;

  if (old && old->photometric <= PHOTOMETRIC_MINISBLACK && old->bits == page->bits)
    return old->photometric;

  /* Readers of faxes expect that, and it packs better. */
  return page->bits == 1 && ! writer->is_scratch ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;
}

static guint16
choose_predictor (const GpufWriter *writer, const GpufTiffLayout *layout, const GpufTiffLayout *old)
{
  const guint    compression = layout->compression;
  const gboolean is_float    = layout->sample_format == SAMPLEFORMAT_IEEEFP;
  const guint    wanted      = old && old->compression == compression ? old->predictor
                               : is_float || layout->photometric == PHOTOMETRIC_PALETTE
                                   ? PREDICTOR_NONE
                                   : PREDICTOR_HORIZONTAL;

  if (layout->bits % 8 != 0 || compression == COMPRESSION_NONE ||
      compression == COMPRESSION_PACKBITS || compression == COMPRESSION_JPEG)
    return PREDICTOR_NONE;

  /* Before version 4.7, libtiff writes this one wrongly in the other byte order. */
  if (wanted == PREDICTOR_FLOATINGPOINT && is_float &&
      gpuf_tiff_is_big_endian (writer) == (G_BYTE_ORDER == G_BIG_ENDIAN))
    return PREDICTOR_FLOATINGPOINT;

  return wanted == PREDICTOR_HORIZONTAL && layout->bits <= 32 ? PREDICTOR_HORIZONTAL
                                                              : PREDICTOR_NONE;
}

static void
choose_blocks (GpufTiffLayout *layout, const GpufPage *page, const GpufTiffLayout *old)
{
  const gsize stride = ((gsize) page->width * layout->samples * layout->bits + 7) / 8;
  gsize       rows   = old && old->block_height * stride <= MAX_STRIP_SIZE ? old->block_height
                                                                           : MAX (STRIP_SIZE / stride, 1);

  layout->is_tiled =
      old && old->is_tiled && old->block_width % 16 == 0 && old->block_height % 16 == 0;

  if (is_fax (layout->compression) && (! old || old->compression != layout->compression))
    rows = (gsize) page->height;
  if (layout->compression == COMPRESSION_JPEG)
    rows = (rows + 15) / 16 * 16;

  layout->block_width = layout->is_tiled ? old->block_width : (guint32) page->width;
  layout->block_height =
      layout->is_tiled ? old->block_height : (guint32) MIN (rows, (gsize) page->height);
}

static GpufTiffLayout
choose_layout (const GpufWriter *writer, const GpufPage *page)
{
  const GpufTiffLayout *old =
      writer->source ? &((const GpufTiffReader *) writer->source)->layout : NULL;
  const gboolean has_alpha = gpuf_has_alpha (page->channels);
  GpufTiffLayout layout    = {
       .bits =
           (guint16) (old || page->bits < 8 ? (gsize) page->bits : 8 * gpuf_sample_size (page->type)),
       .samples       = (guint16) (page->palette ? 1 : page->channels + page->n_extras),
       .sample_format = gpuf_sample_is_integer (page->type) ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_IEEEFP,
       .photometric   = choose_photometric (writer, page, old),
       .alpha         = ! has_alpha                                              ? -1
                        : old && old->samples == page->channels + page->n_extras ? old->alpha
                                                                                 : page->channels - 1,
       .is_premultiplied = has_alpha && old && old->is_premultiplied,
  };

  layout.is_planar   = old && old->is_planar && layout.samples > 1;
  layout.compression = choose_compression (writer, &layout, old);
  layout.predictor   = choose_predictor (writer, &layout, old);
  choose_blocks (&layout, page, old);

  if (layout.compression == COMPRESSION_JPEG && old && old->photometric == PHOTOMETRIC_YCBCR)
    layout.photometric = PHOTOMETRIC_YCBCR;

  return layout;
}

/* The source's own has 16 bits for each of the page's 8. */
static void
set_palette (TIFF *tiff, const GpufTiffReader *source, const GpufPage *page)
{
  guint16  map[3][256] = { 0 };
  guint16 *own[3];

  if (source && TIFFGetField (source->tiff, TIFFTAG_COLORMAP, &own[0], &own[1], &own[2]))
    {
      TIFFSetField (tiff, TIFFTAG_COLORMAP, own[0], own[1], own[2]);
      return;
    }

  for (guint i = 0; i < page->palette->len; i++)
    map[i % 3][i / 3] = (guint16) gpuf_sample_rescale (page->palette->data[i], 8, 16);

  TIFFSetField (tiff, TIFFTAG_COLORMAP, map[0], map[1], map[2]);
}

static void
set_extra_samples (TIFF *tiff, const GpufTiffLayout *layout, const GpufPage *page)
{
  const gint          count = page->n_extras + (layout->alpha >= 0);
  g_autofree guint16 *kinds = g_new0 (guint16, (gsize) count + 1);

  if (layout->alpha >= 0)
    kinds[layout->alpha - (layout->samples - count)] =
        layout->is_premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
  if (count > 0)
    TIFFSetField (tiff, TIFFTAG_EXTRASAMPLES, count, kinds);
}

static void
set_compression (TIFF *tiff, const GpufWriter *writer, const GpufTiffLayout *layout)
{
  const GpufTiffReader *source = (const GpufTiffReader *) writer->source;

  TIFFSetField (tiff, TIFFTAG_COMPRESSION, layout->compression);

  if (layout->predictor != PREDICTOR_NONE)
    TIFFSetField (tiff, TIFFTAG_PREDICTOR, layout->predictor);
  if (layout->compression == COMPRESSION_JPEG)
    TIFFSetField (tiff, TIFFTAG_JPEGQUALITY, writer->quality);
  if (layout->photometric == PHOTOMETRIC_YCBCR)
    TIFFSetField (tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);

  /* Fax software is particular about these. */
  if (source && layout->compression == COMPRESSION_CCITTFAX3)
    TIFFSetField (tiff, TIFFTAG_GROUP3OPTIONS,
                  (guint32) gpuf_tags_get (&source->file, source->tags, TIFFTAG_GROUP3OPTIONS, 0) &
                      ~(guint32) GROUP3OPT_UNCOMPRESSED);
  if (source && is_fax (layout->compression) &&
      gpuf_tags_get (&source->file, source->tags, TIFFTAG_FILLORDER, 0) == FILLORDER_LSB2MSB)
    TIFFSetField (tiff, TIFFTAG_FILLORDER, FILLORDER_LSB2MSB);
}

static void
set_fields (TIFF *tiff, const GpufWriter *writer, const GpufTiffLayout *layout,
            const GpufPage *page)
{
  TIFFSetField (tiff, TIFFTAG_IMAGEWIDTH, (guint32) page->width);
  TIFFSetField (tiff, TIFFTAG_IMAGELENGTH, (guint32) page->height);
  TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, layout->bits);
  TIFFSetField (tiff, TIFFTAG_SAMPLESPERPIXEL, layout->samples);
  TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC, layout->photometric);
  TIFFSetField (tiff, TIFFTAG_PLANARCONFIG,
                layout->is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  if (layout->sample_format != SAMPLEFORMAT_UINT)
    TIFFSetField (tiff, TIFFTAG_SAMPLEFORMAT, layout->sample_format);

  if (layout->is_tiled)
    TIFFSetField (tiff, TIFFTAG_TILEWIDTH, layout->block_width);
  TIFFSetField (tiff, layout->is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                layout->block_height);

  if (page->palette)
    set_palette (tiff, (const GpufTiffReader *) writer->source, page);
  set_extra_samples (tiff, layout, page);
  set_compression (tiff, writer, layout);

  if (! writer->source && page->x_dpi > 0.0)
    {
      TIFFSetField (tiff, TIFFTAG_XRESOLUTION, page->x_dpi);
      TIFFSetField (tiff, TIFFTAG_YRESOLUTION, page->y_dpi);
      TIFFSetField (tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    }
}

static gboolean
encode (TIFF *tiff, const GpufWriter *writer, const GpufPage *page, GError **error)
{
  const GpufTiffLayout layout = choose_layout (writer, page);
  const guint32        count  = gpuf_tiff_count_blocks (&layout, page);
  g_autoptr (GpufBuffer) bytes =
      gpuf_buffer_new (gpuf_tiff_get_block (&layout, page, 0).size, error);

  if (! bytes)
    return FALSE;

  set_fields (tiff, writer, &layout, page);

  for (guint32 i = 0; i < count; i++)
    {
      const GpufTiffBlock block = gpuf_tiff_get_block (&layout, page, i);

      gpuf_tiff_pack (&layout, &block, page, bytes);
      if ((layout.is_tiled ? TIFFWriteEncodedTile
                           : TIFFWriteEncodedStrip) (tiff, i, bytes, (tmsize_t) block.size) < 0)
        return gpuf_refuse_to_encode ("libtiff", error);

      gpuf_watch_tell (&writer->watch, (gdouble) i / count);
    }

  return TIFFWriteDirectory (tiff) || gpuf_refuse_to_encode ("libtiff", error);
}

static void
put_in_file (guint64 offset, const guint8 *bytes, gsize size, gpointer data)
{
  gpuf_writer_put_at (data, offset, bytes, size);
}

/* Copies the blocks, and points the tag at their new places. */
static void
move_blocks (GpufTagOutput *output, const GpufTagFile *encoded, GArray *tags)
{
  const gboolean is_tiled = gpuf_tags_find (tags, TIFFTAG_TILEOFFSETS) != NULL;
  GpufTag       *offsets =
      (GpufTag *) gpuf_tags_find (tags, is_tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS);
  const GpufTag *sizes =
      gpuf_tags_find (tags, is_tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS);
  g_autofree guint64 *places = g_new (guint64, offsets->count);

  for (guint64 i = 0; i < offsets->count; i++)
    places[i] =
        gpuf_tag_output_add_bytes (output, encoded->bytes + gpuf_tag_get (encoded, offsets, i),
                                   gpuf_tag_get (encoded, sizes, i));

  *offsets = gpuf_tag_output_make_offsets (output, offsets->id, places, offsets->count);
}

static gboolean
needs_big_tiff (const GpufWriter *writer, const GpufPage *page)
{
  const GpufTiffReader *source = (const GpufTiffReader *) writer->source;

  if (writer->tags)
    return gpuf_tag_output_get_word (writer->tags) == 8;

  if (source && source->file.word == 8)
    return TRUE;

  /* A long scan in black and white is a fraction of its size in memory. */
  return gpuf_page_get_size (page) / (page->bits == 1 ? 8 : 1) * writer->n_pages >
         MOST_FOR_CLASSIC_TIFF;
}

gboolean
gpuf_tiff_write (GpufWriter *writer, const GpufPage *page, GError **error)
{
  const gboolean is_big_endian     = gpuf_tiff_is_big_endian (writer);
  const gboolean is_big            = needs_big_tiff (writer, page);
  const gchar    mode[]            = { 'w', is_big_endian ? 'b' : 'l', is_big ? '8' : '\0', '\0' };
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new (NULL, 0, g_try_realloc, g_free);
  g_autoptr (GArray) tags          = NULL;
  GpufTagFile encoded;
  TIFF       *tiff;
  gboolean    is_encoded;

  gpuf_tiff_init ();
  tiff = TIFFClientOpen ("", mode, memory, read_nothing, write_bytes, seek, close_nothing, get_size,
                         NULL, NULL);
  is_encoded = tiff ? encode (tiff, writer, page, error) : gpuf_refuse_to_encode ("libtiff", error);
  g_clear_pointer (&tiff, TIFFCleanup);
  if (! is_encoded)
    return FALSE;

  if (! writer->tags)
    {
      writer->tags = gpuf_tag_output_new (is_big_endian, is_big ? 8 : 4, put_in_file, writer);
      gpuf_tiff_reserve (writer);
    }

  gpuf_tag_file_open (&encoded, g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (memory)),
                      get_size (memory));
  tags = gpuf_tags_read (&encoded, encoded.first, NULL);
  move_blocks (writer->tags, &encoded, tags);
  gpuf_tiff_add_tags (writer, page, tags);
  gpuf_tag_output_add_directory (writer->tags, tags);

  return is_big || gpuf_tag_output_get_size (writer->tags) <= G_MAXUINT32 ||
         gpuf_refuse_to_encode (g_strerror (EFBIG), error);
}
