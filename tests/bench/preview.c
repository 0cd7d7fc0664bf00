/* From a changed value to the finished picture that a dialog draws, by the wall clock. */

#include "tests/bench/bench.h"
#include "tests/bench/timing.h"
#include "tests/oracle/oracle-preview.h"

#define TARGET_SECONDS 0.008
#define CHECKED_ROWS   29 /* one in so many */

typedef struct
{
  gint     width;
  gint     height;
  gboolean fit;
} Window;

static const Window windows[] = {
  { 1920, 1080, FALSE },
  { 1920, 1080, TRUE },
  { 3840, 2160, FALSE },
  { 3840, 2160, TRUE },
};

static const struct
{
  const gchar *name;
  gboolean     has_target;
} cases[] = {
  { "bilateral:u8:rgb", TRUE },
  { "canny:u8:rgb", FALSE },
  { "bilateral:u8:rgba", TRUE },
  { "bilateral:u16:rgb", FALSE },
  { "denoise-photo:u8:rgb:color=0.5", TRUE },
};

typedef struct
{
  GpufPreview *preview;
  GpufSettings settings;
  GpufPicture  picture;
  gdouble      nudge;
} Drag;

/* The preview keeps its last result, so the value moves each time, though by too little to cost. */
static gdouble
drag_slider (gpointer data, GError **error)
{
  Drag        *drag  = data;
  const gint64 start = g_get_monotonic_time ();

  drag->settings.values[1].number += drag->nudge;
  drag->nudge = -drag->nudge;

  return gpuf_preview_render (drag->preview, &drag->picture, NULL, error)
             ? (gdouble) (g_get_monotonic_time () - start) / G_USEC_PER_SEC
             : -1;
}

static void
choose_view (OracleScreen *screen, const Window *window)
{
  const OracleImage *layer = &screen->before;
  const gdouble      scale = window->fit ? MIN ((gdouble) window->width / layer->width,
                                                (gdouble) window->height / layer->height)
                                         : 1;

  screen->scaled_width  = CLAMP ((gint) (layer->width * scale + 0.5), 1, layer->width);
  screen->scaled_height = CLAMP ((gint) (layer->height * scale + 0.5), 1, layer->height);
  screen->rect.width    = MIN (window->width, screen->scaled_width);
  screen->rect.height   = MIN (window->height, screen->scaled_height);
  screen->rect.x        = (screen->scaled_width - screen->rect.width) / 2;
  screen->rect.y        = (screen->scaled_height - screen->rect.height) / 2;
}

static gdouble
check_and_time (const Bench *bench, const BenchCase *subject, const Window *window, GError **error)
{
  const BenchShape   *shape  = &subject->shape;
  const BenchPicture *photo  = bench->picture;
  g_autofree guint8  *result = g_malloc_n (shape->height, photo->stride);
  g_autofree guint32 *pixels = g_new (guint32, (gsize) window->width * window->height);

  OracleScreen screen = {
    .before = { shape->format, shape->width, shape->height, photo->pixels, photo->stride },
    .after  = { shape->format, shape->width, shape->height, result, photo->stride },
  };
  GpufJob job = {
    .settings = subject->settings,
    .format   = shape->format,
    .width    = shape->width,
    .height   = shape->height,
    .source   = { .pixels = photo->pixels, .stride = photo->stride },
    .sink     = { .pixels = result, .stride = photo->stride },
  };
  g_autoptr (GpufPreview) preview = oracle_preview_new (&screen);
  Drag drag;

  gpuf_settings_set (&job.settings, "device", bench->device);
  choose_view (&screen, window);
  drag = (Drag){
    preview,
    job.settings,
    { .settings = &drag.settings, .view = oracle_preview_get_view (&screen), .pixels = pixels },
    1.0 / 64
  };

  if (! gpuf_job_run (&job, NULL, error) ||
      ! gpuf_preview_render (preview, &drag.picture, NULL, error) ||
      ! oracle_screen_check (&screen, pixels, CHECKED_ROWS, error))
    return -1;

  return bench_time (drag_slider, &drag, BENCH_USUAL_SECONDS, error);
}

static void
add_row (Bench *bench, BenchTable *table, const BenchResult *filter, const gchar *name,
         const Window *window, gboolean has_target)
{
  g_autofree gchar *size   = g_strdup_printf ("%dx%d", window->width, window->height);
  g_autoptr (GError) error = NULL;
  const gdouble seconds =
      filter->seconds > 0 ? check_and_time (bench, &filter->subject, window, &error) : -1;

  bench->n_failed += error != NULL;
  has_target = has_target && bench->device == GPUF_DEVICE_GPU && seconds > 0;

  bench_table_add (table, name);
  bench_table_add (table, size);
  bench_table_add (table, window->fit ? "fit" : "100%");
  bench_table_add_number (table, seconds * 1e3, 3);
  bench_table_add_number (table, has_target ? TARGET_SECONDS * 1e3 : 0, 0);
  bench_table_add (table, ! has_target ? "" : seconds <= TARGET_SECONDS ? "met" : "missed");
  bench_table_add_number (table, filter->seconds * 1e3, 3);
  bench_table_add (table, error ? error->message : filter->failure);
}

BenchTable *
bench_report_preview (Bench *bench)
{
  BenchTable *table =
      bench_table_new ("case\twindow\tzoom\tms\ttarget ms\tverdict\twhole filter ms\tnotes");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    if (bench_wants (bench, cases[i].name))
      {
        BenchResult filter;

        /* This holds the filter to the oracle; the pictures are then held to the filter. */
        bench_measure (bench, cases[i].name, BENCH_THOROUGH, &filter, NULL);
        for (gsize w = 0; w < G_N_ELEMENTS (windows); w++)
          add_row (bench, table, &filter, cases[i].name, &windows[w], cases[i].has_target);
      }

  return table;
}
