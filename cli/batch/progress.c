#define _POSIX_C_SOURCE 200809L

#include "cli/batch/progress.h"

#include <stdio.h>

#include <glib/gi18n-lib.h>

#include "cli/output.h"

#define BAR_WIDTH 24

/* Any sooner, the time left is a wild guess. */
#define SETTLING_SECONDS 0.5

#define CLEAR_REST_OF_LINE "\033[K"

void
gpuf_progress_bar_init (GpufProgressBar *bar, gboolean quiet)
{
  /* On Windows the question also turns the console's escape sequences on. */
  *bar = (GpufProgressBar){ .is_wanted = ! quiet && g_log_writer_supports_color (fileno (stderr)) &&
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
  g_autofree gchar *line    = NULL;

  if (! bar->is_wanted)
    return;

  filled = g_strnfill ((gsize) (CLAMP (fraction, 0.0, 1.0) * BAR_WIDTH), '#');
  left   = describe_time_left (elapsed, fraction);
  line   = g_strdup_printf ("\r[%-*s] %3d%%  %u/%u  %s" CLEAR_REST_OF_LINE, BAR_WIDTH, filled,
                            (gint) (100 * fraction), n_ended, n_files, left);

  gpuf_draw (line);
  bar->is_shown = TRUE;
}

void
gpuf_progress_bar_hide (GpufProgressBar *bar)
{
  if (bar->is_shown)
    gpuf_draw ("\r" CLEAR_REST_OF_LINE);
  bar->is_shown = FALSE;
}
