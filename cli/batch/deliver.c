#define _DEFAULT_SOURCE

#include "cli/batch/deliver.h"

#include <errno.h>
#include <fcntl.h>

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "cli/file-names.h"
#include "cli/output.h"
#include "cli/picture/refusals.h"
#include "cli/scratch.h"

static GpufScratch *
make_scratch (const gchar *folder, GError **error)
{
  GpufScratch *scratch =
      g_mkdir_with_parents (folder, 0777) == 0 ? gpuf_scratch_new (folder) : NULL;

  if (! scratch)
    gpuf_refuse (error, _ ("Cannot write in %s (%s). Choose another --output-dir."), folder,
                 g_strerror (errno));

  return scratch;
}

gboolean
gpuf_prepare_output_folder (const gchar *folder, GError **error)
{
  g_autoptr (GpufScratch) scratch = make_scratch (folder, error);

  return scratch != NULL;
}

gboolean
gpuf_delivery_open (GpufDelivery *delivery, const GpufTask *task, GError **error)
{
  delivery->folders = g_ptr_array_new_with_free_func ((GDestroyNotify) gpuf_scratch_free);
  delivery->staged  = g_ptr_array_new_with_free_func (g_free);
  delivery->places  = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < task->outputs->len; i++)
    {
      const gchar      *path = g_ptr_array_index (task->outputs, i);
      g_autofree gchar *place =
          g_file_test (path, G_FILE_TEST_IS_SYMLINK) ? gpuf_resolve_path (path) : g_strdup (path);
      g_autofree gchar *folder  = g_path_get_dirname (place);
      GpufScratch      *scratch = make_scratch (folder, error);

      if (! scratch)
        return FALSE;

      g_ptr_array_add (delivery->folders, scratch);
      g_ptr_array_add (delivery->staged, gpuf_scratch_get_path (scratch, "result"));
      g_ptr_array_add (delivery->places, g_steal_pointer (&place));
    }

  return TRUE;
}

void
gpuf_delivery_clear (GpufDelivery *delivery)
{
  g_clear_pointer (&delivery->folders, g_ptr_array_unref);
  g_clear_pointer (&delivery->staged, g_ptr_array_unref);
  g_clear_pointer (&delivery->places, g_ptr_array_unref);
}

/* Otherwise a power cut could leave the name on an empty file. */
static gboolean
flush_to_disk (const gchar *path, GError **error)
{
  const gint descriptor = g_open (path, O_RDWR, 0);
  gint       cause = descriptor < 0 || (g_fsync (descriptor) != 0 && errno != EINVAL) ? errno : 0;

  if (descriptor >= 0 && ! g_close (descriptor, NULL) && cause == 0)
    cause = errno;

  return cause == 0 || gpuf_refuse_to_write (g_strerror (cause), error);
}

/* A private file stays private, and keeps its owner and the labels that a desktop gave it. */
static void
inherit_attributes (const gchar *old, const gchar *staged)
{
  static const gchar *const kinds[] = { "xattr::*", "unix::gid", "unix::uid", "unix::mode" };

  g_autoptr (GFile) from = g_vfs_get_file_for_path (g_vfs_get_local (), old);
  g_autoptr (GFile) to   = g_vfs_get_file_for_path (g_vfs_get_local (), staged);

  /* One by one, since only root may be allowed some of them. */
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (GFileInfo) info = g_file_query_info (from, kinds[i], 0, NULL, NULL);

      if (info)
        g_file_set_attributes_from_info (to, info, 0, NULL, NULL);
    }
}

static gboolean
move_into_place (const gchar *staged, const gchar *place, const GpufRequest *request,
                 GError **error)
{
  if (g_file_test (place, G_FILE_TEST_EXISTS))
    {
      if (request->skip_existing)
        return TRUE;
      if (! request->overwrite)
        return gpuf_refuse (error, _ ("%s exists. Add --overwrite to replace it."), place);

      inherit_attributes (place, staged);
    }

  return g_rename (staged, place) == 0 || gpuf_refuse_to_write (g_strerror (errno), error);
}

gboolean
gpuf_delivery_finish (const GpufDelivery *delivery, const GpufTask *task,
                      const GpufRequest *request, GError **error)
{
  if (task->replaces_input && task->notes.first_loss)
    return gpuf_refuse (
        error, _ ("%s So it does not replace the original. Filter it into another folder."),
        task->notes.first_loss);

  for (guint i = 0; i < delivery->staged->len; i++)
    if (! flush_to_disk (g_ptr_array_index (delivery->staged, i), error))
      return FALSE;

  /* The picture goes last: if it replaces its original, all else must have worked. */
  for (guint i = delivery->staged->len; i > 0; i--)
    if (! move_into_place (g_ptr_array_index (delivery->staged, i - 1),
                           g_ptr_array_index (delivery->places, i - 1), request, error))
      return FALSE;

  return TRUE;
}
