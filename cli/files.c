#include "cli/files.h"

#include <errno.h>
#include <string.h>

#include <glib/gstdio.h>

#ifdef G_OS_WIN32

#include <fcntl.h>
#include <io.h>
#include <windows.h>

/* A folder's limit is 248, and a table's temporary file in a scratch folder adds 41. */
#define LONGEST_PLAIN_PATH 200

/* A virus scanner holds each new file for a moment. */
#define RENAME_TRIES    10
#define RENAME_PAUSE_US 100000

static gunichar2 *
widen (const gchar *path)
{
  g_autofree gchar *valid = g_utf8_make_valid (path, -1);

  return g_utf8_to_utf16 (valid, -1, NULL, NULL, NULL);
}

static gunichar2 *
spell_wide (const gchar *path)
{
  g_autofree gchar *spelt = gpuf_spell_path (path);

  return widen (spelt);
}

/* \\?\ lifts the limit, but only for a full path with no "." or "..". */
gchar *
gpuf_spell_path (const gchar *path)
{
  g_autofree gunichar2 *wide   = widen (path);
  const DWORD           length = GetFullPathNameW (wide, 0, NULL, NULL);
  g_autofree gunichar2 *buffer = g_new0 (gunichar2, length + 1);
  g_autofree gchar     *full   = NULL;

  if (MAX (length, wcslen (wide)) > LONGEST_PLAIN_PATH &&
      GetFullPathNameW (wide, length, buffer, NULL) > 0)
    full = g_utf16_to_utf8 (buffer, -1, NULL, NULL, NULL);

  if (! full || g_str_has_prefix (full, "\\\\?\\") || g_str_has_prefix (full, "\\\\.\\"))
    return g_strdup (path);

  return g_str_has_prefix (full, "\\\\") ? g_strconcat ("\\\\?\\UNC", full + 1, NULL)
                                         : g_strconcat ("\\\\?\\", full, NULL);
}

/* Letter by letter, as NTFS does: ß and ss are two names. */
gchar *
gpuf_fold_name (const gchar *name)
{
  GString *folded = g_string_new (NULL);

  for (; *name; name = g_utf8_next_char (name))
    g_string_append_unichar (folded, g_unichar_toupper (g_utf8_get_char (name)));

  return g_string_free (folded, FALSE);
}

static gboolean
has_attribute (const gunichar2 *path, DWORD attribute)
{
  const DWORD attributes = GetFileAttributesW (path);

  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute) != 0;
}

/* OneDrive's files are reparse points too, but stand for no other name. */
static gboolean
is_link (const gchar *path)
{
  g_autofree gunichar2 *wide = spell_wide (path);
  WIN32_FIND_DATAW      entry;
  HANDLE                search;

  if (! has_attribute (wide, FILE_ATTRIBUTE_REPARSE_POINT))
    return FALSE;

  search = FindFirstFileW (wide, &entry);

  return search != INVALID_HANDLE_VALUE && FindClose (search) &&
         (entry.dwReserved0 == 0 || IsReparseTagNameSurrogate (entry.dwReserved0));
}

gboolean
gpuf_file_test (const gchar *path, GFileTest test)
{
  g_autofree gchar *spelt = gpuf_spell_path (path);

  return g_file_test (spelt, test) || ((test & G_FILE_TEST_IS_SYMLINK) && is_link (path));
}

gboolean
gpuf_file_is_marked_hidden (const gchar *path)
{
  g_autofree gunichar2 *wide = spell_wide (path);

  return has_attribute (wide, FILE_ATTRIBUTE_HIDDEN);
}

void
gpuf_file_mark_hidden (const gchar *path)
{
  g_autofree gunichar2 *wide = spell_wide (path);

  SetFileAttributesW (wide, FILE_ATTRIBUTE_HIDDEN);
}

static gboolean
read_names (const gchar *path, GPtrArray *names, GError **error)
{
  g_autofree gchar     *all  = g_build_filename (path, "*", NULL);
  g_autofree gunichar2 *wide = spell_wide (all);
  WIN32_FIND_DATAW      entry;
  const HANDLE          search = FindFirstFileW (wide, &entry);
  g_autofree gchar     *text   = NULL;
  DWORD                 cause;

  for (gboolean more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW (search, &entry))
    {
      g_autofree gchar *name = g_utf16_to_utf8 (entry.cFileName, -1, NULL, NULL, NULL);

      if (name && ! g_str_equal (name, ".") && ! g_str_equal (name, ".."))
        g_ptr_array_add (names, g_steal_pointer (&name));
    }

  cause = GetLastError ();
  if (search != INVALID_HANDLE_VALUE)
    FindClose (search);

  /* An empty drive has not even ".". */
  if (cause == ERROR_NO_MORE_FILES || cause == ERROR_FILE_NOT_FOUND)
    return TRUE;

  text = g_win32_error_message ((gint) cause);
  g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_FAILED, text);
  return FALSE;
}

FILE *
gpuf_file_create (const gchar *path)
{
  g_autofree gunichar2 *wide = spell_wide (path);
  const HANDLE file = CreateFileW (wide, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                                   CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);

  if (file != INVALID_HANDLE_VALUE)
    return _fdopen (_open_osfhandle ((gintptr) file, _O_WRONLY | _O_NOINHERIT), "wb");

  errno = GetLastError () == ERROR_DISK_FULL ? ENOSPC : EACCES;
  return NULL;
}

gboolean
gpuf_file_rename (const gchar *from, const gchar *to)
{
  g_autofree gchar *old_name = gpuf_spell_path (from);
  g_autofree gchar *new_name = gpuf_spell_path (to);

  for (gint i = 1; g_rename (old_name, new_name) != 0; i++)
    {
      if (errno != EACCES || i == RENAME_TRIES)
        return FALSE;
      g_usleep (RENAME_PAUSE_US);
    }

  return TRUE;
}

#else

gchar *
gpuf_spell_path (const gchar *path)
{
  return g_strdup (path);
}

gchar *
gpuf_fold_name (const gchar *name)
{
  return g_strdup (name);
}

gboolean
gpuf_file_test (const gchar *path, GFileTest test)
{
  return g_file_test (path, test);
}

gboolean
gpuf_file_is_marked_hidden (G_GNUC_UNUSED const gchar *path)
{
  return FALSE;
}

void
gpuf_file_mark_hidden (G_GNUC_UNUSED const gchar *path)
{
}

static gboolean
read_names (const gchar *path, GPtrArray *names, GError **error)
{
  g_autoptr (GDir) listing = g_dir_open (path, 0, error);

  for (const gchar *name; listing && (name = g_dir_read_name (listing));)
    g_ptr_array_add (names, g_strdup (name));

  return listing != NULL;
}

FILE *
gpuf_file_create (const gchar *path)
{
  return g_fopen (path, "wb");
}

gboolean
gpuf_file_rename (const gchar *from, const gchar *to)
{
  return g_rename (from, to) == 0;
}

#endif

static gint
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const gchar *const *) a, *(const gchar *const *) b);
}

GPtrArray *
gpuf_list_folder (const gchar *path, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  if (! read_names (path, names, error))
    return NULL;

  g_ptr_array_sort (names, compare_names);
  return g_steal_pointer (&names);
}
