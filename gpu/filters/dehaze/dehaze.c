#include <glib/gi18n-lib.h>

#include "gpu/core/method.h"
#include "gpu/filters/dehaze/dehaze.h"
#include "gpu/primitives/gaussian/gaussian.h"

/* Along the layer's side. A huge layer gets more, so that a tile with its halo fits in memory. */
#define N_CELLS      64
#define LARGEST_STEP 96

/* In cells: how far around each is judged, and how far the lines are fitted. A wider fit would
 * flatten a dark foreground beside a pale distance.
 */
#define JUDGING_SIGMA 2.0
#define FITTING_SIGMA 2.0

enum
{
  AMOUNT
};

static const GpufParam params[] = {
  [AMOUNT] = {
    .name    = "amount",
    .label   = N_ ("A_mount"),
    .tooltip = N_ ("How much of the haze to lift; leave a little for a sense of distance"),
    .type    = GPUF_PARAM_DOUBLE,
    .digits  = 2,
    GPUF_RANGE (0, 1, 0.7),
    GPUF_SLIDER (0, 1, 1),
  },
};

static gint
get_step (const GpufSettings *settings)
{
  return CLAMP ((gint) (settings->findings.numbers[GPUF_DEHAZE_SIDE] / N_CELLS), 3, LARGEST_STEP);
}

static gint
get_margin (void)
{
  return gpuf_gaussian_get_radius (JUDGING_SIGMA) + gpuf_gaussian_get_radius (FITTING_SIGMA) + 1;
}

static gint
get_reach (const GpufSettings *settings)
{
  return gpuf_grid_get_reach (get_step (settings), get_margin ());
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const gdouble *findings = settings->findings.numbers, *air = findings + GPUF_DEHAZE_AIR;
  const gint     samples = MIN (get_step (settings), GPUF_DEHAZE_SAMPLES);

  /* The estimate errs on the clear side, so the most is a little more than all of it. */
  GpufDehazeArgs args = {
    .tile     = *tile,
    .seen     = gpuf_grid_new (run, tile, get_step (settings), get_margin (), GPUF_SEEN_PLANES),
    .air      = { (gfloat) air[0], (gfloat) air[1], (gfloat) air[2] },
    .clearest = (gfloat) findings[GPUF_DEHAZE_CLEAREST],
    .strength = (gfloat) (1.25 * gpuf_number (settings, AMOUNT)),
  };

  /* A repeated edge would outweigh all that lies near it. */
  if (tile->border == GPUF_BORDER_CLAMP)
    args.tile.border = GPUF_BORDER_MIRROR;

  args.plain =
      gpuf_plain_over (args.seen.width, args.seen.height, 200.0f * (gfloat) (samples * samples));
  args.plain.format = tile->dst.format;
  GPUF_PLAIN_LAUNCH (run, "dehaze", "gather", gpuf_dehaze_gather_cpu, &args);

  args.around = gpuf_grid_blur (run, &args.seen, JUDGING_SIGMA);
  args.judged = gpuf_grid_new_like (run, &args.seen, GPUF_FIT_PLANES);
  args.plain  = gpuf_plain_over (args.seen.width, args.seen.height, 200);
  GPUF_PLAIN_LAUNCH (run, "dehaze", "judge", gpuf_dehaze_judge_cpu, &args);

  args.judged = gpuf_grid_blur (run, &args.judged, FITTING_SIGMA);
  args.plain  = gpuf_plain (&tile->dst, 600);
  GPUF_PLAIN_LAUNCH (run, "dehaze", "finish", gpuf_dehaze_finish_cpu, &args);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Light haze"), "amount=0.4" },
  { N_ ("Thick haze"), "amount=1" },
  { NULL, NULL },
};

const GpufFilter gpuf_dehaze_filter = {
  .name       = "dehaze",
  .title      = N_ ("Dehaze"),
  .menu_label = N_ ("Deha_ze..."),
  .blurb      = N_ ("Lift a veil of haze or mist"),
  .known_as   = N_ ("Haze Removal, ClearView, Defog, Remove Fog"),
  .task       = GPUF_TASK_SHARPENING,
  .help  = N_ ("Restores contrast and color, most where the haze is thickest. Sky, snow and clear "
                "photos change little."),
  .alpha = GPUF_ALPHA_WEIGHT,
  .method =
      &(const GpufMethod){ .survey = gpuf_dehaze_survey, .get_reach = get_reach, .apply = apply },
  .presets = presets,
  GPUF_OWN_PARAMS (params),
};
