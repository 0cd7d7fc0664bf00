/* What clean-scan must do to a page, in literal values. */

#include <math.h>

#include "tests/engine/harness.h"

#define PAGE_WIDTH  200
#define PAGE_HEIGHT 160

/* A colour on white paper, and the levels that it must come out between. */
typedef struct
{
  GpufRect rect;
  gdouble  color[3];
  gdouble  least[3];
  gdouble  most[3];
} Mark;

/* The strokes cross the shadow's edge. The blocks are far wider than the radius, which is 16. */
static const Mark marks[] = {
  { { 10, 10, 180, 3 }, { 25, 25, 25 }, { 10, 10, 10 }, { 45, 45, 45 } },          /* print */
  { { 10, 30, 180, 2 }, { 150, 150, 150 }, { 145, 145, 145 }, { 180, 180, 180 } }, /* pencil */
  { { 10, 50, 180, 3 }, { 210, 40, 40 }, { 210, 25, 25 }, { 245, 60, 60 } },       /* red ink */
  { { 10, 70, 180, 12 },
    { 255, 250, 110 },
    { 250, 245, 100 },
    { 255, 255, 135 } },                                                      /* highlighter */
  { { 10, 110, 36, 36 }, { 30, 30, 30 }, { 25, 25, 25 }, { 40, 40, 40 } },    /* black block */
  { { 54, 110, 36, 36 }, { 200, 30, 30 }, { 205, 25, 25 }, { 225, 40, 40 } }, /* red block */
  { { 0, 0, PAGE_WIDTH, PAGE_HEIGHT }, { 255, 255, 255 }, { 255, 255, 255 }, { 255, 255, 255 } },
};

static const Mark *
find_mark (gint x, gint y)
{
  const Mark *mark = marks;

  while (x < mark->rect.x || x >= mark->rect.x + mark->rect.width || y < mark->rect.y ||
         y >= mark->rect.y + mark->rect.height)
    mark++;

  return mark;
}

