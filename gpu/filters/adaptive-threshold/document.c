#include "gpu/filters/adaptive-threshold/document.h"

#include "gpu/core/method.h"
#include "gpu/primitives/gaussian/gaussian.h"

#define SMOOTHING_SIGMA 0.9

/* In widths of an edge. */
#define NEAR_SIGMA 0.75
#define FAR_SIGMA  4.5

typedef struct
{
  gint    radius;
  gdouble near;
  gdouble far;    /* in cells */
  gint    margin; /* likewise */
  gint    reach;  /* once the page is divided */
} Scales;

static Scales
get_scales (const GpufSettings *settings)
{
  const gdouble *found  = settings->findings.numbers;
  const gdouble  far    = FAR_SIGMA * found[GPUF_DOCUMENT_EDGE_WIDTH] / GPUF_DOCUMENT_CELL;
  const gint     margin = gpuf_gaussian_get_radius (far) + 1;

  return (Scales){
    .radius = (gint) found[GPUF_DOCUMENT_RADIUS],
    .near   = NEAR_SIGMA * found[GPUF_DOCUMENT_EDGE_WIDTH],
    .far    = far,
    .margin = margin,
    .reach  = gpuf_grid_get_reach (GPUF_DOCUMENT_CELL, margin) + 1 +
             gpuf_gaussian_get_radius (SMOOTHING_SIGMA),
  };
}

gint
gpuf_document_get_reach (const GpufSettings *settings)
{
  const Scales scales = get_scales (settings);

  return scales.reach + scales.radius + GPUF_PAPER_OPENING_REACH;
}

static void
divide_by_light (GpufRun *run, const GpufSettings *settings, const GpufTile *tile,
                 const GpufRect *needed, GpufDocumentArgs *args)
{
  GpufTile shown = *tile;

  shown.src =
      gpuf_run_image (run, tile->src.width, tile->src.height, gpuf_format (GPUF_TYPE_U16, 1));
  args->tile  = (GpufTile){ .src = tile->src, .dst = shown.src };
  args->plain = gpuf_plain (&tile->src, 40);
  GPUF_PLAIN_LAUNCH (run, "document", "show", gpuf_document_show_cpu, args);

  args->tile  = gpuf_tile_with_target (&shown, &args->shares, needed);
  args->paper = gpuf_paper_find (run, &args->tile, get_scales (settings).radius);
  args->light = gpuf_page_fetch_light (run, &settings->findings, FALSE);
  args->plain = gpuf_plain (&args->shares, 100);
  GPUF_PLAIN_LAUNCH (run, "document", "divide", gpuf_document_divide_cpu, args);
}

/* The spare takes the plane's place, and the plane becomes the spare. */
static void
blur_by_swapping (GpufRun *run, GpufImage *plane, GpufImage *spare, gdouble sigma,
                  GpufBorder border)
{
  const GpufImage sharp = *plane;

  gpuf_blur_plane (run, &sharp, spare, sigma, border);
  *plane = *spare;
  *spare = sharp;
}

void
gpuf_document_apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile,
                     gboolean invert)
{
  const gdouble *found  = settings->findings.numbers;
  const Scales   scales = get_scales (settings);
  const GpufRect needed = gpuf_tile_get_reach (tile, scales.reach);

  GpufDocumentArgs args = {
    .far              = gpuf_grid_new (run, tile, GPUF_DOCUMENT_CELL, scales.margin, 2),
    .is_linear        = gpuf_settings_get_encoding (settings) == GPUF_ENCODING_LINEAR,
    .is_light_on_dark = found[GPUF_DOCUMENT_IS_LIGHT_ON_DARK] != 0.0,
    .invert           = invert,
    .per_slope        = (gfloat) (0.5 / found[GPUF_DOCUMENT_SLOPE]),
    .bare             = (gfloat) found[GPUF_DOCUMENT_BARE],
    .solid            = (gfloat) found[GPUF_DOCUMENT_SOLID],
  };
  GpufImage        spare;
  GpufImage *const planes[] = { &args.shares, &args.smooth, &args.weights, &args.tones, &spare };

  for (gsize i = 0; i < G_N_ELEMENTS (planes); i++)
    *planes[i] =
        gpuf_run_image (run, needed.width, needed.height, gpuf_format (GPUF_TYPE_FLOAT, 1));

  divide_by_light (run, settings, tile, &needed, &args);
  gpuf_blur_plane (run, &args.shares, &args.smooth, SMOOTHING_SIGMA, tile->border);

  args.tile  = gpuf_tile_with_source (tile, &args.shares, &needed);
  args.plain = gpuf_plain (&args.shares, 80);
  GPUF_PLAIN_LAUNCH (run, "document", "weigh", gpuf_document_weigh_cpu, &args);

  args.plain = gpuf_plain_over (args.far.width, args.far.height, 500);
  GPUF_PLAIN_LAUNCH (run, "document", "gather", gpuf_document_gather_cpu, &args);

  args.far = gpuf_grid_blur (run, &args.far, scales.far);
  blur_by_swapping (run, &args.weights, &spare, scales.near, tile->border);
  blur_by_swapping (run, &args.tones, &spare, scales.near, tile->border);

  args.plain = gpuf_plain (&tile->dst, 150);
  GPUF_PLAIN_LAUNCH (run, "document", "decide", gpuf_document_decide_cpu, &args);
}
