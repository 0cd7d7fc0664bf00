/* Windows of floats, on both sides of each radius at which a backend changes its way. */

#include <math.h>

#include "tests/engine/harness.h"

static const gint radii[] = { 3, 4, 16, 17, 19, 20, 131, 132, 500, 1027, 1028, 1500 };

static const gchar *const commands[] = { "box-blur", "local-statistics", "guided" };

static gboolean
takes_radius (const gchar *command, gint radius)
{
  return radius <= 500 || ! g_str_equal (command, "guided");
}

/* The region starts inside a group, and its halo runs over the layer's edge. */
static void
test_long_layers (const Fixture *fixture)
{
  for (gsize r = 0; r < G_N_ELEMENTS (radii); r++)
    for (gsize c = 0; c < G_N_ELEMENTS (commands) && takes_radius (commands[c], radii[r]); c++)
      {
        const gboolean tall      = (r + c) % 2 == 0;
        const gint     length    = MIN (4 * radii[r], 2000) + 101;
        g_autoptr (Layer) source = content_new_layer (
            COLORS_PHOTO, (GpufFormat){ GPUF_TYPE_FLOAT, 2 }, tall ? 2 : length, tall ? length : 2);
        Run run = {
          .settings = fixture_settings (fixture, "%s radius=%d border=wrap", commands[c], radii[r]),
          .source   = source,
        };
        g_autoptr (Layer) whole = run_expecting_oracle (&run);
        g_autoptr (Layer) part  = NULL;

        run.region = tall ? (GpufRect){ 0, 3, 2, 70 } : (GpufRect){ 3, 0, 70, 2 };
        part       = run_expecting_success (&run);
        g_assert_true (layer_equals_crop (part, whole, run.region.x, run.region.y, NULL));
      }
}

/* Thousands of equal terms round alike, so their errors add up where others would cancel. */
static void
test_flat (const Fixture *fixture)
{
  GRand *rand = g_rand_new_with_seed (1);

  for (gsize i = 0; i < 8 * G_N_ELEMENTS (radii); i++)
    {
      const gint radius = radii[i % G_N_ELEMENTS (radii)];
      g_autoptr (Layer) flat =
          layer_new_flat ((GpufFormat){ GPUF_TYPE_FLOAT, 2 }, 2, 2, g_rand_double (rand));
      Run run = { .settings = fixture_settings (fixture, "box-blur radius=%d", radius),
                  .source   = flat };
      g_autoptr (Layer) result = run_expecting_success (&run);

      g_assert_true (layer_equals_crop (result, flat, 0, 0, NULL));
    }

  g_rand_free (rand);
}

/* Wherever in the window it lies, and so in whatever order it is added. */
static void
test_infinity_has_no_deviation (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_flat (GREY_FLOAT, 21, 21, 0.5);
  g_autoptr (Layer) result = NULL;

  layer_set (source, 10, 10, 0, -INFINITY);
  result = fixture_filter (fixture, source, "local-statistics radius=9");

  for (gint y = 1; y < 20; y++)
    for (gint x = 1; x < 20; x++)
      g_assert_true (isnan (layer_get (result, x, y, 0)));
}

void
add_float_window_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "float-windows/infinity", test_infinity_has_no_deviation);
  add_backend_test (WEIGHT_LIGHT, "float-windows/long-layers", test_long_layers);
  add_backend_test (WEIGHT_LIGHT, "float-windows/flat", test_flat);
}
