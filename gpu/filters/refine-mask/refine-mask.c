#include <glib/gi18n-lib.h>

#include "gpu/core/method.h"
#include "gpu/filters/refine-mask/refine-mask.h"
#include "gpu/primitives/gaussian/gaussian.h"
#include "gpu/primitives/pixels/map.h"

enum
{
  RADIUS,
  HARDNESS,
  GUIDE
};

static const GpufParam params[] = {
  [RADIUS] = {
    .name    = "radius",
    .label   = N_ ("R_adius"),
    .tooltip = N_ ("Set this to about twice as far as the mask strays from the true edge"),
    .type    = GPUF_PARAM_INT,
    .unit    = GPUF_UNIT_PIXELS,
    GPUF_RANGE (1, 200, 16),
    GPUF_SLIDER (1, 100, 2),
  },
  [HARDNESS] = {
    .name    = "hardness",
    .label   = N_ ("Hardn_ess"),
    .tooltip = N_ ("Low keeps hair and blurred edges partly transparent; high cuts cleanly"),
    .type    = GPUF_PARAM_DOUBLE,
    .digits  = 2,
    GPUF_RANGE (0, 1, 0.5),
    GPUF_SLIDER (0, 1, 1),
  },
  [GUIDE] = {
    .name    = "guide",
    .label   = N_ ("_Guide"),
    .tooltip = N_ ("The photo whose edges the mask should follow; without one, a layer mask follows its own layer"),
    .type    = GPUF_PARAM_GUIDE,
  },
};

/* The last three are in cells. */
typedef struct
{
  gint    step;
  gdouble sigma;
  gdouble window;
  gint    margin;
} Scales;

static Scales
get_scales (const GpufSettings *settings)
{
  const gint    radius = gpuf_integer (settings, RADIUS);
  const gint    step   = gpuf_div_up (radius, 3);
  const gdouble cells  = (gdouble) radius / step;
  const gdouble sigma = 0.6 * cells, window = 2.25 * cells + 1.0;

  return (Scales){ step, sigma, window,
                   gpuf_gaussian_get_radius (sigma) + (gint) ceil (window) + 1 };
}

static gint
get_reach (const GpufSettings *settings)
{
  const Scales scales = get_scales (settings);

  return gpuf_grid_get_reach (scales.step, scales.margin);
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const Scales scales = get_scales (settings);

  GpufRefineArgs args = {
    .tile   = *tile,
    .guide  = gpuf_tile_with_guide (run, tile, settings->values[GUIDE].guide),
    .mask   = gpuf_grid_new (run, tile, scales.step, scales.margin, 1),
    .window = (gfloat) scales.window,
    .gain   = (gfloat) (1.3 / (1.0 - 0.95 * gpuf_number (settings, HARDNESS))),
  };
  const gint width = args.mask.width, height = args.mask.height;

  args.plain        = gpuf_plain_over (width, height, 800);
  args.plain.format = tile->dst.format;
  GPUF_PLAIN_LAUNCH (run, "refine-mask", "gather", gpuf_refine_gather_cpu, &args);

  args.mask  = gpuf_grid_blur (run, &args.mask, scales.sigma);
  args.cells = gpuf_run_image (run, width, height, gpuf_format (GPUF_TYPE_FLOAT, 4));
  args.plain = gpuf_plain_over (width, height, 100);
  GPUF_PLAIN_LAUNCH (run, "refine-mask", "judge", gpuf_refine_judge_cpu, &args);

  args.plain = gpuf_plain (&tile->dst, 1500);
  GPUF_PLAIN_LAUNCH (run, "refine-mask", "finish", gpuf_refine_finish_cpu, &args);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Hair and fur"), "radius=40 hardness=0.15" },
  { N_ ("Clean cut"), "radius=32 hardness=0.9" },
  { N_ ("Very rough mask"), "radius=60" },
  { NULL, NULL },
};

const GpufFilter gpuf_refine_mask_filter = {
  .name       = "refine-mask",
  .title      = N_ ("Refine Mask"),
  .menu_label = N_ ("Refine Mas_k..."),
  .blurb      = N_ ("Snap a rough mask to the edges of a photo"),
  .known_as   = N_ ("Select and Mask, Refine Edge, Refine Hair, Cutout, Matting"),
  .task       = GPUF_TASK_EDGES,
  .help  = N_ ("Learns the colors well inside and outside the mask, and sorts the pixels near its "
                "edge by them."),
  .alpha = GPUF_ALPHA_WEIGHT,
  .needs_guide = TRUE,
  .method      = &(const GpufMethod){ .get_reach = get_reach, .apply = apply },
  .presets     = presets,
  GPUF_OWN_PARAMS (params),
};
