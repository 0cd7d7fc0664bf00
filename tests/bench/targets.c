/* The main table: our kernels beside NPP's, a copy, and their targets. */

#include <string.h>

#include "tests/bench/bench.h"
#include "tests/bench/npp-rival.h"
#include "tests/bench/runtime.h"

typedef struct
{
  const gchar *name;
  gdouble      factor;   /* 0 for no target */
  const gchar *baseline; /* take at most factor times this; if NULL, beat NPP by factor */
} Target;

/* Baselines that are not cases. */
#define COPY        "copy"
#define MILLISECOND "ms"

typedef struct
{
  Target      target;
  BenchResult result;
  BenchCorner corner;
  BenchRival  npp;
  gdouble     copy_seconds;
} Row;

#define BILATERAL_3                   ":radius=3:sigma-spatial=1.5:window=square"
#define BILATERAL_7                   ":radius=7:sigma-spatial=3.5:window=square"
#define BILATERAL_15                  ":radius=15:sigma-spatial=7.5:window=square"
#define FAST_BILATERAL(layout, sigma) "bilateral:u8:" #layout ":quality=fast:sigma-spatial=" #sigma
#define BOX_15                        "box-blur:u8:rgba:radius=15"
#define CANNY                         "canny:u8:grey:sigma=0"
#define SMALL_CANNY                   CANNY ":size=2048x2048"
#define THRESHOLD                     "adaptive-threshold:u8:grey:method=mean"
#define GAUSSIAN(sigma)               "gaussian-blur:u8:rgba:sigma=" #sigma
#define UNSHARP(sigma)                "unsharp-mask:u8:rgba:sigma=" #sigma
#define RGB_BOX(radius)               "box-blur:u8:rgb:radius=" #radius
#define SURFACE(radius)               "surface-blur:u8:rgb:radius=" #radius
#define MEDIAN(type, radius)          "median:" #type ":grey:radius=" #radius

