#include <glib/gi18n-lib.h>

#include "gpu/core/method.h"
#include "gpu/primitives/guided/guided.h"

enum
{
  RADIUS,
  SMOOTHNESS,
  GUIDE
};

static const GpufParam params[] = {
  [RADIUS] = {
    .name    = "radius",
    .label   = N_ ("R_adius"),
    .tooltip = N_ ("How far the smoothing spreads"),
    .type    = GPUF_PARAM_INT,
    .unit    = GPUF_UNIT_PIXELS,
    GPUF_RANGE (1, 500, 8),
    GPUF_SLIDER (1, 100, 2),
  },
  [SMOOTHNESS] = {
    .name    = "smoothness",
    .label   = N_ ("_Edge threshold"),
    .tooltip = N_ ("Differences in tone well below this are smoothed away; those well above it "
                   "stay sharp"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_LEVELS,
    .digits  = 1,
    GPUF_RANGE (0.001, 255, 20),
    GPUF_SLIDER (0.5, 100, 2),
  },
  [GUIDE] = {
    .name    = "guide",
    .label   = N_ ("_Guide"),
    .tooltip = N_ ("Follow the edges of another layer, for instance to snap a rough mask to a "
                   "photo"),
    .type    = GPUF_PARAM_GUIDE,
  },
};

static gint
get_reach (const GpufSettings *settings)
{
  return 2 * gpuf_integer (settings, RADIUS);
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const GpufGuided guided = {
    .radius     = gpuf_integer (settings, RADIUS),
    .smoothness = gpuf_number (settings, SMOOTHNESS),
    .guide      = settings->values[GUIDE].guide,
  };

  gpuf_guided_blur (run, tile, &guided);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Gentle"), "radius=4 smoothness=8" },
  { N_ ("Flatten texture"), "radius=16 smoothness=30" },
  { NULL, NULL },
};

const GpufFilter gpuf_guided_filter = {
  .name       = "guided",
  .title      = N_ ("Guided Smoothing"),
  .menu_label = N_ ("Guided Smoot_hing..."),
  .blurb      = N_ ("Smooth along the edges of this layer, or of another"),
  .known_as   = N_ ("Guided Filter, Edge-Preserving Smoothing"),
  .task       = GPUF_TASK_BLUR,
  .help  = N_ ("The guided filter of He, Sun and Tang smooths texture and keeps edges. A large "
                "radius takes little longer than a small one."),
  .alpha = GPUF_ALPHA_WEIGHT,
  .is_symmetric = TRUE,
  .method       = &(const GpufMethod){ .get_reach = get_reach, .apply = apply },
  .presets      = presets,
  GPUF_OWN_PARAMS (params),
};
