/* What local-contrast must do, apart from its formula. tests/gimp/test_finishing.py has photos. */

#include <math.h>

#include "tests/engine/harness.h"

#define SIDE 96

static void
test_strong_edge_gets_no_halo (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_step (GREY_U8, 120, 53, 70, 190);
  g_autoptr (Layer) result = fixture_filter (fixture, source, "local-contrast clarity=1 texture=1");

  g_assert_true (layer_equals_crop (result, source, 0, 0, NULL));
}

static void
test_nothing_clips (const Fixture *fixture)
{
  g_autoptr (Layer) source = content_new_layer (COLORS_PHOTO, RGB_U8, SIDE, SIDE);
  g_autoptr (Layer) result = fixture_filter (fixture, source, "local-contrast clarity=1 texture=1");

  for (gint end = 0; end <= 255; end += 255)
    g_assert_cmpuint (layer_count (result, layer_bounds (result), end), ==,
                      layer_count (source, layer_bounds (source), end));
}

static gdouble
wave (gint x, gint y, gdouble period)
{
  return cos (2.0 * G_PI * x / period) * cos (2.0 * G_PI * y / period);
}

static gdouble
measure_wave (const Layer *layer, gdouble period)
{
  gdouble sum = 0.0;

  for (gint i = 0; i < SIDE * SIDE; i++)
    sum += layer_get (layer, i % SIDE, i / SIDE, 0) * wave (i % SIDE, i / SIDE, period);

  return 4.0 * sum / (SIDE * SIDE);
}

static void
test_skin_loses_blotches_and_keeps_pores (const Fixture *fixture)
{
  const gdouble blotches = 16.0, pores = 3.0;
  g_autoptr (Layer) source = layer_new (GREY_FLOAT, SIDE, SIDE);
  g_autoptr (Layer) result = NULL;

  for (gint i = 0; i < SIDE * SIDE; i++)
    layer_set (source, i % SIDE, i / SIDE, 0,
               0.6 +
                   0.03 * (wave (i % SIDE, i / SIDE, blotches) + wave (i % SIDE, i / SIDE, pores)));

  result = fixture_filter (fixture, source, "local-contrast clarity=0 texture=-1 border=wrap");
  g_assert_cmpfloat (measure_wave (result, blotches), <, 0.5 * 0.03);
  g_assert_cmpfloat (measure_wave (result, pores), >, 0.85 * 0.03);
}

void
add_local_contrast_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "local-contrast/no-halo", test_strong_edge_gets_no_halo);
  add_backend_test (WEIGHT_LIGHT, "local-contrast/no-clipping", test_nothing_clips);
  add_backend_test (WEIGHT_LIGHT, "local-contrast/skin", test_skin_loses_blotches_and_keeps_pores);
}
