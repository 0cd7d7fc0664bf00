/* Values that the median must give. */

#include <math.h>

#include "tests/engine/harness.h"

/* One for each method of each backend. */
static const gint radii[] = { 1, 3, 5, 7, 8, 20, 45 };

static void
test_dust_goes_and_grain_stays (const Fixture *fixture)
{
  g_autoptr (Layer) grain = layer_new (GREY_U8, 40, 30);
  g_autoptr (Layer) dusty = NULL;

  for (gint y = 0; y < 30; y++)
    for (gint x = 0; x < 40; x++)
      layer_set (grain, x, y, 0, 100 + (7 * x + 13 * y) % 11);

  dusty = layer_copy (grain, (Layout){ 0 });
  layer_set (dusty, 20, 15, 0, 255);

  for (gsize i = 0; i < G_N_ELEMENTS (radii); i++)
    {
      g_autoptr (Layer) result =
          fixture_filter (fixture, dusty, "median radius=%d threshold=10", radii[i]);

      g_assert_cmpfloat (layer_get (result, 20, 15, 0), <=, 110);
      layer_set (result, 20, 15, 0, layer_get (grain, 20, 15, 0));
      g_assert_true (layer_equals_crop (result, grain, 0, 0, NULL));
    }
}

static void
test_dilation_draws_the_window (const Fixture *fixture)
{
  static const gsize disc_areas[] = { 5, 29, 81, 149, 197, 1257, 6361 };
  g_autoptr (Layer) dot           = layer_new_flat ((GpufFormat){ GPUF_TYPE_U16, 1 }, 91, 91, 0);

  layer_set (dot, 45, 45, 0, 65535);

  for (gsize i = 0; i < G_N_ELEMENTS (radii); i++)
    {
      g_autoptr (Layer) result =
          fixture_filter (fixture, dot, "median radius=%d percentile=100", radii[i]);

      g_assert_cmpuint (layer_count (result, layer_bounds (dot), 65535), ==, disc_areas[i]);
    }
}

/* The middle window holds each of the three values three times. */
static void
test_nan_ranks_last (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_flat (GREY_FLOAT, 3, 1, -NAN);
  g_autoptr (Layer) middle = NULL;
  g_autoptr (Layer) last   = NULL;

  layer_set (source, 0, 0, 0, INFINITY);
  layer_set (source, 2, 0, 0, -2.5);
  middle = fixture_filter (fixture, source, "median radius=1 window=square");
  last   = fixture_filter (fixture, source, "median radius=1 window=square percentile=100");

  g_assert_true (layer_get (middle, 1, 0, 0) == INFINITY);
  g_assert_true (isnan (layer_get (last, 1, 0, 0)));
}

/* The faintest pixel counts in full, and a transparent one not at all. */
static void
test_transparent_pixels_are_left_out (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_flat ((GpufFormat){ GPUF_TYPE_U8, 2 }, 120, 3, 0);

  layer_set (source, 60, 1, 0, 200);
  layer_set (source, 60, 1, 1, 1);

  for (gsize i = 0; i < G_N_ELEMENTS (radii); i++)
    {
      g_autoptr (Layer) result = fixture_filter (fixture, source, "median radius=%d", radii[i]);

      g_assert_cmpfloat (layer_get (result, 60 + radii[i], 1, 0), ==, 200);
      g_assert_cmpfloat (layer_get (result, 61 + radii[i], 1, 0), ==, 0);
      g_assert_cmpfloat (layer_get (result, 60, 1, 1), ==, 1);
    }
}

void
add_median_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "median/dust", test_dust_goes_and_grain_stays);
  add_backend_test (WEIGHT_LIGHT, "median/dilation", test_dilation_draws_the_window);
  add_backend_test (WEIGHT_LIGHT, "median/nan", test_nan_ranks_last);
  add_backend_test (WEIGHT_LIGHT, "median/transparent", test_transparent_pixels_are_left_out);
}
