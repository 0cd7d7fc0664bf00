#include "cli/gimp/sandbox.h"

gboolean
gpuf_flatpak_is_installed (void)
{
  g_autofree gchar *program = g_find_program_in_path ("flatpak");
  const gchar      *system  = g_getenv ("FLATPAK_SYSTEM_DIR");
  g_autofree gchar *for_all =
      g_build_filename (system ? system : "/var/lib/flatpak", "app", GPUF_FLATPAK_ID, NULL);
  g_autofree gchar *own =
      g_build_filename (g_get_user_data_dir (), "flatpak", "app", GPUF_FLATPAK_ID, NULL);

  return program &&
         (g_file_test (own, G_FILE_TEST_IS_DIR) || g_file_test (for_all, G_FILE_TEST_IS_DIR));
}

gboolean
gpuf_snap_is_installed (void)
{
  return g_file_test ("/snap/bin/gimp", G_FILE_TEST_EXISTS) ||
         g_file_test ("/var/lib/snapd/snap/bin/gimp", G_FILE_TEST_EXISTS);
}

gboolean
gpuf_flatpak_is_around (void)
{
  return g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS);
}

/* Before 3.2, GIMP names its own folder for settings, on which flatpak has mounted the user's. */
gchar *
gpuf_flatpak_locate (const gchar *path)
{
  static const gchar mount[] = "/.var/app/" GPUF_FLATPAK_ID "/config/GIMP/";

  const gchar      *inside  = strstr (path, mount);
  g_autofree gchar *outside = g_build_filename (g_get_user_config_dir (), "GIMP", NULL);

  if (inside && g_file_test (outside, G_FILE_TEST_IS_DIR))
    return g_build_filename (outside, inside + strlen (mount), NULL);

  return g_strdup (path);
}

gchar *
gpuf_flatpak_share_temporary_folder (void)
{
  g_autofree gchar *folder = g_canonicalize_filename (g_get_tmp_dir (), NULL);
  GString          *option = g_string_new ("--filesystem=");

  /* A bare colon would start a mode, such as :ro. */
  for (const gchar *letter = folder; *letter; letter++)
    {
      if (*letter == ':' || *letter == '\\')
        g_string_append_c (option, '\\');
      g_string_append_c (option, *letter);
    }

  return g_string_free (option, FALSE);
}

void
gpuf_snap_share_temporary_folder (void)
{
  g_autofree gchar *folder = g_build_filename (g_get_home_dir (), "snap", "gimp", "common", NULL);

  /* If it cannot be made, the first file that is put there says so. */
  g_mkdir_with_parents (folder, 0700);
  g_setenv ("TMPDIR", folder, TRUE);
}
