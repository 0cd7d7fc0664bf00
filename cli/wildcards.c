#include "cli/wildcards.h"

#include <string.h>

#include "cli/files.h"

static const gchar *
find_wildcard (G_GNUC_UNUSED const gchar *word)
{
#ifdef G_OS_WIN32
  return strpbrk (word + (g_str_has_prefix (word, "\\\\?\\") ? 4 : 0), "*?");
#else
  return NULL;
#endif
}

gboolean
gpuf_has_wildcards (const gchar *word)
{
  return find_wildcard (word) != NULL;
}

/* One part of the path at a time, from the left. */
static void
add_matches (const gchar *word, GPtrArray *paths)
{
  const gchar      *start     = find_wildcard (word);
  const gchar      *rest      = start ? start + strcspn (start, "/\\") : NULL;
  g_autofree gchar *folder    = NULL;
  g_autofree gchar *part      = NULL;
  g_autofree gchar *pattern   = NULL;
  g_autoptr (GPtrArray) names = NULL;

  if (! start)
    {
      if (gpuf_file_test (word, G_FILE_TEST_EXISTS))
        g_ptr_array_add (paths, g_strdup (word));
      return;
    }

  while (start > word && ! strchr ("/\\:", start[-1]))
    start--;

  folder  = g_strndup (word, (gsize) (start - word));
  part    = g_strndup (start, (gsize) (rest - start));
  pattern = gpuf_fold_name (part);
  names   = gpuf_list_folder (*folder ? folder : ".", NULL);

  for (guint i = 0; names && i < names->len; i++)
    {
      const gchar      *name   = g_ptr_array_index (names, i);
      g_autofree gchar *folded = gpuf_fold_name (name);
      g_autofree gchar *match  = g_strconcat (folder, name, NULL);
      g_autofree gchar *next   = g_strconcat (match, rest, NULL);

      if (g_pattern_match_simple (pattern, folded) && (name[0] != '.' || pattern[0] == '.') &&
          ! gpuf_file_is_marked_hidden (match))
        add_matches (next, paths);
    }
}

GPtrArray *
gpuf_expand_wildcards (const gchar *word)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  if (gpuf_has_wildcards (word))
    add_matches (word, paths);
  if (paths->len == 0)
    g_ptr_array_add (paths, g_strdup (word));

  return paths;
}
