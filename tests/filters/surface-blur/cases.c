/* Surface Blur: values worked out by hand, and what the random cases are too small to reach. */

#include <math.h>

#include "tests/engine/harness.h"

static const GpufType types[] = { GPUF_TYPE_U8, GPUF_TYPE_U16, GPUF_TYPE_FLOAT };

/* One for each backend's taps, and two for its other methods. */
static const gint radii[] = { 2, 40, 200 };

static gdouble
get_level (GpufType type)
{
  return oracle_white (type) / 255.0;
}

/* Under wrap, a layer as wide as the window gives every window the same pixels. So one speck, in a
 * row of 100s, is 1 in 2r + 1 of them. Returns what it becomes, in levels.
 */
static gdouble
filter_speck (const Fixture *fixture, GpufType type, gint radius, gdouble speck, gdouble threshold)
{
  const gdouble level = get_level (type);
  g_autoptr (Layer) source =
      layer_new_flat ((GpufFormat){ type, 1 }, 2 * radius + 1, 1, 100 * level);
  Run run = {
    .settings = fixture_settings (fixture, "surface-blur border=wrap radius=%d", radius),
    .source   = source,
    .region   = { 1, 0, 1, 1 },
  };
  g_autoptr (Layer) result = NULL;

  gpuf_settings_set (&run.settings, "threshold", threshold);
  layer_set (source, 1, 0, 0, speck * level);
  result = run_expecting_oracle (&run);

  return layer_get (result, 0, 0, 0) / level;
}

static void
test_weights (const Fixture *fixture)
{
  /* At 20 levels of a span of 25 the weight is 1/5: 120 - 20 (2r / 5) / (1 + 2r / 5). */
  static const gdouble wanted[]  = { 111.11111, 101.17647, 100.24691 };
  static const gdouble rounded[] = { 111, 101, 100 };

  for (gsize r = 0; r < G_N_ELEMENTS (radii); r++)
    for (gsize t = 0; t < G_N_ELEMENTS (types); t++)
      {
        g_assert_cmpfloat_with_epsilon (filter_speck (fixture, types[t], radii[r], 120, 10),
                                        types[t] == GPUF_TYPE_U8 ? rounded[r] : wanted[r], 0.002);
        g_assert_cmpfloat_with_epsilon (filter_speck (fixture, types[t], radii[r], 126, 10), 126,
                                        1e-4);
      }
}

/* One 16-bit step inside the span, 400 neighbours of weight 1/6425 still pull the speck 1.5 levels.
 * A histogram of whole levels cannot tell that from one step outside.
 */
static void
test_verge (const Fixture *fixture)
{
  g_assert_cmpfloat_with_epsilon (
      257 * filter_speck (fixture, GPUF_TYPE_U16, 200, 32124 / 257.0, 10), 31748, 0.01);
  g_assert_cmpfloat_with_epsilon (257 * filter_speck (fixture, GPUF_TYPE_U16, 200, 125, 10), 32125,
                                  0.01);
}

static void
test_alpha (const Fixture *fixture)
{
  /* The middle pixel sees each side r times: (255 × 90 + 51 × 110) / 306, whatever the radius. */
  static const gdouble pixels[][2] = { { 90, 255 }, { 100, 0 }, { 110, 51 } };

  for (gsize r = 0; r < G_N_ELEMENTS (radii); r++)
    for (gsize t = 0; t < G_N_ELEMENTS (types); t++)
      {
        const gdouble level      = get_level (types[t]);
        g_autoptr (Layer) source = layer_new ((GpufFormat){ types[t], 2 }, 3, 1);
        g_autoptr (Layer) result = NULL;

        for (gint x = 0; x < 3; x++)
          for (gint c = 0; c < 2; c++)
            layer_set (source, x, 0, c, pixels[x][c] * level);
        result = fixture_filter (fixture, source, "surface-blur radius=%d", radii[r]);

        g_assert_cmpfloat_with_epsilon (layer_get (result, 1, 0, 0) / level,
                                        types[t] == GPUF_TYPE_U8 ? 93 : 93.33333, 0.002);
      }
}

