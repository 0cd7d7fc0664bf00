#include <glib/gi18n-lib.h>

#include "gpu/core/method.h"
#include "gpu/filters/adaptive-threshold/adaptive-threshold.h"
#include "gpu/filters/adaptive-threshold/document.h"
#include "gpu/primitives/pixels/map.h"
#include "gpu/primitives/window/window.h"

enum
{
  METHOD,
  RADIUS,
  K,
  OFFSET,
  INVERT
};

typedef enum
{
  SAUVOLA,
  NIBLACK,
  MEAN,
  DOCUMENT
} Method;

static gboolean
is_document (const GpufSettings *settings)
{
  return gpuf_integer (settings, METHOD) == DOCUMENT;
}

static gboolean
uses_window (const GpufSettings *settings, G_GNUC_UNUSED GpufFormat format)
{
  return ! is_document (settings);
}

static gboolean
uses_deviation (const GpufSettings *settings, G_GNUC_UNUSED GpufFormat format)
{
  return gpuf_integer (settings, METHOD) != MEAN && ! is_document (settings);
}

static const GpufChoice methods[] = {
  { "sauvola", N_ ("Sauvola") },
  { "niblack", N_ ("Niblack") },
  { "mean", N_ ("Mean") },
  { "document", N_ ("Document") },
  { NULL, NULL },
};

static const GpufParam params[] = {
  [METHOD] = {
    .name    = "method",
    .label   = N_ ("_Method"),
    .tooltip = N_ ("Document needs no setting, and is best for pages; Sauvola keeps bare paper "
                   "clean; Niblack and Mean find fainter marks, and more specks"),
    .type    = GPUF_PARAM_CHOICE,
    .choices = methods,
  },
  [RADIUS] = {
    .name    = "radius",
    .label   = N_ ("R_adius"),
    .tooltip = N_ ("How far around each pixel to judge the light; make it wider than the thickest "
                   "stroke"),
    .type    = GPUF_PARAM_INT,
    .unit    = GPUF_UNIT_PIXELS,
    .has_effect = uses_window,
    GPUF_RANGE (1, 1500, 25),
    GPUF_SLIDER (1, 200, 2),
  },
  [K] = {
    .name       = "k",
    .label      = N_ ("Strictn_ess (k)"),
    .tooltip    = N_ ("Higher values leave only marks with more contrast"),
    .type       = GPUF_PARAM_DOUBLE,
    .digits     = 2,
    .has_effect = uses_deviation,
    GPUF_RANGE (-1, 1, 0.2),
    GPUF_SLIDER (-0.5, 0.8, 1),
  },
  [OFFSET] = {
    .name    = "offset",
    .label   = N_ ("Offse_t"),
    .tooltip = N_ ("Higher values turn more of the picture white"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_LEVELS,
    .digits  = 1,
    .has_effect = uses_window,
    GPUF_RANGE (-255, 255, 5),
    GPUF_SLIDER (-50, 50, 1),
  },
  [INVERT] = {
    .name    = "invert",
    .label   = N_ ("_Invert"),
    .tooltip = N_ ("Swap black and white"),
    .type    = GPUF_PARAM_BOOLEAN,
  },
};

static gint
get_reach (const GpufSettings *settings)
{
  return is_document (settings) ? gpuf_document_get_reach (settings)
                                : gpuf_integer (settings, RADIUS);
}

static void
threshold_luma (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  const GpufSettings *settings = data;
  const GpufType      type     = tile->src.format.type;
  const Method        method   = (Method) gpuf_integer (settings, METHOD);
  const gfloat        k        = (gfloat) gpuf_number (settings, K);

  GpufAdaptiveThresholdArgs args = {
    .window       = gpuf_window (tile, get_reach (settings),
                                 GPUF_WINDOW_HAS_MOMENTS (GPUF_ADAPTIVE_THRESHOLD_WINDOW), TRUE),
    .of_mean      = method == SAUVOLA ? 1.0f - k : 1.0f,
    .of_both      = method == SAUVOLA ? 2.0f * k / gpuf_white (type) : 0.0f,
    .of_deviation = method == NIBLACK ? -k : 0.0f,
    .offset       = (gfloat) gpuf_levels (settings, OFFSET, type),
    .invert       = gpuf_integer (settings, INVERT),
  };

  GPUF_WINDOW_RUN (run, "adaptive-threshold", gpuf_adaptive_threshold_cpu, &args);
}

static void
threshold_document (GpufRun *run, const GpufTile *tile, gconstpointer settings)
{
  gpuf_document_apply (run, settings, tile, gpuf_integer (settings, INVERT));
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  gpuf_in_luma (run, tile, is_document (settings) ? threshold_document : threshold_luma, settings);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Document"), "method=document" },
  { N_ ("Faint pencil"), "k=0.07 offset=3" },
  { NULL, NULL },
};

const GpufFilter gpuf_adaptive_threshold_filter = {
  .name         = "adaptive-threshold",
  .title        = N_ ("Adaptive Threshold"),
  .menu_label   = N_ ("_Adaptive Threshold..."),
  .blurb        = N_ ("Turn an unevenly lit page into black and white"),
  .known_as     = N_ ("Threshold, Bitmap, Binarize, Black and White Document, OCR"),
  .task         = GPUF_TASK_PAGES,
  .help         = N_ ("Makes each pixel black or white by comparing its brightness with that of a "
                              "square window around it, so that shadows do not turn black."),
  .alpha        = GPUF_ALPHA_OVER_WHITE,
  .is_symmetric = TRUE,
  .method       = &(const GpufMethod){ .survey      = gpuf_document_survey,
                                       .uses_survey = is_document,
                                       .get_reach   = get_reach,
                                       .apply       = apply },
  .presets      = presets,
  GPUF_OWN_PARAMS (params),
};
