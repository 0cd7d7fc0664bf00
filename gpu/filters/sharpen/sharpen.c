#include <glib/gi18n-lib.h>

#include "gpu/core/method.h"
#include "gpu/filters/sharpen/sharpen.h"
#include "gpu/primitives/gaussian/gaussian.h"

#define N_ROUNDS 8

/* A radius this far beyond the measured blur gets the most caution. */
#define LARGEST_EXCESS 0.7

/* An area is flat until its slopes are this many times those of white noise as strong as its own.
 * A camera's noise is clumped, and uneven over the tones, so it has steeper ones.
 */
#define QUIET_SLOPE 3.5

/* A narrower Gaussian leaves every pixel as it is. */
#define LEAST_BLUR 0.2

enum
{
  RADIUS,
  AMOUNT
};

static const GpufParam params[] = {
  [RADIUS] = {
    .name    = "radius",
    .label   = N_ ("R_adius"),
    .tooltip = N_ ("How wide the blur to undo is; 0 measures it in the picture"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_PIXELS,
    .digits  = 2,
    GPUF_RANGE (0, 5, 0),
    GPUF_SLIDER (0, 3, 1),
  },
  [AMOUNT] = {
    .name    = "amount",
    .label   = N_ ("A_mount"),
    .tooltip = N_ ("How much of the blur to undo; above 1 exaggerates"),
    .type    = GPUF_PARAM_DOUBLE,
    .digits  = 2,
    GPUF_RANGE (0, 2, 1),
    GPUF_SLIDER (0, 2, 1),
  },
};

typedef struct
{
  gdouble sigma;
  gdouble correction; /* the sigma that the ratio is blurred by */
  gdouble noise;
  gdouble diffusion;
} Tuning;

/* A photo that is sharper in places than the radius says has detail and grain that no round can
 * explain, and that each would add again. So the rounds then go more gently.
 */
static Tuning
get_tuning (const GpufSettings *settings)
{
  const gdouble *found   = settings->findings.numbers;
  const gdouble  radius  = gpuf_number (settings, RADIUS);
  const gdouble  sigma   = MAX (radius > 0.0 ? radius : found[GPUF_SHARPEN_BLUR], LEAST_BLUR);
  const gdouble  caution = CLAMP ((radius - found[GPUF_SHARPEN_BLUR]) / LARGEST_EXCESS, 0.0, 1.0);

  return (Tuning){ .sigma      = sigma,
                   .correction = sigma * (0.7 + 0.3 * caution),
                   .noise      = found[GPUF_SHARPEN_NOISE] * (1.0 + 2.0 * caution),
                   .diffusion  = (0.07 + 0.04 * caution) * MIN (sigma * sigma, 1.0) };
}

/* For filling gaps, finding the background, and averaging the activity. */
static gdouble
get_wide_sigma (gdouble sigma)
{
  return sigma + 1.5;
}

static gint
get_reach (const GpufSettings *settings)
{
  const Tuning tuning = get_tuning (settings);

  return 2 * gpuf_gaussian_get_radius (get_wide_sigma (tuning.sigma)) +
         N_ROUNDS * (gpuf_gaussian_get_radius (tuning.sigma) +
                     gpuf_gaussian_get_radius (tuning.correction));
}

/* The activity of noise of strength 1, as for a continuous Gaussian that is never below a pixel. */
static gdouble
get_activity_of_noise (gdouble sigma)
{
  const gdouble variance = sigma * sigma + 0.25;

  return 1.0 / (G_PI * variance * variance);
}

static void
blur (GpufRun *run, const GpufSharpenArgs *args, const GpufImage *from, const GpufImage *to,
      gdouble sigma)
{
  gpuf_blur_plane (run, from, to, sigma, args->tile.border);
}

static void
deconvolve (GpufRun *run, GpufSharpenArgs *args, const Tuning *tuning)
{
  const gdouble sigma = tuning->sigma;

  for (gint round = 0; round < N_ROUNDS; round++)
    {
      const GpufImage used = args->guess;

      blur (run, args, &args->guess, &args->blurred, sigma);
      if (round == 0)
        {
          GPUF_PLAIN_LAUNCH (run, "sharpen", "measure", gpuf_sharpen_measure_cpu, args);
          blur (run, args, &args->spare, &args->activity, get_wide_sigma (sigma));
        }

      GPUF_PLAIN_LAUNCH (run, "sharpen", "compare", gpuf_sharpen_compare_cpu, args);
      blur (run, args, &args->spare, &args->blurred, tuning->correction);
      GPUF_PLAIN_LAUNCH (run, "sharpen", "correct", gpuf_sharpen_correct_cpu, args);
      args->guess = args->spare;
      args->spare = used;
    }
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const Tuning     tuning = get_tuning (settings);
  const gdouble    sigma  = tuning.sigma;
  const gdouble    noise  = settings->findings.numbers[GPUF_SHARPEN_NOISE];
  const GpufRect   needed = gpuf_tile_get_reach (tile, get_reach (settings));
  const GpufImage  source = gpuf_image_crop (&tile->src, &needed);
  const GpufFormat format = source.format;

  GpufSharpenArgs args = {
    .plain     = gpuf_plain (&source, 400),
    .tile      = gpuf_tile_with_source (tile, &source, &needed),
    .is_linear = gpuf_settings_get_encoding (settings) == GPUF_ENCODING_LINEAR,
    .amount    = (gfloat) gpuf_number (settings, AMOUNT),
    .noise     = (gfloat) tuning.noise,
    .diffusion = (gfloat) tuning.diffusion,
    .quiet     = (gfloat) (pow (QUIET_SLOPE * noise, 2.0) * get_activity_of_noise (sigma)),
  };
  GpufImage *const planes[] = { &args.photo, &args.result,   &args.guess, &args.blurred,
                                &args.spare, &args.activity, &args.least };

  for (gsize i = 0; i < G_N_ELEMENTS (planes); i++)
    *planes[i] =
        gpuf_run_image (run, needed.width, needed.height, gpuf_format (GPUF_TYPE_FLOAT, 1));

  GPUF_PLAIN_LAUNCH (run, "sharpen", "start", gpuf_sharpen_start_cpu, &args);
  args.plain = gpuf_plain_over (needed.width, needed.height, 50);

  if (gpuf_has_alpha (format.channels) || format.type == GPUF_TYPE_FLOAT)
    {
      blur (run, &args, &args.guess, &args.blurred, get_wide_sigma (sigma));
      blur (run, &args, &args.spare, &args.activity, get_wide_sigma (sigma));
      GPUF_PLAIN_LAUNCH (run, "sharpen", "fill", gpuf_sharpen_fill_cpu, &args);
    }

  GPUF_PLAIN_LAUNCH (run, "sharpen", "invert", gpuf_sharpen_invert_cpu, &args);
  blur (run, &args, &args.spare, &args.blurred, get_wide_sigma (sigma));
  blur (run, &args, &args.guess, &args.least, get_wide_sigma (sigma));
  GPUF_PLAIN_LAUNCH (run, "sharpen", "bound", gpuf_sharpen_bound_cpu, &args);

  deconvolve (run, &args, &tuning);

  args.plain = gpuf_plain (&tile->dst, 400);
  GPUF_PLAIN_LAUNCH (run, "sharpen", "finish", gpuf_sharpen_finish_cpu, &args);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Gentle"), "amount=0.6" },
  { N_ ("Soft lens"), "radius=1.2" },
  { N_ ("Missed focus"), "radius=2" },
  { NULL, NULL },
};

const GpufFilter gpuf_sharpen_filter = {
  .name       = "sharpen",
  .title      = N_ ("Sharpen Photo"),
  .menu_label = N_ ("Sharpen _Photo..."),
  .blurb      = N_ ("Undo a soft lens or a slight misfocus, with nothing to set"),
  .known_as   = N_ ("Smart Sharpen, Capture Sharpening, Deconvolution, Deblur, Unblur"),
  .task       = GPUF_TASK_SHARPENING,
  .help  = N_ ("Measures the blur, and deconvolves brightness in linear light. Flat, noisy areas "
                "are left alone."),
  .alpha = GPUF_ALPHA_WEIGHT,
  .method =
      &(const GpufMethod){ .survey = gpuf_sharpen_survey, .get_reach = get_reach, .apply = apply },
  .presets = presets,
  GPUF_OWN_PARAMS (params),
};
