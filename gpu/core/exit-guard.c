/* Windows ends the other threads before it detaches any DLL, so there a handler is needless, and
 * could wait for ever. Elsewhere they run on. The handler takes no lock and joins no thread.
 */

#include "gpu/core/exit-guard.h"

#include <stdlib.h>

/* In case the driver hangs, or this is a forked child without those threads. */
#define MOST_MILLISECONDS 10000

static gint exiting;  /* atomic */
static gint n_inside; /* atomic */

#ifdef G_OS_WIN32
static void
add_handler (G_GNUC_UNUSED gint *is_added)
{
}
#else
static void
close_gate (void)
{
  g_atomic_int_set (&exiting, TRUE);
  for (gint i = 0; i < 10 * MOST_MILLISECONDS && g_atomic_int_get (&n_inside) > 0; i++)
    g_usleep (100);
}

static void
add_handler (gint *is_added)
{
  if (g_atomic_int_compare_and_exchange (is_added, FALSE, TRUE))
    (void) atexit (close_gate);
}
#endif

gboolean
gpuf_exit_guard_enter (void)
{
  static gint is_added; /* atomic */

  add_handler (&is_added);

  g_atomic_int_inc (&n_inside);
  if (! g_atomic_int_get (&exiting))
    return TRUE;

  gpuf_exit_guard_leave ();
  return FALSE;
}

void
gpuf_exit_guard_leave (void)
{
  g_atomic_int_add (&n_inside, -1);
}

void
gpuf_exit_guard_follow_driver (GpufDriverStage stage)
{
  static gint is_added[GPUF_N_DRIVER_STAGES]; /* atomic */

  add_handler (&is_added[stage]);
}
