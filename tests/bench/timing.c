#include <stdlib.h>

#include "tests/bench/timing.h"

#define WARM_UP_SHARE 0.2 /* lets an idle card raise its clocks */
#define MIN_RUNS      3
#define MAX_RUNS      31

/* A run this many times the given time is steady enough to need no others. */
#define LONG_SHARE 20

static int
compare_seconds (const void *a, const void *b)
{
  const gdouble first  = *(const gdouble *) a;
  const gdouble second = *(const gdouble *) b;

  return (first > second) - (first < second);
}

gdouble
bench_time (BenchRunFunc run, gpointer data, gdouble enough_seconds, GError **error)
{
  const gint64 warm_at =
      g_get_monotonic_time () + (gint64) (WARM_UP_SHARE * enough_seconds * G_USEC_PER_SEC);
  gdouble seconds[MAX_RUNS];
  gdouble total = 0;
  gsize   n     = 0;

  do
    {
      const gdouble warm_up = run (data, error);

      if (warm_up < 0 || warm_up > LONG_SHARE * enough_seconds)
        return warm_up;
    }
  while (g_get_monotonic_time () < warm_at);

  while (n < MIN_RUNS || (n < MAX_RUNS && total < enough_seconds))
    {
      seconds[n] = run (data, error);
      if (seconds[n] < 0)
        return -1;
      total += seconds[n++];
    }

  qsort (seconds, n, sizeof *seconds, compare_seconds);
  return (seconds[(n - 1) / 2] + seconds[n / 2]) / 2;
}
