/* Every filter over every type, layout, choice and a range of radii, looking for cliffs. */

#include <math.h>

#include "tests/bench/bench.h"

/* A case is a cliff when it takes this many times what its neighbour predicts. */
#define FORMAT_CLIFF 3.0
#define CHOICE_CLIFF 3.0
#define BORDER_CLIFF 1.5
#define RADIUS_CLIFF 2.0

/* A parameter's maximum follows these. 16-bit sums outgrow 32 bits at 128. */
static const gint radii[] = { 1, 2, 3, 7, 15, 32, 64, 127, 128, 500 };

/* At 8 the fast quality is still exact. Beyond, its cost should grow only slowly. */
static const gint fast_sigmas[] = { 8, 9, 16, 32, 64, 100 };

typedef struct
{
  Bench            *bench;
  BenchTable       *table;
  const GpufFilter *filter;
  GpufFormat        format;
} Sweep;

/* Returns the seconds taken, or 0. Nothing is predicted where `predicted` is 0. */
static gdouble
add_case (const Sweep *sweep, const gchar *fields, gdouble predicted, const gchar *from,
          gdouble cliff)
{
  BenchResult       result;
  g_autofree gchar *name =
      g_strdup_printf ("%s:%s:%s%s%s", sweep->filter->name, bench_type_names[sweep->format.type],
                       bench_layout_names[sweep->format.channels - 1],
                       gpuf_has_alpha (sweep->format.channels) ? ":picture=cutout" : "", fields);

  if (! bench_wants (sweep->bench, name))
    return 0;

  bench_measure (sweep->bench, name, BENCH_QUICK, &result, NULL);
  bench_table_add (sweep->table, name);
  bench_table_add_number (sweep->table, result.seconds * 1e3, 3);
  bench_table_add_number (sweep->table, result.seconds / predicted, 2);
  bench_table_add (sweep->table, predicted > 0 ? from : "");
  bench_table_add (sweep->table,
                   predicted > 0 && result.seconds > cliff * predicted ? "CLIFF" : "");
  bench_table_add (sweep->table, *result.failure ? result.failure
                                 : result.scaled ? "scaled from a band"
                                                 : "");
  return result.seconds;
}

static void
sweep_choices (const Sweep *sweep, const GpufParam *param, gdouble at_defaults, gdouble cliff)
{
  for (const GpufChoice *choice = param->choices + 1; choice->nick; choice++)
    {
      g_autofree gchar *field = g_strdup_printf (":%s=%s", param->name, choice->nick);

      add_case (sweep, field, at_defaults, "the defaults", cliff);
    }
}

static void
sweep_radii (const Sweep *sweep, const GpufParam *param)
{
  gint    last_radius  = 0;
  gdouble last_seconds = 0;

  for (gsize i = 0; last_radius < param->maximum; i++)
    {
      const gint radius =
          MIN (i < G_N_ELEMENTS (radii) ? radii[i] : G_MAXINT, (gint) param->maximum);
      const gdouble growth =
          pow ((2.0 * radius + 1) / (2 * last_radius + 1), bench_get_growth (sweep->filter));
      g_autofree gchar *field = g_strdup_printf (":%s=%d", param->name, radius);

      last_seconds = add_case (sweep, field, last_seconds * growth, "the last size", RADIUS_CLIFF);
      last_radius  = radius;
    }
}

static void
sweep_fast_quality (const Sweep *sweep)
{
  gdouble last_seconds = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (fast_sigmas); i++)
    {
      g_autofree gchar *fields = g_strdup_printf (":quality=fast:sigma-spatial=%d", fast_sigmas[i]);

      last_seconds = add_case (sweep, fields, last_seconds, "the last size", RADIUS_CLIFF);
    }
}

static gdouble
sweep_filter (const Sweep *sweep, gdouble predicted)
{
  const GpufFilter *filter      = sweep->filter;
  const gdouble     at_defaults = add_case (sweep, "", predicted, "u8, per byte", FORMAT_CLIFF);
  const gint        radius      = gpuf_filter_find_param (filter, "radius");
  const gint        extent      = radius >= 0 ? radius : gpuf_filter_find_param (filter, "sigma");

  for (guint i = 0; i < filter->n_own_params; i++)
    if (filter->own_params[i].type == GPUF_PARAM_CHOICE)
      sweep_choices (sweep, &filter->own_params[i], at_defaults, CHOICE_CLIFF);

  if (! filter->writes_files)
    sweep_choices (sweep, &gpuf_border_param, at_defaults, BORDER_CLIFF);

  if (extent >= 0)
    sweep_radii (sweep, gpuf_filter_get_param (filter, extent));

  if (gpuf_filter_find_param (filter, "quality") >= 0)
    sweep_fast_quality (sweep);

  return at_defaults;
}

BenchTable *
bench_report_sweep (Bench *bench)
{
  Sweep sweep                         = { .bench = bench,
                                          .table = bench_table_new ("case\tms\tover predicted\tfrom\tverdict\tnotes") };
  g_autoptr (GArray) seconds_per_byte = g_array_new (FALSE, TRUE, sizeof (gdouble));

  for (gint channels = 1; bench_layout_names[channels - 1]; channels++)
    for (gint type = GPUF_TYPE_U8; bench_type_names[type]; type++)
      for (guint i = 0; gpuf_filters[i]; i++)
        {
          /* Opaque 8-bit grey and RGB come first, and predict the rest. */
          const gboolean is_base = type == GPUF_TYPE_U8 && ! gpuf_has_alpha (channels);
          gdouble       *rate;
          gdouble        seconds;

          g_array_set_size (seconds_per_byte, MAX (seconds_per_byte->len, i + 1));
          rate         = &g_array_index (seconds_per_byte, gdouble, i);
          sweep.filter = gpuf_filters[i];
          sweep.format = (GpufFormat){ (GpufType) type, channels };

          seconds = sweep_filter (&sweep, is_base ? 0 : *rate * gpuf_format_size (sweep.format));
          if (is_base)
            *rate = seconds / channels;
        }

  return sweep.table;
}
