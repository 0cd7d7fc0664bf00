/* The operations in plain GEGL, on the CPU. */

#include <string.h>

#include <gegl-plugin.h>

#include "common/operation-name.h"
#include "tests/gegl/graph.h"
#include "tests/support/settings.h"

#define RGB8 (babl_format ("R'G'B' u8"))

static const gchar *const borders[] = { "clamp", "mirror", "wrap" };

/* All operations share their code, and sanitizers make the dear filters take minutes. */
static gboolean
is_tried (const GpufFilter *filter)
{
  static const gchar *const few[] = { "box-blur", "canny", "clean-scan", "dehaze", NULL };

  return gpuf_filter_has_operation (filter) &&
         (! g_getenv ("GPUF_TEST_SANITIZED") || g_strv_contains (few, filter->name));
}

static GpufSettings
settings_with (gconstpointer filter, const gchar *border)
{
  GpufSettings settings = stored_settings (filter);

  gpuf_settings_set_choice (&settings, "border", border);
  return settings;
}

static void
test_chunks (gconstpointer filter)
{
  static const gchar *const  formats[] = { "R'G'B' u8", "Y'A u16", "RGBA float", "Y float" };
  static const GeglRectangle layers[]  = { { -37, 300, 301, 150 },
                                           { 0, 0, 1, 1 },
                                           { 5, -3, 9, 140 } };

  for (gsize b = 0; b < G_N_ELEMENTS (borders); b++)
    for (gsize f = 0; f < G_N_ELEMENTS (formats); f++)
      for (gsize l = 0; l < G_N_ELEMENTS (layers); l++)
        {
          const GpufSettings settings = settings_with (filter, borders[b]);
          g_auto (Graph) graph =
              graph_new (new_picture (&layers[l], babl_format (formats[f])), &settings);

          graph_check (&graph, &settings, (gint) (60 + 10 * f + b), 0);
        }
}

static gboolean
has_long_reach (const GpufSettings *settings)
{
  return gpuf_settings_get_reach (settings, 900, 600) > 64;
}

static void
check_work (const GpufSettings *settings, gint most_passes)
{
  const GeglRectangle layer = { 0, 0, 900, 600 };
  g_auto (Graph) graph      = graph_new (new_picture (&layer, RGB8), settings);

  tally.pixels = 0;
  graph_check (&graph, settings, 128, 0);
  g_assert_cmpint (tally.pixels, >=, (gint64) layer.width * layer.height);
  g_assert_cmpint (tally.pixels, <=, (gint64) most_passes * layer.width * layer.height);
}

static void
test_no_work_twice (gconstpointer filter)
{
  for (gsize b = 0; b < G_N_ELEMENTS (borders); b++)
    {
      const GpufSettings settings = settings_with (filter, borders[b]);

      /* A long reach is computed in whole blocks, which a chunk may straddle. */
      check_work (&settings, has_long_reach (&settings) ? 4 : 1);
    }
}

static void
test_long_reach (void)
{
  GpufSettings settings = stored_settings ("box-blur");

  gpuf_settings_set (&settings, "radius", 200);
  check_work (&settings, 4);
  gpuf_settings_set (&settings, "radius", 1500);
  check_work (&settings, 1);
}

static void
note_spoiled (G_GNUC_UNUSED GeglNode *node, const GeglRectangle *rect, GeglRectangle *spoiled)
{
  gegl_rectangle_bounding_box (spoiled, spoiled, rect);
}

/* Returns what the stroke spoiled. */
static GeglRectangle
paint (const GpufSettings *settings, const GeglRectangle *layer, const GeglRectangle *stroke)
{
  g_auto (Graph) graph   = graph_new (new_picture (layer, RGB8), settings);
  const guint8  yellow[] = { 255, 255, 0 };
  GeglRectangle spoiled  = { 0 };

  /* GEGL's cache forgets a little more than it is told to, and a long reach takes whole blocks. */
  const gint slack = has_long_reach (settings) ? 200 + 2 * 128 : 200;

  graph_check (&graph, settings, 100, 0);
  g_signal_connect (graph.operation, "invalidated", G_CALLBACK (note_spoiled), &spoiled);
  gegl_buffer_set_color_from_pixel (graph.input, stroke, yellow, RGB8);
  g_signal_handlers_disconnect_by_data (graph.operation, &spoiled);

  tally.pixels = 0;
  gegl_node_blit (graph.operation, 1.0, &spoiled, NULL, NULL, 0, GEGL_BLIT_DEFAULT);
  graph_check (&graph, settings, 100, 0);

  g_assert_cmpint (tally.pixels, <=, (gint64) (spoiled.width + slack) * (spoiled.height + slack));

  return spoiled;
}

