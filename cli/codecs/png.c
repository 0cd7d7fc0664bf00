/* PNG, through libpng. */

#include "cli/codecs/codec.h"
#include "cli/codecs/png-chunks.h"
#include "cli/metadata/previews.h"
#include "cli/picture/bytes.h"
#include "cli/picture/levels.h"

#define IS_LITTLE_ENDIAN (G_BYTE_ORDER == G_LITTLE_ENDIAN)

typedef struct
{
  GpufReader  reader;
  png_structp png;
  png_infop   info;
  gsize       position;
  gint        n_passes;
  gint        bits;
  gint        color_type;
  gint        interlace;
  GArray     *chunks;
  GByteArray *palette; /* RGB; in a picture that has no need of one, it is a suggestion */
} PngReader;

static void
jump_out (png_structp png, G_GNUC_UNUSED png_const_charp text)
{
  png_longjmp (png, 1);
}

static void
ignore_warning (G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED png_const_charp text)
{
}

static void
take_bytes (png_structp png, png_bytep bytes, size_t size)
{
  PngReader *self = png_get_io_ptr (png);

  if (size > self->reader.size - self->position)
    png_longjmp (png, 1);

  memcpy (bytes, self->reader.bytes + self->position, size);
  self->position += size;
}

static int
take_chunk (png_structp png, png_unknown_chunkp chunk)
{
  const gint place = chunk->location & PNG_AFTER_IDAT  ? PNG_AFTER_IDAT
                     : chunk->location & PNG_HAVE_PLTE ? PNG_HAVE_PLTE
                                                       : PNG_HAVE_IHDR;

  gpuf_chunks_add (((PngReader *) png_get_io_ptr (png))->chunks, (const gchar *) chunk->name, place,
                   chunk->data, chunk->size);

  /* A capital means that the picture cannot be read without the chunk. */
  return g_ascii_islower (chunk->name[0]) ? 1 : -1;
}

static gboolean
recognize (const guint8 *bytes, gsize size)
{
  return GPUF_STARTS_WITH (bytes, size, "\x89PNG");
}

