#include <glib/gi18n-lib.h>

#include "gpu/core/method.h"
#include "gpu/primitives/gaussian/gaussian.h"

enum
{
  SIGMA
};

static const GpufParam params[] = {
  [SIGMA] = {
    .name    = "sigma",
    .label   = N_ ("Si_ze"),
    .tooltip = N_ ("How far the blur spreads (the Gaussian's sigma)"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_PIXELS,
    .digits  = 1,
    GPUF_RANGE (0, 500, 3),
    GPUF_SLIDER (0, 100, 3),
  },
};

static gint
get_reach (const GpufSettings *settings)
{
  return gpuf_gaussian_blur_get_reach (gpuf_number (settings, SIGMA));
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  gpuf_gaussian_blur (run, tile, gpuf_number (settings, SIGMA), (GpufSharpen){ 0 });
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Soften a little"), "sigma=1" },
  { N_ ("Soft focus"), "sigma=15 encoding=linear opacity=40" },
  { N_ ("Hide a background"), "sigma=40 encoding=linear" },
  { NULL, NULL },
};

const GpufFilter gpuf_gaussian_blur_filter = {
  .name       = "gaussian-blur",
  .title      = N_ ("Gaussian Blur"),
  .menu_label = N_ ("_Gaussian Blur..."),
  .blurb      = N_ ("Blur softly and evenly"),
  .known_as   = N_ ("Soften, Soft Focus, Feather, Orton Effect"),
  .task       = GPUF_TASK_BLUR,
  .help  = N_ ("Replaces each pixel with a mean of its neighbors, in which the nearer ones count "
                "for more. A large size takes little longer than a small one."),
  .alpha = GPUF_ALPHA_BLUR,
  .is_symmetric = TRUE,
  .mixes_colors = TRUE,
  .method       = &(const GpufMethod){ .get_reach = get_reach, .apply = apply },
  .presets      = presets,
  GPUF_OWN_PARAMS (params),
};
