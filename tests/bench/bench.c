#include <string.h>

#include "tests/bench/bench.h"
#include "tests/bench/check.h"
#include "tests/bench/timing.h"

#define QUICK_SECONDS     0.005
#define N_BANDS           16
#define SLOW_BAND_SECONDS 0.002

typedef struct
{
  GpufResident       *resident;
  const GpufSettings *settings;
  GpufRect            region;
} Run;

gboolean
bench_wants (const Bench *bench, const gchar *name)
{
  for (gchar **pattern = bench->patterns; pattern && *pattern; pattern++)
    if (g_pattern_match_simple (*pattern, name))
      return TRUE;

  return ! bench->patterns;
}

void
bench_unload (Bench *bench)
{
  g_clear_pointer (&bench->resident, gpuf_resident_free);
  g_clear_pointer (&bench->picture, bench_picture_free);
}

gboolean
bench_load_picture (Bench *bench, const BenchShape *shape, GError **error)
{
  if (! bench->picture || ! bench_picture_has_shape (bench->picture, shape))
    {
      bench_unload (bench);
      bench->picture = bench_picture_new (shape, bench->photo_path, error);
    }

  return bench->picture != NULL;
}

static gboolean
load_resident (Bench *bench, const BenchShape *shape, GError **error)
{
  if (! bench_load_picture (bench, shape, error))
    return FALSE;

  if (! bench->resident)
    {
      const GpufSource source = { .pixels = bench->picture->pixels,
                                  .stride = bench->picture->stride };

      bench->resident = gpuf_resident_new (bench->device, shape->format, shape->width,
                                           shape->height, &source, error);
    }

  return bench->resident != NULL;
}

static gdouble
run_filter (gpointer data, GError **error)
{
  const Run *run = data;

  return gpuf_resident_filter (run->resident, run->settings, &run->region, NULL, error)
             ? gpuf_resident_get_seconds (run->resident)
             : -1;
}

static gboolean
narrow_if_slow (Run *run, GError **error)
{
  Run     band    = *run;
  gdouble seconds = G_MAXDOUBLE;

  /* A first run may be slow only because it loads its kernel. */
  band.region.height = MAX (run->region.height / N_BANDS, 1);
  for (gint i = 0; i < 2 && seconds > SLOW_BAND_SECONDS; i++)
    seconds = run_filter (&band, error);

  if (seconds > SLOW_BAND_SECONDS)
    *run = band;

  return seconds >= 0;
}

static gdouble
check_and_time (Bench *bench, BenchEffort effort, BenchResult *result, BenchCorner *corner,
                GError **error)
{
  const BenchCase *subject = &result->subject;
  Run              run     = { .settings = &subject->settings,
                               .region   = { 0, 0, subject->shape.width, subject->shape.height } };

  if (! load_resident (bench, &subject->shape, error))
    return -1;

  run.resident = bench->resident;
  if (bench->once)
    return run_filter (&run, error);

  /* A band stands for the whole only where the window, not the halo, is the cost. */
  if (effort == BENCH_QUICK && bench_get_growth (subject->settings.filter) == 2 &&
      ! gpuf_settings_approximate (&subject->settings) && ! narrow_if_slow (&run, error))
    return -1;

  if (run_filter (&run, error) < 0 ||
      ! bench_check (bench, subject, &run.region, effort, corner, error))
    return -1;

  result->scaled = run.region.height < subject->shape.height;
  return bench_time (run_filter, &run, effort == BENCH_QUICK ? QUICK_SECONDS : BENCH_USUAL_SECONDS,
                     error) *
         subject->shape.height / run.region.height;
}

void
bench_measure (Bench *bench, const gchar *name, BenchEffort effort, BenchResult *result,
               BenchCorner *corner)
{
  g_autoptr (GError) error    = NULL;
  g_autofree gchar *full_name = bench->size && ! strstr (name, ":size=")
                                    ? g_strconcat (name, ":size=", bench->size, NULL)
                                    : g_strdup (name);

  *result = (BenchResult){ 0 };
  bench->n_measured++;
  g_printerr ("%s: ", full_name);

  if (bench_case_parse (&result->subject, full_name, &error))
    result->seconds = check_and_time (bench, effort, result, corner, &error);

  if (error)
    {
      g_snprintf (result->failure, sizeof result->failure, "FAILED: %s", error->message);
      g_printerr ("%s\n", result->failure);
      result->seconds = 0;
      bench->n_failed++;
    }
  else
    g_printerr ("%.3f ms\n", result->seconds * 1e3);
}
