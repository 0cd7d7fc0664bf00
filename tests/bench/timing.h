/* The one way in which everything is timed. */

#pragma once

#include <glib.h>

/* Runs once, and returns the seconds taken, or a negative number with an error. */
typedef gdouble (*BenchRunFunc) (gpointer data, GError **error);

#define BENCH_USUAL_SECONDS 0.1

/* Warms up, then returns the median of the 3 to 31 runs that fill the given time, or a negative
 * number with an error.
 */
gdouble bench_time (BenchRunFunc run, gpointer data, gdouble enough_seconds, GError **error);
