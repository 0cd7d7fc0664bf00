#include "cli/gimp/messages.h"

#include <glib/gi18n-lib.h>

gchar *
gpuf_match (const gchar *pattern, const gchar *text)
{
  g_autoptr (GRegex) regex     = g_regex_new (pattern, 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, text, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

gchar *
gpuf_message_get_cause (const gchar *error)
{
  g_autoptr (GRegex) wrapping = g_regex_new (
      "\\([^()]*script\\.scm : [0-9]+\\) ?|Procedure execution of \\S+ failed[a-z ]*:? ?", 0, 0,
      NULL);
  g_autofree gchar *cause = g_regex_replace_literal (wrapping, error, -1, 0, "", 0, NULL);

  return g_strdup (*g_strstrip (cause) ? _ (cause) : cause);
}

gchar *
gpuf_message_get_warning (const gchar *line)
{
  return gpuf_match ("^[^:]+-Warning: (.+)", line);
}

gboolean
gpuf_message_tells_of_damage (const gchar *line)
{
  return g_regex_match_simple ("Premature end|may be corrupt|Premature EOF", line, 0, 0);
}

gboolean
gpuf_message_tells_of_no_exporter (const gchar *cause)
{
  return g_regex_match_simple ("Unknown file type|unbound variable: +file-|cannot open display",
                               cause, 0, 0);
}
