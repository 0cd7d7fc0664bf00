/* Judges pixels by the accuracy rules. */

#include "tests/oracle/oracle-filter.h"

#include <float.h>
#include <string.h>

/* On a tiny image, 1% of the samples would be none at all. */
#define ALWAYS_ALLOWED_UNEQUAL 3

#define LARGEST_HALF 65504.0

typedef struct
{
  gint    x;
  gint    y;
  gint    channel;
  gdouble got;
  gdouble value;
  gdouble tolerance;
} Sample;

typedef struct
{
  gsize  n_bad;
  Sample first_bad;
  gsize  n_rounded; /* 8-bit samples that may be a level out */
  gsize  n_unequal;
  Sample first_unequal;
} Tally;

static gboolean
is_within_tolerance (GpufType type, const Sample *sample)
{
  const gdouble largest   = type == GPUF_TYPE_HALF ? LARGEST_HALF : FLT_MAX;
  const gdouble wanted    = oracle_round (type, sample->value);
  gdouble       tolerance = sample->tolerance;

  if (isinf (tolerance) || sample->got == wanted || (isnan (sample->got) && isnan (wanted)))
    return TRUE;

  if (type == GPUF_TYPE_HALF && tolerance > 0.0)
    tolerance = MAX (tolerance, oracle_half_step (wanted));

  /* Infinity stands for any value that the type cannot hold. */
  if (isinf (sample->got))
    return (sample->got > 0.0 ? wanted : -wanted) + tolerance > largest;

  return fabs (sample->got - wanted) <= tolerance;
}

static gboolean
is_right (const OracleResult *result, const OracleImage *got, const Sample *sample)
{
  const GpufType type     = got->format.type;
  const gboolean is_alpha = sample->channel == oracle_image_colors (got);
  const gint     x        = sample->x - result->region.x;
  const gint     y        = sample->y - result->region.y;

  if (is_alpha && result->filter->keeps_alpha)
    return memcmp (oracle_image_address (got, x, y, sample->channel),
                   oracle_image_address (&result->source, sample->x, sample->y, sample->channel),
                   oracle_type_size (type)) == 0;

  if (! is_alpha && result->filter->black_and_white &&
      ((sample->got != 0.0 && sample->got != oracle_white (type)) ||
       sample->got != oracle_image_sample (got, x, y, 0)))
    return FALSE;

  return is_within_tolerance (type, sample);
}

static gboolean
is_rounded_well (const OracleResult *result, const Sample *sample)
{
  const gdouble from_tie = fabs (sample->value - floor (sample->value) - 0.5);

  return sample->got == oracle_round (GPUF_TYPE_U8, sample->value) ||
         (from_tie > 0.0 && from_tie < result->near_tie &&
          fabs (sample->got - sample->value) < 1.0);
}

static void
tally_pixel (Tally *tally, const OracleResult *result, const OracleImage *got, gint x, gint y)
{
  const GpufRect *region = &result->region;
  const gsize first = oracle_pixel (result, region->x + x, region->y + y) * got->format.channels;

  for (gint c = 0; c < got->format.channels; c++)
    {
      const Sample sample = { .x         = region->x + x,
                              .y         = region->y + y,
                              .channel   = c,
                              .got       = oracle_image_sample (got, x, y, c),
                              .value     = result->values[first + c],
                              .tolerance = result->tolerances[first + c] };

      if (! is_right (result, got, &sample) && tally->n_bad++ == 0)
        tally->first_bad = sample;

      if (got->format.type == GPUF_TYPE_U8 && sample.tolerance == 1.0)
        {
          tally->n_rounded++;
          if (! is_rounded_well (result, &sample) && tally->n_unequal++ == 0)
            tally->first_unequal = sample;
        }
    }
}

static gboolean
fail (const OracleResult *result, gsize count, const gchar *fault, const Sample *first,
      GError **error)
{
  const GpufRect *region = &result->region;

  g_set_error (
      error, ORACLE_ERROR, ORACLE_ERROR_WRONG,
      "%" G_GSIZE_FORMAT " of %" G_GSIZE_FORMAT " samples are %s; the first, at (%d, %d) "
      "channel %d, is %.10g and should be %.10g within %.3g (the input is %.10g, alpha %g)",
      count, (gsize) region->width * region->height * result->source.format.channels, fault,
      first->x, first->y, first->channel, first->got, first->value, first->tolerance,
      oracle_image_sample (&result->source, first->x, first->y, first->channel),
      oracle_image_alpha (&result->source, first->x, first->y));
  return FALSE;
}

gboolean
oracle_check (const OracleResult *result, const guint8 *pixels, gsize stride, GError **error)
{
  const OracleImage got   = { result->source.format, result->region.width, result->region.height,
                              pixels, stride };
  Tally             tally = { 0 };

  if (result->filter->check_files)
    return result->filter->check_files (result, error);

  for (gint y = 0; y < got.height; y++)
    for (gint x = 0; x < got.width; x++)
      tally_pixel (&tally, result, &got, x, y);

  if (tally.n_bad > 0)
    return fail (result, tally.n_bad, "wrong", &tally.first_bad, error);

  if (tally.n_unequal > MAX (tally.n_rounded / 100, ALWAYS_ALLOWED_UNEQUAL))
    return fail (result, tally.n_unequal, "a level out, which is over 1%", &tally.first_unequal,
                 error);

  return TRUE;
}