/* Cases that share a picture stand together. */
static const Target targets[] = {
  { "bilateral:u8:rgb" BILATERAL_3, 4, NULL },
  { "bilateral:u8:rgb" BILATERAL_7, 6, NULL },
  { "bilateral:u8:rgb" BILATERAL_15, 5, NULL },
  { "bilateral:u8:rgb" BILATERAL_7 ":sigma-range=10", 0, NULL },
  { "bilateral:u8:rgb", 0, NULL },
  { FAST_BILATERAL (rgb, 12), 20, MILLISECOND },
  { FAST_BILATERAL (rgb, 20), 20, MILLISECOND },
  { FAST_BILATERAL (rgb, 100), 20, MILLISECOND },
  { FAST_BILATERAL (rgb, 100) ":sigma-range=1:window=square:distance=manhattan", 20, MILLISECOND },
  { FAST_BILATERAL (rgba, 20) ":picture=cutout", 20, MILLISECOND },
  { "canny:u8:rgb", 0, NULL },
  { "local-statistics:u8:rgb", 0, NULL },
  { "box-blur:u8:rgba:radius=1", 2, NULL },
  { "box-blur:u8:rgba:radius=3", 5, NULL },
  { BOX_15, 20, NULL },
  { "box-blur:u8:rgba:radius=50", 80, NULL },
  { "box-blur:u8:rgba:radius=500", 2, BOX_15 },
  { BOX_15 ":picture=cutout", 0, NULL },
  { "sobel:u8:grey", 2, NULL },
  { "integral-image:u8:grey", 5, NULL },
  { THRESHOLD, 50, NULL },
  { "adaptive-threshold:u8:grey:method=sauvola", 2, THRESHOLD },
  { CANNY, 2.5, NULL },
  { SMALL_CANNY, 1, NULL },
  { SMALL_CANNY ":picture=snake", 3, SMALL_CANNY },
  { "bilateral:u16:rgb" BILATERAL_7, 2, NULL },
  { "box-blur:u16:rgba:radius=3", 2, NULL },
  { "box-blur:u16:rgba:radius=15", 2, NULL },
  { "sobel:u16:grey", 2, NULL },
  { "bilateral:float:rgb" BILATERAL_7, 2, NULL },
  { "box-blur:float:rgba:radius=3", 2, NULL },
  { "box-blur:float:rgba:radius=15", 2, NULL },
  { "sobel:float:grey", 2, NULL },
  { GAUSSIAN (1.5), 2, NULL },
  { GAUSSIAN (3), 20, COPY },
  { GAUSSIAN (6.6), 20, COPY },
  { GAUSSIAN (6.7), 20, COPY },
  { GAUSSIAN (50), 20, COPY },
  { GAUSSIAN (500), 20, COPY },
  { UNSHARP (1.5), 1.3, GAUSSIAN (1.5) },
  { UNSHARP (3), 1.3, GAUSSIAN (3) },
  { UNSHARP (50), 1.3, GAUSSIAN (50) },
  { RGB_BOX (2), 0, NULL },
  { RGB_BOX (8), 0, NULL },
  { RGB_BOX (50), 0, NULL },
  { RGB_BOX (500), 0, NULL },
  { "guided:u8:rgb:radius=2", 8, RGB_BOX (2) },
  { "guided:u8:rgb:radius=8", 8, RGB_BOX (8) },
  { "guided:u8:rgb:radius=50", 8, RGB_BOX (50) },
  { "guided:u8:rgb:radius=500", 8, RGB_BOX (500) },
  { SURFACE (10), 0, NULL },
  { SURFACE (100), 50, MILLISECOND },
  { SURFACE (100), 4, SURFACE (10) },
  { "denoise:u8:rgb", 30, MILLISECOND },
  { "denoise-photo:u8:rgb", 20, MILLISECOND },
  { "sharpen:u8:rgb", 10, MILLISECOND },
  { "local-contrast:u8:rgb", 8, MILLISECOND },
  { "dehaze:u8:rgb", 5, MILLISECOND },
  { "lens-blur:u8:rgb:radius=50", 15, MILLISECOND },
  { "lens-blur:u8:rgb:radius=200", 4, "lens-blur:u8:rgb:radius=50" },
  { "refine-mask:u8:grey", 10, MILLISECOND },
  { "line-art:u8:rgb", 5, MILLISECOND },
  { "clean-scan:u8:rgb", 10, MILLISECOND },
  { "adaptive-threshold:u8:rgb:method=document", 10, MILLISECOND },
  { MEDIAN (u8, 1) ":window=square", 1, NULL },
  { MEDIAN (u8, 2) ":window=square", 1, NULL },
  { MEDIAN (u8, 7) ":window=square", 50, NULL },
  { MEDIAN (u8, 15) ":window=square", 200, NULL },
  { MEDIAN (u8, 15), 0, NULL },
  { MEDIAN (u8, 100), 10, MEDIAN (u8, 15) },
  { MEDIAN (u16, 15), 0, NULL },
  { MEDIAN (u16, 100), 10, MEDIAN (u16, 15) },
  { MEDIAN (float, 15), 0, NULL },
  { MEDIAN (float, 100), 10, MEDIAN (float, 15) },
};

/* A copy of this size moves as many bytes as the filter cannot avoid moving. */
static gsize
get_copy_size (const BenchCase *subject)
{
  const BenchShape *shape  = &subject->shape;
  const gsize       input  = gpuf_format_size (shape->format);
  const gsize       tables = 2 * sizeof (guint64) * shape->format.channels;
  const gsize       output = subject->settings.filter->writes_files ? tables : input;

  return (input + output) * shape->width * shape->height / 2;
}

static void
measure_rivals (Bench *bench, Row *row)
{
  const BenchCase *subject = &row->result.subject;
  g_autoptr (GError) error = NULL;

  row->copy_seconds = bench_runtime_time_copy (get_copy_size (subject), &error);
  if (! error && bench_load_picture (bench, &subject->shape, &error))
    bench_npp_measure (subject, bench->picture, &row->corner, &row->npp);

  if (error)
    g_snprintf (row->npp.failure, sizeof row->npp.failure, "FAILED: %s", error->message);
}

