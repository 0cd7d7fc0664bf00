/* Opacity and blend mode, judged against the same filter's plain result. */

#include "tests/engine/harness.h"
#include "tests/oracle/oracle-mix.h"
#include "tests/support/settings.h"

static const gchar *const modes[] = { "normal", "color", "brightness" };

static Layer *
expect_mix (Run *run, const Layer *filtered, const gchar *mode, gdouble percent)
{
  const OracleMix mix   = { run->source->image, filtered->image, percent, mode };
  GError         *error = NULL;
  Layer          *mixed;

  gpuf_settings_set (&run->settings, "opacity", percent);
  gpuf_settings_set_choice (&run->settings, "blend-mode", mode);
  mixed = run_expecting_success (run);
  if (! oracle_mix_check (&mix, &mixed->image, &error))
    run_report_failure (run, error);

  return mixed;
}

static void
test_formats (const Fixture *fixture)
{
  static const gdouble percents[] = { 0, 37.5, 100 };

  g_autoptr (GRand) rand = g_rand_new_with_seed (17);

  for (guint i = 0; i < 3 * N_FORMATS; i++)
    {
      const GpufFormat format    = nth_format (i % N_FORMATS);
      const gboolean   is_float  = ! oracle_type_is_integer (format.type);
      g_autoptr (Layer) source   = layer_new (format, 37, 19);
      g_autoptr (Layer) filtered = NULL;
      Run run = { .settings = fixture_settings (fixture, "box-blur radius=1"), .source = source };

      content_paint ((Content){ i / N_FORMATS == 1 ? COLORS_EXTREMES : COLORS_NOISE,
                                g_rand_int_range (rand, 0, N_ALPHAS),
                                is_float ? g_rand_int_range (rand, 0, N_ODDITIES) : ODDITY_NONE },
                     source, rand);
      filtered = run_expecting_success (&run);

      for (gsize m = 0; m < G_N_ELEMENTS (modes); m++)
        for (gsize p = 0; p < G_N_ELEMENTS (percents); p++)
          layer_free (expect_mix (&run, filtered, modes[m], percents[p]));
    }
}

static void
test_filter (const Fixture *fixture)
{
  const GpufFormat formats[] = { RGB_U8, { GPUF_TYPE_HALF, 4 } };

  if (fixture->filter->writes_files)
    {
      g_assert_cmpint (gpuf_filter_find_param (fixture->filter, "opacity"), ==, -1);
      return;
    }

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++)
    {
      g_autoptr (Layer) source = content_new_layer (COLORS_PHOTO, formats[f], 150, 70);
      Run run = { .settings = fixture_defaults (fixture, fixture->filter), .source = source };
      g_autoptr (Layer) filtered = run_expecting_success (&run);
      g_autoptr (Layer) mixed    = expect_mix (&run, filtered, modes[2 * f], 60);

      run.budget = TINY_BUDGET;
      run_expecting_same (&run, mixed);
    }
}

/* Grey 100 beside red (200, 0, 0), whose luma is 59.8. The blur makes (167, 33, 33) of the red. */
static void
test_values (const Fixture *fixture)
{
  static const struct
  {
    const gchar *changes;
    gdouble      red;
    gdouble      green;
  } cases[] = {
    { "opacity=40", 187, 13 },
    { "blend-mode=color", 154, 20 },
    { "blend-mode=brightness", 213, 13 },
  };

  g_autoptr (Layer) source = layer_new_step (RGB_U8, 8, 4, 100, 0);

  for (gint y = 0; y < source->image.height; y++)
    for (gint x = 4; x < source->image.width; x++)
      layer_set (source, x, y, 0, 200);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      Run run = { .settings = fixture_settings (fixture, "box-blur radius=1 %s", cases[i].changes),
                  .source   = source };
      g_autoptr (Layer) result = run_expecting_success (&run);

      g_assert_cmpfloat (layer_get (result, 4, 3, 0), ==, cases[i].red);
      g_assert_cmpfloat (layer_get (result, 4, 3, 1), ==, cases[i].green);
    }
}

static void
test_each_step_of_a_chain (const Fixture *fixture)
{
  g_autoptr (Layer) source = content_new_layer (COLORS_PHOTO, RGBA_U8, 90, 40);
  const GpufSettings first = fixture_settings (fixture, "box-blur opacity=30");
  const GpufSettings last  = fixture_settings (fixture, "sobel blend-mode=brightness opacity=80");
  g_autoptr (Layer) midway = run_expecting_success (&(Run){ .settings = first, .source = source });
  g_autoptr (Layer) end    = run_expecting_success (&(Run){ .settings = last, .source = midway });

  run_expecting_same (&(Run){ .settings = first, .then = &last, .n_then = 1, .source = source },
                      end);
}

void
add_mix_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "mix/formats", test_formats);
  add_backend_test (WEIGHT_LIGHT, "mix/values", test_values);
  add_backend_test (WEIGHT_LIGHT, "mix/chain", test_each_step_of_a_chain);
  add_filter_tests (WEIGHT_LIGHT, "mix/filter", test_filter);
}
