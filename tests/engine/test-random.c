/* Random cases for every filter: the result equals the oracle's, however the job is cut or fed.
 *
 * GPU_FILTERS_TEST_SEED   draws other cases
 * GPU_FILTERS_TEST_SCALE  multiplies their number
 * GPU_FILTERS_TEST_CASE   runs just that one
 * GPU_FILTERS_TEST_WHOLE  with 1, cuts no job into tiles, for tools that make each launch slow
 */

#include <math.h>

#include "tests/engine/harness.h"
#include "tests/support/settings.h"

#define MAX_FAILURES 10

/* Beyond this reach, a filter whose cost follows its window's area is run only by the sweep. */
#define COSTLY_REACH 48

#define SWEEP_EVERY_RADIUS_TO 40

static const gint sweep_beyond[] = { 63, 64, 127, 128, 129, 200, 300, 700, 1500 };

typedef struct
{
  guint   n_cases;
  gint    max_width;
  gint    max_height;
  gdouble max_taps;
} Limits;

/* 150 cases complete the sweep of radii, and 40 that of formats. */
static const Limits limits[] = {
  [WEIGHT_LIGHT] = { 160, 300, 80, 2e6 },
  [WEIGHT_LARGE] = { 40, 1100, 600, 4e7 },
};

typedef struct
{
  const Fixture *fixture;
  guint          seed;
  guint          index;
  GRand         *rand;
  Content        content;
} Case;

static gdouble
number_from_environment (const gchar *name, gdouble fallback)
{
  const gchar *text = g_getenv (name);

  return text && *text ? g_ascii_strtod (text, NULL) : fallback;
}

static gint
between (GRand *rand, gint first, gint last)
{
  return g_rand_int_range (rand, first, last + 1);
}

static gboolean
one_in (GRand *rand, gint count)
{
  return between (rand, 1, count) == 1;
}

static gdouble
draw_number (const GpufParam *param, GRand *rand)
{
  const gint    kind     = between (rand, 1, 16);
  const gdouble fraction = g_rand_double (rand);
  gdouble       number;

  if (kind <= 2)
    return param->minimum;
  if (kind == 3)
    return param->maximum;
  if (kind <= 7)
    return param->default_value;

  if (kind <= 11)
    number = param->default_value * 2.5 * fraction;
  else if (kind <= 14)
    number = param->slider_minimum + (param->slider_maximum - param->slider_minimum) * fraction;
  else
    number = param->minimum + (param->maximum - param->minimum) * pow (fraction, 3.0);

  if (param->type == GPUF_PARAM_INT || (one_in (rand, 2) && fabs (number) > 1.0))
    number = round (number);

  return CLAMP (number, param->minimum, param->maximum);
}

static void
draw_values (GpufSettings *settings, GRand *rand)
{
  for (guint i = 0; i < gpuf_filter_get_n_params (settings->filter); i++)
    {
      const GpufParam *param = gpuf_filter_get_param (settings->filter, i);
      GpufValue       *value = &settings->values[i];

      /* test-mix.c has these. */
      if (param == &gpuf_opacity_param || param == &gpuf_blend_mode_param)
        continue;

      if (param->type == GPUF_PARAM_BOOLEAN)
        value->number = one_in (rand, 3);
      else if (param->type == GPUF_PARAM_INT || param->type == GPUF_PARAM_DOUBLE)
        value->number = draw_number (param, rand);
      else if (param->type == GPUF_PARAM_CHOICE && ! g_str_equal (param->name, "device"))
        value->number = between (rand, 0, (gint) gpuf_param_get_n_choices (param) - 1);
    }
}

static gint
swept_radius (guint step)
{
  step %= SWEEP_EVERY_RADIUS_TO + 1 + G_N_ELEMENTS (sweep_beyond);

  return step <= SWEEP_EVERY_RADIUS_TO ? (gint) step
                                       : sweep_beyond[step - SWEEP_EVERY_RADIUS_TO - 1];
}

static gboolean
is_costly (const GpufFilter *filter)
{
  return oracle_filter_find (filter->name)->is_costly;
}

static gint
get_longest_reach (const GpufSettings *settings)
{
  const Limits *limit = &limits[WEIGHT_LARGE];

  return gpuf_settings_get_reach (settings, limit->max_width, limit->max_height);
}

