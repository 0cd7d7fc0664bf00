/* A case, which its name describes in full: FILTER:TYPE:LAYOUT[:NAME=VALUE...]. */

#pragma once

#include "tests/bench/picture.h"

#define BENCH_WIDTH  6000
#define BENCH_HEIGHT 4000
#define BENCH_ERROR  (g_quark_from_static_string ("bench-error"))

/* Indexed by GpufType and by channels - 1; each ends with NULL. */
extern const gchar *const bench_type_names[];
extern const gchar *const bench_layout_names[];

typedef struct
{
  GpufSettings settings;
  BenchShape   shape;
} BenchCase;

/* The power of its window's side with which a filter's cost may grow. */
gint bench_get_growth (const GpufFilter *filter);

gboolean bench_case_parse (BenchCase *self, const gchar *name, GError **error);

gboolean bench_case_is (const BenchCase *self, const gchar *filter_name);
gboolean bench_case_needs_whole_layer (const BenchCase *self);
gdouble  bench_case_get (const BenchCase *self, const gchar *param_name);
gboolean bench_case_chooses (const BenchCase *self, const gchar *param_name, const gchar *nick);
