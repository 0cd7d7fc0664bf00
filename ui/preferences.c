#include "ui/preferences.h"

#include <libgimp/gimp.h>

static gchar *
get_path (void)
{
  return g_build_filename (gimp_directory (), "gpu-filtersrc", NULL);
}

GKeyFile *
gpuf_preferences_load (void)
{
  g_autofree gchar *path        = get_path ();
  GKeyFile         *preferences = g_key_file_new ();

  g_key_file_load_from_file (preferences, path, G_KEY_FILE_KEEP_COMMENTS, NULL);
  return preferences;
}

gboolean
gpuf_preferences_save (GKeyFile *preferences, GError **error)
{
  g_autofree gchar *path = get_path ();

  return g_key_file_save_to_file (preferences, path, error);
}
