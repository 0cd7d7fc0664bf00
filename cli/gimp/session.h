/* A headless GIMP that runs Script-Fu, and tells what happens. One thread at a time may use it. */

#pragma once

#include "cli/gimp/gimp.h"

typedef struct GpufSession GpufSession;

/* The event is the first argument of the script's `tell`, or NULL for a line of GIMP's own. */
typedef void (*GpufListener) (const gchar *event, const gchar *text, gpointer data);

/* Starts it on a script, which may use what the .scm files define. The variable is NAME=VALUE, or
 * NULL.
 */
GpufSession *gpuf_session_new (const GpufGimp *gimp, const gchar *script, const gchar *variable,
                               GError **error);

/* Waits for GIMP to quit. */
void gpuf_session_free (GpufSession *session);

/* For a script that calls `serve`. */
void gpuf_session_send (GpufSession *session, const gchar *text);

/* Until the event "finished". Fails, with GIMP's last words, if GIMP ends first. */
gboolean gpuf_session_listen (GpufSession *session, GpufListener listener, gpointer data,
                              GError **error);

/* Any thread may call this. */
void gpuf_session_kill (GpufSession *session);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufSession, gpuf_session_free)
