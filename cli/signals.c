#define _DEFAULT_SOURCE

#include "cli/signals.h"

#include <signal.h>

#ifdef G_OS_UNIX
#include <glib-unix.h>
#endif

static gint stop_signal; /* atomic */

#ifdef G_OS_UNIX
static gboolean
note_signal (gpointer number)
{
  g_atomic_int_set (&stop_signal, GPOINTER_TO_INT (number));
  return G_SOURCE_CONTINUE;
}
#endif

void
gpuf_catch_stop_signals (void)
{
#ifdef G_OS_UNIX
  g_unix_signal_add (SIGINT, note_signal, GINT_TO_POINTER (SIGINT));
  g_unix_signal_add (SIGTERM, note_signal, GINT_TO_POINTER (SIGTERM));
  signal (SIGPIPE, SIG_IGN);
  signal (SIGXFSZ, SIG_IGN);

  /* Under nohup it stays ignored. */
  if (signal (SIGHUP, SIG_IGN) != SIG_IGN)
    g_unix_signal_add (SIGHUP, note_signal, GINT_TO_POINTER (SIGHUP));
#endif
}

gint
gpuf_get_stop_signal (void)
{
  return g_atomic_int_get (&stop_signal);
}
