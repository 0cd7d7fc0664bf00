#include "cli/metadata/previews.h"

#include "cli/metadata/tags.h"
#include "cli/picture/bytes.h"

/* No camera's thumbnail is wider, and no photo is worth keeping so small. */
#define THUMBNAIL_SIDE 640

enum
{
  TAG_WIDTH       = 256,
  TAG_HEIGHT      = 257,
  TAG_COMPRESSION = 259,
  TAG_PHOTOMETRIC = 262,
  TAG_STRIPS      = 273,
  TAG_STRIP_SIZES = 279
};

/* In levels, over white. */
static inline void
add_pixel (const GpufPage *page, const guint8 *row, gsize x, gfloat *sums)
{
  const gsize at     = x * (gsize) page->channels;
  const gsize colors = (gsize) gpuf_colors (page->channels);
  gdouble     alpha  = 1.0;

  if (page->type == GPUF_SAMPLE_U8 && page->channels == 3)
    {
      for (gsize c = 0; c < 3; c++)
        sums[c] += row[at + c];
      return;
    }

  if (gpuf_has_alpha (page->channels))
    alpha = gpuf_sample_get (page->type, row, at + colors);

  for (gsize c = 0; c < 3; c++)
    sums[c] += (gfloat) (255.0 * (gpuf_sample_get (page->type, row, at + c % colors) * alpha + 1.0 -
                                  alpha));
}

void
gpuf_preview_draw (const GpufPage *page, gint width, gint height, guint8 *rgb)
{
  const gdouble step    = MAX ((gdouble) page->width / width, (gdouble) page->height / height);
  const gint    columns = CLAMP ((gint) (page->width / step + 1e-3), 1, width);
  const gint    rows    = CLAMP ((gint) (page->height / step + 1e-3), 1, height);

  /* Each pixel is the mean of a few from the page, so the cost does not grow with the page. */
  const gint taps = CLAMP ((gint) step, 1, width > THUMBNAIL_SIDE ? 2 : 4);

  memset (rgb, 0, (gsize) width * (gsize) height * 3);

  for (gint y = 0; y < rows; y++)
    for (gint x = 0; x < columns; x++)
      {
        const gsize at =
            (gsize) (y + (height - rows) / 2) * (gsize) width + (gsize) (x + (width - columns) / 2);
        gfloat sums[3] = { 0 };

        for (gint j = 0; j < taps; j++)
          {
            const guint8 *row = gpuf_page_get_row (
                page, MIN ((gint) ((y + (j + 0.5) / taps) * step), page->height - 1));

            for (gint i = 0; i < taps; i++)
              add_pixel (page, row,
                         (gsize) MIN ((gint) ((x + (i + 0.5) / taps) * step), page->width - 1),
                         sums);
          }

        for (gsize c = 0; c < 3; c++)
          {
            const gfloat level = sums[c] / (gfloat) (taps * taps) + 0.5f;

            rgb[3 * at + c] = level > 0.0f ? (guint8) MIN (level, 255.0f) : 0;
          }
      }
}

/* Lowers the quality, and then the size, until it fits. If nothing does, the room stays blank. */
static void
overwrite (guint8 *room, const GpufJpegStream *old, const GpufPage *page)
{
  GpufPage preview = { .width = old->width, .height = old->height, .channels = 3 };

  memset (room, 0, old->size);

  for (; preview.width > 0 && preview.height > 0; preview.width /= 2, preview.height /= 2)
    {
      /* A JPEG spends at least two bits on each block of 64 pixels. */
      if ((gsize) preview.width * (gsize) preview.height / 256 > old->size ||
          ! gpuf_page_allocate (&preview, NULL))
        continue;

      gpuf_preview_draw (page, preview.width, preview.height, preview.pixels);

      for (gint quality = 80; quality >= 10; quality -= quality > 20 ? 30 : 10)
        {
          const GpufJpegForm form = { quality, .optimizes = quality < 80,
                                      .sampling = { { 2, old->has_halved_rows ? 2 : 1 } } };
          g_autoptr (GBytes) jpeg = gpuf_jpeg_encode (&preview, &form, NULL, NULL);

          if (jpeg && g_bytes_get_size (jpeg) <= old->size)
            {
              memcpy (room, g_bytes_get_data (jpeg, NULL), g_bytes_get_size (jpeg));
              gpuf_page_clear (&preview);
              return;
            }
        }

      gpuf_page_clear (&preview);
    }
}

gboolean
gpuf_preview_is_likely (const GpufJpegStream *stream, const GpufPage *page)
{
  return ! stream->is_grey && ! stream->describes_itself &&
         (MAX (stream->width, stream->height) <= THUMBNAIL_SIDE ||
          2.0 * stream->width * stream->height <= (gdouble) page->width * page->height);
}

/* With no notes, all are previews. The original may be NULL. */
static void
remake (guint8 *bytes, gsize size, const GpufPage *page, const GpufSketch *original,
        GpufNotes *notes)
{
  /* Minolta's and Sony's cameras spoil a preview's first byte, so the search is for the next two.
   */
  for (gsize at = 1; at < size; at++)
    {
      const guint8  *hit = GPUF_FIND_TEXT (bytes + at, size - at, "\xd8\xff");
      GpufJpegStream stream;
      guint8        *start;
      guint8         first;

      if (! hit)
        return;

      at     = (gsize) (hit - bytes);
      start  = bytes + at - 1;
      first  = *start;
      *start = 0xff;

      if (gpuf_jpeg_measure (start, size - at + 1, &stream))
        {
          if (! notes || (gpuf_preview_is_likely (&stream, page) &&
                          (! original || gpuf_sketch_resembles (original, start, stream.size))))
            overwrite (start, &stream, page);
          else
            gpuf_note_unfiltered_attachments (notes);
          at += stream.size - 1;
        }

      *start = first;
    }
}

