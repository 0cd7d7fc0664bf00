#include "cli/gimp/gimp.h"

#include <glib/gi18n-lib.h>

#include "cli/gimp/installed.h"
#include "cli/gimp/sandbox.h"
#include "cli/output.h"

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

  GPtrArray *found = gpuf_list_installed_gimps ();

  if (gpuf_flatpak_is_installed ())
    g_ptr_array_add (found, g_strdup ("flatpak"));
  if (gpuf_snap_is_installed ())
    g_ptr_array_add (found, g_strdup ("snap"));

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
static gchar *
choose (void)
{
  static const gchar *const programs[] = { ("gimp-console-" GPUF_GIMP_SERIES), "gimp-console",
                                           "gimp" };

  const gchar *named              = g_getenv ("GPU_FILTERS_GIMP");
  g_autoptr (GPtrArray) installed = gpuf_list_installed_gimps ();

  if (named && *named)
    return g_strdup (named);
  if (installed->len > 0)
    return g_strdup (g_ptr_array_index (installed, 0));

  for (gsize i = 0; i < G_N_ELEMENTS (programs); i++)
    {
      g_autofree gchar *path = g_find_program_in_path (programs[i]);

      if (path)
        return g_strdup (programs[i]);
    }

  return g_strdup (gpuf_flatpak_is_installed () ? "flatpak" : "gimp");
}

static GpufGimpKind
classify (const gchar *choice)
{
  g_autofree gchar *program = g_find_program_in_path (choice);

  if (g_str_equal (choice, "flatpak"))
    return GPUF_GIMP_FLATPAK;
  if (program && (g_str_equal (choice, "snap") || strstr (program, "/snap/bin/")))
    return GPUF_GIMP_SNAP;

  return is_appimage (choice) ? GPUF_GIMP_APPIMAGE : GPUF_GIMP_NATIVE;
}

void
gpuf_gimp_share_temporary_folder (const gchar *choice)
{
  g_autofree gchar *chosen = choice ? g_strdup (choice) : choose ();

  if (classify (chosen) == GPUF_GIMP_SNAP)
    gpuf_snap_share_temporary_folder ();
}

gboolean
gpuf_gimp_is_sandboxed (const GpufGimp *gimp)
{
  return gimp->kind == GPUF_GIMP_FLATPAK || gimp->kind == GPUF_GIMP_SNAP;
}

GSubprocess *
gpuf_gimp_start (const GpufGimp *gimp, GSubprocessFlags heard, const gchar *const *variables,
                 const gchar *const *arguments, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | heard);
  g_autoptr (GPtrArray) words = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (words, g_strdup (gimp->program));
  if (gimp->kind == GPUF_GIMP_FLATPAK)
    {
      g_ptr_array_add (words, g_strdup ("run"));
      g_ptr_array_add (words, g_strdup ("--die-with-parent"));
      g_ptr_array_add (words, gpuf_flatpak_share_temporary_folder ());
    }
  else if (gimp->kind == GPUF_GIMP_SNAP && g_str_has_suffix (gimp->program, "/snap"))
    {
      g_ptr_array_add (words, g_strdup ("run"));
      g_ptr_array_add (words, g_strdup ("gimp"));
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
  g_autoptr (GSubprocess) process =
      gpuf_gimp_start (gimp, GPUF_HEAR_ANSWER, (const gchar *[]){ "LANGUAGE=C", NULL },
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

static void
refuse_missing (const gchar *choice, GError **error)
{
#ifdef G_OS_WIN32
  gpuf_refuse (error,
               _ ("“%s” was not found. Install GIMP 3 from gimp.org, or name its folder with "
                  "--gimp. The command cannot start the Microsoft Store's GIMP."),
               choice);
#else
  gpuf_refuse (error,
               _ ("“%s” was not found, or is not executable. Install GIMP 3 or 2.10, or name "
                  "yours with --gimp."),
               choice);
#endif
}

GpufGimp *
gpuf_gimp_find (const gchar *choice, GError **error)
{
  g_autoptr (GpufGimp) gimp = g_new0 (GpufGimp, 1);
  g_autofree gchar *chosen  = choice ? g_strdup (choice) : choose ();
  g_autofree gchar *console = gpuf_find_console_program (chosen);

  choice        = chosen;
  gimp->program = g_find_program_in_path (console);
  gimp->kind    = classify (choice);

  if (! gimp->program)
    refuse_missing (choice, error);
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

#ifdef G_OS_WIN32
  /* The roaming folder, where GLib's is the local one. */
  if (g_getenv ("APPDATA"))
    return g_build_filename (g_getenv ("APPDATA"), "GIMP", series, NULL);
#endif

  return g_build_filename (g_get_user_config_dir (), "GIMP", series, NULL);
}

gchar *
gpuf_gimp_get_operations_folder (const GpufGimp *gimp)
{
  if (gimp->kind == GPUF_GIMP_FLATPAK)
    return g_build_filename (g_get_home_dir (), ".var", "app", GPUF_FLATPAK_ID, "data", "gegl-0.4",
                             "plug-ins", NULL);
  if (gimp->kind == GPUF_GIMP_SNAP)
    return g_build_filename (g_get_home_dir (), "snap", "gimp", "current", ".local", "share",
                             "gegl-0.4", "plug-ins", NULL);

  return g_build_filename (g_get_user_data_dir (), "gegl-0.4", "plug-ins", NULL);
}
