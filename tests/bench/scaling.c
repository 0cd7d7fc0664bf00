/* Time and memory per pixel at 240 megapixels, beside their values at 24. */

#include <string.h>
#include <unistd.h>

#include "tests/bench/bench.h"
#include "tests/bench/runtime.h"

#define LARGE_SIZE "20000x12000"
#define MAX_GROWTH 1.3

static const gchar *const names[] = {
  "bilateral:u8:rgb",
  "box-blur:u8:rgba:radius=15",
  "local-statistics:u8:grey",
  "sobel:u8:grey",
  "adaptive-threshold:u8:grey",
  "canny:u8:grey:sigma=0",
  "integral-image:u8:grey",
  "gaussian-blur:u8:grey",
  "guided:u8:grey",
  "median:u8:grey:radius=15",
};

typedef struct
{
  BenchResult result;
  gdouble     seconds; /* these two are per pixel */
  gdouble     bytes;
} Cost;

/* 0 where it cannot be known. */
static gdouble
get_used_memory (GpufDevice device)
{
  g_autofree gchar *pages = NULL;

  if (device == GPUF_DEVICE_GPU)
    return (gdouble) bench_runtime_get_used_memory ();

  if (! g_file_get_contents ("/proc/self/statm", &pages, NULL, NULL) || ! strchr (pages, ' '))
    return 0;

  return g_ascii_strtod (strchr (pages, ' '), NULL) * (gdouble) sysconf (_SC_PAGESIZE);
}

static Cost
measure_cost (Bench *bench, const gchar *name)
{
  Cost    cost;
  gdouble n_pixels;

  bench_measure (bench, name, BENCH_THOROUGH, &cost.result, NULL);
  n_pixels = (gdouble) cost.result.subject.shape.width * cost.result.subject.shape.height;

  /* What the engine held is what it gives back. */
  cost.bytes = get_used_memory (bench->device);
  g_clear_pointer (&bench->resident, gpuf_resident_free);
  gpuf_release_memory ();
  cost.bytes   = (cost.bytes - get_used_memory (bench->device)) / n_pixels;
  cost.seconds = cost.result.seconds / n_pixels;
  return cost;
}

static void
add_growth (BenchTable *table, gdouble small, gdouble large, gdouble unit, gint digits)
{
  bench_table_add_number (table, small * unit, digits);
  bench_table_add_number (table, large * unit, digits);
  bench_table_add_number (table, large / small, 2);
  bench_table_add (table, ! (small > 0 && large > 0)    ? ""
                          : large <= MAX_GROWTH * small ? "met"
                                                        : "missed");
}

BenchTable *
bench_report_scaling (Bench *bench)
{
  BenchTable *table = bench_table_new ("case\tps/pixel\tat 240 MP\tgrowth\t<= 1.3\t"
                                       "bytes/pixel\tat 240 MP\tgrowth\t<= 1.3\tnotes");

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (bench_wants (bench, names[i]))
      {
        g_autofree gchar *large_name = g_strconcat (names[i], ":size=" LARGE_SIZE, NULL);
        const Cost        small      = measure_cost (bench, names[i]);
        const Cost        large      = measure_cost (bench, large_name);

        bench_table_add (table, names[i]);
        add_growth (table, small.seconds, large.seconds, 1e12, 2);
        add_growth (table, small.bytes, large.bytes, 1, 1);
        bench_table_add (table,
                         *small.result.failure ? small.result.failure : large.result.failure);
      }

  return table;
}