static void
test_painting (gconstpointer filter)
{
  const GeglRectangle layer = { 0, 0, 800, 600 }, inside = { 300, 200, 10, 20 };
  const GeglRectangle at_edge = { 0, 200, 10, 20 };

  for (gsize b = 0; b < G_N_ELEMENTS (borders); b++)
    {
      const GpufSettings  settings = settings_with (filter, borders[b]);
      const gint          reach    = gpuf_settings_get_reach (&settings, layer.width, layer.height);
      const gboolean      wraps    = gpuf_settings_get_border (&settings) == GPUF_BORDER_WRAP;
      GeglRectangle       wanted[] = { { 300 - reach, 200 - reach, 10 + 2 * reach, 20 + 2 * reach },
                                       { 0, 200 - reach, wraps ? 800 : 10 + reach, 20 + 2 * reach } };
      const GeglRectangle got[]    = { paint (&settings, &layer, &inside),
                                       paint (&settings, &layer, &at_edge) };

      if (reach == GPUF_REACH_WHOLE_LAYER)
        wanted[0] = wanted[1] = layer;
      g_assert_cmpmem (got, sizeof got, wanted, sizeof wanted);
    }
}

static void
check_property (const GParamSpec *spec, const GpufParam *param)
{
  g_assert_null (strchr (g_param_spec_get_nick ((GParamSpec *) spec), '_'));

  if (param->type == GPUF_PARAM_DOUBLE)
    {
      const GeglParamSpecDouble *number = GEGL_PARAM_SPEC_DOUBLE (spec);

      g_assert_cmpfloat (number->parent_instance.minimum, ==, param->minimum);
      g_assert_cmpfloat (number->parent_instance.maximum, ==, param->maximum);
      g_assert_cmpfloat (number->parent_instance.default_value, ==, param->default_value);
      g_assert_cmpfloat (number->ui_maximum, ==, param->slider_maximum);
    }
  else if (param->type == GPUF_PARAM_INT)
    {
      const GeglParamSpecInt *number = GEGL_PARAM_SPEC_INT (spec);

      g_assert_cmpfloat (number->parent_instance.minimum, ==, param->minimum);
      g_assert_cmpfloat (number->parent_instance.maximum, ==, param->maximum);
      g_assert_cmpfloat (number->parent_instance.default_value, ==, param->default_value);
      g_assert_cmpfloat (number->ui_maximum, ==, param->slider_maximum);
    }

  for (guint i = 0; i < gpuf_param_get_n_choices (param); i++)
    g_assert_cmpstr (g_enum_get_value (G_PARAM_SPEC_ENUM (spec)->enum_class, (gint) i)->value_nick,
                     ==, param->choices[i].nick);
}

static void
test_properties (gconstpointer name)
{
  const GpufFilter       *filter    = gpuf_filter_find (name);
  g_autofree gchar       *operation = gpuf_operation_name (filter);
  guint                   count;
  g_autofree GParamSpec **specs = gegl_operation_list_properties (operation, &count);
  guint                   index = 0;

  g_assert_null (gegl_operation_find_property (operation, "device"));
  g_assert_cmpstr (gegl_operation_get_op_version (operation), ==, "0:0");

  for (guint i = 0; i < gpuf_filter_get_n_params (filter); i++)
    {
      const GpufParam *param = gpuf_filter_get_param (filter, i);

      if (param == &gpuf_device_param || param->type == GPUF_PARAM_GUIDE)
        continue;

      g_assert_cmpuint (index, <, count);
      g_assert_cmpstr (specs[index]->name, ==, param->name);
      check_property (specs[index++], param);
    }

  if (filter->alpha == GPUF_ALPHA_BLUR)
    g_assert_cmpstr (specs[index++]->name, ==, "clip-extent");
  g_assert_cmpuint (index, ==, count);
}

static gchar *
get_module_path (void)
{
  return g_build_filename (g_getenv ("GPUF_TEST_MODULES"), "gpu-filters." G_MODULE_SUFFIX, NULL);
}

static void
test_engine_is_hidden (void)
{
  g_autofree gchar *path   = get_module_path ();
  GModule          *module = g_module_open (path, G_MODULE_BIND_LOCAL);
  gpointer          symbol;

  g_assert_true (g_module_symbol (module, "gegl_module_register", &symbol));
  g_assert_false (g_module_symbol (module, "gpuf_job_run", &symbol));
  g_assert_false (g_module_symbol (module, "gpuf_buffer_io_connect", &symbol));
  g_assert_false (g_module_symbol (module, "gpuf_render", &symbol));
  g_module_close (module);
}

