#include "plugin/guide.h"

#include <string.h>

#include <glib/gi18n-lib.h>

#include "plugin/apply.h"
#include "plugin/memory.h"
#include "plugin/merge.h"

/* As much as is read at once. */
#define BLOCK_WIDTH  2048
#define BLOCK_HEIGHT 256

gboolean
gpuf_guide_check (const GpufSettings *settings, GError **error)
{
  const gint        id   = gpuf_settings_get_guide_id (settings);
  g_autofree gchar *name = NULL;
  GpufDrawable      guide;

  if (id == GPUF_NO_GUIDE)
    return TRUE;

  if (! gimp_item_id_is_valid (id))
    {
      g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                           _ ("The guide has been deleted. Choose another, or none."));
      return FALSE;
    }

  guide = gimp_drawable_get_by_id (id);
  if (! gimp_item_is_group (GIMP_ITEM (guide)) && ! gimp_drawable_is_indexed (guide))
    return TRUE;

  name = gimp_item_get_name (GIMP_ITEM (guide));
  g_set_error (error, GPUF_ERROR, GPUF_ERROR_INVALID,
               gimp_item_is_group (GIMP_ITEM (guide))
                   ? _ ("The guide “%s” is a layer group. Choose a layer, or merge it first.")
                   : _ ("“%s” has indexed colors. First convert to RGB, with Image > Mode > RGB."),
               name);
  return FALSE;
}

/* The guide's rows or columns that lie under these, or the nearest one. */
static void
clamp_span (gint start, gint length, gint side, gint *first, gint *count)
{
  *first = CLAMP (start, 0, side - 1);
  *count = CLAMP (start + length - 1, 0, side - 1) - *first + 1;
}

static void
read_block (const GpufGuideReader *reader, const GpufRect *rect, guint8 *pixels, gsize stride)
{
  const gsize given  = (gsize) gpuf_format_size (reader->io_format);
  const gsize wanted = (gsize) gpuf_format_size (reader->guide.format);
  const gint  left   = rect->x + reader->shift_x;
  const gint  top    = rect->y + reader->shift_y;
  GpufRect    held;

  clamp_span (left, rect->width, reader->io.layer.width, &held.x, &held.width);
  clamp_span (top, rect->height, reader->io.layer.height, &held.y, &held.height);
  reader->io_source.read (&held, reader->block, given * held.width, reader->io_source.data);

  for (gint y = 0; y < rect->height; y++, pixels += stride)
    {
      const guint8 *row =
          reader->block + given * held.width * CLAMP (top + y - held.y, 0, held.height - 1);

      if (given == wanted && held.width == rect->width)
        memcpy (pixels, row, wanted * rect->width);
      else
        for (gint x = 0; x < rect->width; x++)
          memcpy (pixels + wanted * x, row + given * CLAMP (left + x - held.x, 0, held.width - 1),
                  wanted);
    }
}

static void
read_rect (const GpufRect *rect, guint8 *pixels, gsize stride, gpointer data)
{
  const GpufGuideReader *reader = data;
  const gsize            size   = (gsize) gpuf_format_size (reader->guide.format);

  for (gint y = 0; y < rect->height; y += BLOCK_HEIGHT)
    for (gint x = 0; x < rect->width; x += BLOCK_WIDTH)
      {
        const GpufRect block = { rect->x + x, rect->y + y, MIN (BLOCK_WIDTH, rect->width - x),
                                 MIN (BLOCK_HEIGHT, rect->height - y) };

        read_block (reader, &block, pixels + stride * y + size * x, stride);
      }
}

static gboolean
find_guide (const GpufSettings *settings, GpufDrawable filtered, GpufDrawable *guide,
            GError **error)
{
  GpufSettings named = *settings;

  if (gpuf_settings_get_guide_id (settings) == GPUF_NO_GUIDE)
    {
      if (! gimp_item_is_layer_mask (GIMP_ITEM (filtered)))
        {
          g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                               _ ("This is not a layer mask. Click a layer's mask first, or choose "
                                  "the photo as the guide."));
          return FALSE;
        }

      gpuf_settings_set_guide_id (
          &named, gimp_item_get_id (GIMP_ITEM (gimp_layer_from_mask (GIMP_LAYER_MASK (filtered)))));
    }

  *guide = gimp_drawable_get_by_id (gpuf_settings_get_guide_id (&named));
  return gpuf_guide_check (&named, error);
}