static void
read_header (PngReader *self)
{
  png_structp png = self->png;
  png_colorp  colors;
  gint        n_colors;

  png_set_read_fn (png, self, take_bytes);
  png_set_user_limits (png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_chunk_malloc_max (png, self->reader.size);
  png_set_crc_action (png, PNG_CRC_ERROR_QUIT, PNG_CRC_QUIET_USE);
  png_set_keep_unknown_chunks (png, PNG_HANDLE_CHUNK_ALWAYS, NULL, -1);
  png_set_read_user_chunk_fn (png, NULL, take_chunk);
  png_read_info (png, self->info);

  self->bits       = png_get_bit_depth (png, self->info);
  self->color_type = png_get_color_type (png, self->info);
  self->interlace  = png_get_interlace_type (png, self->info);
  if (png_get_PLTE (png, self->info, &colors, &n_colors))
    self->palette = gpuf_copy_bytes (colors, sizeof *colors * (gsize) n_colors);
}

static gboolean
open_png (GpufReader *reader, GError **error)
{
  PngReader *self = (PngReader *) reader;

  self->chunks = gpuf_chunks_new ();
  self->png    = png_create_read_struct (PNG_LIBPNG_VER_STRING, NULL, jump_out, ignore_warning);
  self->info   = png_create_info_struct (self->png);
  if (! self->info)
    return gpuf_refuse_for_memory (reader->size, error);

  if (setjmp (png_jmpbuf (self->png)))
    return gpuf_refuse_damaged (error);

  read_header (self);

  for (guint i = 0; i < self->chunks->len; i++)
    if (g_str_equal (g_array_index (self->chunks, GpufChunk, i).name, "acTL"))
      return gpuf_refuse_animation (error);

  return gpuf_reader_expect (reader, png_get_image_width (self->png, self->info),
                             png_get_image_height (self->png, self->info),
                             (self->color_type & PNG_COLOR_MASK_COLOR ? 3 : 1) +
                                 (self->color_type & PNG_COLOR_MASK_ALPHA ||
                                  png_get_valid (self->png, self->info, PNG_INFO_tRNS)),
                             self->bits == 16 ? GPUF_SAMPLE_U16 : GPUF_SAMPLE_U8, error);
}

static void
close_png (GpufReader *reader)
{
  PngReader *self = (PngReader *) reader;

  png_destroy_read_struct (&self->png, &self->info, NULL);
  g_clear_pointer (&self->chunks, g_array_unref);
  g_clear_pointer (&self->palette, g_byte_array_unref);
}

static GByteArray *
get_palette (const PngReader *self, gint channels)
{
  GByteArray *palette  = g_byte_array_new ();
  png_bytep   alphas   = NULL;
  gint        n_alphas = 0;

  png_get_tRNS (self->png, self->info, &alphas, &n_alphas, NULL);

  for (gsize i = 0; i < self->palette->len / 3; i++)
    {
      const guint8 alpha = i < (gsize) n_alphas ? alphas[i] : G_MAXUINT8;

      g_byte_array_append (palette, self->palette->data + 3 * i, 3);
      g_byte_array_append (palette, &alpha, (guint) channels - 3);
    }

  return palette;
}

static void
read_rows (PngReader *self, const GpufPage *page)
{
  png_set_expand (self->png);
  if (IS_LITTLE_ENDIAN)
    png_set_swap (self->png);
  self->n_passes = png_set_interlace_handling (self->png);
  png_read_update_info (self->png, self->info);

  if (png_get_rowbytes (self->png, self->info) != gpuf_page_get_stride (page))
    png_longjmp (self->png, 1);

  for (gint pass = 0; pass < self->n_passes; pass++)
    for (gint y = 0; y < page->height; y++)
      {
        png_read_row (self->png, gpuf_page_get_row (page, y), NULL);
        gpuf_watch_tell (&self->reader.watch, (pass + (gdouble) y / page->height) / self->n_passes);
      }

  png_read_end (self->png, self->info);
}

static gboolean
read_png (GpufReader *reader, G_GNUC_UNUSED guint index, GpufPage *page, GError **error)
{
  PngReader *self = (PngReader *) reader;

  if (! gpuf_page_allocate (page, error))
    return FALSE;

  page->bits = self->bits;
  if (self->color_type == PNG_COLOR_TYPE_PALETTE)
    page->palette = get_palette (self, page->channels);

  if (setjmp (png_jmpbuf (self->png)))
    return gpuf_refuse_damaged (error);

  read_rows (self, page);
  gpuf_chunks_describe (self->chunks, page);

  return TRUE;
}

static void
get_metadata (const GpufReader *reader, GpufMetadata *metadata)
{
  const PngReader *self = (const PngReader *) reader;

  gpuf_chunks_get_metadata (self->chunks, metadata, reader->notes);
  if (self->position < reader->size)
    gpuf_note_lost_attachments (reader->notes);
}

static gint
get_color_type (const GpufPage *page)
{
  return page->palette ? PNG_COLOR_TYPE_PALETTE
                       : (page->channels >= 3 ? PNG_COLOR_MASK_COLOR : 0) |
                             (gpuf_has_alpha (page->channels) ? PNG_COLOR_MASK_ALPHA : 0);
}

/* A PNG has only some of the depths that a TIFF may. */
static gint
get_bits (const GpufPage *page)
{
  if (page->type == GPUF_SAMPLE_U16)
    return 16;

  return page->bits == 1 || page->bits == 2 || page->bits == 4 ? page->bits : 8;
}

/* The same colour, for another depth or kind of pixel. */
static void
convert_background (GByteArray *data, const PngReader *source, const GpufPage *page)
{
  const gboolean was_indexed = source->color_type == PNG_COLOR_TYPE_PALETTE;
  guint8         color[6];

  for (gsize c = 0; c < 3; c++)
    {
      const gsize at     = was_indexed ? (gsize) 3 * data->data[0] + c : MIN (2 * c, data->len - 2);
      const guint number = was_indexed ? source->palette->data[at % source->palette->len]
                                       : (guint) gpuf_get_number (data->data + at, 2, TRUE);

      gpuf_put_number (
          color + 2 * c, 2, TRUE,
          gpuf_sample_rescale (number, was_indexed ? 8 : source->bits, get_bits (page)));
    }

  g_byte_array_append (g_byte_array_set_size (data, 0), color,
                       2 * (guint) gpuf_colors (page->channels));
}

/* Some chunks tell how the pixels were stored, and are untrue of a file that stores them otherwise.
 * Apple's iDOT points into the old pixels. A last capital marks any other chunk that depends on
 * them.
 */
static gboolean
stays_true (const GpufChunk *chunk, const PngReader *source, const GpufPage *page, GpufNotes *notes)
{
  static const gchar *const known[] = { "gAMA", "cHRM", "sRGB", "iCCP", "cICP", "mDCV",
                                        "cLLI", "bKGD", "sBIT", "hIST", "sPLT", "tIME",
                                        "pCAL", "sCAL", "sTER", NULL };

  const gint        color_type = get_color_type (page);
  g_autofree gchar *name       = g_strconcat ("PNG ", chunk->name, NULL);

  if (g_str_equal (chunk->name, "sBIT") || g_str_equal (chunk->name, "hIST"))
    return color_type == source->color_type && get_bits (page) == source->bits;

  if (g_str_equal (chunk->name, "iCCP"))
    return (color_type & PNG_COLOR_MASK_COLOR) == (source->color_type & PNG_COLOR_MASK_COLOR);

  if (g_ascii_islower (chunk->name[3]) || g_strv_contains (known, chunk->name))
    return TRUE;

  if (! g_str_equal (chunk->name, "iDOT"))
    gpuf_note_lost_metadata (notes, name);

  return FALSE;
}

static GArray *
copy_chunks (const PngReader *source, const GpufPage *page, GpufNotes *notes)
{
  GArray *chunks = gpuf_chunks_new ();

  for (guint i = 0; i < source->chunks->len; i++)
    {
      const GpufChunk *chunk = &g_array_index (source->chunks, GpufChunk, i);
      GByteArray      *data;

      if (! stays_true (chunk, source, page, notes))
        continue;

      data =
          gpuf_chunks_add (chunks, chunk->name, chunk->place, chunk->data->data, chunk->data->len);
      gpuf_chunk_update (&g_array_index (chunks, GpufChunk, chunks->len - 1), page, notes);

      if (g_str_equal (chunk->name, "bKGD") && ! page->palette &&
          data->len >= (source->color_type == PNG_COLOR_TYPE_PALETTE ? 1 : 2))
        convert_background (data, source, page);
    }

  return chunks;
}

static void
put_bytes (png_structp png, png_bytep bytes, size_t size)
{
  gpuf_writer_put (png_get_io_ptr (png), bytes, size);
}

static void
flush_nothing (G_GNUC_UNUSED png_structp png)
{
}

static void
put_chunks (png_structp png, const GArray *chunks, gint place)
{
  for (guint i = 0; i < chunks->len; i++)
    {
      const GpufChunk *chunk = &g_array_index (chunks, GpufChunk, i);

      if (chunk->place == place)
        png_write_chunk (png, (png_const_bytep) chunk->name, chunk->data->data, chunk->data->len);
    }
}

static void
set_palette (png_structp png, png_infop info, const GByteArray *palette, gint channels)
{
  const gsize count = MIN (palette->len / (gsize) channels, PNG_MAX_PALETTE_LENGTH);
  png_color   colors[PNG_MAX_PALETTE_LENGTH];
  png_byte    alphas[PNG_MAX_PALETTE_LENGTH];
  gint        n_alphas = 1;

  for (gsize i = 0; i < count; i++)
    {
      const guint8 *entry = palette->data + (gsize) channels * i;

      colors[i] = (png_color){ entry[0], entry[1], entry[2] };
      alphas[i] = entry[channels - 1];
      n_alphas  = alphas[i] < G_MAXUINT8 ? (gint) i + 1 : n_alphas;
    }

  png_set_PLTE (png, info, colors, (gint) count);
  if (channels == 4)
    png_set_tRNS (png, info, alphas, n_alphas, NULL);
}

/* A row of fewer than 8 bits, or of indices, is made in the spare one. */
static const guint8 *
get_row (const GpufPage *page, gint y, guint8 *spare)
{
  const guint8 *row = gpuf_page_get_row (page, y);

  if (page->palette)
    gpuf_page_index_row (page, y, spare);
  else if (get_bits (page) < 8)
    for (gint x = 0; x < page->width; x++)
      spare[x] = row[x] >> (8 - page->bits);
  else
    return row;

  return spare;
}

static void
encode (png_structp png, png_infop info, GpufWriter *writer, const GpufPage *page,
        const GArray *chunks, guint8 *spare)
{
  const PngReader *source = (const PngReader *) writer->source;
  gint             n_passes;

  png_set_write_fn (png, writer, put_bytes, flush_nothing);
  png_set_user_limits (png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_IHDR (png, info, (png_uint_32) page->width, (png_uint_32) page->height, get_bits (page),
                get_color_type (page), source ? source->interlace : PNG_INTERLACE_NONE,
                PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);

  if (page->palette)
    set_palette (png, info, page->palette, page->channels);
  else if (source && source->palette && source->color_type != PNG_COLOR_TYPE_PALETTE &&
           page->channels >= 3)
    set_palette (png, info, source->palette, 3);

  png_write_info_before_PLTE (png, info);
  put_chunks (png, chunks, PNG_HAVE_IHDR);
  png_write_info (png, info);
  put_chunks (png, chunks, PNG_HAVE_PLTE);

  png_set_packing (png);
  if (IS_LITTLE_ENDIAN)
    png_set_swap (png);
  n_passes = png_set_interlace_handling (png);

  for (gint pass = 0; pass < n_passes; pass++)
    for (gint y = 0; y < page->height; y++)
      {
        png_write_row (png, get_row (page, y, spare));
        gpuf_watch_tell (&writer->watch, (pass + (gdouble) y / page->height) / n_passes);
      }

  put_chunks (png, chunks, PNG_AFTER_IDAT);
  png_write_end (png, NULL);
}

static gboolean
try_to_encode (png_structp png, png_infop info, GpufWriter *writer, const GpufPage *page,
               const GArray *chunks, guint8 *spare)
{
  if (setjmp (png_jmpbuf (png)))
    return FALSE;

  encode (png, info, writer, page, chunks, spare);
  return TRUE;
}

static gboolean
put_trailer (GpufWriter *writer, const PngReader *source, const GpufPage *page, GError **error)
{
  const gsize size               = source->reader.size - source->position;
  g_autoptr (GpufBuffer) trailer = gpuf_buffer_new (size, error);

  if (! trailer)
    return FALSE;

  memcpy (trailer, source->reader.bytes + source->position, size);
  gpuf_previews_remake_likely (trailer, size, page, writer->notes);
  gpuf_writer_put (writer, trailer, size);

  return TRUE;
}

static gboolean
write_png (GpufWriter *writer, const GpufPage *page, GError **error)
{
  const PngReader *source   = (const PngReader *) writer->source;
  g_autoptr (GArray) chunks = source ? copy_chunks (source, page, writer->notes)
                                     : gpuf_chunks_from_metadata (writer->metadata, page);
  g_autofree guint8 *spare  = g_malloc ((gsize) page->width);
  png_structp png = png_create_write_struct (PNG_LIBPNG_VER_STRING, NULL, jump_out, ignore_warning);
  png_infop   info    = png_create_info_struct (png);
  const gboolean done = info && try_to_encode (png, info, writer, page, chunks, spare);

  png_destroy_write_struct (&png, &info);

  if (! done)
    return gpuf_refuse_to_encode ("libpng", error);

  return ! source || put_trailer (writer, source, page, error);
}

const GpufCodec gpuf_png_codec = {
  .extensions = { "png" },
  .holds      = GPUF_HOLDS_ALPHA | GPUF_HOLDS_GREY | GPUF_HOLDS_FEW_BITS | GPUF_HOLDS_PROFILE |
           GPUF_HOLDS_RESOURCES | GPUF_HOLDS_COMMENT | GPUF_HOLDS_DPI,
  .types        = GPUF_TYPE_BIT (GPUF_SAMPLE_U8) | GPUF_TYPE_BIT (GPUF_SAMPLE_U16),
  .seconds      = 0.3,
  .reader_size  = sizeof (PngReader),
  .recognize    = recognize,
  .open         = open_png,
  .close        = close_png,
  .read         = read_png,
  .get_metadata = get_metadata,
  .write        = write_png,
};