/* Of every three cases, one sweeps the radii, one has a small radius and one has any. */
static GpufSettings
draw_settings (const Case *c)
{
  GpufSettings settings = fixture_defaults (c->fixture, c->fixture->filter);

  do
    {
      draw_values (&settings, c->rand);

      if (c->index % 3 == 0)
        {
          const gint radius = swept_radius (c->index / 3);

          settings_set_if_present (&settings, "radius", radius);
          if (radius == 0 || radius > 8)
            settings_set_if_present (&settings, "iterations", 1);
          break;
        }

      if (c->index % 3 == 1)
        settings_set_if_present (&settings, "radius", between (c->rand, 1, 8));
    }
  while (is_costly (settings.filter) && get_longest_reach (&settings) > COSTLY_REACH);

  return settings;
}

/* Every other case takes the next format; the rest favour those with the most fast paths. */
static GpufFormat
draw_format (const Case *c)
{
  static const GpufType common[] = { GPUF_TYPE_U8, GPUF_TYPE_U8, GPUF_TYPE_U16, GPUF_TYPE_FLOAT };
  const GpufType        type     = common[between (c->rand, 0, G_N_ELEMENTS (common) - 1)];

  return c->index % 2 == 0 ? nth_format (c->index / 2)
                           : (GpufFormat){ type, between (c->rand, 1, 4) };
}

static gint
draw_length (GRand *rand, gint longest)
{
  switch (between (rand, 1, 8))
    {
    case 1:
      return between (rand, 1, 4);
    case 2:
    case 3:
      return between (rand, 1, 40);
    case 4:
      return 32 * between (rand, 1, longest / 32);
    case 5:
      return 32 * between (rand, 1, longest / 32) + (g_rand_boolean (rand) ? 1 : -1);
    default:
      return between (rand, longest / 3, longest);
    }
}

static gdouble
taps_per_pixel (const GpufSettings *settings)
{
  const gint    index  = gpuf_filter_find_param (settings->filter, "iterations");
  const gdouble passes = index >= 0 ? settings->values[index].number : 1.0;
  const gdouble side   = 2.0 * get_longest_reach (settings) / passes + 1.0;

  return is_costly (settings->filter)
             ? passes * side * side
             : MAX (oracle_filter_find (settings->filter->name)->taps, 1.0);
}

static Layout
draw_layout (GRand *rand)
{
  Layout layout = { 0 };

  if (g_rand_boolean (rand))
    layout.padding = between (rand, 1, 67);
  if (g_rand_boolean (rand))
    layout.misalignment = between (rand, 1, 15);

  return layout;
}

static Layer *
draw_source (Case *c, const GpufSettings *settings)
{
  const Limits    *limit    = &limits[c->fixture->weight];
  const GpufFormat format   = draw_format (c);
  gint             width    = draw_length (c->rand, limit->max_width);
  gint             height   = draw_length (c->rand, limit->max_height);
  const gboolean   is_broad = g_rand_boolean (c->rand);
  Layer           *source;

  /* Half of the images that must shrink give up their height first, and stay wider than a tile. */
  while (taps_per_pixel (settings) * width * height > limit->max_taps)
    if (height > 2 && (is_broad || height > width))
      height = height * 3 / 4;
    else
      width = width * 3 / 4;

  c->content.colors = one_in (c->rand, 3) ? COLORS_PHOTO : between (c->rand, 0, N_COLORS - 1);
  c->content.alpha  = between (c->rand, 0, N_ALPHAS - 1);
  c->content.oddity =
      oracle_type_is_integer (format.type) ? ODDITY_NONE : between (c->rand, 0, N_ODDITIES - 1);

  source = layer_new_laid_out (format, width, height, draw_layout (c->rand));
  content_paint (c->content, source, c->rand);
  return source;
}

/* For half of the cases of a filter that takes one. */
static Layer *
draw_guide (const Case *c, GpufSettings *settings, const Layer *source, GpufGuide *guide)
{
  Layer *layer;

  if (gpuf_filter_find_param (settings->filter, "guide") < 0 || g_rand_boolean (c->rand))
    return NULL;

  guide->format.type     = between (c->rand, 0, ORACLE_N_TYPES - 1);
  guide->format.channels = g_rand_boolean (c->rand) ? 1 : 3;
  layer = layer_new_laid_out (guide->format, source->image.width, source->image.height,
                              draw_layout (c->rand));
  content_paint ((Content){ .colors = between (c->rand, 0, N_COLORS - 1) }, layer, c->rand);

  guide->source = (GpufSource){ .pixels = layer->image.pixels, .stride = layer->image.stride };
  gpuf_settings_set_guide (settings, "guide", guide);

  return layer;
}

static GpufRect
draw_region (GRand *rand, const Layer *source)
{
  GpufRect region;

  region.width  = between (rand, 1, source->image.width);
  region.height = between (rand, 1, source->image.height);
  region.x      = between (rand, 0, source->image.width - region.width);
  region.y      = between (rand, 0, source->image.height - region.height);

  return region;
}

