#include <glib/gi18n-lib.h>

#include "gpu/core/cpu.h"
#include "gpu/filters/surface-blur/surface-blur-layout.h"
#include "gpu/core/method.h"

/* The weight falls to nothing at this many thresholds. */
#define THRESHOLDS_PER_SPAN 2.5

/* What a sweep on the GPU costs with alpha, against without. */
#define ALPHA_COST 1.7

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

static void
tap_on_gpu (GpufRun *run, gconstpointer data)
{
  const GpufSurfaceArgs     *blur = data;
  const GpufSurfacePatchArgs args = make_planes (run, blur);
  const gdouble              side = 2.0 * blur->radius + 1.0;

  const GpufStep step = {
    .module       = "surface-blur",
    .kernel       = gpuf_has_alpha (blur->tile.src.format.channels) ? "taps_alpha" : "taps",
    .args         = &args,
    .n_items      = count_patches (&args) * GPUF_SURFACE_PATCH * GPUF_SURFACE_PATCH,
    .item_threads = 1,
    .cost         = (80.0 + 5.0 * side * side) * GPUF_SURFACE_GROUP * GPUF_SURFACE_GROUP,
  };

  gpuf_run_launch (run, &step);
}

static guint64 *
take_words (GpufRun *run, gsize count)
{
  return (guint64 *) gpuf_run_alloc (run, count * sizeof (guint64));
}

static guint32 *
take_halves (GpufRun *run, gsize count)
{
  return (guint32 *) gpuf_run_alloc (run, count * sizeof (guint32));
}

static void
take_slots (GpufRun *run, GpufSurfaceSweepArgs *args, gsize n_patches)
{
  const GpufSurfacePatchArgs *patches = &args->patches;
  const gboolean              alpha   = gpuf_has_alpha (patches->blur.tile.src.format.channels);
  const guint width   = (guint) MIN (patches->columns, GPUF_SURFACE_PATCH) * GPUF_SURFACE_GROUP;
  const guint height  = (guint) MIN (patches->rows, GPUF_SURFACE_PATCH) * GPUF_SURFACE_GROUP;
  const guint halo    = 2 * (guint) patches->blur.radius;
  const gsize n_slots = gpuf_run_get_batch (run, n_patches).slots;

  args->n_slots        = (guint) n_slots;
  args->slot_pixels    = width * height;
  args->slot_neighbors = (width + halo) * (height + halo);

  /* Even, so that every slot's answers are aligned. */
  args->slot_answers = MAX (args->slot_pixels * GPUF_SURFACE_LIMITS * GPUF_SURFACE_WORDS (alpha),
                            args->slot_neighbors / GPUF_SURFACE_SEARCHES + 1) &
                       ~1u;

  args->neighbors = take_halves (run, n_slots * args->slot_neighbors);
  args->queries   = take_words (run, n_slots * args->slot_pixels * GPUF_SURFACE_LIMITS);
  args->answers   = take_words (run, n_slots * args->slot_answers);
  args->places    = take_words (run, n_slots * args->slot_pixels);
  args->rims      = take_words (run, n_slots * args->slot_pixels);
  args->ranges    = take_halves (run, n_slots * GPUF_SURFACE_MAX_STEPS);
  args->queue     = take_halves (run, GPUF_SURFACE_QUEUE_HEAD + n_patches);
}

static void
sweep_on_gpu (GpufRun *run, gconstpointer data)
{
  const GpufSurfaceArgs *blur      = data;
  const gboolean         alpha     = gpuf_has_alpha (blur->tile.src.format.channels);
  GpufSurfaceSweepArgs   args      = { .patches = make_planes (run, blur) };
  const gsize            n_patches = count_patches (&args.patches);

  GpufStep step = {
    .module       = "surface-blur",
    .kernel       = "queue",
    .args         = &args,
    .n_items      = GPUF_SURFACE_QUEUE_HEAD + n_patches,
    .item_threads = 1,
    .cost         = 10.0,
  };

  take_slots (run, &args, n_patches);
  gpuf_run_launch (run, &step);

  step.kernel       = alpha ? "sweep_alpha" : "sweep";
  step.n_items      = n_patches;
  step.item_threads = GPUF_BLOCK;
  step.cost         = (alpha ? ALPHA_COST : 1.0) *
              ((4000.0 + 50.0 * blur->radius) * args.slot_pixels + 500.0 * args.slot_neighbors) /
              GPUF_BLOCK;
  gpuf_run_launch (run, &step);
}

/* Up to here taps are the quickest way. */
static gint
get_taps_radius (gboolean gpu, gboolean bytes)
{
  if (gpu)
    return bytes ? 10 : 16;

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
