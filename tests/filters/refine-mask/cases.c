/* What refine-mask must do, apart from its formula. */

#include <math.h>

#include "tests/engine/harness.h"
#include "tests/support/settings.h"

#define WIDTH 150
#define EDGE  77

static Layer *
refine (const Fixture *fixture, const Layer *mask, const Layer *photo)
{
  const GpufGuide guide = { RGB_U8,
                            { .pixels = photo->image.pixels, .stride = photo->image.stride } };
  Run             run   = { .settings = fixture_settings (fixture, "refine-mask"), .source = mask };

  gpuf_settings_set_guide (&run.settings, "guide", &guide);
  return run_expecting_oracle (&run);
}

static void
test_colors_of_equal_luma (const Fixture *fixture)
{
  static const gdouble colors[2][3] = { { 170, 100, 110 }, { 90, 141, 110 } };
  g_autoptr (GRand) rand            = g_rand_new_with_seed (1);
  g_autoptr (Layer) photo           = layer_new_step (RGB_U8, WIDTH, EDGE, 0, 0);

  for (gint i = 0; i < WIDTH * photo->image.height * 3; i++)
    layer_set (photo, i / 3 % WIDTH, i / 3 / WIDTH, i % 3,
               colors[i / 3 % WIDTH >= EDGE][i % 3] + g_rand_int_range (rand, -8, 9));

  for (gint shift = -8; shift <= 8; shift += 16)
    {
      g_autoptr (Layer) mask   = layer_new_step (GREY_U8, WIDTH, EDGE + shift, 0, 255);
      g_autoptr (Layer) result = refine (fixture, mask, photo);
      gdouble error            = 0.0;

      for (gint x = 0; x < WIDTH; x++)
        error += fabs (layer_get (result, x, 4, 0) / 255.0 - (x >= EDGE));
      g_assert_cmpfloat (error, <, 8.0 / 5.0);
    }
}

static void
test_thin_part_stays (const Fixture *fixture)
{
  g_autoptr (Layer) photo  = content_new_layer (COLORS_NOISE, RGB_U8, WIDTH, 8);
  g_autoptr (Layer) mask   = layer_new_flat (GREY_U8, WIDTH, 8, 0);
  g_autoptr (Layer) result = NULL;

  layer_fill (mask, (GpufRect){ EDGE, 0, 5, 8 }, 255);
  result = refine (fixture, mask, photo);
  g_assert_true (layer_equals_crop (result, mask, 0, 0, NULL));
}

void
add_refine_mask_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "refine-mask/equal-luma", test_colors_of_equal_luma);
  add_backend_test (WEIGHT_LIGHT, "refine-mask/thin-part", test_thin_part_stays);
}
