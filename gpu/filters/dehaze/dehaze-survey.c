/* The colour of the air, and how clear the photo is where it is clearest. */

#include "gpu/filters/dehaze/dehaze.h"
#include "gpu/primitives/pixels/patch.h"

/* Of each patch's pixels, along each axis. */
#define SAMPLE_EVERY 6

/* Samples count for the air e times more for each so much that they are paler. */
#define PALENESS_SCALE 0.04

/* The palest things still show through a little, and lend the air some of their own tint. */
#define AIR_LIFT    0.05
#define DARKEST_AIR 0.65
#define TINT_SHARE  0.7

/* A layer whose depths span less than this is not a scene, and is left more and more alone. */
#define LEAST_SPAN 0.12

typedef struct
{
  gfloat colors[3];
} Sample;

static GArray *
take_samples (const GpufSurvey *survey)
{
  GArray   *samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  GpufPatch patch;

  for (gint i = 0; i < gpuf_survey_count_patches (survey); i++)
    {
      gpuf_patch_read (&patch, survey, i);

      for (gint y = 0; y < patch.height; y += SAMPLE_EVERY)
        for (gint x = 0; x < patch.width; x += SAMPLE_EVERY)
          if (! isnan (patch.colors[y][x][0]))
            g_array_append_vals (samples, patch.colors[y][x], 1);
    }

  return samples;
}

static void
find_air (const GArray *samples, gdouble *air)
{
  gdouble sums[3] = { 0 }, total = 0.0, grey, brightness;

  for (guint i = 0; i < samples->len; i++)
    {
      gdouble colors[3], mean = 0.0, variance = 0.0, weight;

      for (gint c = 0; c < 3; c++)
        mean +=
            (colors[c] = CLAMP (g_array_index (samples, Sample, i).colors[c], 0.0f, 1.0f)) / 3.0;
      for (gint c = 0; c < 3; c++)
        variance += (colors[c] - mean) * (colors[c] - mean) / 3.0;

      total += weight = exp ((mean - 1.5 * sqrt (variance)) / PALENESS_SCALE);
      for (gint c = 0; c < 3; c++)
        sums[c] += weight * colors[c];
    }

  grey       = (sums[0] + sums[1] + sums[2]) / (3.0 * total);
  brightness = CLAMP (grey + AIR_LIFT, DARKEST_AIR, 1.0);
  for (gint c = 0; c < 3; c++)
    air[c] = CLAMP (brightness + TINT_SHARE * (sums[c] / total - grey), 0.5, 1.0);
}

static gdouble
find_clearest (const GArray *samples, const gdouble *air)
{
  const gfloat        rounded[] = { (gfloat) air[0], (gfloat) air[1], (gfloat) air[2] };
  g_autofree gdouble *depths    = g_new (gdouble, samples->len);
  gdouble             deepest, span;

  for (guint i = 0; i < samples->len; i++)
    depths[i] =
        fmax (gpuf_dehaze_measure (rounded, g_array_index (samples, Sample, i).colors).depth, 0.0);

  deepest = gpuf_survey_quantile (depths, samples->len, 0.99);
  span    = deepest - depths[(samples->len - 1) / 100];

  /* Even a clear scene's shadows are not quite black. */
  deepest *= 1.04;

  return 1.0 - MIN (span / LEAST_SPAN, 1.0) *
                   (1.0 - CLAMP (deepest, GPUF_DEHAZE_LEAST_TRANSMISSION, 1.0));
}

void
gpuf_dehaze_survey (G_GNUC_UNUSED const GpufSettings *settings, const GpufSurvey *survey,
                    GpufFindings *findings)
{
  g_autoptr (GArray) samples = take_samples (survey);
  gdouble *air               = findings->numbers + GPUF_DEHAZE_AIR;

  findings->numbers[GPUF_DEHAZE_SIDE]     = gpuf_survey_get_side (survey);
  findings->numbers[GPUF_DEHAZE_CLEAREST] = air[0] = air[1] = air[2] = 1.0;
  if (samples->len == 0)
    return;

  find_air (samples, air);
  findings->numbers[GPUF_DEHAZE_CLEAREST] = find_clearest (samples, air);
}
