/* Integer windows at the radii where the GPU changes kernels. */

#include "tests/engine/harness.h"

static const gint radii[] = { 1, 2, 3, 4, 127, 128 };

#define N_INTEGER_FORMATS 8

static GpufFormat
nth_integer_format (guint i)
{
  return (GpufFormat){ i < 4 ? GPUF_TYPE_U8 : GPUF_TYPE_U16, (gint) i % 4 + 1 };
}

/* Wider than the 1024 columns of a GPU's block. */
static void
test_strips_meet (const Fixture *fixture)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < N_INTEGER_FORMATS; i++)
    {
      g_autoptr (Layer) source = layer_new (nth_integer_format (i), 1101, 19);

      content_paint ((Content){ COLORS_NOISE, ALPHA_CUT_OUT, ODDITY_NONE }, source, rand);
      for (guint k = 0; k < G_N_ELEMENTS (radii); k++)
        layer_free (fixture_filter (fixture, source, "box-blur radius=%d", radii[k]));
    }
}

/* These sums come within 1% of 2^32, or pass it. */
static void
test_white_does_not_overflow (const Fixture *fixture)
{
  for (guint i = 0; i < N_INTEGER_FORMATS; i++)
    for (gint radius = 127; radius <= 128; radius++)
      {
        const GpufFormat format  = nth_integer_format (i);
        const gdouble    white   = oracle_white (format.type);
        g_autoptr (Layer) source = layer_new_flat (format, 5, 3, white);
        g_autoptr (Layer) result = fixture_filter (fixture, source, "box-blur radius=%d", radius);

        g_assert_cmpuint (layer_count (result, layer_bounds (result), white), ==,
                          (gsize) 15 * (gsize) format.channels);
      }
}

void
add_box_blur_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "box-blur/strips-meet", test_strips_meet);
  add_backend_test (WEIGHT_LIGHT, "box-blur/white-does-not-overflow", test_white_does_not_overflow);
}
