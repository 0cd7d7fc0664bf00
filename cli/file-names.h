/* What a file's name says. */

#pragma once

#include <glib.h>

/* What follows the last dot of the file's name, or "". */
const gchar *gpuf_get_extension (const gchar *path);

/* The name without its folder and extension. */
gchar *gpuf_get_stem (const gchar *path);

/* Puts the input's stem in place of each {}. */
gchar *gpuf_expand_name (const gchar *pattern, const gchar *input);

/* In any case. The list ends with NULL. */
gboolean gpuf_extension_is_among (const gchar *extension, const gchar *const *list);

gboolean gpuf_extension_is_raw (const gchar *extension);

/* Where a path leads, through any symbolic links, even if there is no file there yet. */
gchar *gpuf_resolve_path (const gchar *path);

/* The same for every name of one file, and NULL if there is no such file. */
gchar *gpuf_identify_file (const gchar *path);
