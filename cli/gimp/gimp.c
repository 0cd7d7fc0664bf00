#include "cli/gimp/gimp.h"

#include <glib/gi18n-lib.h>

#include "cli/output.h"

static gboolean
has_flatpak (void)
{
  g_autofree gchar *program = g_find_program_in_path ("flatpak");
  g_autofree gchar *own =
      g_build_filename (g_get_user_data_dir (), "flatpak", "app", GPUF_FLATPAK_ID, NULL);

  return program && (g_file_test (own, G_FILE_TEST_IS_DIR) ||
                     g_file_test ("/var/lib/flatpak/app/" GPUF_FLATPAK_ID, G_FILE_TEST_IS_DIR));
}

static gboolean
is_appimage (const gchar *path)
{
  return g_regex_match_simple ("(\\.appimage|/AppRun)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

GPtrArray *
gpuf_gimp_list_bundles (void)
{
  static const gchar *const folders[] = { "Applications", "Downloads", "Desktop", "bin",
                                          ".local/bin" };

  GPtrArray *found = g_ptr_array_new_with_free_func (g_free);

  if (has_flatpak ())
    g_ptr_array_add (found, g_strdup ("flatpak"));

  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree gchar *folder = g_build_filename (g_get_home_dir (), folders[i], NULL);
      g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

      for (const gchar *name; listing && (name = g_dir_read_name (listing));)
        if (g_ascii_strncasecmp (name, "gimp", 4) == 0 && is_appimage (name))
          g_ptr_array_add (found, g_build_filename (folder, name, NULL));
    }

  return found;
}

/* An AppImage that merely lies in a folder is never started unasked. */
static const gchar *
choose (void)
{
  static const gchar *const programs[] = { ("gimp-console-" GPUF_GIMP_SERIES), "gimp-console",
                                           "gimp" };

  const gchar *named = g_getenv ("GPU_FILTERS_GIMP");

  if (named && *named)
    return named;

  for (gsize i = 0; i < G_N_ELEMENTS (programs); i++)
    {
      g_autofree gchar *path = g_find_program_in_path (programs[i]);

      if (path)
        return programs[i];
    }

  return has_flatpak () ? "flatpak" : "gimp";
}

GSubprocess *
gpuf_gimp_start (const GpufGimp *gimp, const gchar *const *variables, const gchar *const *arguments,
                 GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                 G_SUBPROCESS_FLAGS_STDERR_MERGE);
  g_autoptr (GPtrArray) words = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (words, g_strdup (gimp->program));
  if (gimp->kind == GPUF_GIMP_FLATPAK)
    {
      g_ptr_array_add (words, g_strdup ("run"));
      g_ptr_array_add (words, g_strdup ("--die-with-parent"));
    }

  for (gsize i = 0; variables && variables[i]; i++)
    {
      g_auto (GStrv) pair = g_strsplit (variables[i], "=", 2);

      if (gimp->kind == GPUF_GIMP_FLATPAK)
        g_ptr_array_add (words, g_strconcat ("--env=", variables[i], NULL));
      else
        g_subprocess_launcher_setenv (launcher, pair[0], pair[1], TRUE);
    }

  if (gimp->kind == GPUF_GIMP_FLATPAK)
    g_ptr_array_add (words, g_strdup (GPUF_FLATPAK_ID));
  for (gsize i = 0; arguments[i]; i++)
    g_ptr_array_add (words, g_strdup (arguments[i]));
  g_ptr_array_add (words, NULL);

  return g_subprocess_launcher_spawnv (launcher, (const gchar *const *) words->pdata, error);
}

static gboolean
ask_version (GpufGimp *gimp, GError **error)
{
  g_autoptr (GSubprocess) process = gpuf_gimp_start (gimp, (const gchar *[]){ "LANGUAGE=C", NULL },
                                                     (const gchar *[]){ "--version", NULL }, error);
  g_autoptr (GRegex) pattern =
      g_regex_new ("^GNU Image .*?((2\\.10|3\\.[0-9]+)\\.[0-9]+)", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree gchar *answer     = NULL;

  if (! process || ! g_subprocess_communicate_utf8 (process, "", NULL, &answer, NULL, error))
    return FALSE;

  if (! g_regex_match (pattern, answer, 0, &match))
    return gpuf_refuse (error, _ ("%s is not a working GIMP 3 or 2.10. It says: %s"), gimp->program,
                        g_strstrip (answer));

  gimp->version = g_match_info_fetch (match, 1);
  gimp->series  = g_match_info_fetch (match, 2);
  gimp->is_3    = gimp->series[0] == '3';

  return TRUE;
}

GpufGimp *
gpuf_gimp_find (const gchar *choice, GError **error)
{
  g_autoptr (GpufGimp) gimp = g_new0 (GpufGimp, 1);

  choice        = choice ? choice : choose ();
  gimp->program = g_find_program_in_path (choice);
  gimp->kind    = g_str_equal (choice, "flatpak") ? GPUF_GIMP_FLATPAK
                  : is_appimage (choice)          ? GPUF_GIMP_APPIMAGE
                                                  : GPUF_GIMP_NATIVE;

  if (! gimp->program)
    gpuf_refuse (error,
                 _ ("“%s” was not found, or is not executable. Install GIMP 3 or 2.10, or name "
                    "yours with --gimp."),
                 choice);
  else if (g_str_has_prefix (gimp->program, "/snap/bin/"))
    gpuf_refuse (error, "%s",
                 _ ("GIMP's Snap is not supported. Install your system's own GIMP package."));
  else if (ask_version (gimp, error))
    return g_steal_pointer (&gimp);

  return NULL;
}

void
gpuf_gimp_free (GpufGimp *gimp)
{
  g_free (gimp->program);
  g_free (gimp->version);
  g_free (gimp->series);
  g_free (gimp);
}

gchar *
gpuf_gimp_guess_profile (const gchar *series)
{
  const gchar *named = g_getenv (series[0] == '3' ? "GIMP3_DIRECTORY" : "GIMP2_DIRECTORY");

  if (named)
    return g_canonicalize_filename (named, g_get_home_dir ());

  return g_build_filename (g_get_user_config_dir (), "GIMP", series, NULL);
}

gchar *
gpuf_gimp_get_operations_folder (const GpufGimp *gimp)
{
  if (gimp->kind == GPUF_GIMP_FLATPAK)
    return g_build_filename (g_get_home_dir (), ".var", "app", GPUF_FLATPAK_ID, "data", "gegl-0.4",
                             "plug-ins", NULL);

  return g_build_filename (g_get_user_data_dir (), "gegl-0.4", "plug-ins", NULL);
}