const GpufGuide *
gpuf_guide_reader_open (GpufGuideReader *reader, const GpufSettings *settings,
                        GpufDrawable filtered, GError **error)
{
  GpufBufferIo *io  = &reader->io;
  GpufJob       job = { 0 };
  GpufDrawable  guide;
  gint          x, y;

  gpuf_guide_reader_clear (reader);
  if (! find_guide (settings, filtered, &guide, error))
    return NULL;

  gimp_drawable_get_offsets (filtered, &reader->shift_x, &reader->shift_y);
  if (! gpuf_check_last_call (error))
    return NULL;

  gimp_drawable_get_offsets (guide, &x, &y);
  reader->shift_x -= x;
  reader->shift_y -= y;

  io->input   = gimp_drawable_get_buffer (guide);
  io->stored  = gpuf_drawable_get_stored_format (guide, io->input);
  io->working = gpuf_working_format (io->stored, gpuf_drawable_get_encoding (guide, settings));
  gpuf_buffer_io_connect (io, &job);

  reader->io_format = job.format;
  reader->io_source = job.source;
  reader->block = g_malloc_n ((gsize) BLOCK_WIDTH * BLOCK_HEIGHT, gpuf_format_size (job.format));
  reader->guide = (GpufGuide){ { job.format.type, gpuf_colors (job.format.channels) },
                               { .read = read_rect, .data = reader } };

  return &reader->guide;
}

void
gpuf_guide_reader_clear (GpufGuideReader *reader)
{
  g_clear_object (&reader->io.input);
  g_free (reader->block);
  *reader = (GpufGuideReader){ 0 };
}

static void
read_selection (const GpufRect *rect, guint8 *pixels, gsize stride, gpointer data)
{
  const GpufSelectionReader *reader = data;

  gegl_buffer_get (reader->buffer,
                   GEGL_RECTANGLE (rect->x + reader->shift_x, rect->y + reader->shift_y,
                                   rect->width, rect->height),
                   1.0, babl_format ("Y u16"), pixels, (gint) stride, GEGL_ABYSS_NONE);
}

const GpufGuide *
gpuf_selection_reader_open (GpufSelectionReader *reader, GpufDrawable filtered)
{
  reader->buffer = gpuf_drawable_get_selection (filtered);
  reader->guide  = (GpufGuide){ { GPUF_TYPE_U16, 1 }, { .read = read_selection, .data = reader } };
  gimp_drawable_get_offsets (filtered, &reader->shift_x, &reader->shift_y);

  return reader->buffer ? &reader->guide : NULL;
}

void
gpuf_selection_reader_clear (GpufSelectionReader *reader)
{
  g_clear_object (&reader->buffer);
}

static gchar *
name_last_guide (const GpufFilter *filter)
{
  return g_strconcat ("last-guide-", filter->name, NULL);
}

void
gpuf_guide_remember (GpufImage image, const GpufSettings *settings)
{
  const gint        id   = gpuf_settings_get_guide_id (settings);
  g_autofree gchar *name = name_last_guide (settings->filter);

  if (gpuf_filter_find_guide (settings->filter) < 0)
    return;

  gpuf_remember (image, name, &id, sizeof id);
  gpuf_remember (GPUF_ANY_IMAGE, name, &id, sizeof id);
}

void
gpuf_guide_recall (GpufImage image, GpufSettings *settings, GimpRunMode run_mode)
{
  g_autofree gchar *name = name_last_guide (settings->filter);
  gint              last = GPUF_NO_GUIDE;
  gint              own  = GPUF_NO_GUIDE;

  if (gpuf_filter_find_guide (settings->filter) < 0)
    return;

  gpuf_recall (GPUF_ANY_IMAGE, name, &last, sizeof last);
  if (last != GPUF_NO_GUIDE || run_mode == GIMP_RUN_INTERACTIVE)
    gpuf_recall (image, name, &own, sizeof own);

  gpuf_settings_set_guide_id (settings, own);
  if (! gpuf_guide_check (settings, NULL))
    gpuf_settings_set_guide_id (settings, GPUF_NO_GUIDE);

  if (run_mode == GIMP_RUN_WITH_LAST_VALS && last != GPUF_NO_GUIDE &&
      gpuf_settings_get_guide_id (settings) == GPUF_NO_GUIDE)
    gimp_message (
        own == GPUF_NO_GUIDE
            ? _ ("The last guide was chosen for another image, so it is not used.")
            : _ ("The last guide can no longer be used, so the filter runs without one."));
}
