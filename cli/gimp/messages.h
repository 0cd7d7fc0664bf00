/* Making sense of what GIMP prints, which it does in English. */

#pragma once

#include <glib.h>

/* The first group of the pattern in the text, or NULL. */
gchar *gpuf_match (const gchar *pattern, const gchar *text);

/* The cause in an error of Script-Fu's, translated if it is one of GPU Filters' own. */
gchar *gpuf_message_get_cause (const gchar *error);

/* What a plug-in would have shown in a message box, or NULL for any other line. */
gchar *gpuf_message_get_warning (const gchar *line);

gboolean gpuf_message_tells_of_no_exporter (const gchar *cause);

/* GIMP's loaders make up the rest of a damaged picture, say so, and report success. */
gboolean gpuf_message_tells_of_damage (const gchar *line);
