/* What lens-blur must do, apart from its formula. */

#include <math.h>

#include "tests/engine/harness.h"
#include "tests/support/settings.h"

#define SIDE   41
#define CENTER 20

static Layer *
blur_a_light (const Fixture *fixture, gint blades)
{
  g_autoptr (Layer) source = layer_new_flat (GREY_FLOAT, SIDE, SIDE, 0.0);

  layer_set (source, CENTER, CENTER, 0, 500.0);
  return fixture_filter (fixture, source,
                         "lens-blur radius=12 highlights=0 blades=%d encoding=linear", blades);
}

static void
test_light_becomes_an_even_disc (const Fixture *fixture)
{
  g_autoptr (Layer) result = blur_a_light (fixture, 0);
  gdouble total            = 0.0;

  for (gint y = 0; y < SIDE; y++)
    for (gint x = 0; x < SIDE; x++)
      {
        const gdouble distance = hypot (x - CENTER, y - CENTER),
                      light    = layer_get (result, x, y, 0);

        total += light;
        if (distance < 10.9)
          g_assert_cmpfloat (light, ==, layer_get (result, CENTER, CENTER, 0));
        if (distance > 13.8)
          g_assert_cmpfloat (light, ==, 0.0);
      }

  g_assert_cmpfloat_with_epsilon (total, 500.0, 0.01);
}

static void
test_triangle_stands_on_a_side (const Fixture *fixture)
{
  g_autoptr (Layer) result = blur_a_light (fixture, 3);

  g_assert_cmpfloat (layer_get (result, CENTER, CENTER - 9, 0), >, 1.0);
  g_assert_cmpfloat (layer_get (result, CENTER, CENTER + 9, 0), ==, 0.0);
}

/* Whole and in tiles, the same as if the subject had the background's colour. */
static void
test_unselected_pixels_lend_no_color (const Fixture *fixture)
{
  g_autoptr (Layer) source   = layer_new_flat (RGB_U8, 100, 70, 40);
  g_autoptr (Layer) selected = layer_new_flat (GREY_U8, 100, 70, 255);
  g_autoptr (Layer) result   = NULL;
  const GpufRect  subject    = { 30, 25, 12, 14 };
  const GpufGuide selection  = {
     GREY_U8, { .pixels = selected->image.pixels, .stride = selected->image.stride }
  };
  Run run = { .settings = fixture_settings (fixture, "lens-blur highlights=1"), .source = source };

  layer_fill (source, subject, 255);
  layer_fill (selected, subject, 0);
  run.settings.selection = &selection;

  result = run_expecting_success (&run);
  g_assert_cmpuint (layer_count (result, layer_bounds (result), 40), ==, (gsize) 100 * 70 * 3);

  run.budget = TINY_BUDGET;
  run_expecting_same (&run, result);
}

static void
test_guide_keeps_the_subject_sharp (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_step (GREY_U8, 60, 30, 255, 10);
  g_autoptr (Layer) depth  = layer_new_step (GREY_U8, 60, 30, 0, 100);
  g_autoptr (Layer) result = NULL;
  const GpufGuide guide    = { GREY_U8,
                               { .pixels = depth->image.pixels, .stride = depth->image.stride } };
  Run run = { .settings = fixture_settings (fixture, "lens-blur highlights=1"), .source = source };

  gpuf_settings_set_guide (&run.settings, "guide", &guide);
  result = run_expecting_oracle (&run);

  g_assert_cmpfloat (layer_get (result, 29, 4, 0), ==, 255);
  g_assert_cmpfloat (layer_get (result, 30, 4, 0), <=, 11);
}

void
add_lens_blur_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "lens-blur/disc", test_light_becomes_an_even_disc);
  add_backend_test (WEIGHT_LIGHT, "lens-blur/triangle", test_triangle_stands_on_a_side);
  add_backend_test (WEIGHT_LIGHT, "lens-blur/selection", test_unselected_pixels_lend_no_color);
  add_backend_test (WEIGHT_LIGHT, "lens-blur/depth", test_guide_keeps_the_subject_sharp);
}
