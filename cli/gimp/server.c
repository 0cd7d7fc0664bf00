#include "cli/gimp/server.h"

#include <glib/gi18n-lib.h>

struct GpufServer
{
  const gchar *choice;
  GMutex       turn;
  GpufGimp    *gimp;
  GError      *failure; /* to start, which is not tried again */
  gboolean     has_met_profile;
  gchar       *kind;

  GMutex       mutex; /* for changing these, and for reading them out of turn */
  GpufSession *session;
};

GpufServer *
gpuf_server_new (const gchar *choice)
{
  GpufServer *server = g_new0 (GpufServer, 1);

  server->choice = choice;
  g_mutex_init (&server->turn);
  g_mutex_init (&server->mutex);

  return server;
}

static void
stop (GpufServer *server)
{
  GpufSession *session;

  g_mutex_lock (&server->mutex);
  session = g_steal_pointer (&server->session);
  g_mutex_unlock (&server->mutex);

  g_clear_pointer (&session, gpuf_session_free);
  server->has_met_profile = FALSE;
  g_clear_pointer (&server->kind, g_free);
}

void
gpuf_server_free (GpufServer *server)
{
  stop (server);
  g_clear_pointer (&server->gimp, gpuf_gimp_free);
  g_clear_error (&server->failure);
  g_mutex_clear (&server->turn);
  g_mutex_clear (&server->mutex);
  g_free (server);
}

void
gpuf_server_take (GpufServer *server)
{
  g_mutex_lock (&server->turn);
}

void
gpuf_server_release (GpufServer *server)
{
  g_mutex_unlock (&server->turn);
}

static void
hear_nothing (G_GNUC_UNUSED const gchar *event, G_GNUC_UNUSED const gchar *text,
              G_GNUC_UNUSED gpointer data)
{
}

static void
start (GpufServer *server)
{
  if (! server->gimp)
    server->gimp = gpuf_gimp_find (server->choice, &server->failure);
  if (! server->gimp)
    {
      g_prefix_error (&server->failure, "%s ",
                      _ ("The file is not a picture, or its format needs GIMP."));
      return;
    }

  /* babl would carry what it has learnt of one file's profile into every later GIMP. */
  g_mutex_lock (&server->mutex);
  server->session =
      gpuf_session_new (server->gimp, "(serve)\n", "BABL_INHIBIT_CACHE=1", &server->failure);
  g_mutex_unlock (&server->mutex);

  if (server->session &&
      ! gpuf_session_listen (server->session, hear_nothing, NULL, &server->failure))
    stop (server);
}

gboolean
gpuf_server_call (GpufServer *server, const gchar *expression, GpufListener listener, gpointer data,
                  GError **error)
{
  if (! server->session && ! server->failure)
    start (server);

  if (server->failure)
    {
      g_propagate_error (error, g_error_copy (server->failure));
      return FALSE;
    }

  gpuf_session_send (server->session, expression);
  gpuf_session_send (server->session, "\n");
  if (gpuf_session_listen (server->session, listener, data, error))
    return TRUE;

  stop (server);
  return FALSE;
}

const GpufGimp *
gpuf_server_get_gimp (const GpufServer *server)
{
  return server->gimp;
}

gboolean
gpuf_server_meet_profile (GpufServer *server, const gchar *kind)
{
  if (server->has_met_profile && (! kind || g_strcmp0 (kind, server->kind) != 0))
    {
      stop (server);
      return TRUE;
    }

  g_free (server->kind);
  server->kind            = g_strdup (kind);
  server->has_met_profile = TRUE;

  return FALSE;
}

/* The mutex stays locked, so that no other GIMP starts. */
void
gpuf_server_abandon (GpufServer *server)
{
  g_mutex_lock (&server->mutex);
  if (server->session)
    gpuf_session_kill (server->session);
}
