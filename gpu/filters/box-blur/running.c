#include "gpu/filters/box-blur/running.h"
#include "gpu/primitives/passes/strip.h"

/* A warp repeats few rows, and one at the layer's edge is slow, so its patch is better short. */
#define LEAST_ROWS 8
#define WARP_ROWS  16
#define BLOCK_ROWS 64

static gboolean
is_by_warp (gint radius)
{
  return radius > 0 && radius <= GPUF_RUNNING_WARP_RADIUS;
}

gboolean
gpuf_running_suits (const GpufRun *run, const GpufWindow *window)
{
  const GpufFormat format = window->tile.dst.format;

  if (! gpuf_run_get_capabilities (run)->runs_kernels || format.type == GPUF_TYPE_FLOAT)
    return FALSE;

  /* A block is no quicker than window.cuh with four sums of 64 bits. */
  if (format.type == GPUF_TYPE_U16 && format.channels == 4)
    return is_by_warp (window->radius);

  return window->radius <= GPUF_RUNNING_BLOCK_RADIUS;
}

void
gpuf_running_blur (GpufRun *run, const GpufWindow *window)
{
  static const gchar *const warp_kernels[] = { NULL, "warp1", "warp2", "warp3" };

  const GpufImage *dst     = &window->tile.dst;
  const gint       radius  = window->radius;
  const gint       threads = is_by_warp (radius) ? GPUF_WARP : GPUF_BLOCK;
  const gint       margin  = gpuf_round_up (radius + 1, 4);
  const gint       blocks  = GPUF_RUNNING_BLOCKS (dst->format.type, dst->format.channels);

  const GpufStrips strips = {
    .strips         = gpuf_div_up (dst->width, 4 * threads - 2 * margin),
    .height         = dst->height,
    .least_rows     = MAX (LEAST_ROWS, radius / 4),
    .most_rows      = is_by_warp (radius) ? WARP_ROWS : MAX (BLOCK_ROWS, 2 * radius),
    .resident_items = blocks * GPUF_BLOCK / threads,
  };
  GpufRunningArgs args = {
    .tile     = window->tile,
    .radius   = radius,
    .area     = window->area,
    .per_area = gpuf_underestimate (window->per_area),
    .width    = gpuf_round_up (gpuf_div_up (dst->width, strips.strips), 4),
    .height   = gpuf_strips_get_band (run, &strips),
    .margin   = margin,
  };
  const GpufStep step = {
    .module  = "running",
    .kernel  = is_by_warp (radius) ? warp_kernels[radius] : "block",
    .format  = dst->format,
    .args    = &args,
    .n_items = (gsize) gpuf_div_up (dst->width, args.width) *
               (gsize) gpuf_div_up (dst->height, args.height),
    .item_threads = (guint) threads,
    .cost         = (dst->format.channels + 1) * (80.0 * args.height + 20.0 * radius),
  };

  for (gint i = 0; i < 4; i++)
    {
      args.starts[i] = gpuf_running_slot (i - radius - 1);
      args.ends[i]   = gpuf_running_slot (i + radius);
    }

  gpuf_run_launch (run, &step);
}
