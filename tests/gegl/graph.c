#include "tests/gegl/graph.h"

#include <math.h>
#include <string.h>

#include "common/operation-name.h"
#include "tests/support/settings.h"

Tally tally;

static void
count_chunk (G_GNUC_UNUSED const gchar *domain, G_GNUC_UNUSED GLogLevelFlags level,
             const gchar *message, G_GNUC_UNUSED gpointer data)
{
  const gchar *size = strstr (message, " chunk ");
  gchar       *rest;
  gint64       pixels;

  if (! size)
    return;

  pixels = g_ascii_strtoll (size + strlen (" chunk "), &rest, 10);
  pixels *= g_ascii_strtoll (rest + 1, NULL, 10);

  g_atomic_int_add (&tally.pixels, (gint) pixels);
  if (! strstr (message, " on CPU"))
    g_atomic_int_add (&tally.pixels_on_gpu, (gint) pixels);
}

static void
count_message (G_GNUC_UNUSED const gchar *domain, G_GNUC_UNUSED GLogLevelFlags level,
               const gchar *message, G_GNUC_UNUSED gpointer data)
{
  g_test_message ("%s", message);
  g_atomic_int_inc (&tally.messages);
}

void
start_tests (gint *argc, gchar ***argv)
{
  g_test_init (argc, argv, NULL);
  g_log_set_handler ("gpu-filters", G_LOG_LEVEL_DEBUG, count_chunk, NULL);
  g_log_set_handler ("GEGL", G_LOG_LEVEL_MESSAGE, count_message, NULL);

  gegl_init (NULL, NULL);
  g_object_set (gegl_config (), "threads", 4, NULL);
  g_assert_nonnull (g_getenv ("GPUF_TEST_MODULES"));
  gegl_load_module_directory (g_getenv ("GPUF_TEST_MODULES"));
}

GeglBuffer *
new_picture (const GeglRectangle *extent, const Babl *format)
{
  g_autoptr (GRand) random  = g_rand_new_with_seed (1);
  g_autofree gfloat *pixels = g_new (gfloat, (gsize) 4 * extent->width * extent->height);
  gfloat            *sample = pixels;
  GeglBuffer        *buffer = gegl_buffer_new (extent, format);

  for (gint y = 0; y < extent->height; y++)
    for (gint x = 0; x < extent->width; x++)
      for (gint c = 0; c < 4; c++)
        *sample++ = (gfloat) (0.45 + 0.4 * sin (x / 7.0 + c) * cos (y / 5.0 - c) +
                              0.15 * g_rand_double (random));

  gegl_buffer_set (buffer, extent, 0, babl_format ("R'G'B'A float"), pixels, GEGL_AUTO_ROWSTRIDE);
  return buffer;
}

static void
set_properties (GeglNode *node, const GpufSettings *settings)
{
  for (guint i = 0; i < gpuf_filter_get_n_params (settings->filter); i++)
    {
      const GpufParam *param = gpuf_filter_get_param (settings->filter, i);

      if (param->type == GPUF_PARAM_DOUBLE)
        gegl_node_set (node, param->name, settings->values[i].number, NULL);
      else if (gpuf_param_is_property (param))
        gegl_node_set (node, param->name, (gint) settings->values[i].number, NULL);
    }
}

Graph
graph_new (GeglBuffer *input, const GpufSettings *settings)
{
  g_autofree gchar *name  = gpuf_operation_name (settings->filter);
  Graph             graph = { .input = input, .root = gegl_node_new () };
  GeglNode         *source, *miser;

  source =
      gegl_node_new_child (graph.root, "operation", "gegl:buffer-source", "buffer", input, NULL);
  miser           = gegl_node_new_child (graph.root, "operation", "gegl:cache", NULL);
  graph.operation = gegl_node_new_child (graph.root, "operation", name, NULL);

  /* It copies what is asked for, and as it may not cache, forgets it again. */
  g_object_set (miser, "cache-policy", GEGL_CACHE_POLICY_NEVER, NULL);
  gegl_node_link_many (source, miser, graph.operation, NULL);
  set_properties (graph.operation, settings);

  return graph;
}

void
graph_clear (Graph *graph)
{
  g_clear_object (&graph->root);
  g_clear_object (&graph->input);
}

static GpufFormat
engine_format (const Babl *format)
{
  const Babl *type = babl_format_get_type (format, 0);

  return (GpufFormat){ type == babl_type ("u8")    ? GPUF_TYPE_U8
                       : type == babl_type ("u16") ? GPUF_TYPE_U16
                                                   : GPUF_TYPE_FLOAT,
                       babl_format_get_n_components (format) };
}

static void
render_in_chunks (const Graph *graph, gint side, guint8 *pixels, gsize stride)
{
  const GeglRectangle *layer  = gegl_buffer_get_extent (graph->input);
  const Babl          *format = gegl_buffer_get_format (graph->input);
  g_autoptr (GRand) random    = g_rand_new_with_seed ((guint32) side);
  GeglRectangle chunk;

  for (gint y = 0; y < layer->height; y += chunk.height)
    {
      chunk.y      = layer->y + y;
      chunk.height = g_rand_int_range (random, 1, MIN (side, layer->height - y) + 1);

      for (gint x = 0; x < layer->width; x += chunk.width)
        {
          chunk.x     = layer->x + x;
          chunk.width = g_rand_int_range (random, 1, MIN (side, layer->width - x) + 1);
          gegl_node_blit (graph->operation, 1.0, &chunk, format,
                          pixels + stride * y +
                              (gsize) x * babl_format_get_bytes_per_pixel (format),
                          (gint) stride, GEGL_BLIT_DEFAULT);
        }
    }
}

void
graph_check (const Graph *graph, const GpufSettings *settings, gint side, gint tolerance)
{
  const GeglRectangle *layer  = gegl_buffer_get_extent (graph->input);
  const GpufFormat     format = engine_format (gegl_buffer_get_format (graph->input));
  const gsize          stride = (gsize) layer->width * gpuf_format_size (format);
  const gsize          size   = stride * layer->height;
  const GeglRectangle  bounds = gegl_node_get_bounding_box (graph->operation);
  g_autofree guint8   *source = g_malloc (size);
  g_autofree guint8   *wanted = g_malloc (size);
  g_autofree guint8   *got    = g_malloc0 (size);

  GpufJob job = { .settings = *settings,
                  .format   = format,
                  .width    = layer->width,
                  .height   = layer->height,
                  .source   = { .pixels = source, .stride = stride },
                  .sink     = { .pixels = wanted, .stride = stride } };

  g_assert_true (gegl_rectangle_equal (&bounds, layer));

  gegl_buffer_get (graph->input, layer, 1.0, NULL, source, (gint) stride, GEGL_ABYSS_NONE);
  gpuf_settings_set_choice (&job.settings, "device", "cpu");
  if (babl_get_model_flags (gegl_buffer_get_format (graph->input)) & BABL_MODEL_FLAG_LINEAR)
    gpuf_settings_set_choice (&job.settings, "encoding", "linear");
  g_assert_true (gpuf_job_run (&job, NULL, NULL));

  render_in_chunks (graph, side, got, stride);
  for (gsize i = 0; i < size; i++)
    if (ABS (got[i] - wanted[i]) > tolerance)
      g_error ("%s differs in row %d, byte %d", settings->filter->name, (gint) (i / stride),
               (gint) (i % stride));
}

GpufSettings
stored_settings (const gchar *filter)
{
  GpufSettings settings;

  gpuf_settings_init (&settings, gpuf_filter_find (filter));
  gpuf_settings_set_choice (&settings, "encoding", "stored");

  return settings;
}
