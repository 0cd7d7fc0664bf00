#include <glib/gi18n-lib.h>

#include "gpu/core/cpu.h"
#include "gpu/filters/surface-blur/surface-blur-layout.h"
#include "gpu/core/method.h"

/* The weight falls to nothing at this many thresholds. */
#define THRESHOLDS_PER_SPAN 2.5

enum
{
  RADIUS,
  THRESHOLD
};

static const GpufParam params[] = {
  [RADIUS] = {
    .name    = "radius",
    .label   = N_ ("R_adius"),
    .tooltip = N_ ("How far the smoothing spreads"),
    .type    = GPUF_PARAM_INT,
    .unit    = GPUF_UNIT_PIXELS,
    GPUF_RANGE (1, GPUF_SURFACE_MAX_RADIUS, 10),
    GPUF_SLIDER (1, 100, 2),
  },
  [THRESHOLD] = {
    .name    = "threshold",
    .label   = N_ ("_Threshold"),
    .tooltip = N_ ("Differences in tone below this are smoothed away; those well above it stay "
                   "sharp"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_LEVELS,
    .digits  = 1,
    GPUF_RANGE (1, 255, 15),
    GPUF_SLIDER (1, 100, 1.5),
  },
};

static gint
get_reach (const GpufSettings *settings)
{
  return gpuf_integer (settings, RADIUS);
}

static void
slide_on_gpu (GpufRun *run, gconstpointer data)
{
  const GpufSurfaceArgs     *blur = data;
  const GpufImage           *dst  = &blur->tile.dst;
  const GpufSurfaceStripArgs args = { *blur, MIN (MAX (128, 4 * blur->radius), dst->height) };
  const gdouble              bins = MIN (2.0 * blur->span / blur->scale, GPUF_SURFACE_BINS);

  const GpufStep step = {
    .module  = "surface-blur",
    .kernel  = gpuf_has_alpha (dst->format.channels) ? "histogram_alpha" : "histogram",
    .args    = &args,
    .n_items = (gsize) gpuf_div_up (dst->width, GPUF_WARP) *
               (gsize) gpuf_div_up (dst->height, args.rows) *
               (gsize) gpuf_colors (dst->format.channels),
    .item_threads = GPUF_BLOCK,
    .cost         = args.rows * (150.0 + 1.5 * bins) + 100.0 * blur->radius,
  };

  gpuf_run_launch (run, &step);
}

static GpufSurfacePatchArgs
make_planes (GpufRun *run, const GpufSurfaceArgs *blur)
{
  const GpufTile *tile     = &blur->tile;
  const gint      channels = tile->src.format.channels;

  GpufSurfacePatchArgs args = {
    .blur = *blur,
    .left = (tile->x - tile->layer.x) % GPUF_SURFACE_GROUP,
    .top  = (tile->y - tile->layer.y) % GPUF_SURFACE_GROUP,
  };
  GpufStep step = {
    .module       = "surface-blur",
    .kernel       = "planes",
    .args         = &args,
    .item_threads = 1,
    .cost         = 80.0 + 40.0 * channels,
  };

  args.columns      = gpuf_div_up (args.left + tile->dst.width, GPUF_SURFACE_GROUP);
  args.rows         = gpuf_div_up (args.top + tile->dst.height, GPUF_SURFACE_GROUP);
  args.plane_height = args.rows * GPUF_SURFACE_GROUP + 2 * blur->radius;
  args.planes       = gpuf_run_image (run, args.columns * GPUF_SURFACE_GROUP + 2 * blur->radius,
                                      args.plane_height * channels, gpuf_format (GPUF_TYPE_FLOAT, 1));

  step.n_items = (gsize) args.planes.width * (gsize) args.plane_height;
  gpuf_run_launch (run, &step);

  return args;
}

static gsize
count_patches (const GpufSurfacePatchArgs *args)
{
  return (gsize) gpuf_div_up (args->columns, GPUF_SURFACE_PATCH) *
         (gsize) gpuf_div_up (args->rows, GPUF_SURFACE_PATCH) *
         (gsize) gpuf_colors (args->blur.tile.src.format.channels);
}

/* Sums the rims, and the cores too unless a sweep has. */
static void
tap_patches (GpufRun *run, const GpufSurfacePatchArgs *args, gsize n_patches)
{
  const gdouble side = 2.0 * args->blur.radius + 1.0;
  const gdouble taps = side * (args->totals ? 2.0 * (GPUF_SURFACE_GROUP - 1) : side);

  const GpufStep step = {
    .module       = "surface-blur",
    .kernel       = gpuf_has_alpha (args->blur.tile.src.format.channels) ? "taps_alpha" : "taps",
    .args         = args,
    .n_items      = n_patches * GPUF_SURFACE_PATCH * GPUF_SURFACE_PATCH,
    .item_threads = 1,
    .cost         = (80.0 + 5.0 * taps) * GPUF_SURFACE_GROUP * GPUF_SURFACE_GROUP,
  };

  gpuf_run_launch (run, &step);
}

static void
tap_on_gpu (GpufRun *run, gconstpointer data)
{
  const GpufSurfaceArgs     *blur = data;
  const GpufSurfacePatchArgs args = make_planes (run, blur);

  tap_patches (run, &args, count_patches (&args));
}

static void
sweep_on_gpu (GpufRun *run, gconstpointer data)
{
  const GpufSurfaceArgs *blur      = data;
  GpufSurfacePatchArgs   args      = make_planes (run, blur);
  const gsize            n_patches = count_patches (&args);
  const gint             width     = MIN (args.columns, GPUF_SURFACE_PATCH) * GPUF_SURFACE_GROUP;
  const gint             height    = MIN (args.rows, GPUF_SURFACE_PATCH) * GPUF_SURFACE_GROUP;
  const gsize            pixels    = (gsize) width * (gsize) height;
  const gsize neighbors = (gsize) (width + 2 * blur->radius) * (gsize) (height + 2 * blur->radius);

  const gsize     totals_size    = sizeof *args.totals * pixels;
  const gsize     neighbors_size = sizeof *args.neighbors * neighbors;
  const gsize     queries_size   = sizeof *args.queries * pixels * GPUF_SURFACE_LIMITS;
  const GpufBatch batch          = gpuf_run_get_batch (run, n_patches);

  GpufStep step = {
    .module       = "surface-blur",
    .kernel       = "sweep",
    .args         = &args,
    .item_threads = GPUF_BLOCK,
    .cost         = (12000.0 * (gdouble) pixels + 900.0 * (gdouble) neighbors) / GPUF_BLOCK,
  };

  args.slot_pixels    = (guint) pixels;
  args.slot_neighbors = (guint) neighbors;
  args.totals         = (GpufSurfaceTotals *) gpuf_run_alloc (run, batch.slots * totals_size);
  args.neighbors      = (guint32 *) gpuf_run_alloc (run, batch.slots * neighbors_size);
  args.queries        = (guint16 *) gpuf_run_alloc (run, batch.slots * queries_size);

  for (gsize first = 0; first < n_patches; first += batch.size)
    {
      args.first_patch = (guint) first;
      step.n_items     = MIN (batch.size, n_patches - first);
      gpuf_run_launch (run, &step);
      tap_patches (run, &args, step.n_items);
    }
}

/* Up to here taps are the quickest way. */
static gint
get_taps_radius (gboolean gpu, gboolean bytes)
{
  if (gpu)
    return bytes ? 10 : 32;

  return bytes ? 7 : 24;
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const GpufType type  = tile->src.format.type;
  const gboolean gpu   = gpuf_run_get_capabilities (run)->runs_kernels;
  const gboolean bytes = type == GPUF_TYPE_U8;
  const gdouble  span  = THRESHOLDS_PER_SPAN * gpuf_levels (settings, THRESHOLD, type);
  const gdouble  scale = exp2 (-ceil (log2 (span)));

  const GpufSurfaceArgs args = {
    .tile   = *tile,
    .radius = get_reach (settings),
    .scale  = (gfloat) scale,
    .span   = (gfloat) (round (span * scale * GPUF_SURFACE_QUANTA) / GPUF_SURFACE_QUANTA),
  };

  if (args.radius <= get_taps_radius (gpu, bytes))
    gpuf_run_launch (
        run, &(const GpufStep){ GPUF_ARGS (gpuf_surface_taps_cpu, &args), .passes = tap_on_gpu });
  else if (bytes)
    gpuf_run_launch (run, &(const GpufStep){ GPUF_ARGS (gpuf_surface_histogram_cpu, &args),
                                             .passes = slide_on_gpu });
  else
    gpuf_run_launch (run, &(const GpufStep){ GPUF_ARGS (gpuf_surface_sweep_cpu, &args),
                                             .passes = sweep_on_gpu });
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Even skin"), "radius=20 threshold=12 opacity=50" },
  { N_ ("Clean sky"), "radius=20 threshold=3" },
  { NULL, NULL },
};

const GpufFilter gpuf_surface_blur_filter = {
  .name       = "surface-blur",
  .title      = N_ ("Surface Blur"),
  .menu_label = N_ ("Sur_face Blur..."),
  .blurb      = N_ ("Even out skin, skies and other surfaces, and keep their edges"),
  .known_as   = N_ ("Smart Blur, Selective Gaussian Blur, Airbrush Skin"),
  .task       = GPUF_TASK_BLUR,
  .help  = N_ ("Replaces each channel of a pixel with a mean of the square around it, in which "
                "neighbors count for less the more they differ from it. It stays quick at "
                "a large radius."),
  .alpha = GPUF_ALPHA_WEIGHT,
  .is_symmetric = TRUE,
  .method       = &(const GpufMethod){ .get_reach = get_reach, .apply = apply },
  .presets      = presets,
  GPUF_OWN_PARAMS (params),
};
