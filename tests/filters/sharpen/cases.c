/* What sharpen must do, apart from its formula. tests/gimp/test_finishing.py has photos. */

#include "tests/engine/harness.h"

static void
test_zero_changes_nothing (const Fixture *fixture)
{
  for (guint f = 0; f < N_FORMATS; f++)
    {
      g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, nth_format (f), 9, 7);
      g_autoptr (Layer) result = fixture_filter (fixture, source, "sharpen amount=0 encoding=%s",
                                                 f % 2 ? "linear" : "stored");

      g_assert_true (layer_equals_crop (result, source, 0, 0, NULL));
    }
}

static void
test_light_is_never_negative (const Fixture *fixture)
{
  g_autoptr (Layer) sharp  = layer_new_step (GREY_FLOAT, 40, 20, 0.001, 8.0);
  g_autoptr (Layer) source = fixture_filter (fixture, sharp, "gaussian-blur sigma=2");
  g_autoptr (Layer) result =
      fixture_filter (fixture, source, "sharpen radius=2 amount=2 encoding=linear");

  for (gint x = 0; x < 40; x++)
    g_assert_cmpfloat (layer_get (result, x, 4, 0), >=, 0.0);
  g_assert_cmpfloat (layer_get (result, 22, 4, 0), >, layer_get (source, 22, 4, 0));
}

static void
test_edge_of_a_cut_out_stays (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_step (RGBA_U8, 40, 20, 0, 200);
  g_autoptr (Layer) result = fixture_filter (fixture, source, "sharpen radius=1.5");

  g_assert_true (layer_equals_crop (result, source, 0, 0, NULL));
}

void
add_sharpen_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "sharpen/zero", test_zero_changes_nothing);
  add_backend_test (WEIGHT_LIGHT, "sharpen/never-negative", test_light_is_never_negative);
  add_backend_test (WEIGHT_LIGHT, "sharpen/cut-out", test_edge_of_a_cut_out_stays);
}
