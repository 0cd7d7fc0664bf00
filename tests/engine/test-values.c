/* Inputs that have broken other implementations, with the right results as literal values. */

#include <float.h>
#include <math.h>
#include <string.h>

#include "tests/engine/harness.h"

static const gchar *const borders[] = { "clamp", "mirror", "wrap" };

static void
assert_all (const Layer *layer, gdouble value)
{
  const OracleImage *image = &layer->image;

  g_assert_cmpuint (layer_count (layer, layer_bounds (layer), value), ==,
                    (gsize) image->width * image->height * image->format.channels);
}

static void
test_index_does_not_wrap (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_flat (GREY_U8, 32, 32, 255);
  g_autoptr (Layer) result = NULL;

  layer_fill (source, (GpufRect){ 0, 0, 31, 31 }, 0);
  result = fixture_filter (fixture, source, "box-blur");

  g_assert_cmpuint (layer_count (result, (GpufRect){ 0, 0, 28, 28 }, 0), ==, 784);
}

static void
test_flat_stays_flat (const Fixture *fixture)
{
  static const gchar *const commands[] = { "box-blur", "bilateral", "bilateral iterations=2",
                                           "local-statistics statistic=mean" };

  for (guint f = 0; f < N_FORMATS; f++)
    {
      const GpufFormat format = nth_format (f);
      const gdouble    grey   = oracle_white (format.type) / 255.0 * 128.0;
      g_autoptr (Layer) flat  = layer_new_flat (format, 13, 9, grey);

      /* Over white, a translucent grey has another mean. */
      const gsize n_commands = G_N_ELEMENTS (commands) - (format.type != GPUF_TYPE_U8 ||
                                                          oracle_image_has_alpha (&flat->image));

      for (gsize i = 0; i < n_commands; i++)
        for (gsize b = 0; b < G_N_ELEMENTS (borders); b++)
          {
            g_autoptr (Layer) result =
                fixture_filter (fixture, flat, "%s border=%s", commands[i], borders[b]);

            if (format.type == GPUF_TYPE_U8)
              assert_all (result, 128);
          }
    }
}

static void
test_window_larger_than_image (const Fixture *fixture)
{
  static const gdouble wanted[][3] = { { 90, 110, 130 }, { 100, 110, 120 }, { 120, 110, 100 } };
  g_autoptr (Layer) source         = layer_new (GREY_U8, 3, 1);

  for (gint x = 0; x < 3; x++)
    layer_set (source, x, 0, 0, 110 * x);

  for (gsize b = 0; b < G_N_ELEMENTS (borders); b++)
    {
      g_autoptr (Layer) result =
          fixture_filter (fixture, source, "box-blur radius=5 border=%s", borders[b]);

      for (gint x = 0; x < 3; x++)
        g_assert_cmpfloat (layer_get (result, x, 0, 0), ==, wanted[b][x]);
    }
}

/* Filters work on floats, and every half, NaNs too, must come back from those with its own bits. */
static void
test_halves_come_back (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_flat ((GpufFormat){ GPUF_TYPE_HALF, 2 }, 256, 256, 0.5);
  g_autoptr (Layer) result = NULL;

  for (gint i = 0; i <= G_MAXUINT16; i++)
    memcpy (layer_address (source, i % 256, i / 256) + 2, &(const guint16){ (guint16) i }, 2);

  result = fixture_filter (fixture, source, "sobel");
  for (gint i = 0; i <= G_MAXUINT16; i++)
    g_assert_cmpmem (layer_address (result, i % 256, i / 256) + 2, 2,
                     &(const guint16){ (guint16) i }, 2);
}

static void
test_sixteen_bit_sums (const Fixture *fixture)
{
  static const gint         radii[]    = { 15, 127, 128, 1500 };
  static const gchar *const commands[] = { "box-blur", "local-statistics",
                                           "local-statistics gain=1000",
                                           "local-statistics statistic=variance gain=1000",
                                           "local-statistics statistic=mean" };

  for (gint channels = 1; channels <= 4; channels += 3)
    {
      g_autoptr (GRand) rand   = g_rand_new_with_seed (1);
      g_autoptr (Layer) source = layer_new ((GpufFormat){ GPUF_TYPE_U16, channels }, 37, 11);

      content_paint ((Content){ .colors = COLORS_NEAR_WHITE, .alpha = ALPHA_OPAQUE }, source, rand);

      for (gsize r = 0; r < G_N_ELEMENTS (radii); r++)
        for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
          layer_free (fixture_filter (fixture, source, "%s radius=%d", commands[i], radii[r]));
    }
}

