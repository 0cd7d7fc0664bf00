#include <glib/gi18n-lib.h>

#include "gpu/core/method.h"
#include "gpu/filters/box-blur/box-blur.h"
#include "gpu/filters/box-blur/running.h"
#include "gpu/primitives/window/window.h"

enum
{
  RADIUS
};

static const GpufParam params[] = {
  [RADIUS] = {
    .name    = "radius",
    .label   = N_ ("R_adius"),
    .tooltip = N_ ("How far the blur spreads"),
    .type    = GPUF_PARAM_INT,
    .unit    = GPUF_UNIT_PIXELS,
    GPUF_RANGE (0, 1500, 3),
    GPUF_SLIDER (0, 200, 2),
  },
};

static gint
get_reach (const GpufSettings *settings)
{
  return gpuf_integer (settings, RADIUS);
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  GpufBoxBlurArgs args = { gpuf_window (tile, get_reach (settings),
                                        GPUF_WINDOW_HAS_MOMENTS (GPUF_BOX_BLUR_WINDOW), FALSE) };

  if (gpuf_running_suits (run, &args.window))
    gpuf_running_blur (run, &args.window);
  else
    GPUF_WINDOW_RUN (run, "box-blur", gpuf_box_blur_cpu, &args);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Soften a little"), "radius=1" },
  { N_ ("Hide a background"), "radius=60 encoding=linear" },
  { NULL, NULL },
};

const GpufFilter gpuf_box_blur_filter = {
  .name         = "box-blur",
  .title        = N_ ("Box Blur"),
  .menu_label   = N_ ("Bo_x Blur..."),
  .blurb        = N_ ("Blur by averaging a square around each pixel"),
  .known_as     = N_ ("Mean Filter, Blur More"),
  .task         = GPUF_TASK_BLUR,
  .help         = N_ ("Replaces each pixel with the mean of a square window. "
                              "A large radius takes little longer than a small one."),
  .alpha        = GPUF_ALPHA_BLUR,
  .is_symmetric = TRUE,
  .mixes_colors = TRUE,
  .method       = &(const GpufMethod){ .get_reach = get_reach, .apply = apply },
  .presets      = presets,
  GPUF_OWN_PARAMS (params),
};