static Layer *
draw_endpoints (Run *run, GRand *rand)
{
  run->read_by_callback  = one_in (rand, 3);
  run->write_by_callback = one_in (rand, 3);
  run->result_layout     = draw_layout (rand);

  return run_new_result (run);
}

static gsize
draw_budget (GRand *rand)
{
  return g_rand_boolean (rand) ? TINY_BUDGET : (gsize) 1 << between (rand, 14, 22);
}

static gboolean
check_variant (const Case *c, Run *run, gboolean resident, const Layer *whole, GError **error)
{
  g_autoptr (Layer) result = draw_endpoints (run, c->rand);

  fixture_remove_files (c->fixture);

  if (! (resident ? run_resident (run, result, error) : run_job (run, result, error)))
    return FALSE;

  if (! run->settings.filter->writes_files)
    return layer_equals_crop (result, whole, run->region.x, run->region.y, error);

  if (! resident)
    return run_judge (run, result, error);

  g_assert_cmpuint (fixture_remove_files (c->fixture), ==, 0);
  return TRUE;
}

/* Returns the name of the stage that failed, or NULL. */
static const gchar *
check_stages (const Case *c, Run *run, GError **error)
{
  const gboolean has_regions = ! run->settings.filter->writes_files;
  g_autoptr (Layer) whole    = draw_endpoints (run, c->rand);

  if (! run_job (run, whole, error) || ! run_judge (run, whole, error))
    return "oracle";
  if (number_from_environment ("GPU_FILTERS_TEST_WHOLE", 0.0) == 1.0)
    return NULL;

  run->budget = draw_budget (c->rand);
  if (! check_variant (c, run, FALSE, whole, error))
    return "tiled";

  run->budget = one_in (c->rand, 3) ? draw_budget (c->rand) : 0;
  run->region = has_regions ? draw_region (c->rand, run->source) : (GpufRect){ 0 };
  if (has_regions && ! check_variant (c, run, FALSE, whole, error))
    return "region";

  run->budget = 0;
  if (g_rand_boolean (c->rand))
    run->region = (GpufRect){ 0 };

  return check_variant (c, run, TRUE, whole, error) ? NULL : "resident";
}

static gboolean
check_case (const Fixture *fixture, guint seed, guint index)
{
  const guint32 seeds[]    = { seed, index, g_str_hash (fixture->filter->name), fixture->weight };
  g_autoptr (GRand) rand   = g_rand_new_with_seed_array (seeds, G_N_ELEMENTS (seeds));
  Case c                   = { .fixture = fixture, .seed = seed, .index = index, .rand = rand };
  Run  run                 = { .settings = draw_settings (&c) };
  g_autoptr (Layer) source = draw_source (&c, &run.settings);
  GpufGuide         guide;
  G_GNUC_UNUSED     g_autoptr (Layer) under = draw_guide (&c, &run.settings, source, &guide);
  g_autofree gchar *content                 = content_describe (c.content);
  GError           *error                   = NULL;
  const gchar      *stage;

  run.source = source;

  /* So that a crash can be traced to its case. */
  if (g_test_verbose ())
    {
      g_autofree gchar *description = run_describe (&run);

      g_test_message ("case %u: %s; %s", index, description, content);
    }

  stage = check_stages (&c, &run, &error);
  if (! stage)
    return TRUE;

  run_report_failure (&run, error);
  g_test_message ("       stage %s; %s", stage, content);
  g_test_message ("       GPU_FILTERS_TEST_SEED=%u GPU_FILTERS_TEST_CASE=%u test-engine -p %s",
                  seed, index, g_test_get_path ());
  return FALSE;
}

static void
test_random (const Fixture *fixture)
{
  const guint   seed       = (guint) number_from_environment ("GPU_FILTERS_TEST_SEED", 1.0);
  const gdouble scale      = number_from_environment ("GPU_FILTERS_TEST_SCALE", 1.0);
  const gdouble only       = number_from_environment ("GPU_FILTERS_TEST_CASE", -1.0);
  const guint   n_cases    = (guint) fmax (ceil (limits[fixture->weight].n_cases * scale), 1.0);
  guint         n_failures = 0;

  if (only >= 0.0)
    check_case (fixture, seed, (guint) only);
  else
    for (guint i = 0; i < n_cases && n_failures < MAX_FAILURES; i++)
      n_failures += ! check_case (fixture, seed, i);
}

void
add_random_tests (void)
{
  add_filter_tests (WEIGHT_LIGHT, "random", test_random);
  add_filter_tests (WEIGHT_LARGE, "random", test_random);
}
