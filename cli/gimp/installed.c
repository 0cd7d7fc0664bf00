#include "cli/gimp/installed.h"

#ifdef G_OS_WIN32

#include <string.h>

#include <windows.h>

#include "cli/files.h"

#define CONSOLE_PREFIX "gimp-console-3."
#define UNINSTALL_KEY  L"Software\\Microsoft\\Windows\\CurrentVersion\\Uninstall"
#define KEY_PREFIX     L"GIMP-3"
#define LONGEST_KEY    256

static gint
get_minor_version (const gchar *program)
{
  return (gint) g_ascii_strtoll (g_strrstr (program, CONSOLE_PREFIX) + strlen (CONSOLE_PREFIX),
                                 NULL, 10);
}

static gint
compare_versions (gconstpointer a, gconstpointer b)
{
  return get_minor_version (*(const gchar *const *) b) -
         get_minor_version (*(const gchar *const *) a);
}

static gboolean
is_same_path (gconstpointer a, gconstpointer b)
{
  g_autofree gchar *first  = gpuf_fold_name (a);
  g_autofree gchar *second = gpuf_fold_name (b);

  return g_str_equal (first, second);
}

static void
search_bin (GPtrArray *found, const gchar *bin)
{
  g_autoptr (GPtrArray) names = gpuf_list_folder (bin, NULL);

  for (guint i = 0; names && i < names->len; i++)
    {
      const gchar      *name = g_ptr_array_index (names, i);
      g_autofree gchar *path = g_build_filename (bin, name, NULL);

      if (g_pattern_match_simple (CONSOLE_PREFIX "*.exe", name) &&
          ! g_ptr_array_find_with_equal_func (found, path, is_same_path, NULL))
        g_ptr_array_add (found, g_steal_pointer (&path));
    }
}

static void
search_installation (GPtrArray *found, const gchar *folder)
{
  g_autofree gchar *bin = g_build_filename (folder, "bin", NULL);

  search_bin (found, bin);
}

/* A stable GIMP is GIMP-3_is1 there, and one in development GIMP-3.1_is1 or the like. */
static void
search_registry (GPtrArray *found, HKEY root)
{
  gunichar2 name[LONGEST_KEY], wide[MAX_PATH];
  HKEY      list;

  if (RegOpenKeyExW (root, UNINSTALL_KEY, 0, KEY_READ, &list) != ERROR_SUCCESS)
    return;

  for (DWORD i = 0; RegEnumKeyW (list, i, name, LONGEST_KEY) == ERROR_SUCCESS; i++)
    {
      g_autofree gchar *folder = NULL;
      DWORD             size   = sizeof wide;

      if (wcsncmp (name, KEY_PREFIX, wcslen (KEY_PREFIX)) == 0 &&
          RegGetValueW (list, name, L"InstallLocation", RRF_RT_REG_SZ, NULL, wide, &size) ==
              ERROR_SUCCESS)
        folder = g_utf16_to_utf8 (wide, -1, NULL, NULL, NULL);

      if (folder && *folder)
        search_installation (found, folder);
    }

  RegCloseKey (list);
}

static void
search_programs (GPtrArray *found, const gchar *variable, const gchar *below)
{
  const gchar      *base      = g_getenv (variable);
  g_autofree gchar *parent    = base ? g_build_filename (base, below, NULL) : NULL;
  g_autoptr (GPtrArray) names = parent ? gpuf_list_folder (parent, NULL) : NULL;

  for (guint i = 0; names && i < names->len; i++)
    {
      const gchar      *name   = g_ptr_array_index (names, i);
      g_autofree gchar *folder = g_build_filename (parent, name, NULL);

      if (g_ascii_strncasecmp (name, "gimp", 4) == 0)
        search_installation (found, folder);
    }
}

GPtrArray *
gpuf_list_installed_gimps (void)
{
  GPtrArray *found = g_ptr_array_new_with_free_func (g_free);

  search_registry (found, HKEY_CURRENT_USER);
  search_registry (found, HKEY_LOCAL_MACHINE);
  search_programs (found, "LOCALAPPDATA", "Programs");
  search_programs (found, "ProgramFiles", "");
  g_ptr_array_sort (found, compare_versions);

  return found;
}

gchar *
gpuf_find_console_program (const gchar *choice)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func (g_free);
  g_autofree gchar *program   = g_find_program_in_path (choice);
  g_autofree gchar *bin       = program ? g_path_get_dirname (program) : NULL;

  if (g_file_test (choice, G_FILE_TEST_IS_DIR))
    {
      search_installation (found, choice);
      search_bin (found, choice);
    }
  else if (bin && ! strstr (program + strlen (bin), "console"))
    search_bin (found, bin);

  g_ptr_array_sort (found, compare_versions);

  return g_strdup (found->len > 0 ? g_ptr_array_index (found, 0) : choice);
}

#else

GPtrArray *
gpuf_list_installed_gimps (void)
{
  return g_ptr_array_new_with_free_func (g_free);
}

gchar *
gpuf_find_console_program (const gchar *choice)
{
  return g_strdup (choice);
}

#endif
