#include <glib/gi18n-lib.h>

#include "gpu/core/cpu.h"
#include "gpu/filters/sobel/sobel.h"
#include "gpu/core/method.h"
#include "gpu/primitives/pixels/map.h"

enum
{
  COMPONENT,
  GAIN,
  GRAYSCALE
};

typedef enum
{
  MAGNITUDE,
  X,
  Y,
  SIGNED_X,
  SIGNED_Y
} Component;

static const GpufChoice components[] = {
  { "magnitude", N_ ("All edges") },
  { "x", N_ ("Vertical edges (x)") },
  { "y", N_ ("Horizontal edges (y)") },
  { "signed-x", N_ ("Relief, left to right (x)") },
  { "signed-y", N_ ("Relief, top to bottom (y)") },
  { NULL, NULL },
};

static const GpufParam params[] = {
  [COMPONENT] = {
    .name    = "component",
    .label   = N_ ("Co_mponent"),
    .tooltip = N_ ("Which edges to show: bright on black, or as a relief on middle gray"),
    .type    = GPUF_PARAM_CHOICE,
    .choices = components,
  },
  [GAIN] = {
    .name    = "gain",
    .label   = N_ ("_Gain"),
    .tooltip = N_ ("Strengthens the result, to bring out faint edges"),
    .type    = GPUF_PARAM_DOUBLE,
    .digits  = 2,
    GPUF_RANGE (0, 1000, 0.25),
    GPUF_SLIDER (0, 5, 2),
  },
  [GRAYSCALE] = {
    .name       = "grayscale",
    .label      = N_ ("Gr_ayscale"),
    .tooltip    = N_ ("Find edges in brightness only, and not in each color"),
    .type       = GPUF_PARAM_BOOLEAN,
    .has_effect = gpuf_has_color,
  },
};

static gint
get_reach (G_GNUC_UNUSED const GpufSettings *settings)
{
  return 1;
}

static void
find_edges (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  const GpufSettings *settings  = data;
  const GpufFormat    format    = tile->src.format;
  const Component     component = (Component) gpuf_integer (settings, COMPONENT);
  const gboolean      is_signed = component == SIGNED_X || component == SIGNED_Y;

  /* Keeps a result that is exactly a half from falling just short, and so being rounded down. */
  const gdouble nudge = format.type == GPUF_TYPE_U8 ? 1e-4 : 0.0;

  const GpufSobelArgs args = {
    .tile      = *tile,
    .magnitude = component == MAGNITUDE,
    .vertical  = component == Y || component == SIGNED_Y,
    .absolute  = ! is_signed,
    .gain      = (gfloat) gpuf_number (settings, GAIN),
    .bias      = (gfloat) ((is_signed ? 0.5 * gpuf_white (format.type) : 0.0) + nudge),
  };
  const GpufStep step = {
    .module = "sobel",
    .kernel = "edges",
    .format = format,
    GPUF_ARGS (gpuf_sobel_cpu, &args),
    .n_items = (gsize) gpuf_div_up (tile->dst.width, 4) *
               (gsize) gpuf_div_up (tile->dst.height, GPUF_SOBEL_ROWS),
    .item_threads = 1,
    .cost         = 100.0 * GPUF_SOBEL_ROWS * format.channels,
  };

  gpuf_run_launch (run, &step);
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  if (gpuf_integer (settings, GRAYSCALE) && gpuf_has_color (settings, tile->src.format))
    gpuf_in_luma (run, tile, find_edges, settings);
  else
    find_edges (run, tile, settings);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Glowing edges"), "gain=1.5" },
  { N_ ("Edge mask"), "gain=1 grayscale=true" },
  { N_ ("Emboss"), "component=signed-x gain=0.7 grayscale=true" },
  { NULL, NULL },
};

const GpufFilter gpuf_sobel_filter = {
  .name       = "sobel",
  .title      = N_ ("Sobel Edges"),
  .menu_label = N_ ("_Sobel Edges..."),
  .blurb      = N_ ("Show how steeply the tones change at each pixel"),
  .known_as   = N_ ("Find Edges, Glowing Edges, Emboss, Edge Detection"),
  .task       = GPUF_TASK_EDGES,
  .help       = N_ ("Computes Sobel's 3 × 3 gradient of each color channel, or of the brightness. "
                          "At the default gain, an upright step comes out as bright as it is high."),
  .alpha      = GPUF_ALPHA_OVER_WHITE,
  .method     = &(const GpufMethod){ .get_reach = get_reach, .apply = apply },
  .presets    = presets,
  GPUF_OWN_PARAMS (params),
};