/* Sums over the largest window, at the greatest weight and pull, must not overflow. */
static void
test_largest_sums (const Fixture *fixture)
{
  for (gsize t = 0; t < G_N_ELEMENTS (types); t++)
    for (gint dark = 0; dark < 2; dark++)
      {
        const gdouble white      = oracle_white (types[t]);
        g_autoptr (Layer) source = layer_new_flat ((GpufFormat){ types[t], 2 }, 3, 3, white);

        for (gint i = 0; i < 9; i++)
          layer_set (source, i % 3, i / 3, 0, (i == 4) == dark ? 0.0 : white);

        layer_free (fixture_filter (fixture, source, "surface-blur radius=200 threshold=204"));
      }
}

/* Holds a column and a row of the result, which cross every seam, to within an error. */
static void
assert_cross_is_close (const Layer *source, const Layer *result, const gchar *const *arguments,
                       gdouble allowed)
{
  const gint     width = source->image.width, height = source->image.height;
  const gint     channels = source->image.format.channels;
  const GpufRect lines[]  = { { width / 2, 0, 1, height }, { 0, height / 2, width, 1 } };
  gdouble        worst    = 0.0;

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    {
      g_autoptr (OracleResult) exact =
          oracle_run ("surface-blur", arguments, &source->image, &lines[i], NULL);

      for (gint y = lines[i].y; y < lines[i].y + lines[i].height; y++)
        for (gint x = lines[i].x; x < lines[i].x + lines[i].width; x++)
          for (gint c = 0; c < channels; c++)
            {
              const gdouble error = fabs (layer_get (result, x, y, c) -
                                          exact->values[(y * width + x) * channels + c]);

              worst = isnan (error) ? INFINITY : MAX (worst, error);
            }
    }

  g_assert_cmpfloat (worst, <=, allowed);
}

static void
check_large (const Fixture *fixture, const Layer *source, gint radius, gint threshold,
             gdouble allowed)
{
  g_autofree gchar *command =
      g_strdup_printf ("surface-blur radius=%d threshold=%d border=mirror", radius, threshold);
  g_auto (GStrv) words = g_strsplit (command, " ", -1);
  Run run = { .settings = fixture_settings (fixture, "%s", command), .source = source };
  g_autoptr (Layer) whole  = run_expecting_success (&run);
  g_autoptr (Layer) part   = NULL;
  g_autoptr (GError) error = NULL;

  assert_cross_is_close (source, whole, (const gchar *const *) words + 1, allowed);

  run.region = (GpufRect){ source->image.width / 2 - 9, source->image.height / 2 - 7, 37, 33 };
  part       = run_expecting_success (&run);
  layer_equals_crop (part, whole, run.region.x, run.region.y, &error);
  g_assert_no_error (error);
}

