#include "cli/tiff.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>

#include "cli/output.h"

#define MAX_PAGES 65536 /* more is a loop */

enum
{
  TAG_SUBFILE_TYPE = 254,
  TAG_BITS         = 258,
  TAG_PHOTOMETRIC  = 262,
  TAG_ORIENTATION  = 274,
  TAG_SAMPLES      = 277,
  TAG_RESOLUTION   = 282,
  TAG_DNG_VERSION  = 50706
};

enum
{
  PHOTOMETRIC_BLACK_IS_ZERO = 1,
  PHOTOMETRIC_RGB           = 2,
  PHOTOMETRIC_SEPARATED     = 5,
  PHOTOMETRIC_YCBCR         = 6
};

typedef struct
{
  const guint8 *bytes;
  gsize         size;
  gsize         word; /* the size of an offset */
  gboolean      overrun;
} Tiff;

/* GIMP takes all of this from the first page. */
typedef struct
{
  guint64 bits;
  guint64 photometric;
  guint64 orientation;
  guint64 samples;
  guint64 resolution;
} Kind;

typedef struct
{
  Kind     kind;
  guint64  link; /* where the next page's offset is kept */
  gboolean is_thumbnail;
  gboolean is_raw;
} Page;

static guint64
read_number (Tiff *tiff, guint64 at, gsize count)
{
  guint64 number = 0;

  if (at > tiff->size || count > tiff->size - at)
    tiff->overrun = TRUE;

  for (gsize i = 0; ! tiff->overrun && i < count; i++)
    number = number << 8 | tiff->bytes[at + (tiff->bytes[0] == 'M' ? i : count - 1 - i)];

  return number;
}

/* The entry's first value; a fraction is rounded. */
static guint64
read_value (Tiff *tiff, guint64 entry)
{
  const guint64 type  = read_number (tiff, entry + 2, 2);
  const gsize   size  = type == 1 ? 1 : type == 3 ? 2 : type == 5 || type == 16 ? 8 : 4;
  guint64       at    = entry + 4 + tiff->word;
  guint64       below = 0;

  if (read_number (tiff, entry + 4, tiff->word) > tiff->word / size)
    at = read_number (tiff, at, tiff->word);

  if (type != 5)
    return read_number (tiff, at, size);

  below = read_number (tiff, at + 4, 4);
  return below > 0 ? (read_number (tiff, at, 4) + below / 2) / below : 0;
}

static Page
read_page (Tiff *tiff, guint64 at)
{
  const gsize   count_size = tiff->word == 8 ? 8 : 2;
  const guint64 count      = read_number (tiff, at, count_size);
  Page          page       = { .kind = { .bits = 1, .orientation = 1, .samples = 1 } };

  at += count_size;
  for (guint64 i = 0; i < count && ! tiff->overrun; i++, at += 4 + 2 * tiff->word)
    switch (read_number (tiff, at, 2))
      {
      case TAG_SUBFILE_TYPE:
        page.is_thumbnail = (read_value (tiff, at) & 1) != 0;
        break;
      case TAG_BITS:
        page.kind.bits = read_value (tiff, at);
        break;
      case TAG_PHOTOMETRIC:
        page.kind.photometric = read_value (tiff, at);
        break;
      case TAG_ORIENTATION:
        page.kind.orientation = read_value (tiff, at);
        break;
      case TAG_SAMPLES:
        page.kind.samples = read_value (tiff, at);
        break;
      case TAG_RESOLUTION:
        page.kind.resolution = read_value (tiff, at);
        break;
      case TAG_DNG_VERSION:
        page.is_raw = TRUE;
        break;
      default:
        break;
      }

  if (page.kind.photometric < PHOTOMETRIC_BLACK_IS_ZERO)
    page.kind.photometric = PHOTOMETRIC_BLACK_IS_ZERO;
  if (page.kind.photometric == PHOTOMETRIC_YCBCR)
    page.kind.photometric = PHOTOMETRIC_RGB;
  page.link = at;

  return page;
}

static GArray *
list_pages (Tiff *tiff, GError **error)
{
  g_autoptr (GArray) pages = g_array_new (FALSE, FALSE, sizeof (Page));
  guint64 at;

  tiff->word = read_number (tiff, 2, 2) == 43 ? 8 : 4;
  at         = read_number (tiff, tiff->word, tiff->word);

  while (at != 0 && pages->len < MAX_PAGES)
    {
      const Page page = read_page (tiff, at);

      g_array_append_val (pages, page);
      at = read_number (tiff, page.link, tiff->word);
    }

  if (at == 0 && pages->len > 0 && ! tiff->overrun)
    return g_steal_pointer (&pages);

  gpuf_refuse_damaged (error);
  return NULL;
}

gboolean
gpuf_tiff_inspect (const guint8 *bytes, gsize size, gboolean is_raw, GpufFileFacts *facts,
                   GError **error)
{
  Tiff tiff                = { .bytes = bytes, .size = size };
  g_autoptr (GArray) pages = list_pages (&tiff, error);
  const Page *first;

  if (! pages)
    return FALSE;

  first = &g_array_index (pages, Page, 0);
  if (is_raw || first->is_raw || first->is_thumbnail)
    return gpuf_refuse (error, "%s",
                        _ ("It is a camera's raw file. Develop it into TIFF or JPEG first."));

  for (guint i = 0; i < pages->len; i++)
    {
      const Page *page = &g_array_index (pages, Page, i);

      if (page->is_thumbnail)
        continue;

      if (page->kind.photometric >= PHOTOMETRIC_SEPARATED)
        return gpuf_refuse_color_model (error);

      if (memcmp (&page->kind, &first->kind, sizeof (Kind)) != 0)
        return gpuf_refuse (error,
                            _ ("Page %u differs from the first in color, depth, resolution or "
                               "orientation, which GIMP cannot keep. Split the file first, with "
                               "tiffsplit."),
                            facts->n_pages + 1);

      facts->n_pages++;
    }

  facts->is_grey = first->kind.photometric == PHOTOMETRIC_BLACK_IS_ZERO;

  return TRUE;
}

static gboolean
write_at (GFile *file, guint64 at, const guint8 *bytes, gsize count, GError **error)
{
  g_autoptr (GFileIOStream) stream = g_file_open_readwrite (file, NULL, error);

  return stream && g_seekable_seek (G_SEEKABLE (stream), (goffset) at, G_SEEK_SET, NULL, error) &&
         g_output_stream_write_all (g_io_stream_get_output_stream (G_IO_STREAM (stream)), bytes,
                                    count, NULL, NULL, error) &&
         g_io_stream_close (G_IO_STREAM (stream), NULL, error);
}

gboolean
gpuf_tiff_unlink_thumbnails (const gchar *path, GError **error)
{
  g_autoptr (GFile) file         = g_file_new_for_path (path);
  g_autoptr (GMappedFile) mapped = g_mapped_file_new (path, FALSE, error);
  g_autoptr (GArray) pages       = NULL;
  Tiff tiff;

  if (! mapped)
    return FALSE;

  tiff  = (Tiff){ .bytes = (const guint8 *) g_mapped_file_get_contents (mapped),
                  .size  = g_mapped_file_get_length (mapped) };
  pages = list_pages (&tiff, error);
  if (! pages)
    return FALSE;

  for (guint i = 1, kept = 0; i < pages->len; i++)
    {
      const Page *page = &g_array_index (pages, Page, i);

      if (! page->is_thumbnail)
        kept = i;
      else if (! write_at (file, g_array_index (pages, Page, kept).link, tiff.bytes + page->link,
                           tiff.word, error))
        return FALSE;
    }

  return TRUE;
}
