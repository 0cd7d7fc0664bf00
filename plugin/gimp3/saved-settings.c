#include "plugin/gimp3/saved-settings.h"

#include <glib/gi18n-lib.h>

#include "plugin/gimp3/arguments.h"

/* GimpProcedureDialog wrote them, and libgimp keeps its own reader private. */
gboolean
gpuf_saved_settings_load (GimpProcedureConfig *running, GpufSettings *settings, GStringChunk *paths,
                          GError **error)
{
  g_autoptr (GObject) config = gimp_config_duplicate (GIMP_CONFIG (running));
  g_autofree gchar *name     = g_strconcat (G_OBJECT_TYPE_NAME (config), ".default", NULL);
  g_autoptr (GFile) file     = gimp_directory_file ("plug-in-settings", name, NULL);

  if (! g_file_query_exists (file, NULL))
    return FALSE;

  /* The file names none of the arguments that came later. */
  gimp_config_reset (GIMP_CONFIG (config));
  if (gimp_config_deserialize_file (GIMP_CONFIG (config), file, NULL, error) &&
      gpuf_arguments_read (GIMP_PROCEDURE_CONFIG (config), settings, paths, error))
    return TRUE;

  g_prefix_error (error, "%s ", _ ("The saved settings are damaged, and are not listed."));
  return FALSE;
}
