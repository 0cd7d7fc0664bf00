/* What denoise must do, in literal values. tests/gimp/denoise_quality.py tries it on photos. */

#include <math.h>

#include "tests/engine/harness.h"

/* Every patch is alike, so weights go by distance alone: 1 for the pixel, 2 for each beside it and
 * 5/3 for each corner, 47/3 in all.
 */
static void
test_weights (const Fixture *fixture)
{
  static const gdouble wanted[] = { 1000, 1060, 1030, 1060, 1000 };
  g_autoptr (Layer) source      = layer_new_flat ((GpufFormat){ GPUF_TYPE_U16, 1 }, 5, 5, 1000);
  g_autoptr (Layer) result      = NULL;

  layer_set (source, 2, 2, 0, 1470);
  result = fixture_filter (fixture, source, "denoise search-radius=1");

  for (gint x = 0; x < 5; x++)
    g_assert_cmpfloat (layer_get (result, x, 2, 0), ==, wanted[x]);
  g_assert_cmpfloat (layer_get (result, 1, 1, 0), ==, 1050);
}

static void
test_clean_drawing_stays (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_flat (RGB_U8, 30, 20, 220);
  g_autoptr (Layer) result = NULL;

  layer_fill (source, (GpufRect){ 4, 3, 9, 11 }, 40);
  layer_fill (source, (GpufRect){ 20, 0, 1, 15 }, 0);
  result = fixture_filter (fixture, source, "denoise");

  g_assert_true (layer_equals_crop (result, source, 0, 0, NULL));
}

/* Two tones under noise of 10 levels, opaque where the layer has alpha. */
static Layer *
new_noisy_step (GpufFormat format)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  const gdouble level    = oracle_white (format.type) / 255.0;
  Layer        *layer    = layer_new_flat (format, 26, 28, 255 * level);

  for (gint y = 0; y < 28; y++)
    for (gint x = 0; x < 26; x++)
      for (gint c = 0; c < oracle_image_colors (&layer->image); c++)
        {
          const gdouble noise = g_rand_double (rand) + g_rand_double (rand) + g_rand_double (rand);

          layer_set (layer, x, y, c, ((x < 13 ? 80 : 160) + 20.0 * (noise - 1.5)) * level);
        }

  return layer;
}

/* In levels, over a range of columns. */
static gdouble
measure_noise (const Layer *layer, gint first, gint end)
{
  const gdouble level = oracle_white (layer->image.format.type) / 255.0;
  gdouble       sum   = 0.0;

  for (gint y = 0; y < layer->image.height; y++)
    for (gint x = first; x < end; x++)
      sum += pow (layer_get (layer, x, y, 0) / level - (x < 13 ? 80 : 160), 2.0);

  return sqrt (sum / (layer->image.height * (end - first)));
}

static void
test_noise_goes_and_edge_stays (const Fixture *fixture)
{
  const GpufFormat formats[] = { GREY_U8, { GPUF_TYPE_U16, 3 }, RGBA_FLOAT };

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++)
    {
      g_autoptr (Layer) source = new_noisy_step (formats[f]);
      g_autoptr (Layer) result = fixture_filter (fixture, source, "denoise border=mirror");

      g_assert_cmpfloat (measure_noise (source, 0, 26), >, 9.0);
      g_assert_cmpfloat (measure_noise (result, 0, 26), <, 2.5);
      g_assert_cmpfloat (measure_noise (result, 12, 14), <, 4.5);
    }
}

static void
hide_columns (Layer *layer, gint first, gdouble color)
{
  layer_fill (layer, (GpufRect){ first, 0, 100, 100 }, color);
  for (gint y = 0; y < layer->image.height; y++)
    for (gint x = first; x < layer->image.width; x++)
      layer_set (layer, x, y, 3, 0.0);
}

static void
test_cut_out (const Fixture *fixture)
{
  g_autoptr (Layer) source   = new_noisy_step (RGBA_FLOAT);
  g_autoptr (Layer) over_nan = NULL;
  g_autoptr (Layer) visible  = NULL;
  Run run                    = { .settings = fixture_settings (fixture, "denoise"),
                                 .source   = source,
                                 .region   = { 0, 0, 10, 28 } };

  hide_columns (source, 10, NAN);
  over_nan = run_expecting_oracle (&run);
  hide_columns (source, 10, 0.3);
  visible = run_expecting_oracle (&run);

  g_assert_true (layer_equals_crop (visible, over_nan, 0, 0, NULL));
  g_assert_cmpfloat (measure_noise (visible, 9, 10), <, 2.5);
}

void
add_denoise_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "denoise/weights", test_weights);
  add_backend_test (WEIGHT_LIGHT, "denoise/clean-drawing-stays", test_clean_drawing_stays);
  add_backend_test (WEIGHT_LIGHT, "denoise/noise-goes-and-edge-stays",
                    test_noise_goes_and_edge_stays);
  add_backend_test (WEIGHT_LIGHT, "denoise/cut-out", test_cut_out);
}
