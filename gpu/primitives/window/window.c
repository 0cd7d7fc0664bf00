#include "gpu/primitives/window/window.h"
#include "gpu/primitives/passes/scan.h"
#include "gpu/primitives/passes/separable-layout.h"
#include "gpu/primitives/passes/slide.h"

GpufWindow
gpuf_window (const GpufTile *tile, gint radius, gboolean moments, gboolean variances)
{
  const GpufFormat format = tile->src.format;
  const gint       side   = 2 * radius + 1;

  return (GpufWindow){
    .tile      = *tile,
    .originals = tile->src,
    .radius    = radius,
    .area      = (guint32) (side * side),
    .per_side  = (gfloat) (1.0 / side),
    .per_area  = (gfloat) (1.0 / side / side),
    .moments   = moments,
    .variances = variances,
    .terms     = GPUF_WINDOW_TERMS (moments, format.channels),
    .term_bits = GPUF_WINDOW_TERM_BITS (moments, format.type, format.channels),
  };
}

static void
sum_integers (GpufRun *run, const gchar *module, GpufWindow *window)
{
  const GpufImage *dst    = &window->tile.dst;
  const gint       radius = window->radius;
  const gint       terms  = window->terms;

  GpufStep step = {
    .module = module, .format = window->originals.format, .args = window, .cost = 150.0 * terms
  };

  if (window->moments || radius > GPUF_WINDOW_LOCAL_RADIUS)
    {
      gpuf_scan (run, step, &window->scan, dst, 2 * radius, 4, terms, FALSE);
      return;
    }

  step.kernel  = "local";
  step.n_items = (gsize) gpuf_div_up (dst->width, gpuf_window_local_width (radius)) *
                 (gsize) gpuf_div_up (dst->height, gpuf_window_local_height (radius));
  step.item_threads = GPUF_WARP;
  step.cost *= gpuf_window_local_height (radius);
  gpuf_run_launch (run, &step);
}

static void
sum_floats (GpufRun *run, const gchar *module, GpufWindow *window)
{
  const gint   fields = gpuf_window_get_planes (window);
  const gchar *kernel = window->variances ? "variances" : window->moments ? "means" : "pixels";

  const GpufStep down   = { .module = "window",
                            .kernel = kernel,
                            .format = window->tile.src.format,
                            .args   = window,
                            .cost   = 30.0 + 20.0 * fields };
  GpufStep       across = down;

  across.module = module;
  window->slide = gpuf_slide_new (run, &window->tile, window->radius, fields);
  gpuf_slide (run, &window->slide, &window->tile, &down, &across);
}

static void
add_floats_directly (GpufRun *run, const gchar *module, const GpufWindow *window)
{
  const GpufImage *dst = &window->tile.dst;

  const GpufStep step = {
    .module       = module,
    .kernel       = "direct",
    .format       = dst->format,
    .args         = window,
    .n_items      = gpuf_separable_blocks (dst, window->radius),
    .item_threads = GPUF_BLOCK,
    .cost         = 8.0 * (window->radius + 2) * dst->format.channels * GPUF_SEPARABLE_ROWS,
  };

  gpuf_run_launch (run, &step);
}

/* The CPU slides running sums along, which a GPU's thousands of threads cannot share. */
void
gpuf_window_run (GpufRun *run, const gchar *module, GpufWindow *window, const GpufStep *on_cpu)
{
  if (! gpuf_run_get_capabilities (run)->runs_kernels)
    gpuf_run_launch (run, on_cpu);
  else if (window->tile.src.format.type != GPUF_TYPE_FLOAT)
    sum_integers (run, module, window);
  else if (! window->moments && window->radius <= GPUF_WINDOW_DIRECT_RADIUS)
    add_floats_directly (run, module, window);
  else
    sum_floats (run, module, window);
}
