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

/* Opaque black and white make the largest sums that there can be. */
static void
test_heaviest_windows (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_flat ((GpufFormat){ GPUF_TYPE_U16, 2 }, 24, 8, G_MAXUINT16);

  for (gint i = 0; i < 24 * 8; i += 2)
    layer_set (source, i % 24, i / 24, 0, 0);

  for (gint radius = 255; radius <= 256; radius++)
    layer_free (
        fixture_filter (fixture, source, "guided radius=%d smoothness=128 border=wrap", radius));
}

/* One speck decides the slope, with a variance of less than a 16-bit step. */
static void
test_speck_in_heavy_windows (const Fixture *fixture)
{
  static const gint alphas[] = { 1, G_MAXUINT16 };

  for (gsize i = 0; i < G_N_ELEMENTS (alphas); i++)
    {
      g_autoptr (Layer) source = layer_new_flat ((GpufFormat){ GPUF_TYPE_U16, 2 }, 9, 9, alphas[i]);

      for (gint j = 0; j < 9 * 9; j++)
        layer_set (source, j % 9, j / 9, 0, 65001);
      layer_set (source, 4, 4, 0, 64900);

      layer_free (fixture_filter (fixture, source, "guided radius=200 smoothness=0.001"));
    }
}

void
add_guided_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "blurs/guide-snaps-a-mask", test_guide_snaps_a_mask);
  add_backend_test (WEIGHT_LIGHT, "blurs/faint-guide", test_faint_guide);
  add_backend_test (WEIGHT_LIGHT, "blurs/heaviest-windows", test_heaviest_windows);
  add_backend_test (WEIGHT_LIGHT, "blurs/speck-in-heavy-windows", test_speck_in_heavy_windows);
}
