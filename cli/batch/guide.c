#include "cli/batch/guide.h"

#include <glib/gi18n-lib.h>

#include "cli/codecs/codec.h"
#include "cli/file-names.h"
#include "cli/output.h"

static gboolean
load (const gchar *path, GpufPage *page, GError **error)
{
  g_autoptr (GMappedFile) file  = gpuf_map_file (path, error);
  g_auto (GpufNotes) unwanted   = { 0 };
  g_autoptr (GpufReader) reader = NULL;
  const GpufCodec *codec;

  if (! file)
    return FALSE;

  codec = gpuf_codec_for_file (file);
  if (! codec)
    return gpuf_refuse (error, "%s", _ ("A guide must be a JPEG, PNG, TIFF or WebP file."));

  reader = gpuf_reader_new (codec, file, gpuf_get_extension (path), &unwanted, error);
  if (reader && reader->is_animation)
    return gpuf_refuse_animation (error);

  return reader && gpuf_reader_read (reader, 0, page, error) &&
         gpuf_page_turn (page, GPUF_UPRIGHT, error);
}

static void
read_rect (const GpufRect *rect, guint8 *pixels, gsize stride, gpointer data)
{
  const GpufGuideFile *file   = data;
  const GpufPage      *page   = &file->page;
  const gsize          given  = (gsize) gpuf_format_size (file->recoder.format);
  const gsize          wanted = (gsize) gpuf_format_size (file->guide.format);
  const gint           left   = rect->x + file->shift_x;
  GpufRect             held   = { CLAMP (left, 0, page->width - 1), 0, 0, 1 };
  g_autofree guint8   *spare  = NULL;

  held.width = CLAMP (left + rect->width - 1, 0, page->width - 1) - held.x + 1;
  spare      = g_malloc (given * (gsize) held.width);

  for (gint y = 0; y < rect->height; y++, pixels += stride)
    {
      const guint8 *row = spare;

      held.y = CLAMP (rect->y + file->shift_y + y, 0, page->height - 1);
      if (file->source.pixels)
        row = gpuf_page_get_row (page, held.y) + given * (gsize) held.x;
      else
        file->source.read (&held, spare, 0, file->source.data);

      if (given == wanted && held.width == rect->width)
        memcpy (pixels, row, wanted * (gsize) rect->width);
      else
        for (gint x = 0; x < rect->width; x++)
          memcpy (pixels + wanted * (gsize) x,
                  row + given * (gsize) CLAMP (left + x - held.x, 0, held.width - 1), wanted);
    }
}

GpufGuideFile *
gpuf_guide_file_open (const gchar *path, const GpufPage *filtered, GpufEncoding encoding,
                      GpufNotes *notes, GError **error)
{
  GpufGuideFile  *file = g_new0 (GpufGuideFile, 1);
  const GpufPage *page = &file->page;

  if (! load (path, &file->page, error))
    {
      g_prefix_error (error, "--guide %s: ", path);
      gpuf_guide_file_free (file);
      return NULL;
    }

  if (filtered->x == 0 && filtered->y == 0 &&
      (page->width != filtered->width || page->height != filtered->height))
    gpuf_note (notes, _ ("The guide is %d × %d pixels, not %d × %d, and lies at the top left."),
               page->width, page->height, filtered->width, filtered->height);

  gpuf_recoder_init (&file->recoder, page, encoding);
  file->source  = gpuf_recoder_get_source (&file->recoder);
  file->shift_x = filtered->x;
  file->shift_y = filtered->y;
  file->guide   = (GpufGuide){ { file->recoder.format.type, gpuf_colors (page->channels) },
                               { .read = read_rect, .data = file } };

  return file;
}

void
gpuf_guide_file_free (GpufGuideFile *file)
{
  gpuf_recoder_clear (&file->recoder);
  gpuf_page_clear (&file->page);
  g_free (file);
}
