/* Values that the guided filter must give. */

#include "tests/engine/harness.h"
#include "tests/support/settings.h"

static void
test_guide_snaps_a_mask (const Fixture *fixture)
{
  g_autoptr (Layer) photo = layer_new_step (RGB_U8, 128, 64, 40, 200);
  g_autoptr (Layer) mask  = layer_new_step (GREY_U8, 128, 62, 0, 255);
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
add_guided_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "blurs/guide-snaps-a-mask", test_guide_snaps_a_mask);
  add_backend_test (WEIGHT_LIGHT, "blurs/faint-guide", test_faint_guide);
}
