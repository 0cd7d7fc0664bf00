/* Chains that the GPU's floods cannot settle within a patch of 64 by 64 pixels. */

#include "tests/engine/harness.h"

/* Nearly every crest of the noise is weak, so chains branch and cross many patches' rims. */
static void
test_tangles (const Fixture *fixture)
{
  g_autoptr (Layer) noise = content_new_layer (COLORS_NOISE, GREY_U8, 333, 200);

  for (gint high = 500; high <= 900; high += 200)
    layer_free (fixture_filter (fixture, noise, "canny sigma=0 low=0 high=%d", high));
}

/* One faint line goes up and down a single patch, and is bright only at its start. */
static void
test_winding_line (const Fixture *fixture)
{
  const gint side = 64, margin = 4, thickness = 4, pitch = 2 * thickness, faint = 10;

  g_autoptr (Layer) source = layer_new_flat (GREY_U8, side, side, 0);
  g_autoptr (Layer) result = NULL;

  for (gint x = margin; x < side - margin; x += pitch)
    {
      const gint turn = x / pitch % 2 ? margin : side - margin - thickness;

      layer_fill (source, (GpufRect){ x, margin, thickness, side - 2 * margin }, faint);
      if (x + pitch < side - margin)
        layer_fill (source, (GpufRect){ x, turn, pitch, thickness }, faint);
    }
  for (gint i = 1; i <= 10; i++)
    layer_fill (source, (GpufRect){ margin, margin, thickness, 24 - 2 * i }, faint + i);

  result = fixture_filter (fixture, source, "canny sigma=0");
  g_assert_cmpuint (layer_count (result, (GpufRect){ 0, side / 2, side, 1 }, 255), ==, 14);
}

void
add_canny_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "canny/tangles", test_tangles);
  add_backend_test (WEIGHT_LIGHT, "canny/winding-line", test_winding_line);
}