static void
test_variance_is_not_negative (const Fixture *fixture)
{
  static const gdouble greys[] = { 0.1, 0.7, 1.0 };

  for (gsize i = 0; i < G_N_ELEMENTS (greys); i++)
    {
      g_autoptr (Layer) flat      = layer_new_flat (GREY_FLOAT, 70, 40, greys[i]);
      g_autoptr (Layer) deviation = fixture_filter (fixture, flat, "local-statistics");
      g_autoptr (Layer) variance =
          fixture_filter (fixture, flat, "local-statistics statistic=variance");
      g_autoptr (Layer) sauvola = fixture_filter (fixture, flat, "adaptive-threshold");

      assert_all (deviation, 0.0);
      assert_all (variance, 0.0);
      assert_all (sauvola, 1.0);
    }
}

static void
test_finite_input_gives_no_nan (const Fixture *fixture)
{
  static const gchar *const statistics[] = { "deviation", "variance", "mean" };
  g_autoptr (Layer) source               = layer_new_flat (GREY_FLOAT, 40, 20, FLT_MAX);

  layer_fill (source, (GpufRect){ 20, 0, 20, 20 }, -FLT_MAX);

  for (gsize i = 0; i < G_N_ELEMENTS (statistics); i++)
    {
      Run run                  = { .source = source,
                                   .settings =
                                       fixture_settings (fixture, "local-statistics statistic=%s", statistics[i]) };
      g_autoptr (Layer) result = run_expecting_success (&run);
      guint n_nans             = 0;

      for (gint x = 0; x < 40; x++)
        n_nans += isnan (layer_get (result, x, 10, 0)) != 0;

      g_assert_cmpuint (n_nans, ==, 0);
    }
}

static void
test_nan_stays_in_its_window (const Fixture *fixture)
{
  static const gdouble spots[] = { NAN, INFINITY, -FLT_MAX };
  const GpufRect       window  = { 8, 8, 5, 5 };

  for (gsize i = 0; i < G_N_ELEMENTS (spots); i++)
    {
      g_autoptr (Layer) source = layer_new_flat (GREY_FLOAT, 64, 64, 0.5);
      g_autoptr (Layer) result = NULL;

      layer_set (source, 10, 10, 0, spots[i]);
      result = fixture_filter (fixture, source, "box-blur radius=2");

      layer_fill (result, window, 0.5);
      assert_all (result, 0.5);
    }
}

static void
test_hidden_color_does_not_bleed (const Fixture *fixture)
{
  static const gdouble alphas[] = { 255, 255, 255, 170, 85, 0, 0, 0 };
  g_autoptr (Layer) source      = layer_new_flat (RGBA_U8, 8, 4, 255);
  g_autoptr (Layer) result      = NULL;

  layer_fill (source, (GpufRect){ 4, 0, 4, 4 }, 0);
  for (gint i = 0; i < 16; i++)
    layer_set (source, 4 + i % 4, i / 4, 0, 255);

  result = fixture_filter (fixture, source, "box-blur radius=1");

  for (gint x = 0; x < 8; x++)
    {
      g_assert_cmpfloat (layer_get (result, x, 1, 3), ==, alphas[x]);
      g_assert_cmpfloat (layer_get (result, x, 1, 0), ==, 255);
      g_assert_cmpfloat (layer_get (result, x, 1, 1), ==, alphas[x] > 0 ? 255 : 0);
      g_assert_cmpfloat (layer_get (result, x, 1, 2), ==, alphas[x] > 0 ? 255 : 0);
    }
}

static void
test_weight_table_is_not_overrun (const Fixture *fixture)
{
  static const gdouble values[] = { -0.5, 0.0, 1.0, 8.0 };
  g_autoptr (Layer) source      = layer_new (GREY_FLOAT, 2, 2);
  g_autoptr (Layer) result      = NULL;

  for (gint i = 0; i < 4; i++)
    layer_set (source, i % 2, i / 2, 0, values[i]);

  result = fixture_filter (fixture, source, "bilateral");

  for (gint i = 0; i < 4; i++)
    {
      g_assert_cmpfloat (layer_get (result, i % 2, i / 2, 0), >=, -0.5);
      g_assert_cmpfloat (layer_get (result, i % 2, i / 2, 0), <=, 8.0);
    }
}

