#include <glib/gi18n-lib.h>

#include "gpu/core/method.h"
#include "gpu/filters/lens-blur/lens-blur.h"
#include "gpu/primitives/pixels/map.h"

#define MOST_BLADES 12
#define MOST_BOOST  120.0

/* Added to a whole radius. Without it a disc has a lone pixel at each of its four ends. */
#define RIM 0.35

enum
{
  RADIUS,
  HIGHLIGHTS,
  BLADES,
  GUIDE
};

static const GpufParam params[] = {
  [RADIUS] = {
    .name    = "radius",
    .label   = N_ ("R_adius"),
    .tooltip = N_ ("The radius of the disc that a point of light becomes"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_PIXELS,
    .digits  = 1,
    GPUF_RANGE (0, 200, 15),
    GPUF_SLIDER (0, 100, 2),
  },
  [HIGHLIGHTS] = {
    .name    = "highlights",
    .label   = N_ ("H_ighlights"),
    .tooltip = N_ ("How much lights and glints stand out as bright shapes"),
    .type    = GPUF_PARAM_DOUBLE,
    .digits  = 2,
    GPUF_RANGE (0, 1, 0.3),
    GPUF_SLIDER (0, 1, 1),
  },
  [BLADES] = {
    .name    = "blades",
    .label   = N_ ("Blad_es"),
    .tooltip = N_ ("The number of the aperture's sides; below 3 it is round"),
    .type    = GPUF_PARAM_INT,
    GPUF_RANGE (0, MOST_BLADES, 0),
    GPUF_SLIDER (0, MOST_BLADES, 1),
  },
  [GUIDE] = {
    .name    = "guide",
    .label   = N_ ("_Guide"),
    .tooltip = N_ ("A depth map: sharp where it is black, and fully blurred where it is white"),
    .type    = GPUF_PARAM_GUIDE,
  },
};

static gint
get_reach (const GpufSettings *settings)
{
  return (gint) ceil (gpuf_number (settings, RADIUS)) + 1;
}

/* The directions in which a polygon's sides face. A light's picture is the shape turned over, and
 * stands on a side.
 */
typedef struct
{
  gint    n_sides; /* 0 for a disc */
  gdouble across[MOST_BLADES];
  gdouble down[MOST_BLADES];
  gdouble distance; /* of each side, for a radius of 1 */
} Aperture;

static Aperture
make_aperture (gint blades)
{
  Aperture aperture = { .n_sides  = blades < 3 ? 0 : blades,
                        .distance = cos (G_PI / MAX (blades, 3)) };

  for (gint i = 0; i < aperture.n_sides; i++)
    {
      aperture.across[i] = sin (2.0 * G_PI * i / blades);
      aperture.down[i]   = -cos (2.0 * G_PI * i / blades);
    }

  return aperture;
}

/* Every shape is its own mirror image, so only the sides that face right matter. */
static GpufLensSpan
get_span (const Aperture *aperture, gint radius, gint row)
{
  const gdouble outer = radius + RIM;
  gdouble       half  = sqrt (outer * outer - row * row);

  for (gint i = 0; i < aperture->n_sides; i++)
    {
      const gdouble room = outer * aperture->distance - row * aperture->down[i];

      if (aperture->across[i] > 1e-9)
        half = MIN (half, room / aperture->across[i]);
      else if (room < 0.0)
        half = -1.0;
    }

  return half < 0.0 ? (GpufLensSpan){ 0, 0 }
                    : (GpufLensSpan){ (gint16) -floor (half), (gint16) (floor (half) + 1.0) };
}

/* Of every whole radius from the first to the last. */
static GpufImage
upload_spans (GpufRun *run, gint blades, gint first, gint last)
{
  const Aperture  aperture = make_aperture (blades);
  const GpufRect  rect     = { 0, 0, (last + 1) * (last + 1) - first * first, 1 };
  const GpufImage image    = gpuf_run_image (run, rect.width, 1, gpuf_format (GPUF_TYPE_U16, 2));
  g_autofree GpufLensSpan *spans = g_new (GpufLensSpan, rect.width);
  GpufLensSpan            *next  = spans;

  for (gint radius = first; radius <= last; radius++)
    for (gint row = -radius; row <= radius; row++)
      *next++ = get_span (&aperture, radius, row);

  gpuf_run_upload (run,
                   &(GpufSource){ .pixels = (const guint8 *) spans,
                                  .stride = (gsize) rect.width * sizeof *spans },
                   &rect, &image);
  return image;
}

static void
sum_rows (GpufRun *run, GpufLensArgs *args)
{
  const gint n_terms = gpuf_lens_count_terms (args->tile.dst.format.channels);
  GpufStep   step    = { 0 };

  /* The first and the last row of pixels each have n_terms / 2 rows, which get no sums. */
  args->plain = gpuf_plain_over (1, args->sums.height - n_terms, 60.0f * (gfloat) args->sums.width);
  step        = (GpufStep){ GPUF_PLAIN_STEP ("lens-blur", "sum", gpuf_lens_sum_cpu, args) };

  step.item_threads = GPUF_WARP;
  step.cost         = 120.0 * gpuf_div_up (args->sums.width, GPUF_WARP);
  gpuf_run_launch (run, &step);
}

static void
finish (GpufRun *run, GpufLensArgs *args)
{
  const GpufImage *dst  = &args->tile.dst;
  GpufStep         step = { 0 };

  args->plain =
      gpuf_plain (dst, 400.0f + 30.0f * args->radius * (gfloat) (dst->format.channels + 1));
  step = (GpufStep){ GPUF_PLAIN_STEP ("lens-blur", "finish", gpuf_lens_finish_cpu, args) };

  step.item_threads = GPUF_BLOCK;
  step.n_items      = (gsize) gpuf_div_up (dst->width, GPUF_WARP) *
                 (gsize) gpuf_div_up (dst->height, GPUF_LENS_BLOCK_ROWS);
  gpuf_run_launch (run, &step);
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const GpufGuide *guide   = settings->values[GUIDE].guide;
  const gdouble    radius  = gpuf_number (settings, RADIUS);
  const gint       margin  = get_reach (settings);
  const gint       least   = guide ? 0 : (gint) radius;
  const gint       n_terms = gpuf_lens_count_terms (tile->dst.format.channels);
  const gint       width = tile->dst.width + 2 * margin, height = tile->dst.height + 2 * margin;

  GpufLensArgs args = {
    .plain         = gpuf_plain_over (width, height, 500),
    .tile          = *tile,
    .guide         = gpuf_tile_with_guide (run, tile, guide),
    .selection     = gpuf_tile_with_guide (run, tile, settings->selection),
    .has_guide     = guide != NULL,
    .has_selection = settings->selection != NULL,
    .is_linear     = gpuf_settings_get_encoding (settings) == GPUF_ENCODING_LINEAR,
    .radius        = (gfloat) radius,
    .boost         = (gfloat) (MOST_BOOST * pow (gpuf_number (settings, HIGHLIGHTS), 2.0)),
    .margin        = margin,
    .terms = gpuf_run_image (run, width, height * n_terms, gpuf_format (GPUF_TYPE_FLOAT, 1)),
    .sums  = gpuf_run_image (run, width, height * n_terms / 2, gpuf_format (GPUF_TYPE_FLOAT, 4)),
    .spans = upload_spans (run, gpuf_integer (settings, BLADES), least, margin - 1),
    .first_span = least * least,
  };

  args.plain.format = tile->dst.format;
  GPUF_PLAIN_LAUNCH (run, "lens-blur", "weigh", gpuf_lens_weigh_cpu, &args);

  sum_rows (run, &args);
  finish (run, &args);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Portrait background"), "radius=40 highlights=0.2" },
  { N_ ("Night lights"), "radius=50 highlights=0.7" },
  { N_ ("Hexagonal bokeh"), "radius=45 highlights=0.5 blades=6" },
  { NULL, NULL },
};

const GpufFilter gpuf_lens_blur_filter = {
  .name       = "lens-blur",
  .title      = N_ ("Lens Blur"),
  .menu_label = N_ ("L_ens Blur..."),
  .blurb      = N_ ("Put a background out of focus, with bokeh"),
  .known_as   = N_ ("Bokeh, Depth of Field, Field Blur, Blur Background, Portrait Mode, Defocus"),
  .task       = GPUF_TASK_BLUR,
  .help       = N_ ("Blurs in linear light with a disc or a polygon, so that lights become bright "
                          "shapes. Unselected pixels lend no color."),
  .alpha      = GPUF_ALPHA_BLUR,
  .heeds_selection = TRUE,
  .method          = &(const GpufMethod){ .get_reach = get_reach, .apply = apply },
  .presets         = presets,
  GPUF_OWN_PARAMS (params),
};
