/* Values that the unsharp mask must give. */

#include "tests/engine/harness.h"

static void
test_unsharp_halo (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_step (GREY_U8, 64, 32, 60, 190);
  g_autoptr (Layer) plain  = fixture_filter (fixture, source, "unsharp-mask amount=1");
  g_autoptr (Layer) aware  = fixture_filter (fixture, source, "unsharp-mask amount=1 edge-aware=1");
  g_autoptr (Layer) gated  = fixture_filter (fixture, source, "unsharp-mask amount=1 threshold=57");

  /* The far side of the step has 0.4335 of the weight: 56 levels. */
  g_assert_cmpfloat (layer_get (plain, 31, 0, 0), ==, 4);
  g_assert_cmpfloat (layer_get (plain, 32, 0, 0), ==, 246);
  g_assert_cmpfloat (layer_get (aware, 31, 0, 0), >=, 58);
  g_assert_true (layer_equals_crop (gated, source, 0, 0, NULL));
}

void
add_unsharp_mask_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "blurs/unsharp-halo", test_unsharp_halo);
}
