#include "cli/deliver.h"

#include <errno.h>
#include <fcntl.h>

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "cli/output.h"
#include "cli/tiff.h"

static gchar *
get_staged_path (const GpufTask *task, const GpufWorkplace *place, guint index)
{
  return g_build_filename (place->staging, g_ptr_array_index (task->staged, index), NULL);
}

static gboolean
check_layers (const GpufTask *task, GError **error)
{
  if (task->facts.n_pages > task->loaded.n_layers)
    return gpuf_refuse (
        error, _ ("GIMP reads only %u of its %u pages. Split the file first, with tiffsplit."),
        task->loaded.n_layers, task->facts.n_pages);

  if (task->loaded.n_layers > 1 && ! gpuf_task_keeps_layers (task))
    return gpuf_refuse (error,
                        _ ("It has %u pages or frames, and the result could hold only one. Split "
                           "the file first, or use --format xcf."),
                        task->loaded.n_layers);

  return TRUE;
}

/* GIMP's exporters do not all notice a full disk. */
static gboolean
measure_picture (GpufTask *task, const gchar *path)
{
  const gboolean is_tiff = task->format->layers == GPUF_LAYERS_PAGES;
  GpufFileFacts  facts;

  if ((is_tiff && ! gpuf_tiff_unlink_thumbnails (path, NULL)) ||
      ! gpuf_file_inspect (path, &facts, NULL) || ! facts.is_whole)
    return FALSE;

  if (task->format->bits > 0)
    task->saved = (GpufShape){ .bits      = task->format->bits,
                               .has_alpha = ! task->format->opaque,
                               .n_layers  = is_tiff ? facts.n_pages : 1 };

  return task->saved.n_layers >= task->loaded.n_layers;
}

const gchar *
gpuf_describe_unwritten (void)
{
  return _ ("GIMP did not write the whole result. Check that the disk has room, "
            "or try another --format.");
}

static gboolean
check_picture (GpufTask *task, const GpufWorkplace *place, GError **error)
{
  g_autofree gchar *path = get_staged_path (task, place, 0);

  if (! measure_picture (task, path))
    return gpuf_refuse (error, "%s", gpuf_describe_unwritten ());

  if (task->saved.bits < task->loaded.bits && ! place->request->format)
    return gpuf_refuse (error,
                        _ ("GIMP would write only %d of its %d bits a sample. Use --format tif."),
                        task->saved.bits, task->loaded.bits);

  if (task->saved.bits < task->loaded.bits)
    gpuf_task_note (task, g_strdup_printf (_ ("The result has %d bits a sample instead of %d."),
                                           task->saved.bits, task->loaded.bits));
  if (task->loaded.has_alpha && ! task->saved.has_alpha)
    gpuf_task_note (task, g_strdup (_ ("The result has no transparency.")));
  if (task->loaded.is_indexed)
    gpuf_task_note (task, g_strdup (_ ("The result has 8 bits a sample instead of a palette.")));
  if (task->facts.has_extra_pictures)
    gpuf_task_note (task, g_strdup (_ ("Only the main picture is kept, without the previews, depth "
                                       "or HDR maps that are attached to it.")));

  return TRUE;
}

/* Otherwise a power cut could leave the name on an empty file. */
static gboolean
flush_to_disk (const gchar *path, GError **error)
{
  const gint descriptor = g_open (path, O_RDWR, 0);

  if (descriptor >= 0 && (g_fsync (descriptor) == 0 || errno == EINVAL))
    return g_close (descriptor, error);

  gpuf_refuse (error, "%s", g_strerror (errno));
  if (descriptor >= 0)
    g_close (descriptor, NULL);

  return FALSE;
}

static gboolean
move_into_place (const gchar *staged, const gchar *path, gboolean overwrite, GError **error)
{
  g_autoptr (GFile) from = g_file_new_for_path (staged);
  g_autoptr (GFile) to   = g_file_new_for_path (path);
  GStatBuf old;

  if (! flush_to_disk (staged, error))
    return FALSE;

  /* A private file stays private. */
  if (g_stat (path, &old) == 0)
    g_chmod (staged, (gint) (old.st_mode & 0777));

  return g_file_move (from, to,
                      G_FILE_COPY_NO_FALLBACK_FOR_MOVE | (overwrite ? G_FILE_COPY_OVERWRITE : 0),
                      NULL, NULL, NULL, error);
}

gboolean
gpuf_task_deliver (GpufTask *task, const GpufWorkplace *place, GError **error)
{
  if (! check_layers (task, error) || (task->format && ! check_picture (task, place, error)))
    return FALSE;

  for (guint i = 0; i < task->staged->len; i++)
    {
      g_autofree gchar *staged = get_staged_path (task, place, i);

      if (! move_into_place (staged, g_ptr_array_index (task->outputs, i),
                             place->request->overwrite, error))
        return FALSE;
    }

  return TRUE;
}

void
gpuf_task_discard (const GpufTask *task, const GpufWorkplace *place)
{
  for (guint i = 0; i < task->staged->len; i++)
    {
      g_autofree gchar *staged = get_staged_path (task, place, i);

      g_unlink (staged);
    }
}
