#define _DEFAULT_SOURCE

#include "cli/file-names.h"

#include <stdlib.h>
#include <string.h>

#include <gio/gio.h>

#include "cli/files.h"

/* As many as Linux follows. */
#define MAX_LINKS 40

const gchar *
gpuf_get_extension (const gchar *path)
{
  const gchar *dot = strrchr (path, '.');

  return dot && ! strpbrk (dot, "/" G_DIR_SEPARATOR_S) ? dot + 1 : "";
}

gchar *
gpuf_get_stem (const gchar *path)
{
  gchar       *name      = g_path_get_basename (path);
  const gchar *extension = gpuf_get_extension (name);

  if (*extension && extension - 1 > name)
    name[extension - 1 - name] = '\0';

  return name;
}

gchar *
gpuf_expand_name (const gchar *pattern, const gchar *input)
{
  g_autofree gchar *stem = gpuf_get_stem (input);
  g_auto (GStrv) pieces  = g_strsplit (pattern, "{}", -1);

  return g_strjoinv (stem, pieces);
}

gboolean
gpuf_extension_is_among (const gchar *extension, const gchar *const *list)
{
  g_autofree gchar *lower = g_ascii_strdown (extension, -1);

  return g_strv_contains (list, lower);
}

gboolean
gpuf_extension_is_raw (const gchar *extension)
{
  static const gchar *const raw[] = { "3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf",
                                      "fff", "gpr", "iiq", "k25", "kdc", "mef", "mos", "mrw",
                                      "nef", "nrw", "orf", "pef", "raf", "raw", "rw2", "rwl",
                                      "sr2", "srf", "srw", "x3f", NULL };

  return gpuf_extension_is_among (extension, raw);
}

static gchar *
resolve_folder (const gchar *path)
{
  g_autofree gchar *folder = g_path_get_dirname (path);
  g_autofree gchar *name   = g_path_get_basename (path);

#ifdef G_OS_UNIX
  g_autofree gchar *real = realpath (folder, NULL);

  if (real)
    return g_build_filename (real, name, NULL);
#endif

  return g_canonicalize_filename (path, NULL);
}

gchar *
gpuf_resolve_path (const gchar *path)
{
  gchar *resolved = resolve_folder (path);

  for (gint i = 0; i < MAX_LINKS && gpuf_file_test (resolved, G_FILE_TEST_IS_SYMLINK); i++)
    {
      g_autofree gchar *link   = resolved;
      g_autofree gchar *folder = g_path_get_dirname (link);
      g_autofree gchar *spelt  = gpuf_spell_path (link);
      g_autofree gchar *target = g_file_read_link (spelt, NULL);
      g_autofree gchar *next   = NULL;

      if (! target)
        return g_steal_pointer (&link);

      next     = g_build_filename (g_path_is_absolute (target) ? "" : folder, target, NULL);
      resolved = resolve_folder (next);
    }

  return resolved;
}

gchar *
gpuf_identify_file (const gchar *path)
{
  g_autofree gchar *resolved = gpuf_resolve_path (path);
  g_autofree gchar *spelt    = gpuf_spell_path (resolved);
  g_autoptr (GFile) file     = g_vfs_get_file_for_path (g_vfs_get_local (), spelt);
  g_autoptr (GFileInfo) info = g_file_query_info (file, G_FILE_ATTRIBUTE_ID_FILE, 0, NULL, NULL);

  return info ? g_strdup (g_file_info_get_attribute_string (info, G_FILE_ATTRIBUTE_ID_FILE)) : NULL;
}