/* Scaling a float layer can leave alpha just below zero. */
static void
test_negative_alpha_has_no_weight (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_flat ((GpufFormat){ GPUF_TYPE_FLOAT, 2 }, 3, 1, 0.5);
  g_autoptr (Layer) result = NULL;

  layer_set (source, 1, 0, 0, 0.55);
  layer_set (source, 1, 0, 1, -0.25);
  result = fixture_filter (fixture, source, "bilateral");

  g_assert_cmpfloat (layer_get (result, 0, 0, 0), ==, 0.5);
  g_assert_cmpfloat (layer_get (result, 1, 0, 1), ==, -0.25);
}

static void
test_bilateral_spreads_no_nan (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_flat (GREY_FLOAT, 40, 20, 0.5);
  g_autoptr (Layer) result = NULL;
  gint n_changed           = 0;

  layer_set (source, 10, 10, 0, NAN);
  layer_set (source, 30, 10, 0, INFINITY);
  result = fixture_filter (fixture, source, "bilateral");

  for (gint i = 0; i < 40 * 20; i++)
    n_changed += layer_get (result, i % 40, i / 40, 0) != 0.5;
  g_assert_cmpint (n_changed, ==, 2);
}

/* With the fewest taps to average over, rounded weights would show first. */
static void
test_weights_are_fine_enough (const Fixture *fixture)
{
  g_autoptr (Layer) source = content_new_layer (COLORS_PHOTO, RGB_U8, 160, 100);

  for (gint sigma = 19; sigma <= 21; sigma++)
    layer_free (
        fixture_filter (fixture, source, "bilateral sigma-spatial=0.7 sigma-range=%d", sigma));
}

static Layer *
new_step (gdouble left, gdouble right)
{
  Layer *step = layer_new_flat (GREY_U8, 32, 32, right);

  layer_fill (step, (GpufRect){ 0, 0, 16, 32 }, left);
  return step;
}

static void
test_gradient_does_not_wrap (const Fixture *fixture)
{
  const GpufRect seam = { 15, 0, 2, 32 };

  for (gint left = 0; left <= 64; left += 64)
    {
      g_autoptr (Layer) step    = new_step (left, 64 - left);
      g_autoptr (Layer) clipped = fixture_filter (fixture, step, "sobel gain=1");
      g_autoptr (Layer) height  = fixture_filter (fixture, step, "sobel");
      g_autoptr (Layer) slope   = fixture_filter (fixture, step, "sobel component=signed-x");
      g_autoptr (Layer) above   = fixture_filter (fixture, step, "canny sigma=0 low=255 high=255");
      g_autoptr (Layer) level   = fixture_filter (fixture, step, "canny sigma=0 low=256 high=256");

      g_assert_cmpuint (layer_count (clipped, seam, 255), ==, 64);
      g_assert_cmpuint (layer_count (height, seam, 64), ==, 64);
      g_assert_cmpuint (layer_count (slope, seam, left == 0 ? 192 : 64), ==, 64);
      g_assert_cmpfloat (layer_get (slope, 0, 0, 0), ==, 128);
      g_assert_cmpuint (layer_count (above, seam, 255), ==, 32);
      assert_all (level, 0);
    }
}

static void
test_canny_keeps_border_rows (const Fixture *fixture)
{
  g_autoptr (Layer) step  = new_step (0, 255);
  g_autoptr (Layer) edges = fixture_filter (fixture, step, "canny sigma=0");

  g_assert_cmpuint (layer_count (edges, (GpufRect){ 15, 0, 1, 32 }, 255), ==, 32);
  g_assert_cmpuint (layer_count (edges, layer_bounds (edges), 255), ==, 32);
}

/* Black and white noise is full of ties between channels, directions and neighbours. */
static void
test_canny_breaks_ties_exactly (const Fixture *fixture)
{
  for (gint channels = 1; channels <= 3; channels += 2)
    for (Colors colors = 0; colors < N_COLORS; colors++)
      {
        g_autoptr (Layer) source =
            content_new_layer (colors, (GpufFormat){ GPUF_TYPE_U8, channels }, 140, 37);

        layer_free (fixture_filter (fixture, source, "canny sigma=0 low=20 high=510"));
        layer_free (fixture_filter (fixture, source, "canny sigma=0 low=510 high=60 norm=l1"));
      }
}

