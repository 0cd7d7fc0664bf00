#define _DEFAULT_SOURCE

#include "cli/batch/deliver.h"

#include <errno.h>
#include <fcntl.h>

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "cli/file-names.h"
#include "cli/files.h"
#include "cli/output.h"
#include "cli/picture/refusals.h"
#include "cli/scratch.h"

static GpufScratch *
make_scratch (const gchar *folder, GError **error)
{
  g_autofree gchar *spelt = gpuf_spell_path (folder);
  GpufScratch *scratch = g_mkdir_with_parents (spelt, 0777) == 0 ? gpuf_scratch_new (spelt) : NULL;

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
      const gchar      *path    = g_ptr_array_index (task->outputs, i);
      g_autofree gchar *place   = gpuf_file_test (path, G_FILE_TEST_IS_SYMLINK)
                                      ? gpuf_resolve_path (path)
                                      : g_strdup (path);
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

  g_autofree gchar *spelt = gpuf_spell_path (old);
  g_autoptr (GFile) from  = g_vfs_get_file_for_path (g_vfs_get_local (), spelt);
  g_autoptr (GFile) to    = g_vfs_get_file_for_path (g_vfs_get_local (), staged);

  /* One by one, since only root may be allowed some of them. */
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (GFileInfo) info = g_file_query_info (from, kinds[i], 0, NULL, NULL);

      if (info)
        g_file_set_attributes_from_info (to, info, 0, NULL, NULL);
    }
}

static gboolean
refuse_to_replace (const gchar *place, GError **error)
{
  const gint cause = errno;

#ifdef G_OS_WIN32
  if (cause == EACCES && gpuf_file_test (place, G_FILE_TEST_EXISTS))
    return gpuf_refuse (
        error, _ ("%s is read-only, or open in another program. Close it there, and try again."),
        place);
#else
  (void) place;
#endif

  return gpuf_refuse_to_write (g_strerror (cause), error);
}

/* Moves the output of this index into its place, and then those before it. If one of those fails,
 * what was here comes back. So the picture, which is first, replaces nothing until all else has.
 */
static gboolean
move_into_place (const GpufDelivery *delivery, guint index, const GpufRequest *request,
                 GError **error)
{
  const gchar      *staged   = g_ptr_array_index (delivery->staged, index);
  const gchar      *place    = g_ptr_array_index (delivery->places, index);
  const gboolean    replaces = gpuf_file_test (place, G_FILE_TEST_EXISTS);
  g_autofree gchar *old =
      replaces && index > 0
          ? gpuf_scratch_get_path (g_ptr_array_index (delivery->folders, index), "old")
          : NULL;

  if (replaces && request->skip_existing)
    return index == 0 || move_into_place (delivery, index - 1, request, error);
  if (replaces && ! request->overwrite)
    return gpuf_refuse (error, _ ("%s exists. Add --overwrite to replace it."), place);

  if (replaces)
    inherit_attributes (place, staged);
  if (old && ! gpuf_file_rename (place, old))
    return refuse_to_replace (place, error);

  if (! gpuf_file_rename (staged, place))
    refuse_to_replace (place, error);
  else if (index == 0 || move_into_place (delivery, index - 1, request, error))
    return TRUE;
  else
    gpuf_file_rename (place, staged);

  if (old)
    gpuf_file_rename (old, place);

  return FALSE;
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

  return move_into_place (delivery, delivery->staged->len - 1, request, error);
}
