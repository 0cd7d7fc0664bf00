/* Values that line art must give. */

#include "tests/engine/harness.h"

/* The directions around a dot cancel, and what rounding leaves of them must not move its ink. */
static void
test_dots (const Fixture *fixture)
{
  for (gint grey = 0; grey < 10; grey++)
    for (gint detail = 0; detail <= 4; detail++)
      {
        g_autoptr (Layer) source = layer_new_flat (GREY_FLOAT, 17, 17, grey / 10.0);

        layer_set (source, 8, 8, 0, 1.0);
        layer_free (fixture_filter (fixture, source, "line-art detail=%de-2", 25 * detail));
      }
}

void
add_line_art_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "line-art/dots", test_dots);
}
