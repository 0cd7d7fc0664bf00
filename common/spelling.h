/* Names as people type them. */

#pragma once

#include <glib.h>

/* In lower case, with hyphens for underscores and spaces. */
gchar *gpuf_normalize_name (const gchar *typed);

/* Ends the error's message with the names that are nearest, if any is near. */
void gpuf_add_suggestion (GError **error, const gchar *typed, const GPtrArray *names,
                          const gchar *prefix);
