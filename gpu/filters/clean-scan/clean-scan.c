#include <glib/gi18n-lib.h>

#include "gpu/core/method.h"
#include "gpu/filters/clean-scan/clean-scan.h"

/* These are tones. Anything darker than this, with nothing written on it, is no page. */
#define DARKEST_BARE_PAPER 0.2

#define LEAST_LIGHT (3.0 / 255.0)

/* Light is dim below this, or below that share of the paper's. */
#define DIM_LIGHT (48.0 / 255.0)
#define DIM_SHARE 0.4

/* Print that is greyer than this is darkened to it, but by no more than the other. */
#define DARK_INK       0.12
#define MOST_DARKENING 0.45

/* The survey's findings. Zeros suit a page of which nothing is known. */
enum
{
  IS_NO_PAGE,
  DARKENING,
  PAPER
};

enum
{
  RADIUS,
  WHITE_POINT,
  BLACK_POINT,
  KEEP_COLOR
};

static const GpufParam params[] = {
  [RADIUS] = {
    .name    = "radius",
    .label   = N_ ("Widest _mark"),
    .tooltip = N_ ("Anything dark up to this wide is ink: raise it if pictures fade, and lower it "
                   "if shadows remain; 0 picks it from the size of the layer"),
    .type    = GPUF_PARAM_INT,
    .unit    = GPUF_UNIT_PIXELS,
    GPUF_RANGE (0, GPUF_PAPER_MAX_RADIUS, 0),
    GPUF_SLIDER (0, GPUF_PAPER_MAX_RADIUS, 2),
  },
  [WHITE_POINT] = {
    .name    = "white-point",
    .label   = N_ ("_White point"),
    .tooltip = N_ ("Tones lighter than this turn white; lower it to clear specks and show-through"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_LEVELS,
    GPUF_RANGE (1, 255, 235),
    GPUF_SLIDER (128, 255, 1),
  },
  [BLACK_POINT] = {
    .name    = "black-point",
    .label   = N_ ("Bl_ack point"),
    .tooltip = N_ ("Tones darker than this turn black; raise it to strengthen faint writing"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_LEVELS,
    GPUF_RANGE (0, 254, 0),
    GPUF_SLIDER (0, 200, 1),
  },
  [KEEP_COLOR] = {
    .name          = "keep-color",
    .label         = N_ ("K_eep color"),
    .tooltip       = N_ ("Colored ink keeps its color, rather than turning gray"),
    .type          = GPUF_PARAM_BOOLEAN,
    .default_value = TRUE,
    .has_effect    = gpuf_has_color,
  },
};

static void
fit (GpufSettings *settings, gint width, gint height)
{
  if (gpuf_integer (settings, RADIUS) == 0)
    settings->values[RADIUS].number = gpuf_paper_pick_radius (width, height);

  /* An endless pattern cannot be surveyed, and the bare paper serves without that. */
  if (MAX (width, height) > GPUF_ENDLESS_SIDE)
    settings->findings.are_known = TRUE;
}

static gboolean
is_linear (const GpufSettings *settings)
{
  return gpuf_settings_get_encoding (settings) == GPUF_ENCODING_LINEAR;
}

static void
survey (const GpufSettings *settings, const GpufSurvey *layer, GpufFindings *findings)
{
  const GpufPage page = gpuf_page_survey (layer, is_linear (settings), GPUF_FILLS_ALL, findings);

  findings->numbers[IS_NO_PAGE] =
      page.is_light_on_dark || (! page.has_marks && page.paper < DARKEST_BARE_PAPER);
  findings->numbers[DARKENING] = CLAMP (page.ink - DARK_INK, 0.0, MOST_DARKENING);
  findings->numbers[PAPER]     = page.paper;
}

static gint
get_reach (const GpufSettings *settings)
{
  return gpuf_integer (settings, RADIUS) + GPUF_PAPER_OPENING_REACH;
}

static gfloat
encode (const GpufSettings *settings, gdouble tone)
{
  return is_linear (settings) ? gpuf_tone_to_light ((gfloat) tone) : (gfloat) tone;
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const gdouble *found = settings->findings.numbers;
  const gdouble  white = gpuf_number (settings, WHITE_POINT) / 255.0;
  const gdouble  black = MIN (gpuf_number (settings, BLACK_POINT) / 255.0, white - 1.0 / 255.0);

  GpufCleanScanArgs args = {
    .plain       = gpuf_plain (&tile->dst, 200),
    .tile        = *tile,
    .is_page     = found[IS_NO_PAGE] == 0.0,
    .keep_color  = gpuf_integer (settings, KEEP_COLOR),
    .least_light = encode (settings, LEAST_LIGHT),
    .dim_light   = encode (settings, fmax (DIM_LIGHT, DIM_SHARE * found[PAPER])),
    .white       = (gfloat) white,
    .black       = (gfloat) black,
    .ink_black   = (gfloat) fmax (black, fmin (encode (settings, found[DARKENING]), white / 2.0)),
  };

  if (args.is_page)
    {
      args.paper = gpuf_paper_find (run, tile, gpuf_integer (settings, RADIUS));
      args.light = gpuf_page_fetch_light (run, &settings->findings, is_linear (settings));
    }

  GPUF_PLAIN_LAUNCH (run, "clean-scan", "divide", gpuf_clean_scan_divide_cpu, &args);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Gray page"), "keep-color=false" },
  { N_ ("Faint writing"), "white-point=240 black-point=150" },
  { N_ ("Remove show-through"), "white-point=200 black-point=90" },
  { NULL, NULL },
};

const GpufFilter gpuf_clean_scan_filter = {
  .name       = "clean-scan",
  .title      = N_ ("Clean Scan"),
  .menu_label = N_ ("Clea_n Scan..."),
  .blurb      = N_ ("Take shadows and the paper's tint out of a photographed page"),
  .known_as   = N_ ("Remove Shadows, Whiten Background, Whiteboard, Document Scanner, "
                      "Flat-Field Correction"),
  .task       = GPUF_TASK_PAGES,
  .help       = N_ ("Estimates the bare paper and divides by it, so that paper turns white, pencil "
                          "stays gray and colored ink keeps its color."),
  .alpha      = GPUF_ALPHA_WEIGHT,
  .method =
      &(const GpufMethod){ .fit = fit, .survey = survey, .get_reach = get_reach, .apply = apply },
  .presets = presets,
  GPUF_OWN_PARAMS (params),
};
