/* The calls on users' files, which on Windows need more than GLib's: its paths end at 260
 * characters, and it knows of no links there.
 */

#pragma once

#include <stdio.h>

#include <glib.h>

/* The path as it must be given to GLib or the system, with room for a scratch folder below it. */
gchar *gpuf_spell_path (const gchar *path);

/* The same for any two names that the system takes for one. */
gchar *gpuf_fold_name (const gchar *name);

gboolean gpuf_file_test (const gchar *path, GFileTest test);

/* By Windows' attribute. Elsewhere the name tells. */
gboolean gpuf_file_is_marked_hidden (const gchar *path);
void     gpuf_file_mark_hidden (const gchar *path);

/* The names in it, sorted. */
GPtrArray *gpuf_list_folder (const gchar *path, GError **error);

/* These two tell of a failure in errno. The new file can be moved while it is open. */
FILE    *gpuf_file_create (const gchar *path);
gboolean gpuf_file_rename (const gchar *from, const gchar *to);
