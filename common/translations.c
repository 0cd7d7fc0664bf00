#include "common/translations.h"

#include <string.h>

#include <libintl.h>

#ifdef G_OS_WIN32
#include <windows.h>
#endif

/* Its address lies in the file that this code is linked into. */
static const gchar landmark[] = GETTEXT_PACKAGE;

#ifdef G_OS_WIN32

#define LONGEST_PATH 32768

static gchar *
find_own_file (void)
{
  g_autofree gunichar2 *path = g_new0 (gunichar2, LONGEST_PATH);
  HMODULE               module;

  if (! GetModuleHandleExA (GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                            landmark, &module) ||
      GetModuleFileNameW (module, path, LONGEST_PATH) == 0)
    return NULL;

  return g_utf16_to_utf8 (path, -1, NULL, NULL, NULL);
}

#else

/* dladdr() would need libdl, which an AppImage may lack. Each line is START-END ... PATH. */
static gchar *
find_own_file (void)
{
  g_autofree gchar *maps = NULL;
  g_auto (GStrv) lines   = g_file_get_contents ("/proc/self/maps", &maps, NULL, NULL)
                               ? g_strsplit (maps, "\n", -1)
                               : NULL;

  for (gsize i = 0; lines && lines[i]; i++)
    {
      gchar        *dash  = NULL;
      const guint64 start = g_ascii_strtoull (lines[i], &dash, 16);

      if (*dash == '-' && start <= (guintptr) landmark &&
          (guintptr) landmark < g_ascii_strtoull (dash + 1, NULL, 16))
        return g_strdup (strchr (lines[i], '/'));
    }

  return NULL;
}

#endif

static gchar *
take_if_there (gchar *folder)
{
  if (! g_file_test (folder, G_FILE_TEST_IS_DIR))
    g_clear_pointer (&folder, g_free);

  return folder;
}

gchar *
gpuf_find_translations (void)
{
  static const gchar *const nearby[] = { "../plug-in/locale", "../plug-ins/gpu-filters/locale",
                                         "../locale" };

  g_autofree gchar *file  = find_own_file ();
  g_autofree gchar *here  = file ? g_path_get_dirname (file) : NULL;
  gchar            *found = NULL;

  for (gsize i = 0; here && ! found && i < G_N_ELEMENTS (nearby); i++)
    found = take_if_there (g_canonicalize_filename (nearby[i], here));

  return found ? found
               : take_if_there (
                     g_build_filename (g_get_user_data_dir (), "gpu-filters", "locale", NULL));
}

void
gpuf_bind_translations (const gchar *folder)
{
#ifdef G_OS_WIN32
  /* The narrow call would read the name in the system's code page. */
  g_autofree gunichar2 *wide = g_utf8_to_utf16 (folder, -1, NULL, NULL, NULL);

  wbindtextdomain (GETTEXT_PACKAGE, wide);
#else
  bindtextdomain (GETTEXT_PACKAGE, folder);
#endif
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
}
