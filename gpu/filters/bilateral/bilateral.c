#include <glib/gi18n-lib.h>

#include "gpu/core/cpu.h"
#include "gpu/filters/bilateral/bilateral-fast.h"
#include "gpu/primitives/pixels/shape.h"
#include "gpu/core/method.h"

enum
{
  SIGMA_SPATIAL,
  SIGMA_RANGE,
  RADIUS,
  WINDOW,
  DISTANCE,
  ITERATIONS,
  QUALITY
};

enum
{
  EUCLIDEAN,
  MANHATTAN
};

enum
{
  EXACT,
  FAST
};

static const GpufChoice distances[] = {
  { "euclidean", N_ ("Euclidean") },
  { "manhattan", N_ ("Manhattan") },
  { NULL, NULL },
};

static const GpufChoice qualities[] = {
  { "exact", N_ ("Exact") },
  { "fast", N_ ("Fast") },
  { NULL, NULL },
};

static const GpufParam params[] = {
  [SIGMA_SPATIAL] = {
    .name    = "sigma-spatial",
    .label   = N_ ("S_mooth over"),
    .tooltip = N_ ("How far the smoothing spreads (the spatial sigma)"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_PIXELS,
    .digits  = 1,
    GPUF_RANGE (0.1, 100, 3),
    GPUF_SLIDER (0.5, 20, 2),
  },
  [SIGMA_RANGE] = {
    .name    = "sigma-range",
    .label   = N_ ("_Edge threshold"),
    .tooltip = N_ ("Differences in tone well below this are smoothed away; those well above it "
                   "stay sharp (the range sigma)"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_LEVELS,
    .digits  = 1,
    GPUF_RANGE (0.001, 1000, 25),
    GPUF_SLIDER (1, 100, 1.5),
  },
  [RADIUS] = {
    .name     = "radius",
    .label    = N_ ("R_adius"),
    .tooltip  = N_ ("How far around each pixel to look; 0 picks twice the smoothing distance"),
    .type     = GPUF_PARAM_INT,
    .unit     = GPUF_UNIT_PIXELS,
    .advanced = TRUE,
    GPUF_RANGE (0, GPUF_BILATERAL_MAX_RADIUS, 0),
    GPUF_SLIDER (0, 40, 1.5),
  },
  [WINDOW] = GPUF_WINDOW_SHAPE_PARAM,
  [DISTANCE] = {
    .name       = "distance",
    .label      = N_ ("Color dis_tance"),
    .tooltip    = N_ ("How the red, green and blue differences add up; Manhattan keeps more edges"),
    .type       = GPUF_PARAM_CHOICE,
    .advanced   = TRUE,
    .choices    = distances,
    .has_effect = gpuf_has_color,
  },
  [ITERATIONS] = {
    .name    = "iterations",
    .label   = N_ ("_Iterations"),
    .tooltip = N_ ("Repeating the filter gives a flatter, more painted look"),
    .type    = GPUF_PARAM_INT,
    GPUF_RANGE (1, 10, 1),
    GPUF_SLIDER (1, 10, 1),
  },
  [QUALITY] = {
    .name       = "quality",
    .label      = N_ ("_Quality"),
    .tooltip    = N_ ("Fast looks almost the same, and takes no longer however far it smooths"),
    .type       = GPUF_PARAM_CHOICE,
    .is_late    = TRUE,
    .is_quality = TRUE,
    .choices    = qualities,
  },
};

static GpufBilateralLayout
get_layout (const GpufSettings *settings)
{
  const gdouble sigma  = gpuf_number (settings, SIGMA_SPATIAL);
  const gint    given  = gpuf_integer (settings, RADIUS);
  const gint    radius = given > 0 ? given : (gint) ceil (2.0 * sigma);

  if (gpuf_integer (settings, QUALITY) == FAST)
    return gpuf_bilateral_fast_lay_out (radius, sigma, gpuf_integer (settings, ITERATIONS));

  return (GpufBilateralLayout){ .radius = radius, .reach = radius };
}

static gint
get_reach (const GpufSettings *settings)
{
  return get_layout (settings).reach * gpuf_integer (settings, ITERATIONS);
}

static gfloat
get_exponent (gdouble sigma)
{
  return (gfloat) (-0.5 / G_LN2 / (sigma * sigma));
}

static const gchar *
choose_kernel (const GpufBilateralArgs *args, gboolean bytes)
{
  if (gpuf_colors (args->tile.src.format.channels) == 1)
    return "euclidean";
  if (args->manhattan)
    return "manhattan";

  return bytes && args->range >= get_exponent (GPUF_BILATERAL_FOLDED_SIGMA) ? "folded"
                                                                            : "euclidean";
}

static void
iterate (GpufRun *run, const GpufBilateralArgs *args)
{
  const GpufImage *src = &args->tile.src, *dst = &args->tile.dst;
  const gboolean   bytes = src->format.type == GPUF_TYPE_U8 && dst->format.type == GPUF_TYPE_U8 &&
                         args->radius <= GPUF_BILATERAL_BYTES_RADIUS;
  const gint rows =
      bytes ? GPUF_BILATERAL_BYTES_ROWS (src->format.channels) : GPUF_BILATERAL_FLOATS_ROWS;
  const gdouble side = 2.0 * args->radius + 1.0;

  const GpufStep step = {
    .module = "bilateral",
    .kernel = choose_kernel (args, bytes),
    .format = gpuf_format (bytes ? GPUF_TYPE_U8 : GPUF_TYPE_FLOAT, src->format.channels),
    GPUF_ARGS (gpuf_bilateral_cpu, args),
    .n_items =
        (gsize) gpuf_div_up (dst->width, GPUF_WARP) * (gsize) gpuf_div_up (dst->height, rows),
    .item_threads = GPUF_BLOCK,
    .cost         = (bytes ? 10.0 : 14.0) * side * side * rows * GPUF_WARP / GPUF_BLOCK,
  };

  gpuf_run_launch (run, &step);
}

/* Without cells, it is exact. */
static void
iterate_either (GpufRun *run, const GpufBilateralArgs *args, const GpufBilateralFastArgs *fast)
{
  if (fast->side > 0)
    gpuf_bilateral_fast_iterate (run, fast, &args->tile);
  else
    iterate (run, args);
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const GpufBilateralLayout layout = get_layout (settings);

  const GpufFormat format     = tile->src.format;
  const gint       radius     = layout.radius;
  const gint       iterations = gpuf_integer (settings, ITERATIONS);
  GpufTile         rest       = *tile;
  GpufImage        between[2] = { 0 };

  GpufBilateralFastArgs fast = { 0 };

  GpufBilateralArgs args = {
    .radius    = radius,
    .manhattan = gpuf_integer (settings, DISTANCE) == MANHATTAN,
    .spatial   = get_exponent (gpuf_number (settings, SIGMA_SPATIAL)),
    .range     = get_exponent (gpuf_levels (settings, SIGMA_RANGE, format.type)),
  };

  for (gint i = 0; i <= radius; i++)
    args.extent[i] = (guint8) gpuf_shape_get_extent (
        (GpufWindowShape) gpuf_integer (settings, WINDOW), radius, i);

  if (layout.side > 0)
    fast = gpuf_bilateral_fast_prepare (run, tile, &layout, &args);

  /* Each iteration makes only what the later ones need, so the first two images serve them all. */
  for (gint i = 0; i < iterations - 1; i++)
    {
      const GpufRect needed = gpuf_tile_get_reach (&rest, (iterations - 1 - i) * layout.reach);
      GpufImage     *image  = &between[i % 2];

      if (i < 2)
        *image = gpuf_run_image (run, needed.width, needed.height,
                                 gpuf_format (GPUF_TYPE_FLOAT, format.channels));
      image->width  = needed.width;
      image->height = needed.height;

      args.tile = gpuf_tile_with_target (&rest, image, &needed);
      iterate_either (run, &args, &fast);
      rest = gpuf_tile_with_source (&rest, image, &needed);
    }

  args.tile = rest;
  iterate_either (run, &args, &fast);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Gentle"), "sigma-spatial=2 sigma-range=12" },
  { N_ ("Painted look"), "sigma-spatial=4 sigma-range=30 iterations=4" },
  { N_ ("Smooth color only"), "sigma-spatial=6 sigma-range=20 blend-mode=color" },
  { NULL, NULL },
};

const GpufFilter gpuf_bilateral_filter = {
  .name         = "bilateral",
  .title        = N_ ("Bilateral Smoothing"),
  .menu_label   = N_ ("_Bilateral Smoothing..."),
  .blurb        = N_ ("Smooth noise and texture, and keep edges sharp"),
  .known_as     = N_ ("Smart Blur, Edge-Preserving Smoothing"),
  .task         = GPUF_TASK_BLUR,
  .help         = N_ ("Replaces each pixel with a mean of its neighbors, in which those that are "
                              "nearer, and more alike in color, count for more."),
  .alpha        = GPUF_ALPHA_WEIGHT,
  .is_symmetric = TRUE,
  .method       = &(const GpufMethod){ .get_reach = get_reach, .apply = apply },
  .presets      = presets,
  GPUF_OWN_PARAMS (params),
};
