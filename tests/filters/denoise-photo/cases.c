/* What denoise-photo must do, apart from its formula. tests/gimp/test_denoise_photo.py has photos.
 */

#include <math.h>

#include "tests/engine/harness.h"

#define WIDTH  48
#define HEIGHT 40

#define N_WEIGHTS 1344512

extern const guint16 gpuf_denoise_photo_weights[];

/* Saved layer effects would change with them. A better network must be a new choice. */
static void
test_weights_never_change (void)
{
  g_autofree gchar *sum = g_compute_checksum_for_data (
      G_CHECKSUM_SHA256, (const guchar *) gpuf_denoise_photo_weights, N_WEIGHTS * sizeof (guint16));

  g_assert_cmpstr (sum, ==, "4ccf43bb0706db69d336fb6f205b68cde214c6fda438190e90630f11856df988");
}

/* Two tones, in levels, under noise of about `sigma` levels. It is opaque where it has alpha. */
static Layer *
new_step (GpufFormat format, gdouble left, gdouble right, gdouble sigma)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  const gdouble level    = oracle_white (format.type) / 255.0;
  Layer        *layer    = layer_new_flat (format, WIDTH, HEIGHT, 255 * level);

  for (gint y = 0; y < HEIGHT; y++)
    for (gint x = 0; x < WIDTH; x++)
      for (gint c = 0; c < oracle_image_colors (&layer->image); c++)
        {
          const gdouble noise = g_rand_double (rand) + g_rand_double (rand) + g_rand_double (rand);

          layer_set (layer, x, y, c,
                     ((x < WIDTH / 2 ? left : right) + 2.0 * sigma * (noise - 1.5)) * level);
        }

  return layer;
}

/* The root of the mean square, in levels. */
static gdouble
measure_difference (const Layer *a, const Layer *b)
{
  const OracleImage *image  = &a->image;
  const gint         colors = oracle_image_colors (image);
  gdouble            sum    = 0.0;

  for (gint y = 0; y < image->height; y++)
    for (gint x = 0; x < image->width; x++)
      for (gint c = 0; c < colors; c++)
        sum += pow (layer_get (a, x, y, c) - layer_get (b, x, y, c), 2.0);

  return sqrt (sum / (image->width * image->height * colors)) * 255.0 /
         oracle_white (image->format.type);
}

static void
test_finds_noise_of_any_strength (const Fixture *fixture)
{
  for (guint f = 0; f < N_FORMATS; f += 3)
    {
      const gdouble sigma      = 4.0 + f;
      g_autoptr (Layer) clean  = new_step (nth_format (f), 80, 160, 0);
      g_autoptr (Layer) noisy  = new_step (nth_format (f), 80, 160, sigma);
      g_autoptr (Layer) result = fixture_filter (fixture, noisy, "denoise-photo");

      g_assert_cmpfloat (measure_difference (result, clean), <, sigma / 4.0);
    }
}

static void
test_amounts_of_zero_change_nothing (const Fixture *fixture)
{
  for (guint f = 0; f < N_FORMATS; f++)
    {
      g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, nth_format (f), 9, 7);
      g_autoptr (Layer) result =
          fixture_filter (fixture, source, "denoise-photo luminance=0 color=0");

      g_assert_true (layer_equals_crop (result, source, 0, 0, NULL));
    }
}

static void
test_fine_gradient_keeps_its_bits (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new ((GpufFormat){ GPUF_TYPE_U16, 3 }, WIDTH, HEIGHT);
  g_autoptr (Layer) result = NULL;

  for (gint y = 0; y < HEIGHT; y++)
    for (gint x = 0; x < WIDTH; x++)
      for (gint c = 0; c < 3; c++)
        layer_set (source, x, y, c, 20000 + 7000 * c + 37 * x + 11 * y);

  result = fixture_filter (fixture, source, "denoise-photo");
  g_assert_true (layer_equals_crop (result, source, 0, 0, NULL));
}

static void
test_floats_keep_their_range (const Fixture *fixture)
{
  const GpufFormat format  = { GPUF_TYPE_FLOAT, 3 };
  g_autoptr (Layer) clean  = new_step (format, -10, 765, 0);
  g_autoptr (Layer) noisy  = new_step (format, -10, 765, 10);
  g_autoptr (Layer) result = fixture_filter (fixture, noisy, "denoise-photo");

  g_assert_cmpfloat (measure_difference (result, clean), <, 5.0);
  g_assert_cmpfloat (layer_get (result, 10, 20, 1), <, 0.0);
  g_assert_cmpfloat_with_epsilon (layer_get (result, 40, 20, 1), 3.0, 0.03);
}