static void
test_new_value_is_shown (void)
{
  GpufSettings settings = stored_settings ("box-blur");
  g_auto (Graph) graph  = graph_new (new_picture (GEGL_RECTANGLE (0, 0, 90, 70), RGB8), &settings);

  graph_check (&graph, &settings, 50, 0);
  gegl_node_set (graph.operation, "radius", 9, NULL);
  gpuf_settings_set (&settings, "radius", 9);
  graph_check (&graph, &settings, 50, 0);
}

static const GeglRectangle patch = { -20, -10, 40, 30 };

static GBytes *
render_patch (GeglNode *node)
{
  const gsize size   = (gsize) 4 * patch.width * patch.height;
  guint8     *pixels = g_malloc0 (size);

  gegl_node_blit (node, 1.0, &patch, babl_format ("R'G'B'A u8"), pixels, GEGL_AUTO_ROWSTRIDE,
                  GEGL_BLIT_DEFAULT);
  return g_bytes_new_take (pixels, size);
}

static void
assert_same_patch (GeglNode *one, GeglNode *other)
{
  g_autoptr (GBytes) first  = render_patch (one);
  g_autoptr (GBytes) second = render_patch (other);

  g_assert_true (g_bytes_equal (first, second));
}

static void
test_empty_input (gconstpointer filter)
{
  const GpufSettings settings = settings_with (filter, "wrap");
  g_auto (Graph) graph = graph_new (gegl_buffer_new (GEGL_RECTANGLE (0, 0, 0, 0), RGB8), &settings);
  GeglNode *nothing    = gegl_node_new_child (graph.root, "operation", "gegl:nop", NULL);

  tally = (Tally){ 0 };
  assert_same_patch (graph.operation, nothing);
  gegl_node_disconnect (graph.operation, "input");
  assert_same_patch (graph.operation, nothing);
  g_assert_cmpint (tally.pixels + tally.messages, ==, 0);
}

static void
test_endless_input (gconstpointer filter)
{
  const GpufSettings settings = settings_with (filter, "wrap");
  const GpufSettings fitted   = gpuf_settings_fit (&settings, G_MAXINT, G_MAXINT);
  g_auto (Graph) endless      = graph_new (new_picture (&patch, RGB8), &settings);
  g_auto (Graph) finite       = graph_new (new_picture (&patch, RGB8), &fitted);
  GeglNode *tiled             = gegl_node_new_child (endless.root, "operation", "gegl:tile", NULL);
  GeglNode *picture           = gegl_node_get_producer (endless.operation, "input", NULL);

  gegl_node_link_many (picture, tiled, endless.operation, NULL);
  tally.messages = 0;

  /* Only the finite picture has its print darkened, unless the black point is higher than that. */
  if (g_str_equal (filter, "clean-scan"))
    {
      gegl_node_set (endless.operation, "black-point", 120.0, NULL);
      gegl_node_set (finite.operation, "black-point", 120.0, NULL);
    }

  /* Its network sees only a few pixels beyond an edge, so the finite picture must hold its reach.
   */
  if (g_str_equal (filter, "denoise-photo"))
    {
      GeglNode *crop = gegl_node_new_child (finite.root, "operation", "gegl:crop", "x", -160.0, "y",
                                            -160.0, "width", 320.0, "height", 320.0, NULL);

      gegl_node_link_many (gegl_node_get_producer (finite.operation, "input", NULL),
                           gegl_node_new_child (finite.root, "operation", "gegl:tile", NULL), crop,
                           finite.operation, NULL);
    }

  if (gpuf_settings_get_reach (&settings, G_MAXINT, G_MAXINT) == GPUF_REACH_WHOLE_LAYER)
    {
      assert_same_patch (endless.operation, tiled);
      g_assert_cmpint (tally.messages, ==, 1);
    }
  else
    {
      assert_same_patch (endless.operation, finite.operation);
      g_assert_cmpint (tally.messages, ==, 0);
    }
}

static gpointer
render_patch_in_thread (gpointer node)
{
  g_bytes_unref (render_patch (node));
  return NULL;
}

