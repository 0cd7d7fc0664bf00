#include <glib/gi18n-lib.h>

#include "gpu/core/cpu.h"
#include "gpu/filters/clean-scan/clean-scan.h"
#include "gpu/core/method.h"
#include "gpu/filters/clean-scan/closing.h"

#define MAX_RADIUS 1500

/* Wider than a headline's strokes or a highlighter's, and narrower than the shadow of a finger. */
#define RADII_TO_A_SIDE     20.0
#define LEAST_PICKED_RADIUS 16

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
    GPUF_RANGE (0, MAX_RADIUS, 0),
    GPUF_SLIDER (0, MAX_RADIUS, 2),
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
  const gdouble radius = ceil (sqrt ((gdouble) width * height) / RADII_TO_A_SIDE);

  if (gpuf_integer (settings, RADIUS) == 0)
    settings->values[RADIUS].number = CLAMP (radius, LEAST_PICKED_RADIUS, MAX_RADIUS);
}

static gint
get_reach (const GpufSettings *settings)
{
  return gpuf_integer (settings, RADIUS) + GPUF_CLEAN_SCAN_OPENING_REACH;
}

static void
open_colors (GpufRun *run, const GpufCleanScanOpenArgs *args)
{
  const GpufImage *dst = &args->tile.dst;

  const GpufStep step = {
    .module = "clean-scan",
    .kernel = "open",
    .format = args->tile.src.format,
    GPUF_ARGS (gpuf_clean_scan_open_cpu, args),
    .n_items = (gsize) gpuf_div_up (dst->width, GPUF_CLEAN_SCAN_SQUARE) *
               (gsize) gpuf_div_up (dst->height, GPUF_CLEAN_SCAN_SQUARE),
    .item_threads = GPUF_BLOCK,
    .cost         = 1500.0,
  };

  gpuf_run_launch (run, &step);
}

static void
find_paper (GpufRun *run, const GpufTile *tile, gint radius, GpufImage *paper)
{
  const GpufClosing closing = gpuf_closing (run, tile, radius);
  const GpufImage  *last    = &closing.out;
  const gint        count   = gpuf_clean_scan_count_words (tile->src.format);

  for (gint i = 0; i < count; i++)
    {
      const GpufCleanScanOpenArgs args = {
        .tile        = gpuf_tile_with_target (tile, &closing.in, &closing.needed),
        .first_color = i * last->format.channels,
      };

      paper[i] =
          i == count - 1 ? *last : gpuf_run_image (run, last->width, last->height, last->format);
      open_colors (run, &args);
      gpuf_close (run, &closing, &paper[i]);
    }
}

static void
divide (GpufRun *run, const GpufCleanScanArgs *args)
{
  const GpufImage *dst = &args->tile.dst;

  const GpufStep step = {
    .module = "clean-scan",
    .kernel = "divide",
    .format = dst->format,
    GPUF_ARGS (gpuf_clean_scan_divide_cpu, args),
    .n_items      = (gsize) gpuf_div_up (dst->width, 4) * (gsize) dst->height,
    .item_threads = 1,
    .cost         = 150.0 * dst->format.channels,
  };

  gpuf_run_launch (run, &step);
}

/* The bounds are fractions of a unit, as the eye sees them. */
static GpufRamp
make_ramp (const GpufSettings *settings, gdouble from, gdouble to, gdouble unit)
{
  const gdouble gamma = gpuf_settings_get_encoding (settings) == GPUF_ENCODING_LINEAR ? 2.2 : 1.0;
  const gdouble low = unit * pow (from, gamma), high = unit * pow (to, gamma);

  return (GpufRamp){ (gfloat) low, (gfloat) high, (gfloat) (1.0 / (high - low)) };
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const gdouble unit  = gpuf_white (tile->src.format.type);
  const gdouble white = gpuf_number (settings, WHITE_POINT);
  const gdouble black = MIN (gpuf_number (settings, BLACK_POINT), white - 1.0);

  GpufCleanScanArgs args = {
    .tile       = *tile,
    .brightness = make_ramp (settings, 40.0 / 255.0, 64.0 / 255.0, unit),
    .paleness   = make_ramp (settings, 0.2, 0.4, 1.0),
    .black      = (gfloat) (black * unit / 255.0),
    .stretch    = (gfloat) (255.0 / (white - black)),
    .keep_color = gpuf_integer (settings, KEEP_COLOR),
  };

  find_paper (run, tile, gpuf_integer (settings, RADIUS), args.paper);
  divide (run, &args);
}

const GpufFilter gpuf_clean_scan_filter = {
  .name       = "clean-scan",
  .title      = N_ ("Clean Scan"),
  .menu_label = N_ ("Clea_n Scan..."),
  .blurb      = N_ ("Take shadows and the paper's tint out of a photographed page"),
  .help       = N_ ("Estimates the bare paper and divides by it, so that paper turns white, pencil "
                          "stays gray and colored ink keeps its color."),
  .alpha      = GPUF_ALPHA_WEIGHT,
  .method     = &(const GpufMethod){ .fit = fit, .get_reach = get_reach, .apply = apply },
  GPUF_OWN_PARAMS (params),
};