#define SNAKE_WIDTH 8
#define SNAKE_PITCH 32

static Layer *
new_snake (gint size, gdouble grey)
{
  Layer *layer = layer_new_flat (GREY_U8, size, size, 0);

  for (gint y = 12; y < size; y += SNAKE_PITCH)
    {
      const gint turn = y / SNAKE_PITCH % 2 ? 12 : size - 12 - SNAKE_WIDTH;

      layer_fill (layer, (GpufRect){ 12, y, size - 24, SNAKE_WIDTH }, grey);
      if (y + SNAKE_PITCH < size)
        layer_fill (layer, (GpufRect){ turn, y, SNAKE_WIDTH, SNAKE_PITCH }, grey);
    }

  return layer;
}

static void
check_snake (const Fixture *fixture, const gchar *command, gdouble grey)
{
  const gint size          = fixture->weight == WEIGHT_LARGE ? 2048 : 192;
  g_autoptr (Layer) snake  = new_snake (size, grey);
  g_autoptr (Layer) faint  = fixture_filter (fixture, snake, "%s", command);
  g_autoptr (Layer) traced = NULL;

  /* The head brightens gradually, so that its outline stays in one piece. */
  for (gint i = 1; i <= 16; i++)
    layer_fill (snake, (GpufRect){ 12, 12, 40 - 2 * i, SNAKE_WIDTH }, grey * (1.0 + i / 10.0));

  traced = fixture_filter (fixture, snake, "%s", command);

  assert_all (faint, 0);
  g_assert_cmpuint (layer_count (traced, (GpufRect){ size / 2, 0, 1, size }, 255), >=,
                    2 * size / SNAKE_PITCH);
}

static void
test_hysteresis_follows_long_chains (const Fixture *fixture)
{
  check_snake (fixture, "canny sigma=0", 10);
  check_snake (fixture, "canny", 20);
}

static void
test_threshold_is_strict (const Fixture *fixture)
{
  g_autoptr (Layer) flat = layer_new_flat (RGB_U8, 20, 9, 128);
  g_autoptr (Layer) mean =
      fixture_filter (fixture, flat, "adaptive-threshold method=mean offset=0");
  g_autoptr (Layer) inverted =
      fixture_filter (fixture, flat, "adaptive-threshold method=niblack offset=0 invert=1");

  assert_all (mean, 0);
  assert_all (inverted, 255);
}

void
add_value_tests (void)
{
  static const struct
  {
    const gchar *name;
    BackendTest  test;
  } tests[] = {
    { "values/index-does-not-wrap", test_index_does_not_wrap },
    { "values/flat-stays-flat", test_flat_stays_flat },
    { "values/window-larger-than-image", test_window_larger_than_image },
    { "values/sixteen-bit-sums", test_sixteen_bit_sums },
    { "values/variance-is-not-negative", test_variance_is_not_negative },
    { "values/halves-come-back", test_halves_come_back },
    { "values/finite-input-gives-no-nan", test_finite_input_gives_no_nan },
    { "values/nan-stays-in-its-window", test_nan_stays_in_its_window },
    { "values/hidden-color-does-not-bleed", test_hidden_color_does_not_bleed },
    { "values/weight-table-is-not-overrun", test_weight_table_is_not_overrun },
    { "values/negative-alpha-has-no-weight", test_negative_alpha_has_no_weight },
    { "values/bilateral-spreads-no-nan", test_bilateral_spreads_no_nan },
    { "values/weights-are-fine-enough", test_weights_are_fine_enough },
    { "values/gradient-does-not-wrap", test_gradient_does_not_wrap },
    { "values/canny-keeps-border-rows", test_canny_keeps_border_rows },
    { "values/canny-breaks-ties-exactly", test_canny_breaks_ties_exactly },
    { "values/long-chains", test_hysteresis_follows_long_chains },
    { "values/threshold-is-strict", test_threshold_is_strict },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
    add_backend_test (WEIGHT_LIGHT, tests[i].name, tests[i].test);

  add_backend_test (WEIGHT_LARGE, "values/long-chains", test_hysteresis_follows_long_chains);
}
