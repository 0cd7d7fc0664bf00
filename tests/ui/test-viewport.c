/* Whatever is done to a viewport, it asks for a picture that is valid and covers the window. */

#include <math.h>

#include "ui/viewport.h"

static GpufViewport
new_viewport (gint layer_width, gint layer_height, gint width, gint height)
{
  GpufViewport viewport = { .layer_width  = layer_width,
                            .layer_height = layer_height,
                            .zoom         = 1.0,
                            .center_x     = layer_width / 2.0,
                            .center_y     = layer_height / 2.0 };

  gpuf_viewport_resize (&viewport, width, height);
  return viewport;
}

static void
expect_axis (gint start, gint length, gint window, gint layer, gint scaled, gint first, gint count)
{
  const gdouble scale = (gdouble) length / scaled;

  g_assert_true (scaled >= 1 && scaled <= layer);
  g_assert_true (first >= 0 && count >= 1 && first + count <= scaled && count <= window + 1);
  g_assert_cmpfloat (start + first * scale, <=, MAX (start, 0) + 1e-6);
  g_assert_cmpfloat (start + (first + count) * scale, >=, MIN (start + length, window) - 1e-6);

  /* No gap is left on one side while there is more to see on the other. */
  g_assert_true (length <= window ? start >= 0 && start + length <= window
                                  : start <= 0 && start + length >= window);
}

static gint
random_side (GRand *rand, gdouble most)
{
  return (gint) pow (most, g_rand_double (rand));
}

static void
test_random_use (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);

  for (gint i = 0; i < 500; i++)
    {
      GpufViewport viewport =
          new_viewport (random_side (rand, 524288), random_side (rand, 524288), 800, 600);

      for (gint step = 0; step < 60; step++)
        {
          const gint    action = g_rand_int_range (rand, 0, 12);
          const gdouble x      = g_rand_double_range (rand, -2000, 2000);
          const gdouble y      = g_rand_double_range (rand, -2000, 2000);
          GpufRect      placed;
          GpufView      view;

          if (action == 0)
            gpuf_viewport_fit (&viewport);
          else if (action == 1)
            gpuf_viewport_resize (&viewport, random_side (rand, 8000), random_side (rand, 8000));
          else if (action < 5)
            gpuf_viewport_pan (&viewport, x, y);
          else
            gpuf_viewport_zoom (&viewport, gpuf_viewport_get_next_zoom (&viewport, action > 7), x,
                                y);

          placed = gpuf_viewport_get_placement (&viewport);
          view   = gpuf_viewport_get_view (&viewport);
          expect_axis (placed.x, placed.width, viewport.width, viewport.layer_width,
                       view.scaled_width, view.rect.x, view.rect.width);
          expect_axis (placed.y, placed.height, viewport.height, viewport.layer_height,
                       view.scaled_height, view.rect.y, view.rect.height);
        }
    }
}

static void
test_fit (void)
{
  GpufViewport viewport = new_viewport (6000, 4000, 1920, 1080);
  GpufRect     placed;

  gpuf_viewport_fit (&viewport);
  placed = gpuf_viewport_get_placement (&viewport);
  g_assert_cmpmem (&placed, sizeof placed, (&(GpufRect){ 150, 0, 1620, 1080 }), sizeof placed);

  gpuf_viewport_resize (&viewport, 600, 600);
  g_assert_cmpfloat (viewport.zoom, ==, 0.1);

  viewport = new_viewport (100, 100, 350, 350);
  gpuf_viewport_fit (&viewport);
  g_assert_cmpfloat (viewport.zoom, ==, 3.0);
}

static void
test_zoom_keeps_the_point (void)
{
  GpufViewport viewport = new_viewport (6000, 4000, 800, 600);
  const gint   under    = 100 - gpuf_viewport_get_placement (&viewport).x;

  gpuf_viewport_zoom (&viewport, 4.0, 100, 50);
  g_assert_cmpint (gpuf_viewport_get_placement (&viewport).x + 4 * under, ==, 100);

  gpuf_viewport_zoom (&viewport, 0.5, 100, 50);
  g_assert_cmpint (gpuf_viewport_get_placement (&viewport).x + under / 2, ==, 100);
}

static void
test_actual_size_goes_back (void)
{
  GpufViewport viewport = new_viewport (6000, 4000, 800, 600);
  GpufRect     before;

  gpuf_viewport_pan (&viewport, 2000, -1200);
  before = gpuf_viewport_get_placement (&viewport);

  for (gint by_steps = FALSE; by_steps <= TRUE; by_steps++)
    {
      while (by_steps && ! viewport.fits)
        gpuf_viewport_zoom (&viewport, gpuf_viewport_get_next_zoom (&viewport, FALSE), 400, 300);
      gpuf_viewport_fit (&viewport);
      gpuf_viewport_pan (&viewport, 30, 30);
      gpuf_viewport_zoom_to_actual_size (&viewport);

      g_assert_cmpint (gpuf_viewport_get_placement (&viewport).x, ==, before.x);
      g_assert_cmpint (gpuf_viewport_get_placement (&viewport).y, ==, before.y);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/viewport/random-use", test_random_use);
  g_test_add_func ("/viewport/fit", test_fit);
  g_test_add_func ("/viewport/actual-size-goes-back", test_actual_size_goes_back);
  g_test_add_func ("/viewport/zoom-keeps-the-point", test_zoom_keeps_the_point);

  return g_test_run ();
}
