/* Values that the Gaussian, the unsharp mask and the guided filter must give. */

#include "tests/engine/harness.h"

static Layer *
new_step (GpufFormat format, gint width, gint edge, gdouble left, gdouble right)
{
  Layer *layer = layer_new_flat (format, width, 8, left);

  layer_fill (layer, (GpufRect){ edge, 0, width, 8 }, right);
  return layer;
}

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
  static const gchar *const sigmas[] = { "sigma=6.61", "sigma=8.7", "sigma=22", "sigma=64" };
  g_autoptr (Layer) source           = new_step (GREY_FLOAT, 600, 301, 0.0, 1.0);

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

static void
test_unsharp_halo (const Fixture *fixture)
{
  g_autoptr (Layer) source = new_step (GREY_U8, 64, 32, 60, 190);
  g_autoptr (Layer) plain  = fixture_filter (fixture, source, "unsharp-mask amount=1");
  g_autoptr (Layer) aware  = fixture_filter (fixture, source, "unsharp-mask amount=1 edge-aware=1");
  g_autoptr (Layer) gated  = fixture_filter (fixture, source, "unsharp-mask amount=1 threshold=57");

  /* The far side of the step has 0.4335 of the weight: 56 levels. */
  g_assert_cmpfloat (layer_get (plain, 31, 0, 0), ==, 4);
  g_assert_cmpfloat (layer_get (plain, 32, 0, 0), ==, 246);
  g_assert_cmpfloat (layer_get (aware, 31, 0, 0), >=, 58);
  g_assert_true (layer_equals_crop (gated, source, 0, 0, NULL));
}

static void
test_guide_snaps_a_mask (const Fixture *fixture)
{
  g_autoptr (Layer) photo = new_step (RGB_U8, 128, 64, 40, 200);
  g_autoptr (Layer) mask  = new_step (GREY_U8, 128, 62, 0, 255);
  const GpufGuide guide   = { RGB_U8,
                              { .pixels = photo->image.pixels, .stride = photo->image.stride } };
  Run             run = { .settings = fixture_settings (fixture, "guided radius=20 smoothness=1"),
                          .source   = mask };
  g_autoptr (Layer) result = NULL;

  gpuf_settings_set_guide (&run.settings, "guide", &guide);
  result = run_expecting_oracle (&run);

  g_assert_cmpfloat (layer_get (result, 63, 4, 0), <, 64);
  g_assert_cmpfloat (layer_get (result, 64, 4, 0), >, 250);
}

/* A guide that varies by a few 16-bit steps makes slopes in the thousands. */
static void
test_faint_guide (const Fixture *fixture)
{
  const GpufFormat format  = { GPUF_TYPE_U16, 1 };
  g_autoptr (Layer) faint  = layer_new (format, 96, 40);
  g_autoptr (Layer) source = content_new_layer (COLORS_EXTREMES, GREY_FLOAT, 96, 40);
  const GpufGuide guide    = { format,
                               { .pixels = faint->image.pixels, .stride = faint->image.stride } };
  Run run = { .settings = fixture_settings (fixture, "guided radius=5 smoothness=0.001"),
              .source   = source };

  for (gint y = 0; y < 40; y++)
    for (gint x = 0; x < 96; x++)
      layer_set (faint, x, y, 0, (x < 48 ? 60000 : 100) + layer_get (source, x, y, 0));

  gpuf_settings_set_guide (&run.settings, "guide", &guide);
  layer_free (run_expecting_oracle (&run));
}

void
add_blur_tests (void)
{
  g_test_add_func ("/host/gaussian-reach", test_gaussian_reach);
  add_backend_test (WEIGHT_LIGHT, "blurs/gaussian-stripes", test_gaussian_stripes);
  add_backend_test (WEIGHT_LIGHT, "blurs/gaussian-edge", test_gaussian_edge);
  add_backend_test (WEIGHT_LIGHT, "blurs/gaussian-hides-color", test_gaussian_hides_color);
  add_backend_test (WEIGHT_LIGHT, "blurs/unsharp-halo", test_unsharp_halo);
  add_backend_test (WEIGHT_LIGHT, "blurs/guide-snaps-a-mask", test_guide_snaps_a_mask);
  add_backend_test (WEIGHT_LIGHT, "blurs/faint-guide", test_faint_guide);
}
