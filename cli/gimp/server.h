/* A batch's one GIMP. It starts when a file first needs it, and again if it goes down. */

#pragma once

#include "cli/gimp/session.h"

typedef struct GpufServer GpufServer;

/* Borrows the choice, which is as for gpuf_gimp_find(). */
GpufServer *gpuf_server_new (const gchar *choice);
void        gpuf_server_free (GpufServer *server);

/* The calls below are for the thread that has taken it. */
void gpuf_server_take (GpufServer *server);
void gpuf_server_release (GpufServer *server);

/* Evaluates an expression. Fails only if GIMP is missing or goes down: an error in the expression
 * is the event "failed".
 */
gboolean gpuf_server_call (GpufServer *server, const gchar *expression, GpufListener listener,
                           gpointer data, GError **error);

/* Once a call has succeeded. */
const GpufGimp *gpuf_server_get_gimp (const GpufServer *server);

/* GIMP keeps what it has worked out about a colour profile, grows slower with each, and can apply
 * it to the wrong picture. So one GIMP serves only one kind of picture with a profile. NULL is a
 * kind like no other. Returns TRUE if GIMP had to go, and the picture must be loaded again.
 */
gboolean gpuf_server_meet_profile (GpufServer *server, const gchar *kind);

/* For a process about to exit. Any thread may call this. */
void gpuf_server_abandon (GpufServer *server);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufServer, gpuf_server_free)
