#include "gpu/primitives/gaussian/pyramid.h"
#include "gpu/core/cpu.h"
#include "gpu/primitives/gaussian/gaussian.h"
#include "gpu/primitives/gaussian/pyramid-layout.h"

/* With fewer, the coarse samples would alias and the reach would pass 6 sigma. */
#define STEPS_PER_SIGMA 2.2

/* Of the two splines together, in steps. */
#define SPLINE_VARIANCE (2.0 / 3.0)

/* From this step on, the coarse samples are too few to fill a card with a thread each. */
#define LEAST_WARP_STEP 100

/* The coarse samples whose splines cover one side of dst. */
typedef struct
{
  gint first; /* seen from dst */
  gint count;
} Samples;

static gint
get_step (gdouble sigma)
{
  return (gint) (sigma / STEPS_PER_SIGMA);
}

static gdouble
get_coarse_sigma (gdouble sigma)
{
  const gdouble steps = sigma / get_step (sigma);

  return sqrt (steps * steps - SPLINE_VARIANCE);
}

gint
gpuf_pyramid_get_reach (gdouble sigma)
{
  return get_step (sigma) *
         (gpuf_gaussian_get_radius (get_coarse_sigma (sigma)) + GPUF_PYRAMID_SPAN);
}

static void
set_spline (GpufPyramidArgs *args, gdouble scale)
{
  for (gint i = 0; i <= 2 * args->step; i++)
    {
      const gdouble outer = 2.0 - (gdouble) i / args->step;
      const gdouble inner = MAX (outer - 1.0, 0.0);

      args->spline[i] =
          (gfloat) (scale * (outer * outer * outer - 4.0 * inner * inner * inner) / 6.0);
    }
}

static Samples
cover (gint start_in_layer, gint length, gint step)
{
  const gint phase = start_in_layer % step;

  return (Samples){ -phase - step, (phase + length - 1) / step + GPUF_PYRAMID_SPAN };
}

/* Reads what the last pass made, and makes planes of the given size, or with none, dst. */
static void
resample (GpufRun *run, GpufPyramidPass pass, GpufPyramidArgs *args, gint first, gint width,
          gint height)
{
  static const gchar *const kernels[] = { "shrink_down", "shrink_across", "grow_across",
                                          "grow_down" };

  const gboolean   shrinks = pass <= GPUF_PYRAMID_SHRINK_ACROSS;
  const gboolean   down    = pass == GPUF_PYRAMID_SHRINK_DOWN || pass == GPUF_PYRAMID_GROW_DOWN;
  const gboolean   by_warp = pass == GPUF_PYRAMID_SHRINK_ACROSS && args->step >= LEAST_WARP_STEP;
  const GpufFormat format  = args->tile.src.format;
  const gint       rows    = pass == GPUF_PYRAMID_SHRINK_DOWN ? args->plane_rows : height;

  const GpufStep step = {
    .module = "pyramid",
    .kernel = by_warp ? "shrink_across_by_warp" : kernels[pass],
    .format = down ? format : (GpufFormat){ 0 },
    GPUF_ARGS (gpuf_pyramid_cpu, args),
    .n_items      = (gsize) (down ? gpuf_div_up (width, 4) : width) * (gsize) rows,
    .item_threads = by_warp ? GPUF_WARP : 1,
    .cost = GPUF_PYRAMID_SPAN * (shrinks ? args->step : 1) * (down ? 20.0 * format.channels : 15.0),
  };

  args->in    = args->out;
  args->out   = pass == GPUF_PYRAMID_GROW_DOWN
                    ? args->tile.dst
                    : gpuf_run_image (run, width, height, gpuf_format (GPUF_TYPE_FLOAT, 1));
  args->first = first;
  args->pass  = pass;
  set_spline (args, shrinks ? 1.0 / args->step : 1.0);

  gpuf_run_launch (run, &step);
}

void
gpuf_pyramid_blur (GpufRun *run, const GpufTile *tile, gdouble sigma, GpufSharpen sharpen)
{
  const gint    step   = get_step (sigma);
  const gint    margin = gpuf_gaussian_get_radius (get_coarse_sigma (sigma));
  const Samples x      = cover (tile->x - tile->layer.x, tile->dst.width, step);
  const Samples y      = cover (tile->y - tile->layer.y, tile->dst.height, step);
  const gint    rows   = (y.count + 2 * margin) * tile->src.format.channels;
  GpufTile      coarse;

  GpufPyramidArgs args = {
    .tile = *tile, .plane_rows = y.count + 2 * margin, .step = step, .sharpen = sharpen
  };

  resample (run, GPUF_PYRAMID_SHRINK_DOWN, &args, y.first - margin * step, tile->src.width, rows);
  resample (run, GPUF_PYRAMID_SHRINK_ACROSS, &args, x.first - margin * step, x.count + 2 * margin,
            rows);

  /* The planes are blurred as one picture; they mix only in their margins, which are not used. */
  coarse = (GpufTile){
    .src = args.out,
    .dst = { .width = x.count, .height = rows - 2 * margin },
    .x   = margin,
    .y   = margin,
  };
  args.out = gpuf_blur_shades (run, &coarse, get_coarse_sigma (sigma), 0).src;

  resample (run, GPUF_PYRAMID_GROW_ACROSS, &args, x.first, tile->dst.width, args.out.height);
  resample (run, GPUF_PYRAMID_GROW_DOWN, &args, y.first, tile->dst.width, tile->dst.height);
}
