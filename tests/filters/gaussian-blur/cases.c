/* Values that the Gaussian must give. */

#include "tests/engine/harness.h"

static void
test_gaussian_reach (void)
{
  const Fixture fixture = { .device = GPUF_DEVICE_CPU };

  for (gint tenths = 5; tenths <= 5000; tenths++)
    {
      GpufSettings settings = fixture_settings (&fixture, "gaussian-blur");

      gpuf_settings_set (&settings, "sigma", tenths / 10.0);
      g_assert_cmpint (gpuf_settings_get_reach (&settings, 100, 100), <=, 0.6 * tenths + 1e-9);
    }
}

/* Stripes as wide as the coarse grid's steps are the worst that it can meet. */
static void
test_gaussian_stripes (const Fixture *fixture)
{
  for (gint period = 2; period <= 24; period++)
    {
      g_autoptr (Layer) source = layer_new_flat (GREY_FLOAT, 160, 4, 0.0);

      for (gint x = 0; x < 160; x += period)
        layer_fill (source, (GpufRect){ x, 0, period / 2, 4 }, 1.0);

      layer_free (fixture_filter (fixture, source, "gaussian-blur sigma=6.61"));
      layer_free (fixture_filter (fixture, source, "gaussian-blur sigma=22"));
    }
}

/* At a hard edge, the coarse grid is within a thirtieth of a level of the formula. */
static void
test_gaussian_edge (const Fixture *fixture)
{
  static const gchar *const sigmas[] = { "sigma=6.61", "sigma=8.7", "sigma=22",
                                         "sigma=64",   "sigma=221", "sigma=500" };
  g_autoptr (Layer) source           = layer_new_step (GREY_FLOAT, 600, 301, 0.0, 1.0);

  for (gsize i = 0; i < G_N_ELEMENTS (sigmas); i++)
    {
      const gchar *const arguments[] = { sigmas[i], NULL };
      g_autoptr (Layer) result = fixture_filter (fixture, source, "gaussian-blur %s", sigmas[i]);
      g_autoptr (OracleResult) exact =
          oracle_run ("gaussian-blur", arguments, &source->image, NULL, NULL);

      for (gint x = 0; x < 600; x++)
        g_assert_cmpfloat_with_epsilon (layer_get (result, x, 0, 0), exact->values[x],
                                        1.0 / 255 / 30);
    }
}

static void
test_gaussian_hides_color (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_flat (RGBA_U8, 200, 8, 255);

  layer_fill (source, (GpufRect){ 100, 0, 100, 8 }, 0);

  for (gint sigma = 2; sigma <= 20; sigma += 18)
    {
      g_autoptr (Layer) result = fixture_filter (fixture, source, "gaussian-blur sigma=%d", sigma);

      g_assert_cmpfloat (layer_get (result, 99, 4, 3) + layer_get (result, 100, 4, 3), ==, 255);
      for (gint x = 0; x < 200; x++)
        g_assert_true (layer_get (result, x, 4, 3) == 0 || layer_get (result, x, 4, 1) == 255);
    }
}

void
add_gaussian_blur_tests (void)
{
  g_test_add_func ("/host/gaussian-reach", test_gaussian_reach);
  add_backend_test (WEIGHT_LIGHT, "blurs/gaussian-stripes", test_gaussian_stripes);
  add_backend_test (WEIGHT_LIGHT, "blurs/gaussian-edge", test_gaussian_edge);
  add_backend_test (WEIGHT_LIGHT, "blurs/gaussian-hides-color", test_gaussian_hides_color);
}
