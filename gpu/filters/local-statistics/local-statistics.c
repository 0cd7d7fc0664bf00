#include <glib/gi18n-lib.h>

#include "gpu/core/method.h"
#include "gpu/filters/local-statistics/local-statistics.h"
#include "gpu/primitives/window/window.h"

enum
{
  RADIUS,
  STATISTIC,
  GAIN
};

static gboolean
measures_spread (const GpufSettings *settings, G_GNUC_UNUSED GpufFormat format)
{
  return gpuf_integer (settings, STATISTIC) != GPUF_STATISTIC_MEAN;
}

static const GpufChoice statistics[] = {
  { "deviation", N_ ("Standard deviation") },
  { "variance", N_ ("Variance") },
  { "mean", N_ ("Mean") },
  { NULL, NULL },
};

static const GpufParam params[] = {
  [RADIUS] = {
    .name    = "radius",
    .label   = N_ ("R_adius"),
    .tooltip = N_ ("How far around each pixel to measure"),
    .type    = GPUF_PARAM_INT,
    .unit    = GPUF_UNIT_PIXELS,
    GPUF_RANGE (1, 1500, 7),
    GPUF_SLIDER (1, 100, 2),
  },
  [STATISTIC] = {
    .name    = "statistic",
    .label   = N_ ("S_tatistic"),
    .tooltip = N_ ("Deviation and variance are bright where there is texture, and dark where it "
                   "is smooth"),
    .type    = GPUF_PARAM_CHOICE,
    .choices = statistics,
  },
  [GAIN] = {
    .name       = "gain",
    .label      = N_ ("_Gain"),
    .tooltip    = N_ ("Brightens the result, to bring out faint texture"),
    .type       = GPUF_PARAM_DOUBLE,
    .digits     = 2,
    .has_effect = measures_spread,
    GPUF_RANGE (0, 1000, 2),
    GPUF_SLIDER (0, 20, 2),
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
  const GpufFormat format = tile->src.format;

  GpufLocalStatisticsArgs args = {
    .window    = gpuf_window (tile, get_reach (settings),
                              GPUF_WINDOW_HAS_MOMENTS (GPUF_LOCAL_STATISTICS_WINDOW),
                              measures_spread (settings, format)),
    .statistic = (GpufStatistic) gpuf_integer (settings, STATISTIC),
    .gain      = (gfloat) gpuf_number (settings, GAIN),
  };

  if (args.statistic == GPUF_STATISTIC_VARIANCE)
    args.gain /= gpuf_white (format.type);

  GPUF_WINDOW_RUN (run, "local-statistics", gpuf_local_statistics_cpu, &args);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Focus map"), "radius=3 gain=8" },
  { N_ ("Texture map"), "radius=25 gain=5" },
  { NULL, NULL },
};

const GpufFilter gpuf_local_statistics_filter = {
  .name       = "local-statistics",
  .title      = N_ ("Local Statistics"),
  .menu_label = N_ ("_Local Statistics..."),
  .blurb      = N_ ("Show how much the tones vary around each pixel"),
  .known_as   = N_ ("Standard Deviation, Variance, Focus Peaking"),
  .task       = GPUF_TASK_ANALYSIS,
  .help  = N_ ("Replaces each color channel with its standard deviation, variance or mean over "
                "a square window. A large radius takes little longer than a small one."),
  .alpha = GPUF_ALPHA_OVER_WHITE,
  .is_symmetric = TRUE,
  .method       = &(const GpufMethod){ .get_reach = get_reach, .apply = apply },
  .presets      = presets,
  GPUF_OWN_PARAMS (params),
};