static void
test_hot_pixels_above_white_go (const Fixture *fixture)
{
  static const gdouble heats[] = { 1.5, 5.0 };

  for (gsize i = 0; i < G_N_ELEMENTS (heats); i++)
    {
      g_autoptr (Layer) source = new_step ((GpufFormat){ GPUF_TYPE_FLOAT, 3 }, 80, 80, 10);
      g_autoptr (Layer) result = NULL;

      layer_set (source, 20, 20, 1, heats[i]);
      result = fixture_filter (fixture, source, "denoise-photo");
      g_assert_cmpfloat (layer_get (result, 20, 20, 1), >, 0.0);
      g_assert_cmpfloat (layer_get (result, 20, 20, 1), <, heats[i] / 2.0);
    }
}

static void
test_half_the_amount_does_not_brighten (const Fixture *fixture)
{
  g_autoptr (Layer) source = new_step ((GpufFormat){ GPUF_TYPE_U8, 1 }, 80, 160, 10);
  g_autoptr (Layer) full   = fixture_filter (fixture, source, "denoise-photo");
  g_autoptr (Layer) half   = fixture_filter (fixture, source, "denoise-photo luminance=0.5");
  gdouble bias             = 0.0;

  for (gint y = 0; y < HEIGHT; y++)
    for (gint x = 0; x < WIDTH; x++)
      bias += layer_get (half, x, y, 0) -
              (layer_get (source, x, y, 0) + layer_get (full, x, y, 0)) / 2.0;

  g_assert_cmpfloat_with_epsilon (bias / (WIDTH * HEIGHT), 0.0, 0.05);
}

/* Whatever such a pixel holds, it stays, and its neighbours come out the same. */
static void
test_odd_pixels_are_left_out (const Fixture *fixture)
{
  static const gdouble odd[][2] = {
    { 1.0, 0.0 }, { NAN, 0.0 }, { NAN, 1.0 }, { -INFINITY, 1.0 }, { 1e30, 1.0 }
  };
  g_autoptr (Layer) first = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (odd); i++)
    {
      g_autoptr (Layer) source = new_step (RGBA_FLOAT, 80, 160, 10);
      g_autoptr (Layer) result = NULL;

      layer_set (source, 9, 9, 0, odd[i][0]);
      layer_set (source, 9, 9, 3, odd[i][1]);
      result = fixture_filter (fixture, source, "denoise-photo color=0.5");
      g_assert_cmpfloat (layer_get (result, 9, 9, 1), ==, layer_get (source, 9, 9, 1));

      layer_fill (result, (GpufRect){ 9, 9, 1, 1 }, 0.0);
      if (first)
        g_assert_true (layer_equals_crop (result, first, 0, 0, NULL));
      else
        first = g_steal_pointer (&result);
    }
}

static void
test_devices_agree_closely (const Fixture *fixture)
{
  g_autoptr (Layer) source = new_step ((GpufFormat){ GPUF_TYPE_FLOAT, 3 }, 60, 200, 15);
  g_autoptr (Layer) here   = fixture_filter (fixture, source, "denoise-photo");
  g_autoptr (Layer) on_cpu = fixture_filter (fixture, source, "denoise-photo device=cpu");

  g_test_message ("they differ by %.4f levels", measure_difference (here, on_cpu));
  g_assert_cmpfloat (measure_difference (here, on_cpu), <, 0.05);
}

void
add_denoise_photo_tests (void)
{
  g_test_add_func ("/host/denoise-photo/weights", test_weights_never_change);
  add_backend_test (WEIGHT_LIGHT, "denoise-photo/any-strength", test_finds_noise_of_any_strength);
  add_backend_test (WEIGHT_LIGHT, "denoise-photo/zero", test_amounts_of_zero_change_nothing);
  add_backend_test (WEIGHT_LIGHT, "denoise-photo/gradient", test_fine_gradient_keeps_its_bits);
  add_backend_test (WEIGHT_LIGHT, "denoise-photo/range", test_floats_keep_their_range);
  add_backend_test (WEIGHT_LIGHT, "denoise-photo/hot-pixels", test_hot_pixels_above_white_go);
  add_backend_test (WEIGHT_LIGHT, "denoise-photo/half", test_half_the_amount_does_not_brighten);
  add_backend_test (WEIGHT_LIGHT, "denoise-photo/odd-pixels", test_odd_pixels_are_left_out);
  add_backend_test (WEIGHT_LIGHT, "denoise-photo/devices", test_devices_agree_closely);
}
