/* Windows' shells leave * and ? to the command. Elsewhere they are parts of a name like any other.
 */

#pragma once

#include <glib.h>

gboolean gpuf_has_wildcards (const gchar *word);

/* The paths that match, sorted and without hidden files; or the word itself, if none does. */
GPtrArray *gpuf_expand_wildcards (const gchar *word);
