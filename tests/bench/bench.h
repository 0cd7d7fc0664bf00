/* Checks and times cases, keeping the last picture on the device. */

#pragma once

#include "tests/support/resident.h"
#include "tests/bench/case.h"
#include "tests/bench/corner.h"
#include "tests/bench/table.h"

typedef struct
{
  GpufDevice    device;
  const gchar  *photo_path;
  gchar       **patterns; /* of the cases wanted; NULL for all */
  const gchar  *size;     /* WxH for cases that name none, or NULL */
  gboolean      once;     /* one run, unchecked and without rivals, for a profiler */
  guint         n_measured;
  guint         n_failed;
  BenchPicture *picture;
  GpufResident *resident;
} Bench;

typedef enum
{
  BENCH_THOROUGH,
  BENCH_QUICK /* checks less, runs less often, and times a slow case on a band of the picture */
} BenchEffort;

typedef struct
{
  BenchCase subject;
  gdouble   seconds; /* 0 after a failure */
  gboolean  scaled;
  gchar     failure[256];
} BenchResult;

gboolean bench_wants (const Bench *bench, const gchar *name);

/* The corner may be NULL. Says on stderr how it went. */
void bench_measure (Bench *bench, const gchar *name, BenchEffort effort, BenchResult *result,
                    BenchCorner *corner);

gboolean bench_load_picture (Bench *bench, const BenchShape *shape, GError **error);
void     bench_unload (Bench *bench);

/* The reports. The first takes the names of cases, or NULL for those that have targets. */
BenchTable *bench_report_targets (Bench *bench, gchar **names);
BenchTable *bench_report_sweep (Bench *bench);
BenchTable *bench_report_scaling (Bench *bench);
BenchTable *bench_report_preview (Bench *bench);
BenchTable *bench_report_cancel (Bench *bench);
