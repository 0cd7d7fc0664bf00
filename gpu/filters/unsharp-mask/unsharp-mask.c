#include <glib/gi18n-lib.h>

#include "gpu/core/method.h"
#include "gpu/primitives/gaussian/gaussian.h"
#include "gpu/primitives/guided/guided.h"

enum
{
  SIGMA,
  AMOUNT,
  THRESHOLD,
  EDGE_AWARE,
  SMOOTHNESS
};

static gboolean
is_edge_aware (const GpufSettings *settings, G_GNUC_UNUSED GpufFormat format)
{
  return gpuf_integer (settings, EDGE_AWARE);
}

static const GpufParam params[] = {
  [SIGMA] = {
    .name    = "sigma",
    .label   = N_ ("Si_ze"),
    .tooltip = N_ ("Small sizes sharpen fine detail; large ones add local contrast"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_PIXELS,
    .digits  = 1,
    GPUF_RANGE (0.1, 500, 3),
    GPUF_SLIDER (0.1, 100, 3),
  },
  [AMOUNT] = {
    .name    = "amount",
    .label   = N_ ("_Amount"),
    .tooltip = N_ ("How strongly to sharpen; 1 doubles the detail"),
    .type    = GPUF_PARAM_DOUBLE,
    .digits  = 2,
    GPUF_RANGE (0, 10, 0.5),
    GPUF_SLIDER (0, 5, 2),
  },
  [THRESHOLD] = {
    .name    = "threshold",
    .label   = N_ ("_Threshold"),
    .tooltip = N_ ("Detail fainter than this is left alone, so that noise and skin stay smooth"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_LEVELS,
    .digits  = 1,
    GPUF_RANGE (0, 255, 0),
    GPUF_SLIDER (0, 50, 2),
  },
  [EDGE_AWARE] = {
    .name    = "edge-aware",
    .label   = N_ ("Avo_id halos"),
    .tooltip = N_ ("Sharpen texture, but leave strong edges as they are"),
    .type    = GPUF_PARAM_BOOLEAN,
  },
  [SMOOTHNESS] = {
    .name       = "smoothness",
    .label      = N_ ("_Edge threshold"),
    .tooltip    = N_ ("Differences in tone well above this count as edges, and get no halo"),
    .type       = GPUF_PARAM_DOUBLE,
    .unit       = GPUF_UNIT_LEVELS,
    .digits     = 1,
    .has_effect = is_edge_aware,
    GPUF_RANGE (0.001, 255, 10),
    GPUF_SLIDER (1, 60, 1.5),
  },
};

static gint
get_guided_radius (const GpufSettings *settings)
{
  return (gint) ceil (2.0 * gpuf_number (settings, SIGMA));
}

static gint
get_reach (const GpufSettings *settings)
{
  return gpuf_integer (settings, EDGE_AWARE)
             ? 2 * get_guided_radius (settings)
             : gpuf_gaussian_blur_get_reach (gpuf_number (settings, SIGMA));
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const GpufSharpen sharpen = {
    .wanted    = TRUE,
    .amount    = (gfloat) gpuf_number (settings, AMOUNT),
    .threshold = (gfloat) gpuf_levels (settings, THRESHOLD, tile->src.format.type),
  };
  const GpufGuided guided = {
    .radius     = get_guided_radius (settings),
    .smoothness = gpuf_number (settings, SMOOTHNESS),
    .sharpen    = sharpen,
  };

  if (gpuf_integer (settings, EDGE_AWARE))
    gpuf_guided_blur (run, tile, &guided);
  else
    gpuf_gaussian_blur (run, tile, gpuf_number (settings, SIGMA), sharpen);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("For the screen"), "sigma=0.6 amount=1 blend-mode=brightness" },
  { N_ ("For print"), "sigma=1.5 amount=0.8 threshold=3 blend-mode=brightness" },
  { N_ ("Texture without halos"),
    "sigma=4 amount=1 threshold=3 edge-aware=true smoothness=20 blend-mode=brightness" },
  { NULL, NULL },
};

const GpufFilter gpuf_unsharp_mask_filter = {
  .name       = "unsharp-mask",
  .title      = N_ ("Unsharp Mask"),
  .menu_label = N_ ("_Unsharp Mask..."),
  .blurb      = N_ ("Sharpen detail, or add local contrast"),
  .known_as   = N_ ("USM, Output Sharpening, High Pass"),
  .task       = GPUF_TASK_SHARPENING,
  .help  = N_ ("Strengthens the difference between each pixel and a blurred copy. With a blur that "
                "keeps edges, those get no halo."),
  .alpha = GPUF_ALPHA_WEIGHT,
  .is_symmetric = TRUE,
  .method       = &(const GpufMethod){ .get_reach = get_reach, .apply = apply },
  .presets      = presets,
  GPUF_OWN_PARAMS (params),
};