static void
test_message_waits_for_the_main_loop (void)
{
  const GpufSettings settings = stored_settings ("canny");
  g_auto (Graph) graph        = graph_new (new_picture (&patch, RGB8), &settings);

  gegl_node_link (gegl_node_new_child (graph.root, "operation", "gegl:color", NULL),
                  graph.operation);
  tally.messages = 0;

  g_assert_true (g_main_context_acquire (NULL));
  g_thread_join (g_thread_new (NULL, render_patch_in_thread, graph.operation));
  g_assert_cmpint (tally.messages, ==, 0);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_assert_cmpint (tally.messages, ==, 1);
  g_main_context_release (NULL);
}

static void
test_other_formats (void)
{
  const Babl  *palette;
  const Babl  *formats[] = { babl_format ("RaGaBaA float"),
                             babl_format ("Y'aA u16"),
                             babl_format ("cairo-ARGB32"),
                             babl_format ("CIE Lab float"),
                             babl_format ("cmyk float"),
                             babl_format ("RGBA double"),
                             NULL };
  GpufSettings settings;

  babl_new_palette (NULL, &palette, NULL);
  formats[G_N_ELEMENTS (formats) - 1] = palette;
  gpuf_settings_init (&settings, gpuf_filter_find ("box-blur"));

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_auto (Graph) odd = graph_new (new_picture (&patch, formats[i]), &settings);
      g_auto (Graph) plain =
          graph_new (gegl_buffer_new (&patch, babl_format ("RGBA float")), &settings);
      g_autoptr (GBytes) got    = NULL;
      g_autoptr (GBytes) wanted = NULL;

      gegl_buffer_copy (odd.input, NULL, GEGL_ABYSS_NONE, plain.input, NULL);
      got    = render_patch (odd.operation);
      wanted = render_patch (plain.operation);

      for (gsize j = 0; j < g_bytes_get_size (got); j++)
        g_assert_cmpint (ABS (((const guint8 *) g_bytes_get_data (got, NULL))[j] -
                              ((const guint8 *) g_bytes_get_data (wanted, NULL))[j]),
                         <=, 1);
    }
}

static void
test_tone_curve_ignores_chunks (void)
{
  const Babl *format = babl_format ("RGBA float");
  const gsize size = (gsize) patch.width * patch.height * babl_format_get_bytes_per_pixel (format);
  g_autofree guint8 *at_once = g_malloc (size), *by_columns = g_malloc (size);
  GpufSettings       settings;
  g_auto (Graph) whole = { 0 };
  g_auto (Graph) cut   = { 0 };

  gpuf_settings_init (&settings, gpuf_filter_find ("box-blur"));
  whole = graph_new (new_picture (&patch, format), &settings);
  cut   = graph_new (new_picture (&patch, format), &settings);

  for (gint x = 0; x < patch.width; x++)
    gegl_node_blit (cut.operation, 1.0, GEGL_RECTANGLE (patch.x + x, patch.y, 1, patch.height),
                    NULL, NULL, 0, GEGL_BLIT_DEFAULT);

  gegl_node_blit (cut.operation, 1.0, &patch, format, by_columns, GEGL_AUTO_ROWSTRIDE,
                  GEGL_BLIT_DEFAULT);
  gegl_node_blit (whole.operation, 1.0, &patch, format, at_once, GEGL_AUTO_ROWSTRIDE,
                  GEGL_BLIT_DEFAULT);
  g_assert_cmpmem (by_columns, size, at_once, size);
}

static void
test_mask_is_filtered_as_stored (void)
{
  const GpufSettings stored = stored_settings ("box-blur");
  g_auto (Graph) graph      = graph_new (new_picture (&patch, babl_format ("Y u8")), &stored);

  gegl_node_set (graph.operation, "encoding", GPUF_ENCODING_PERCEPTUAL, NULL);
  graph_check (&graph, &stored, 20, 0);
}

/* The same pixels as if the layer had been enlarged first. */
static void
test_blur_spreads (gconstpointer filter)
{
  const GpufSettings  settings = settings_with (filter, "wrap");
  const GeglRectangle small    = { -5, -2, 9, 7 };
  const Babl         *format   = babl_format ("R'G'B'A u8");
  g_auto (Graph) spread        = graph_new (new_picture (&small, format), &settings);
  g_auto (Graph) enlarged =
      graph_new (gegl_buffer_new (GEGL_RECTANGLE (-60, -60, 120, 120), format), &settings);

  gegl_buffer_copy (spread.input, &small, GEGL_ABYSS_NONE, enlarged.input, &small);
  gegl_node_set (spread.operation, "clip-extent", FALSE, NULL);
  assert_same_patch (spread.operation, enlarged.operation);
}

