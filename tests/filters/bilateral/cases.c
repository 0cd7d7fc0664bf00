/* The quality `fast`, which the random cases seldom take far enough.
 * tests/bench/bilateral-quality.c holds it near `exact` on photos.
 */

#include <math.h>

#include "tests/engine/harness.h"

#define FAST "bilateral quality=fast "

static const gchar *const borders[] = { "clamp", "mirror", "wrap" };

/* The lists' lengths share no factor, so their entries meet in ever new ways. */
static void
test_formula (const Fixture *fixture)
{
  static const gint    radii[]      = { 17, 20, 21, 30, 37, 40, 55, 80, 120, 150, 200 };
  static const gdouble ranges[]     = { 0.001, 1, 4, 10, 25, 100, 1000 };
  static const gint    iterations[] = { 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3, 4, 7 };
  const gboolean       is_large     = fixture->weight == WEIGHT_LARGE;
  g_autoptr (GRand) rand            = g_rand_new_with_seed (fixture->weight);

  for (guint i = 0; i < (is_large ? 30 : 2) * N_FORMATS; i++)
    {
      const GpufFormat format  = nth_format (i);
      const gint       radius  = radii[i % G_N_ELEMENTS (radii)];
      const gboolean   is_odd  = ! oracle_type_is_integer (format.type);
      const Content    content = { i % 3 ? COLORS_PHOTO : g_rand_int_range (rand, 0, N_COLORS),
                                g_rand_int_range (rand, 0, N_ALPHAS),
                                is_odd ? g_rand_int_range (rand, 0, N_ODDITIES) : ODDITY_NONE };
      const gint width         = g_rand_int_range (rand, 1, 60);
      g_autoptr (Layer) source = layer_new (format, width, g_rand_int_range (rand, 1, 30));
      const gdouble sigma      = fmin (radius * g_rand_double_range (rand, 0.3, 1.0), 100);
      const gint    repeats    = iterations[i % G_N_ELEMENTS (iterations)];

      /* Many iterations at a narrow range magnify even the input's rounding to floats too far. */
      const gdouble range = fmax (ranges[i % G_N_ELEMENTS (ranges)], repeats > 4 ? 10 : 0);

      content_paint (content, source, rand);
      layer_free (fixture_filter (
          fixture, source,
          FAST "radius=%d sigma-spatial=%d sigma-range=%g window=%s distance=%s border=%s "
               "iterations=%d",
          radius, (gint) sigma, range, i / 3 % 2 ? "square" : "disc",
          i / 4 % 2 ? "manhattan" : "euclidean", borders[i / 2 % 3], repeats));
    }
}

/* No side is a multiple of a cell's, so under `wrap` the cells do not meet themselves. */
static void
test_pieces (const Fixture *fixture)
{
  const GpufFormat formats[] = { RGBA_FLOAT, { GPUF_TYPE_U16, 3 }, GREY_FLOAT };
  const GpufRect   regions[] = { { 0, 0, 9, 5 }, { 71, 1, 18, 11 }, { 142, 8, 15, 5 } };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (borders); i++)
    {
      const gboolean is_tall = i >= G_N_ELEMENTS (borders);
      g_autoptr (Layer) source =
          content_new_layer (COLORS_PHOTO, formats[i / 2], is_tall ? 13 : 157, is_tall ? 157 : 13);
      Run run                 = { .settings = fixture_settings (
                                      fixture, FAST "sigma-spatial=11 iterations=2 border=%s", borders[i % 3]),
                                  .source = source };
      g_autoptr (Layer) whole = run_expecting_oracle (&run);

      run.budget = TINY_BUDGET;
      run_expecting_same (&run, whole);
      g_assert_cmpuint (run.report.n_tiles, >, 1);

      run.budget = 0;
      for (const GpufRect *r = regions; r < regions + G_N_ELEMENTS (regions); r++)
        {
          GError *error = NULL;
          Layer  *shown;

          run.region = is_tall ? (GpufRect){ r->y, r->x, r->height, r->width } : *r;
          run_expecting_same (&run, whole);

          shown = run_new_result (&run);
          if (run_resident (&run, shown, &error))
            layer_equals_crop (shown, whole, run.region.x, run.region.y, &error);
          run_report_failure (&run, error);
          layer_free (shown);
        }
    }
}

static void
test_small_radius_is_exact (const Fixture *fixture)
{
  g_autoptr (Layer) source = content_new_layer (COLORS_PHOTO, RGBA_FLOAT, 30, 20);
  g_autoptr (Layer) exact  = fixture_filter (fixture, source, "bilateral sigma-spatial=8");
  g_autoptr (Layer) fast   = fixture_filter (fixture, source, FAST "sigma-spatial=8");

  g_assert_true (layer_equals_crop (fast, exact, 0, 0, NULL));
}

/* Even in the cells that an edge or a hairline crosses. */
static void
test_drawing_stays (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_flat ((GpufFormat){ GPUF_TYPE_FLOAT, 3 }, 50, 30, 0.9);
  g_autoptr (Layer) result = NULL;

  layer_fill (source, (GpufRect){ 5, 3, 17, 11 }, 0.3);
  layer_fill (source, (GpufRect){ 37, 0, 1, 25 }, 0.6);
  result = fixture_filter (fixture, source, FAST "sigma-spatial=30 sigma-range=10");

  g_assert_true (layer_equals_crop (result, source, 0, 0, NULL));
}

/* A pixel that is NaN, infinite or huge stays, and is as if transparent to the others. */
static void
test_odd_values_are_left_out (const Fixture *fixture)
{
  const gdouble odd[]      = { NAN, INFINITY, -1e30 };
  g_autoptr (Layer) holed  = content_new_layer (COLORS_PHOTO, RGBA_FLOAT, 30, 20);
  g_autoptr (Layer) spoilt = layer_copy (holed, (Layout){ 0 });
  g_autoptr (Layer) wanted = NULL;
  g_autoptr (Layer) result = NULL;

  for (gint i = 0; i < 3; i++)
    {
      layer_set (holed, 9 * i, 7, 3, 0.0);
      layer_set (holed, 9 * i, 7, i, odd[i]);
      layer_set (spoilt, 9 * i, 7, 3, 1.0);
      layer_set (spoilt, 9 * i, 7, i, odd[i]);
    }

  wanted = fixture_filter (fixture, holed, FAST "sigma-spatial=15");
  result = fixture_filter (fixture, spoilt, FAST "sigma-spatial=15");

  for (gint i = 0; i < 3; i++)
    layer_set (wanted, 9 * i, 7, 3, 1.0);
  g_assert_true (layer_equals_crop (result, wanted, 0, 0, NULL));
}

void
add_bilateral_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "bilateral-fast/formula", test_formula);
  add_backend_test (WEIGHT_LARGE, "bilateral-fast/formula", test_formula);
  add_backend_test (WEIGHT_LIGHT, "bilateral-fast/pieces", test_pieces);
  add_backend_test (WEIGHT_LIGHT, "bilateral-fast/small-radius", test_small_radius_is_exact);
  add_backend_test (WEIGHT_LIGHT, "bilateral-fast/drawing", test_drawing_stays);
  add_backend_test (WEIGHT_LIGHT, "bilateral-fast/odd-values", test_odd_values_are_left_out);
}
