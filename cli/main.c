/* The command gpu-filters. */

#include <locale.h>

#include <glib/gi18n-lib.h>

#include "cli/cli.h"
#include "cli/gimp/gimp.h"
#include "cli/output.h"
#include "common/translations.h"

void
gpuf_print_help (void)
{
  gpuf_say (
      "%s\n\n%s\n\n%s",
      _ ("Usage:\n"
         "  gpu-filters apply NAME [--PARAMETER VALUE]... [--then NAME ...]... -o DIR FILE...\n"
         "      Filter files, or the pictures in folders, into a folder\n"
         "  gpu-filters list [NAME]\n"
         "      List the filters, or one filter's parameters and presets\n"
         "  gpu-filters list --presets [FILE]\n"
         "      List every filter's presets\n"
         "  gpu-filters doctor\n"
         "      Check GIMP, the plug-in and the GPU, and say what to do about each problem"),
      _ ("Options:\n"
         "  -o, --output-dir DIR   The folder for the results; it is made if need be\n"
         "  --output-file FILE     The name of a single result, instead\n"
         "  -r, --recursive        Go into the folders within a folder, and mirror them\n"
         "  --preset NAME          Start from a preset; other options go on top\n"
         "  --preset-file FILE     Look for it there, and not among your own\n"
         "  --then NAME            Run another filter on the result\n"
         "  --format EXTENSION     Write png, tif, jpg, webp...; otherwise each file's own\n"
         "  --quality 1..100       For lossy formats; 95 by default\n"
         "  --depth 1|8|16         Bits a sample; 1 is for a black and white result\n"
         "  --overwrite            Replace files that exist\n"
         "  --skip-existing        Pass over files whose results exist, to resume a batch\n"
         "  -j, --jobs N           The most files to work on at once\n"
         "  --device auto|gpu|cpu  Where every filter runs\n"
         "  --gimp PROGRAM         The GIMP to use: a program, an AppImage, or flatpak\n"
         "  -q, --quiet            Show no progress\n"
         "  -h, --help             Show this help\n"
         "  --version              Show the version"),
      "  gpu-filters apply bilateral --sigma-range 40 --then sobel -o edges *.jpg");
}

static void
print_version (void)
{
  if (gpuf_gpu_get_toolkit () > 0)
    gpuf_say ("gpu-filters " GPUF_VERSION " (GIMP " GPUF_GIMP_API ", CUDA %d)",
              gpuf_gpu_get_toolkit ());
  else
    gpuf_say ("gpu-filters " GPUF_VERSION " (GIMP " GPUF_GIMP_API ", CPU only)");
}

/* After `meson install` they lie only beside the plug-in, in the profile of this GIMP or a later.
 */
static gchar *
find_catalogues (void)
{
  static const gchar *const series[] = { GPUF_GIMP_SERIES, "3.2", "3.4" };

  gchar *found = gpuf_find_translations ();

  if (found)
    return found;

  for (gsize i = 0; i < G_N_ELEMENTS (series); i++)
    {
      g_autofree gchar *profile = gpuf_gimp_guess_profile (series[i]);
      g_autofree gchar *folder =
          g_build_filename (profile, "plug-ins", "gpu-filters", "locale", NULL);

      if (g_file_test (folder, G_FILE_TEST_IS_DIR))
        return g_steal_pointer (&folder);
    }

  return g_strdup (GPUF_LOCALE_FOLDER);
}

static void
init_translations (void)
{
  g_autofree gchar *catalogues = find_catalogues ();

  setlocale (LC_ALL, "");
  gpuf_bind_translations (catalogues);
}

static gint
dispatch (const gchar *const *words)
{
  const gchar *command = words[0] ? words[0] : "";

  if (g_str_equal (command, "apply"))
    return gpuf_command_apply (words + 1);

  if (g_str_equal (command, "--version"))
    print_version ();
  else if (g_str_equal (command, "help") || g_strv_contains (words, "--help") ||
           g_strv_contains (words, "-h"))
    gpuf_print_help ();
  else if (g_str_equal (command, "list"))
    return gpuf_command_list (words + 1);
  else if (g_str_equal (command, "doctor"))
    return gpuf_command_doctor (words + 1);
  else
    {
      gpuf_complain ("%s", _ ("Start with apply, list or doctor. See gpu-filters --help."));
      return GPUF_EXIT_USAGE;
    }

  return GPUF_EXIT_SUCCESS;
}

int
main (G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv)
{
#ifdef G_OS_WIN32
  g_auto (GStrv) words = g_win32_get_command_line ();
#else
  g_auto (GStrv) words = g_strdupv (argv);
#endif

  init_translations ();

  return dispatch ((const gchar *const *) words + 1);
}
