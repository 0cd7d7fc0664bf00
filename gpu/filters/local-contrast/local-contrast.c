#include <glib/gi18n-lib.h>

#include "gpu/core/method.h"
#include "gpu/filters/local-contrast/local-contrast.h"
#include "gpu/primitives/gaussian/gaussian.h"

/* In cells. */
#define GRID_SIGMA 1.5

/* In tones. The narrower one spares lashes and brows. */
#define COARSE_RANGE 0.38f
#define MIDDLE_RANGE 0.2f

/* Beyond this the scales grow no more, so that a tile with its halo fits in memory. */
#define LARGEST_SIDE 12000.0

enum
{
  CLARITY,
  TEXTURE
};

/* The findings. */
enum
{
  SIDE
};

enum
{
  COARSE,
  MIDDLE
};

static const GpufParam params[] = {
  [CLARITY] = {
    .name    = "clarity",
    .label   = N_ ("Cl_arity"),
    .tooltip = N_ ("Raises the contrast of shapes and shading, or softens it"),
    .type    = GPUF_PARAM_DOUBLE,
    .digits  = 2,
    GPUF_RANGE (-1, 1, 0.5),
    GPUF_SLIDER (-1, 1, 1),
  },
  [TEXTURE] = {
    .name    = "texture",
    .label   = N_ ("Te_xture"),
    .tooltip = N_ ("Brings out smaller detail; below 0, evens out skin and keeps its pores"),
    .type    = GPUF_PARAM_DOUBLE,
    .digits  = 2,
    GPUF_RANGE (-1, 1, 0),
    GPUF_SLIDER (-1, 1, 1),
  },
};

static void
survey (G_GNUC_UNUSED const GpufSettings *settings, const GpufSurvey *layer, GpufFindings *findings)
{
  findings->numbers[SIDE] = MIN (gpuf_survey_get_side (layer), LARGEST_SIDE);
}

static gint
get_step (const GpufSettings *settings, gint scale)
{
  const gdouble side = settings->findings.numbers[SIDE];

  return scale == COARSE ? MAX ((gint) (side / 64.0), 8) : MAX ((gint) (side / 256.0), 3);
}

static gint
get_margin (void)
{
  return gpuf_gaussian_get_radius (GRID_SIGMA) + 1;
}

static gint
get_reach (const GpufSettings *settings)
{
  return gpuf_grid_get_reach (get_step (settings, COARSE), get_margin ());
}

static void
set_gains (GpufContrastArgs *args, const GpufSettings *settings)
{
  const gdouble clarity = gpuf_number (settings, CLARITY),
                texture = gpuf_number (settings, TEXTURE);
  const gdouble coarse  = clarity * (clarity > 0.0 ? 1.5 : 0.8);

  /* Texture takes away only what clarity has left. */
  const gdouble middle = texture * (texture > 0.0 ? 1.25 : 1.0) * (1.0 + MIN (coarse, 0.0));

  args->scales[COARSE] =
      (GpufContrastScale){ .gain = (gfloat) coarse, .per_range = 1.0f / COARSE_RANGE };
  args->scales[MIDDLE] =
      (GpufContrastScale){ .gain = (gfloat) middle, .per_range = 1.0f / MIDDLE_RANGE };
}

static void
set_fine_weights (GpufContrastArgs *args, const GpufSettings *settings)
{
  const gdouble sigma = CLAMP (settings->findings.numbers[SIDE] / 1200.0, 1.0, 3.0);
  gdouble       heights[GPUF_CONTRAST_FINE_SIDE], total = 0.0;

  for (gint i = 0; i < GPUF_CONTRAST_FINE_SIDE; i++)
    total += heights[i] = exp (-0.5 * pow ((i - GPUF_CONTRAST_FINE_RADIUS) / sigma, 2.0));
  for (gint i = 0; i < GPUF_CONTRAST_FINE_SIDE; i++)
    args->fine_weights[i] = (gfloat) (heights[i] / total);
}

static void
make_scale (GpufRun *run, GpufContrastArgs *args, gint index, gint step)
{
  GpufContrastScale *made = &args->made;

  *made      = args->scales[index];
  made->grid = gpuf_grid_new (run, &args->tile, step, get_margin (), GPUF_CONTRAST_TONES);
  args->plain =
      gpuf_plain_over (made->grid.width, made->grid.height, 100.0f * (gfloat) (step * step));
  GPUF_PLAIN_LAUNCH (run, "local-contrast", "gather", gpuf_contrast_gather_cpu, args);
  made->grid = gpuf_grid_blur (run, &made->grid, GRID_SIGMA);

  made->fine =
      gpuf_run_image (run, args->tile.dst.width, args->tile.dst.height, args->tones.format);
  args->plain = gpuf_plain (&made->fine, 400);
  GPUF_PLAIN_LAUNCH (run, "local-contrast", "fine", gpuf_contrast_fine_cpu, args);

  args->scales[index] = *made;
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const GpufFormat plane = gpuf_format (GPUF_TYPE_FLOAT, 1);
  const GpufImage *dst   = &tile->dst;

  /* A grid's last cell, which no pixel uses, lies beyond the reach. */
  GpufContrastArgs args = { .tile   = *tile,
                            .margin = get_reach (settings) + get_step (settings, COARSE) };

  /* A repeated edge would outweigh all that lies near it. */
  if (tile->border == GPUF_BORDER_CLAMP)
    args.tile.border = GPUF_BORDER_MIRROR;
  set_gains (&args, settings);
  set_fine_weights (&args, settings);

  args.tones =
      gpuf_run_image (run, dst->width + 2 * args.margin, dst->height + 2 * args.margin, plane);
  args.plain        = gpuf_plain (&args.tones, 60);
  args.plain.format = dst->format;
  GPUF_PLAIN_LAUNCH (run, "local-contrast", "read", gpuf_contrast_read_cpu, &args);

  for (gint scale = COARSE; scale <= MIDDLE; scale++)
    if (args.scales[scale].gain != 0.0f)
      make_scale (run, &args, scale, get_step (settings, scale));

  args.plain = gpuf_plain (dst, 400);
  GPUF_PLAIN_LAUNCH (run, "local-contrast", "finish", gpuf_contrast_finish_cpu, &args);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Smooth skin"), "clarity=0 texture=-0.6" },
  { N_ ("Landscape"), "clarity=0.6 texture=0.3" },
  { N_ ("Fine texture"), "clarity=0 texture=0.8" },
  { N_ ("Soft look"), "clarity=-0.6" },
  { NULL, NULL },
};

const GpufFilter gpuf_local_contrast_filter = {
  .name       = "local-contrast",
  .title      = N_ ("Local Contrast"),
  .menu_label = N_ ("Local Con_trast (Clarity, Texture)..."),
  .blurb      = N_ ("Add clarity and texture, or smooth skin"),
  .known_as   = N_ ("Clarity, Texture, Structure, Presence, Skin Smoothing, Soften Skin"),
  .task       = GPUF_TASK_SHARPENING,
  .help = N_ ("Raises or lowers coarse and middling detail in brightness, with no halos and no new "
              "clipping."),
  .alpha   = GPUF_ALPHA_WEIGHT,
  .method  = &(const GpufMethod){ .survey = survey, .get_reach = get_reach, .apply = apply },
  .presets = presets,
  GPUF_OWN_PARAMS (params),
};