/* Far tighter than the contract's level: integers are rounded correctly, or next to it. */
static void
test_many_blocks (const Fixture *fixture)
{
  static const struct
  {
    GpufFormat format;
    Colors     colors;
    gint       radius;
    gint       threshold;
    gdouble    allowed;
  } cases[] = {
    { { GPUF_TYPE_U8, 2 }, COLORS_PHOTO, 33, 15, 0.501 },
    { { GPUF_TYPE_U8, 1 }, COLORS_NOISE, 200, 255, 0.501 },
    { { GPUF_TYPE_U16, 1 }, COLORS_SMOOTH, 10, 1, 0.51 },
    { { GPUF_TYPE_U16, 1 }, COLORS_SMOOTH, 40, 1, 0.51 },
    { { GPUF_TYPE_U16, 3 }, COLORS_NOISE, 17, 15, 0.51 },
    { { GPUF_TYPE_U16, 1 }, COLORS_EXTREMES, 70, 120, 0.55 },
    { { GPUF_TYPE_FLOAT, 2 }, COLORS_PHOTO, 100, 15, 2e-6 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const gint height        = cases[i].format.type == GPUF_TYPE_U8 ? 300 : 140;
      g_autoptr (Layer) source = content_new_layer (cases[i].colors, cases[i].format, 140, height);

      check_large (fixture, source, cases[i].radius, cases[i].threshold, cases[i].allowed);
    }
}

/* Surfaces a thousand whites apart are each smoothed as finely as a float there allows. */
static void
test_high_dynamic_range (const Fixture *fixture)
{
  g_autoptr (Layer) source = content_new_layer (COLORS_PHOTO, GREY_FLOAT, 90, 60);

  for (gint y = 0; y < 60; y++)
    for (gint x = 0; x < 90; x++)
      layer_set (source, x, y, 0, layer_get (source, x, y, 0) + 1000.0 * (x / 10 % 3 - 1));
  layer_set (source, 40, 25, 0, NAN);
  layer_set (source, 41, 25, 0, -INFINITY);
  layer_set (source, 45, 30, 0, 3e38);

  for (gsize r = 0; r < 2; r++)
    check_large (fixture, source, radii[r], 3, 3.2e-5);
}

static void
test_flat_areas_stay (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new ((GpufFormat){ GPUF_TYPE_FLOAT, 2 }, 20, 6);

  for (gint y = 0; y < 6; y++)
    for (gint x = 0; x < 20; x++)
      {
        layer_set (source, x, y, 0, x < 10 ? 0.0123f : 7.7f);
        layer_set (source, x, y, 1, x < 10 ? 1e-9 : 0.1 * y + 0.1);
      }

  for (gsize r = 0; r < G_N_ELEMENTS (radii); r++)
    {
      Run run = {
        .settings = fixture_settings (fixture, "surface-blur radius=%d threshold=255", radii[r]),
        .source   = source,
      };

      run_expecting_same (&run, source);
    }
}

/* Tones so far apart that no run of them can be summed in 32 bits, yet each has some like it. */
static void
test_scattered_tones (const Fixture *fixture)
{
  g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, GREY_FLOAT, 70, 60);

  for (gint y = 0; y < 60; y++)
    for (gint x = 0; x < 70; x++)
      layer_set (source, x, y, 0,
                 0.01 * layer_get (source, x, y, 0) + (y * 70 + x) / 3 % 400 - 200);

  check_large (fixture, source, 20, 3, 1.6e-5);
}

/* A whole patch may have no neighbour that counts. */
static void
test_transparent_stays (const Fixture *fixture)
{
  g_autoptr (Layer) source =
      content_new_layer (COLORS_NOISE, (GpufFormat){ GPUF_TYPE_U16, 2 }, 20, 6);
  Run run = { .settings = fixture_settings (fixture, "surface-blur radius=40"), .source = source };

  for (gint i = 0; i < 20 * 6; i++)
    layer_set (source, i % 20, i / 20, 1, 0);

  run_expecting_same (&run, source);
}

void
add_surface_blur_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "surface-blur/weights", test_weights);
  add_backend_test (WEIGHT_LIGHT, "surface-blur/verge", test_verge);
  add_backend_test (WEIGHT_LIGHT, "surface-blur/alpha", test_alpha);
  add_backend_test (WEIGHT_LIGHT, "surface-blur/largest-sums", test_largest_sums);
  add_backend_test (WEIGHT_LIGHT, "surface-blur/many-blocks", test_many_blocks);
  add_backend_test (WEIGHT_LIGHT, "surface-blur/high-dynamic-range", test_high_dynamic_range);
  add_backend_test (WEIGHT_LIGHT, "surface-blur/flat-areas-stay", test_flat_areas_stay);
  add_backend_test (WEIGHT_LIGHT, "surface-blur/scattered-tones", test_scattered_tones);
  add_backend_test (WEIGHT_LIGHT, "surface-blur/transparent-stays", test_transparent_stays);
}
