/* The method "document". tests/gimp/test_pages.py has pictures. */

#include <math.h>

#include "tests/engine/harness.h"

static void
test_document (const Fixture *fixture)
{
  static const gchar *const borders[] = { "clamp", "mirror", "wrap" };
  const GpufRect            panel     = { 40, 30, 70, 50 };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (borders); i++)
    {
      const gdouble ground = i % 2 ? 40 : 210, writing = 250 - ground;
      g_autoptr (Layer) source = layer_new_flat (GREY_U8, 300, 130, ground);
      g_autoptr (Layer) result = NULL;
      Run run                  = { .settings = fixture_settings (
                                       fixture, "adaptive-threshold method=document border=%s", borders[i / 2]),
                                   .source = source };

      layer_fill (source, panel, writing);
      for (gint y = 20; y < 110; y += 12)
        layer_fill (source, (GpufRect){ 150, y, 120, 1 }, writing);

      result = run_expecting_oracle (&run);
      g_assert_cmpuint (layer_count (result, panel, 0), ==, 3500);
      g_assert_cmpuint (layer_count (result, (GpufRect){ 155, 32, 110, 1 }, 0), ==, 110);
      g_assert_cmpuint (layer_count (result, (GpufRect){ 155, 35, 110, 7 }, 0), ==, 0);

      run.budget = TINY_BUDGET;
      run_expecting_same (&run, result);
    }
}

static void
test_infinite_color_is_paper (const Fixture *fixture)
{
  for (gint color = 0; color < 3; color++)
    {
      g_autoptr (Layer) source = layer_new_flat (RGBA_FLOAT, 40, 40, 1.0);
      g_autoptr (Layer) result = NULL;
      Run run = { .settings = fixture_settings (fixture, "adaptive-threshold method=document"),
                  .source   = source };

      layer_set (source, 20, 20, color, INFINITY);
      result = run_expecting_oracle (&run);
      g_assert_cmpfloat (layer_get (result, 20, 20, 0), ==, 1.0);
    }
}

void
add_adaptive_threshold_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "adaptive-threshold/document", test_document);
  add_backend_test (WEIGHT_LIGHT, "adaptive-threshold/infinite-color-is-paper",
                    test_infinite_color_is_paper);
}