/* NULL where the figure to beat was not measured. */
static const gchar *
judge (const Row *row, const GPtrArray *rows)
{
  const Target *target = &row->target;
  gdouble       limit  = 0;

  if (! target->baseline && target->factor > 0)
    limit = row->npp.seconds / target->factor;
  else if (g_strcmp0 (target->baseline, COPY) == 0)
    limit = row->copy_seconds * target->factor;
  else if (g_strcmp0 (target->baseline, MILLISECOND) == 0)
    limit = 1e-3 * target->factor;

  for (guint i = 0; target->baseline && i < rows->len; i++)
    {
      const Row *other = rows->pdata[i];

      if (strcmp (other->target.name, target->baseline) == 0)
        limit = other->result.seconds * target->factor;
    }

  if (limit == 0 || row->result.seconds == 0)
    return NULL;

  return row->result.seconds <= limit ? "met" : "missed";
}

static gchar *
describe_target (const Target *target)
{
  if (target->factor == 0)
    return g_strdup ("");

  if (g_strcmp0 (target->baseline, MILLISECOND) == 0)
    return g_strdup_printf ("<= %g ms", target->factor);

  if (target->baseline)
    return g_strdup_printf ("<= %gx %s", target->factor, target->baseline);

  return g_strdup_printf (">= %gx NPP", target->factor);
}

static gchar *
write_notes (const Row *row)
{
  GString *notes = g_string_new (row->result.failure);

  if (row->npp.function)
    g_string_append_printf (notes, "%s%s%s; off by %.2f. ", row->npp.function,
                            row->npp.caveat ? " " : "", row->npp.caveat ? row->npp.caveat : "",
                            row->npp.distance);

  g_string_append (notes, row->npp.failure);
  return g_strchomp (g_string_free (notes, FALSE));
}

static void
tabulate (BenchTable *table, const Row *row, const GPtrArray *rows)
{
  const gdouble     seconds = row->result.seconds;
  const gchar      *verdict = judge (row, rows);
  g_autofree gchar *target  = describe_target (&row->target);
  g_autofree gchar *notes   = write_notes (row);

  bench_table_add (table, row->target.name);
  bench_table_add_number (table, seconds * 1e3, 3);
  bench_table_add_number (table, row->npp.seconds * 1e3, 3);
  bench_table_add_number (table, row->npp.seconds / seconds, 2);
  bench_table_add_number (table, row->copy_seconds * 1e3, 3);
  bench_table_add_number (table, seconds / row->copy_seconds, 1);
  bench_table_add (table, target);
  bench_table_add (table, verdict ? verdict : "");
  bench_table_add (table, notes);
}

static void
add_row (Bench *bench, GPtrArray *rows, Target target)
{
  Row *row;

  if (! bench_wants (bench, target.name))
    return;

  /* The targets are for GPUs. */
  row         = g_new0 (Row, 1);
  row->target = bench->device == GPUF_DEVICE_GPU ? target : (Target){ .name = target.name };
  bench_measure (bench, target.name, BENCH_THOROUGH, &row->result, &row->corner);
  g_ptr_array_add (rows, row);
}

BenchTable *
bench_report_targets (Bench *bench, gchar **names)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_free);
  BenchTable *table =
      bench_table_new ("case\tms\tNPP ms\tNPP/ours\tcopy ms\tours/copy\ttarget\tverdict\tnotes");

  for (gsize i = 0; names && names[i]; i++)
    add_row (bench, rows, (Target){ .name = names[i] });
  for (gsize i = 0; ! names && i < G_N_ELEMENTS (targets); i++)
    add_row (bench, rows, targets[i]);

  /* Rivals go last, since a fault in one of their kernels would spoil the context for ours. */
  for (guint i = 0; i < rows->len; i++)
    {
      Row *row = rows->pdata[i];

      if (bench->device == GPUF_DEVICE_GPU && ! bench->once && row->result.seconds > 0)
        measure_rivals (bench, row);
      tabulate (table, row, rows);
    }

  return table;
}
