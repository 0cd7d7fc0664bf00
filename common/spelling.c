#include "common/spelling.h"

#include <string.h>

#include <glib/gi18n-lib.h>

#define MAX_LENGTH 40

gchar *
gpuf_normalize_name (const gchar *typed)
{
  return g_strdelimit (g_ascii_strdown (typed, -1), "_ ", '-');
}

/* Letters added, dropped, changed or swapped. */
static gsize
count_slips (const gchar *a, const gchar *b)
{
  const gsize m = MIN (strlen (a), MAX_LENGTH), n = MIN (strlen (b), MAX_LENGTH);
  gsize       slips[MAX_LENGTH + 1][MAX_LENGTH + 1] = { 0 };

  for (gsize i = 0; i <= m; i++)
    for (gsize j = 0; j <= n; j++)
      {
        slips[i][j] = i == 0 || j == 0 ? i + j
                                       : MIN (MIN (slips[i - 1][j], slips[i][j - 1]) + 1,
                                              slips[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
        if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
          slips[i][j] = MIN (slips[i][j], slips[i - 2][j - 2] + 1);
      }

  return slips[m][n];
}

/* A part of a name, such as "blur", is as near as two slips. */
static gsize
measure_distance (const gchar *typed, const gchar *name)
{
  const gsize slips = count_slips (typed, name);

  if (slips <= MAX (strlen (typed) / 3, 1))
    return slips;

  return strlen (typed) >= 3 && (strstr (name, typed) || strstr (typed, name)) ? 2 : G_MAXSIZE;
}

void
gpuf_add_suggestion (GError **error, const gchar *typed, const GPtrArray *names,
                     const gchar *prefix)
{
  g_autofree gchar *plain     = gpuf_normalize_name (typed);
  g_autoptr (GString) nearest = g_string_new (NULL);
  g_autofree gchar *question  = NULL;
  g_autofree gchar *message   = NULL;
  gsize             least     = G_MAXSIZE - 1;

  for (guint i = 0; i < names->len; i++)
    {
      const gchar *name     = g_ptr_array_index (names, i);
      const gsize  distance = measure_distance (plain, name);

      if (distance < least)
        g_string_truncate (nearest, 0);
      if (distance <= least)
        g_string_append_printf (nearest, "%s%s%s", nearest->len > 0 ? ", " : "", prefix, name);
      least = MIN (least, distance);
    }

  if (nearest->len == 0 || ! error || ! *error)
    return;

  question          = g_strdup_printf (_ ("Did you mean %s?"), nearest->str);
  message           = (*error)->message;
  (*error)->message = g_strjoin (" ", message, question, NULL);
}