/* A build without CUDA has no GPU to fail, and one with it is given no driver. */
static void
test_bad_device_falls_back (gconstpointer device)
{
  const GpufSettings settings = stored_settings ("sobel");
  g_auto (Graph) graph        = graph_new (new_picture (&patch, RGB8), &settings);

  if (! g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, 0);
      g_test_trap_assert_passed ();
      return;
    }

  g_setenv ("GPU_FILTERS_DEVICE", device, TRUE);
  graph_check (&graph, &settings, 10, 0);
  g_assert_cmpint (tally.messages, ==, 1);
}

static gpointer
check_own_graph (gpointer filter)
{
  const GpufSettings settings = settings_with (filter, "mirror");

  for (gint i = 0; i < 4; i++)
    {
      g_auto (Graph) graph =
          graph_new (new_picture (GEGL_RECTANGLE (0, 0, 500, 300), RGB8), &settings);

      graph_check (&graph, &settings, 400, 0);
    }

  return NULL;
}

static void
test_threads (void)
{
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();

  for (const GpufFilter *const *filter = gpuf_filters; *filter; filter++)
    if (is_tried (*filter))
      g_ptr_array_add (threads, g_thread_new (NULL, check_own_graph, (gpointer) (*filter)->name));

  for (guint i = 0; i < threads->len; i++)
    g_thread_join (threads->pdata[i]);
}

static void
test_second_copy_is_ignored (void)
{
  const GpufSettings settings = stored_settings ("sobel");
  g_autofree gchar  *folder   = g_dir_make_tmp (NULL, NULL);
  g_autofree gchar  *path     = get_module_path ();
  g_autoptr (GFile) module    = g_file_new_for_path (path);
  g_autoptr (GFile) copy      = g_file_new_build_filename (folder, "copy." G_MODULE_SUFFIX, NULL);
  g_autoptr (GFile) parent    = g_file_get_parent (copy);
  g_auto (Graph) graph        = { 0 };

  g_assert_true (g_file_copy (module, copy, G_FILE_COPY_NONE, NULL, NULL, NULL, NULL));
  gegl_load_module_directory (folder);
  g_assert_true (g_file_delete (copy, NULL, NULL) && g_file_delete (parent, NULL, NULL));

  graph = graph_new (new_picture (&patch, RGB8), &settings);
  graph_check (&graph, &settings, 20, 0);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const gchar  *name;
    GTestDataFunc func;
  } per_filter[] = {
    { "properties", test_properties },       { "chunks", test_chunks },
    { "no-work-twice", test_no_work_twice }, { "painting", test_painting },
    { "empty-input", test_empty_input },     { "endless-input", test_endless_input },
  };

  g_setenv ("GPU_FILTERS_DEVICE", "cpu", TRUE);
  g_setenv ("GPU_FILTERS_DRIVER", "no-such-driver", TRUE);
  start_tests (&argc, &argv);

  for (const GpufFilter *const *filter = gpuf_filters; *filter; filter++)
    for (gsize i = 0; is_tried (*filter) && i < G_N_ELEMENTS (per_filter); i++)
      {
        g_autofree gchar *path =
            g_strjoin ("/", "/gegl", per_filter[i].name, (*filter)->name, NULL);

        g_test_add_data_func (path, (*filter)->name, per_filter[i].func);
      }

  g_test_add_data_func ("/gegl/spreads/box-blur", "box-blur", test_blur_spreads);
  g_test_add_data_func ("/gegl/spreads/gaussian-blur", "gaussian-blur", test_blur_spreads);
  g_test_add_data_func ("/gegl/spreads/lens-blur", "lens-blur", test_blur_spreads);
  g_test_add_func ("/gegl/long-reach", test_long_reach);
  g_test_add_func ("/gegl/new-value-is-shown", test_new_value_is_shown);
  g_test_add_func ("/gegl/message-waits-for-the-main-loop", test_message_waits_for_the_main_loop);
  g_test_add_func ("/gegl/other-formats", test_other_formats);
  g_test_add_func ("/gegl/mask-is-filtered-as-stored", test_mask_is_filtered_as_stored);
  g_test_add_data_func ("/gegl/falls-back/no-gpu", "gpu", test_bad_device_falls_back);
  g_test_add_data_func ("/gegl/falls-back/unknown-device", "tpu", test_bad_device_falls_back);
  g_test_add_func ("/gegl/engine-is-hidden", test_engine_is_hidden);
  g_test_add_func ("/gegl/tone-curve-ignores-chunks", test_tone_curve_ignores_chunks);
  g_test_add_func ("/gegl/threads", test_threads);
  g_test_add_func ("/gegl/second-copy-is-ignored", test_second_copy_is_ignored);

  return g_test_run ();
}
