#define _DEFAULT_SOURCE

#include "cli/signals.h"

#include <signal.h>

#ifdef G_OS_UNIX
#include <glib-unix.h>
#else
#include <windows.h>
#endif

static gint stop_signal; /* atomic */

#ifdef G_OS_UNIX
static gboolean
note_signal (gpointer number)
{
  g_atomic_int_set (&stop_signal, GPOINTER_TO_INT (number));
  return G_SOURCE_CONTINUE;
}
#else
/* On a thread of its own. Once the console is closing, the process ends as this returns. */
static BOOL WINAPI
note_event (DWORD event)
{
  const gboolean is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;

  g_atomic_int_set (&stop_signal, is_key ? SIGINT : SIGTERM);
  g_main_context_wakeup (NULL);
  if (! is_key)
    Sleep (INFINITE);

  return TRUE;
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
#else
  SetConsoleCtrlHandler (note_event, TRUE);
#endif
}

gint
gpuf_get_stop_signal (void)
{
  return g_atomic_int_get (&stop_signal);
}