/* Under a warm lamp that fades to the right, with a cold, slanting shadow, and grain. */
static Layer *
new_page (GpufType type)
{
  static const gdouble lamp[] = { 0.9, 0.82, 0.7 }, shadow[] = { 0.42, 0.45, 0.5 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  Layer *page            = layer_new ((GpufFormat){ type, 3 }, PAGE_WIDTH, PAGE_HEIGHT);

  for (gint y = 0; y < PAGE_HEIGHT; y++)
    for (gint x = 0; x < PAGE_WIDTH; x++)
      for (gint c = 0; c < 3; c++)
        {
          const gdouble light = (x > 100 + y / 8 ? shadow : lamp)[c] * (1.0 - 0.0008 * x);
          const gdouble level =
              find_mark (x, y)->color[c] * light + g_rand_double_range (rand, -3, 3);

          layer_set (page, x, y, c, level * oracle_white (type) / 255.0);
        }

  return page;
}

/* Where a mark crosses the shadow's edge, nothing shows just where that edge runs. */
static gboolean
is_in_doubt (gint x, gint y)
{
  return find_mark (x, y)->color[2] < 255 && ABS (x - (100 + y / 8)) <= 2;
}

static void
test_page (const Fixture *fixture)
{
  static const GpufType types[] = { GPUF_TYPE_U8, GPUF_TYPE_U16, GPUF_TYPE_FLOAT };

  for (gsize t = 0; t < G_N_ELEMENTS (types); t++)
    {
      g_autoptr (Layer) page   = new_page (types[t]);
      g_autoptr (Layer) result = fixture_filter (fixture, page, "clean-scan");
      Run tiled                = { .settings = fixture_settings (fixture, "clean-scan"),
                                   .source   = page,
                                   .budget   = TINY_BUDGET };

      run_expecting_same (&tiled, result);

      for (gint i = 0; i < PAGE_WIDTH * PAGE_HEIGHT * 3 && ! g_test_failed (); i++)
        {
          const gint    x = i / 3 % PAGE_WIDTH, y = i / 3 / PAGE_WIDTH, c = i % 3;
          const Mark   *mark = find_mark (x, y);
          const gdouble level =
              MIN (layer_get (result, x, y, c) * 255.0 / oracle_white (types[t]), 255.0);

          if (! is_in_doubt (x, y) && ! (level >= mark->least[c] && level <= mark->most[c]))
            {
              g_test_message ("%s: colour %d at %d, %d is %g", oracle_type_name (types[t]), c, x, y,
                              level);
              g_test_fail ();
            }
        }
    }
}

static void
test_widest_mark (const Fixture *fixture)
{
  for (gint width = 6; width <= 7; width++)
    {
      g_autoptr (Layer) source = layer_new_flat (GREY_U8, 40, 40, 200);
      g_autoptr (Layer) result = NULL;

      layer_fill (source, (GpufRect){ 20, 0, width, 40 }, 80);
      layer_fill (source, (GpufRect){ 0, 20, 40, width }, 80);
      result = fixture_filter (fixture, source, "clean-scan radius=6 white-point=255");

      g_assert_cmpfloat (layer_get (result, 22, 5, 0), ==, width == 6 ? 102 : 255);
      g_assert_cmpfloat (layer_get (result, 5, 22, 0), ==, width == 6 ? 102 : 255);
    }
}

/* A dot of 150, 60, 30 on paper of a given grey. */
static void
test_points (const Fixture *fixture)
{
  static const struct
  {
    const gchar *options;
    gdouble      paper;
    gdouble      wanted[3];
  } cases[] = {
    { "radius=0", 204, { 203, 81, 41 } },
    { "white-point=200 black-point=51", 204, { 234, 41, 0 } },
    { "white-point=70 black-point=200", 204, { 255, 255, 0 } },
    { "keep-color=0", 204, { 113, 113, 113 } },
    { "white-point=255", 40, { 150, 60, 30 } },
    { "white-point=255 encoding=linear", 40, { 255, 255, 191 } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Layer) source = layer_new_flat (RGB_U8, 9, 9, cases[i].paper);
      g_autoptr (Layer) result = NULL;

      layer_set (source, 4, 4, 0, 150);
      layer_set (source, 4, 4, 1, 60);
      layer_set (source, 4, 4, 2, 30);
      result = fixture_filter (fixture, source, "clean-scan %s", cases[i].options);

      for (gint c = 0; c < 3; c++)
        g_assert_cmpfloat (layer_get (result, 4, 4, c), ==, cases[i].wanted[c]);
    }
}

static void
test_picked_radius (void)
{
  const Fixture      fixture = { .device = GPUF_DEVICE_CPU };
  const GpufSettings picking = fixture_settings (&fixture, "clean-scan");
  const GpufSettings given   = fixture_settings (&fixture, "clean-scan radius=245");
  const GpufSettings fitted  = gpuf_settings_fit (&picking, 6000, 4000);

  g_assert_true (gpuf_settings_equal (&fitted, &given));
  g_assert_cmpint (gpuf_settings_get_reach (&given, 1, 1), ==, GPUF_REACH_WHOLE_LAYER);
  g_assert_cmpint (gpuf_settings_get_reach (&given, G_MAXINT, 1), ==, 247);
  g_assert_cmpint (gpuf_settings_get_reach (&picking, G_MAXINT, G_MAXINT), ==, 1502);
}

/* The layer gives a radius of 20, which the mark needs. A tile's own size would give 16. */
static void
test_region_goes_by_layer (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_flat (GREY_U8, 400, 400, 200);
  g_autoptr (Layer) result = NULL;
  Run run                  = { .settings = fixture_settings (fixture, "clean-scan white-point=255"),
                               .source   = source,
                               .region   = { 200, 200, 20, 20 } };

  layer_fill (source, run.region, 80);
  result = run_expecting_oracle (&run);

  g_assert_cmpuint (layer_count (result, layer_bounds (result), 102), ==, 400);
}

void
add_clean_scan_tests (void)
{
  g_test_add_func ("/host/clean-scan/picked-radius", test_picked_radius);
  add_backend_test (WEIGHT_LIGHT, "clean-scan/page", test_page);
  add_backend_test (WEIGHT_LIGHT, "clean-scan/widest-mark", test_widest_mark);
  add_backend_test (WEIGHT_LIGHT, "clean-scan/points", test_points);
  add_backend_test (WEIGHT_LIGHT, "clean-scan/region-goes-by-layer", test_region_goes_by_layer);
}
