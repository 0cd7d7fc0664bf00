#include "gpu/primitives/window.h"
#include "gpu/primitives/scan.h"
#include "gpu/primitives/separable-layout.h"
#include "gpu/primitives/transpose.h"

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

GpufImage
gpuf_window_alloc_means (GpufRun *run, const GpufWindow *window, gint width, gint height)
{
  GpufImage planes = gpuf_run_image (run, width, height * gpuf_window_get_planes (window),
                                     gpuf_format (GPUF_TYPE_FLOAT, 1));

  planes.height = height;
  return planes;
}

static void
sum_integers (GpufRun *run, const gchar *module, GpufWindow *window)
{
  const GpufImage *dst    = &window->tile.dst;
  const gint       radius = window->radius;
  const gint       terms  = window->terms;

  GpufCudaStep step = {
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
  gpuf_cuda_run (run, &step);
}

static void
march (GpufRun *run, const GpufWindow *window, GpufMarchArgs *args, gboolean from_pixels)
{
  const gint side    = 2 * args->radius + 1;
  const gint anchors = gpuf_div_up (args->out.height - 1, side) + 1;
  const gint length  = side <= 64 ? side : side <= 1024 ? 32 : 64;
  const gint lines   = anchors * gpuf_div_up (side, length);

  const GpufCudaStep step = {
    .module  = "window",
    .kernel  = from_pixels ? "march" : "march_planes",
    .format  = gpuf_format (GPUF_TYPE_FLOAT, from_pixels ? args->in.format.channels : 0),
    .args    = args,
    .n_items = (gsize) args->out.width * (gsize) lines * (from_pixels ? 1 : (gsize) args->planes),
    .item_threads = 1,
    .cost         = 100.0 * length * (from_pixels ? args->planes : 1),
  };

  args->segments       = lines / anchors;
  args->segment_length = length;
  args->making_totals  = args->segments > 1;
  if (args->making_totals)
    {
      args->totals = gpuf_window_alloc_means (run, window, args->out.width, 2 * lines);
      gpuf_cuda_run (run, &step);
    }

  args->making_totals = FALSE;
  gpuf_cuda_run (run, &step);
}

/* Threads march down columns, where they read side by side; so rows are turned into columns. */
static void
sum_floats (GpufRun *run, const gchar *module, GpufWindow *window)
{
  const GpufTile *tile  = &window->tile;
  const gint      width = tile->src.width, height = tile->dst.height;

  const GpufCudaStep finish = {
    .module       = module,
    .kernel       = "finish",
    .format       = tile->dst.format,
    .args         = window,
    .n_items      = gpuf_transpose_squares (&tile->dst),
    .item_threads = GPUF_BLOCK,
    .cost         = 400.0,
  };

  GpufMarchArgs args = {
    .in        = tile->src,
    .out       = gpuf_window_alloc_means (run, window, width, height),
    .first     = tile->y,
    .origin    = tile->y - tile->layer.y,
    .planes    = gpuf_window_get_values (window),
    .radius    = window->radius,
    .per_side  = window->per_side,
    .border    = tile->border,
    .moments   = window->moments,
    .variances = window->variances,
  };

  march (run, window, &args, TRUE);

  args.in  = args.out;
  args.out = gpuf_window_alloc_means (run, window, height, width);
  gpuf_transpose (run, &args.in, &args.out, gpuf_window_get_planes (window));

  args.in     = args.out;
  args.out    = gpuf_window_alloc_means (run, window, height, tile->dst.width);
  args.first  = tile->x;
  args.origin = tile->x - tile->layer.x;
  march (run, window, &args, FALSE);

  window->means = args.out;
  gpuf_cuda_run (run, &finish);
}

static void
add_floats_directly (GpufRun *run, const gchar *module, const GpufWindow *window)
{
  const GpufImage *dst = &window->tile.dst;

  const GpufCudaStep step = {
    .module       = module,
    .kernel       = "direct",
    .format       = dst->format,
    .args         = window,
    .n_items      = gpuf_separable_blocks (dst, window->radius),
    .item_threads = GPUF_BLOCK,
    .cost         = 8.0 * (window->radius + 2) * dst->format.channels * GPUF_SEPARABLE_ROWS,
  };

  gpuf_cuda_run (run, &step);
}

void
gpuf_window_cuda (GpufRun *run, const gchar *module, GpufWindow *window)
{
  if (window->tile.src.format.type != GPUF_TYPE_FLOAT)
    sum_integers (run, module, window);
  else if (! window->moments && window->radius <= GPUF_WINDOW_DIRECT_RADIUS)
    add_floats_directly (run, module, window);
  else
    sum_floats (run, module, window);
}
