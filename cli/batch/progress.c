#define _POSIX_C_SOURCE 200809L

#include "cli/batch/progress.h"

#include <stdio.h>
#include <unistd.h>

#include <glib/gi18n-lib.h>

#define BAR_WIDTH 24

/* Any sooner, the time left is a wild guess. */
#define SETTLING_SECONDS 0.5

#define CLEAR_REST_OF_LINE "\033[K"

void
gpuf_progress_bar_init (GpufProgressBar *bar, gboolean quiet)
{
  *bar = (GpufProgressBar){ .is_wanted = ! quiet && isatty (fileno (stderr)) &&
                                         g_strcmp0 (g_getenv ("TERM"), "dumb") != 0,
                            .start = g_get_monotonic_time () };
}

static gchar *
describe_time_left (gdouble elapsed, gdouble fraction)
{
  g_autofree gchar *time = NULL;
  guint             left;

  if (elapsed < SETTLING_SECONDS || fraction <= 0.0)
    return g_strdup ("");

  left = (guint) MIN (elapsed * (1.0 - fraction) / fraction + 0.99, 1e8);
  time = left < 3600 ? g_strdup_printf ("%u:%02u", left / 60, left % 60)
                     : g_strdup_printf ("%u:%02u:%02u", left / 3600, left / 60 % 60, left % 60);

  /* Translators: a time, such as 1:05 */
  return g_strdup_printf (_ ("%s left"), time);
}

void
gpuf_progress_bar_show (GpufProgressBar *bar, gdouble fraction, guint n_ended, guint n_files)
{
  const gdouble     elapsed = (gdouble) (g_get_monotonic_time () - bar->start) / G_TIME_SPAN_SECOND;
  g_autofree gchar *filled  = NULL;
  g_autofree gchar *left    = NULL;

  if (! bar->is_wanted)
    return;

  filled = g_strnfill ((gsize) (CLAMP (fraction, 0.0, 1.0) * BAR_WIDTH), '#');
  left   = describe_time_left (elapsed, fraction);

  fprintf (stderr, "\r[%-*s] %3d%%  %u/%u  %s" CLEAR_REST_OF_LINE, BAR_WIDTH, filled,
           (gint) (100 * fraction), n_ended, n_files, left);
  bar->is_shown = TRUE;
}

void
gpuf_progress_bar_hide (GpufProgressBar *bar)
{
  if (bar->is_shown)
    fputs ("\r" CLEAR_REST_OF_LINE, stderr);
  bar->is_shown = FALSE;
}