void
gpuf_previews_remake (guint8 *bytes, gsize size, const GpufPage *page)
{
  remake (bytes, size, page, NULL, NULL);
}

void
gpuf_previews_remake_likely (guint8 *bytes, gsize size, const GpufPage *page, GpufNotes *notes)
{
  remake (bytes, size, page, NULL, notes);
}

void
gpuf_previews_remake_alike (guint8 *bytes, gsize size, const GpufPage *page,
                            const GpufSketch *original, GpufNotes *notes)
{
  remake (bytes, size, page, original, notes);
}

/* The first digital cameras left their thumbnails uncompressed. Any but plain RGB turns grey. */
static void
redraw_strips (guint8 *bytes, const GpufTagFile *file, const GArray *tags, const GpufPage *page)
{
  const GpufTag *offsets = gpuf_tags_find (tags, TAG_STRIPS);
  const GpufTag *sizes   = gpuf_tags_find (tags, TAG_STRIP_SIZES);
  const guint64  width   = MIN (gpuf_tags_get (file, tags, TAG_WIDTH, 0), G_MAXUINT16);
  const guint64  height  = MIN (gpuf_tags_get (file, tags, TAG_HEIGHT, 0), G_MAXUINT16);

  if (! offsets || ! sizes || gpuf_tags_get (file, tags, TAG_COMPRESSION, 1) != 1)
    return;

  for (guint64 i = 0; i < offsets->count; i++)
    {
      const guint64 offset = gpuf_tag_get (file, offsets, i);
      const guint64 size =
          offset < file->size ? MIN (gpuf_tag_get (file, sizes, i), file->size - offset) : 0;

      if (size > 0 && size == 3 * width * height &&
          gpuf_tags_get (file, tags, TAG_PHOTOMETRIC, 0) == 2)
        gpuf_preview_draw (page, (gint) width, (gint) height, bytes + offset);
      else if (size > 0)
        memset (bytes + offset, 0x80, size);
    }
}

/* Sony Ericsson's phones keep a preview as an ETC1 texture, of four bits a pixel. */
static void
blank_texture (guint8 *bytes, gsize size)
{
  const guint8 *header = GPUF_FIND_TEXT (bytes, size, "PKM 10\0\0");
  const gsize   start  = header ? (gsize) (header - bytes) + 16 : size;

  if (start < size)
    memset (bytes + start, 0,
            MIN (gpuf_get_number (header + 8, 2, TRUE) * gpuf_get_number (header + 10, 2, TRUE) / 2,
                 size - start));
}

void
gpuf_previews_remake_in_exif (guint8 *bytes, gsize size, const GpufPage *page)
{
  g_autoptr (GArray) first  = NULL;
  g_autoptr (GArray) second = NULL;
  GpufTagFile file;
  guint64     next = 0;

  gpuf_previews_remake (bytes, size, page);
  blank_texture (bytes, size);

  if (! gpuf_tag_file_open (&file, bytes, size))
    return;

  first  = gpuf_tags_read (&file, file.first, &next);
  second = first ? gpuf_tags_read (&file, next, NULL) : NULL;
  redraw_strips (bytes, &file, second, page);
}

/* Moves on to the next Base64 digit, past white space and its entities. FALSE at the value's end.
 */
static gboolean
find_digit (const guint8 *text, gsize size, gsize *at)
{
  for (; *at < size; ++*at)
    {
      const guint8 *end = text[*at] == '&' ? memchr (text + *at, ';', MIN (size - *at, 8)) : NULL;

      if (end)
        *at = (gsize) (end - text);
      else if (! g_ascii_isspace (text[*at]))
        return g_ascii_isalnum (text[*at]) || text[*at] == '+' || text[*at] == '/' ||
               text[*at] == '=';
    }

  return FALSE;
}

/* Returns the value's length. */
static gsize
remake_base64 (guint8 *text, gsize size, const GpufPage *page, GpufNotes *notes)
{
  g_autoptr (GString) digits = g_string_new (NULL);
  g_autofree gchar *remade   = NULL;
  gsize             length, end;

  for (end = 0; find_digit (text, size, &end); end++)
    g_string_append_c (digits, (gchar) text[end]);

  g_base64_decode_inplace (digits->str, &length);
  remake ((guint8 *) digits->str, length, page, NULL, notes);
  remade = g_base64_encode ((const guchar *) digits->str, length);

  for (gsize at = 0, i = 0; remade[i] && find_digit (text, size, &at); at++, i++)
    text[at] = (guint8) remade[i];

  return end;
}

void
gpuf_previews_remake_in_xmp (guint8 *text, gsize size, const GpufPage *page, GpufNotes *notes)
{
  const guint8 *hit;

  /* So every JPEG begins in Base64. */
  for (gsize at = 0; at < size && (hit = GPUF_FIND_TEXT (text + at, size - at, "/9j/"));)
    {
      const gsize   start = (gsize) (hit - text);
      const gsize   span  = MIN (start - at, 32);
      const guint8 *name  = hit - span;

      if (GPUF_FIND_TEXT (name, span, "Depth"))
        {
          gpuf_note_unfiltered_attachments (notes);
          for (at = start; find_digit (text, size, &at);)
            at++;
        }
      else
        at = start + remake_base64 (text + start, size - start, page,
                                    GPUF_FIND_TEXT (name, span, ":image") ? NULL : notes);
    }
}
