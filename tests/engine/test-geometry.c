/* Sizes, strides, radii, tiles and regions, for every filter. */

#include "tests/engine/harness.h"

#define CORNER_SIDE 100

/* Where the oracle would take minutes, it judges the far corner, whose offsets are the largest. */
static void
check_corner (Run *run)
{
  const OracleImage *image  = &run->source->image;
  const gint         width  = MIN (image->width, CORNER_SIDE);
  const gint         height = MIN (image->height, CORNER_SIDE);
  g_autoptr (Layer) whole   = run_expecting_success (run);

  run->region = (GpufRect){ image->width - width, image->height - height, width, height };
  run_expecting_same (run, whole);
  layer_free (run_expecting_oracle (run));
}

static void
check_size (const Fixture *fixture, GpufFormat format, gint width, gint height)
{
  g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, format, width, height);
  Run run = { .settings = fixture_defaults (fixture, fixture->filter), .source = source };

  settings_set_if_present (&run.settings, "search-radius", 3);
  if (fixture->weight == WEIGHT_LARGE && oracle_filter_find (fixture->filter->name)->taps > 0)
    check_corner (&run);
  else
    layer_free (run_expecting_oracle (&run));
}

static void
test_sizes (const Fixture *fixture)
{
  static const gint light[][2] = { { 1, 1 }, { 1, 97 }, { 97, 1 }, { 31, 33 }, { 0 } };
  static const gint large[][2] = { { 513, 257 }, { 3, 70000 }, { 70000, 3 }, { 0 } };
  const GpufFormat  formats[]  = { GREY_U8, RGB_U8, { GPUF_TYPE_U16, 2 }, RGBA_FLOAT };
  const gint (*size)[2]        = fixture->weight == WEIGHT_LARGE ? large : light;

  for (; (*size)[0] > 0; size++)
    for (gsize f = 0; f < G_N_ELEMENTS (formats); f++)
      check_size (fixture, formats[f], (*size)[0], (*size)[1]);
}

static void
test_largest_window (const Fixture *fixture)
{
  const GpufFilter *filter = fixture->filter;
  Run               run    = { .settings = fixture_defaults (fixture, filter) };

  for (guint i = 0; i < filter->n_own_params; i++)
    if (filter->own_params[i].unit == GPUF_UNIT_PIXELS)
      run.settings.values[i].number = filter->own_params[i].maximum;

  for (guint f = 0; f < N_FORMATS; f++)
    if (fixture->weight == WEIGHT_LARGE || gpuf_format_size (nth_format (f)) == 16)
      {
        g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, nth_format (f), 5, 3);

        run.source = source;
        layer_free (run_expecting_oracle (&run));
      }
}

/* Somewhere on the way, each kernel's tile stops fitting in shared memory. */
static void
test_every_radius (const Fixture *fixture)
{
  const GpufFormat formats[] = { GREY_U8, RGB_U8, RGBA_U8, { GPUF_TYPE_U16, 3 }, RGBA_FLOAT };

  FOR_EACH_FILTER (filter)
  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++)
    {
      g_autoptr (Layer) source = content_new_layer (COLORS_PHOTO, formats[f], 2, 2);
      Run run = { .settings = fixture_defaults (fixture, filter), .source = source };

      if (gpuf_filter_find_param (filter, "radius") < 0)
        break;

      for (gint radius = 1; radius <= 200 && ! g_test_failed (); radius++)
        {
          settings_set_if_present (&run.settings, "radius", radius);
          layer_free (run_expecting_oracle (&run));
        }
    }
}

static Run
narrow_run (const Fixture *fixture, const Layer *source)
{
  Run run = { .settings = fixture_defaults (fixture, fixture->filter), .source = source };

  settings_set_if_present (&run.settings, "radius", 2);
  settings_set_if_present (&run.settings, "search-radius", 2);
  return run;
}

static void
test_strides (const Fixture *fixture)
{
  static const Layout layouts[] = { { 1, 0 }, { 3, 0 }, { 64, 0 }, { 0, 1 }, { 3, 5 } };
  const GpufFormat    formats[] = { RGB_U8, { GPUF_TYPE_U16, 1 }, RGBA_FLOAT };

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++)
    {
      g_autoptr (Layer) packed = content_new_layer (COLORS_NOISE, formats[f], 36, 7);
      Run run                  = narrow_run (fixture, packed);
      g_autoptr (Layer) plain  = run_expecting_oracle (&run);

      for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++)
        {
          g_autoptr (Layer) padded = layer_copy (packed, layouts[i]);

          run.source        = padded;
          run.result_layout = layouts[i];
          run_expecting_same (&run, plain);
        }
    }
}

