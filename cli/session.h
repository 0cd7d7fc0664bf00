/* Running Script-Fu in headless GIMP, and hearing what it says. */

#pragma once

#include "cli/gimp.h"

typedef struct GpufSession GpufSession;

/* The event is the first argument of the script's `tell`, or NULL for a line of GIMP's own. */
typedef void (*GpufListener) (const gchar *event, const gchar *text, gpointer data);

/* Borrows the GIMP. From here on, Ctrl-C ends a run rather than the process. */
GpufSession *gpuf_session_new (const GpufGimp *gimp, GError **error);
void         gpuf_session_free (GpufSession *session);

/* A path by which GIMP reaches the file, with a plain name whatever the file's own holds. */
gchar *gpuf_session_alias (GpufSession *session, const gchar *path, const gchar *plain_name,
                           GError **error);

/* The script may use what the .scm files define. The variable is NAME=VALUE, or NULL. Fails, with
 * GIMP's last words, unless the script ran to its end.
 */
gboolean gpuf_session_run (GpufSession *session, const gchar *script, const gchar *variable,
                           GpufListener listener, gpointer data, GError **error);

/* The signal that asked the command to stop, or 0. */
gint gpuf_session_get_signal (const GpufSession *session);

/* Removes a folder and the files in it. */
void gpuf_remove_scratch (const gchar *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufSession, gpuf_session_free)