static void
check_tiles (const Fixture *fixture, GpufFormat format, GpufBorder border)
{
  const gboolean is_large = fixture->weight == WEIGHT_LARGE;
  g_autoptr (Layer) source =
      content_new_layer (COLORS_PHOTO, format, is_large ? 901 : 290, is_large ? 703 : 270);
  Run run                 = narrow_run (fixture, source);
  g_autoptr (Layer) plain = NULL;

  settings_set_if_present (&run.settings, "border", border);
  settings_set_if_present (&run.settings, "iterations", 2);
  settings_set_if_present (&run.settings, "radius", is_large ? 9 : 1);
  plain = run_expecting_success (&run);

  run.budget = TINY_BUDGET;
  run_expecting_same (&run, plain);

  if (gpuf_settings_get_reach (&run.settings, source->image.width, source->image.height) !=
      GPUF_REACH_WHOLE_LAYER)
    g_assert_cmpuint (run.report.n_tiles, >, 1);
}

static void
test_tiles (const Fixture *fixture)
{
  check_tiles (fixture, RGB_U8, GPUF_BORDER_CLAMP);
  check_tiles (fixture, (GpufFormat){ GPUF_TYPE_U16, 2 }, GPUF_BORDER_MIRROR);
  check_tiles (fixture, GREY_FLOAT, GPUF_BORDER_WRAP);

  for (guint f = 0; f < N_FORMATS && fixture->weight == WEIGHT_LARGE; f++)
    check_tiles (fixture, nth_format (f), f % 3);
}

/* One resident layer serves every filter in turn, as it does under a dialog. */
static void
test_preview (const Fixture *fixture)
{
  const GpufRect view      = { 45, 23, 30, 12 };
  g_autoptr (Layer) source = content_new_layer (COLORS_PHOTO, RGB_U8, 100, 60);
  g_autoptr (GError) error = NULL;
  const GpufSource pixels  = { .pixels = source->image.pixels, .stride = source->image.stride };
  g_autoptr (GpufResident) resident =
      gpuf_resident_new (fixture->device, RGB_U8, 100, 60, &pixels, &error);

  g_assert_no_error (error);

  FOR_EACH_FILTER (filter)
  if (resident && ! filter->writes_files)
    {
      Run run = { .settings = fixture_defaults (fixture, filter), .source = source };
      g_autoptr (Layer) whole = NULL;
      g_autoptr (Layer) shown = layer_new (RGB_U8, view.width, view.height);
      const GpufSink sink     = { .pixels = layer_address (shown, 0, 0),
                                  .stride = shown->image.stride };
      GError        *fault    = NULL;

      settings_set_if_present (&run.settings, "radius", 20);
      whole      = run_expecting_oracle (&run);
      run.region = view;
      run_expecting_same (&run, whole);

      if (gpuf_resident_filter (resident, &run.settings, &view, NULL, &fault) &&
          gpuf_resident_fetch (resident, &sink, &fault))
        layer_equals_crop (shown, whole, view.x, view.y, &fault);

      run_report_failure (&run, fault);
    }
}

/* A view's source is a crop of the layer, so its rows start at any address. */
static void
test_view_alignments (const Fixture *fixture)
{
  const GpufFormat formats[] = { GREY_U8, RGB_U8, { GPUF_TYPE_U16, 1 } };

  for (gsize f = 0; f < G_N_ELEMENTS (formats) && ! fixture->filter->writes_files; f++)
    {
      g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, formats[f], 48, 72);
      Run run                  = narrow_run (fixture, source);
      g_autoptr (Layer) whole  = run_expecting_success (&run);
      g_autoptr (Layer) shown  = layer_new (formats[f], 17, 72);

      for (gint x = 20; x < 24; x++)
        {
          GError *error = NULL;

          run.region = (GpufRect){ x, 0, 17, 72 };
          if (run_resident (&run, shown, &error))
            layer_equals_crop (shown, whole, x, 0, &error);
          run_report_failure (&run, error);
        }
    }
}

void
add_geometry_tests (void)
{
  for (Weight weight = WEIGHT_LIGHT; weight <= WEIGHT_LARGE; weight++)
    {
      add_filter_tests (weight, "sizes", test_sizes);
      add_filter_tests (weight, "largest-window", test_largest_window);
      add_filter_tests (weight, "tiles", test_tiles);
    }

  add_filter_tests (WEIGHT_LIGHT, "strides", test_strides);
  add_filter_tests (WEIGHT_LIGHT, "view-alignments", test_view_alignments);
  add_backend_test (WEIGHT_LIGHT, "preview", test_preview);
  add_backend_test (WEIGHT_LARGE, "every-radius", test_every_radius);
}
