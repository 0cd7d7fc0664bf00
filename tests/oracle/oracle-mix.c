#include "tests/oracle/oracle-mix.h"

#include <math.h>

typedef struct
{
  gdouble color[3]; /* grey is three alike */
  gdouble alpha;    /* from 0 to 1 */
} Pixel;

static Pixel
read_pixel (const OracleImage *image, gint x, gint y)
{
  const gint colors = oracle_image_colors (image);
  Pixel      pixel  = { .alpha = 1.0 };

  for (gint c = 0; c < 3; c++)
    pixel.color[c] = oracle_image_sample (image, x, y, c % colors);
  if (oracle_image_has_alpha (image))
    pixel.alpha = oracle_image_sample (image, x, y, colors) / oracle_white (image->format.type);

  return pixel;
}

static gdouble
luma_of (const Pixel *pixel)
{
  return (299 * pixel->color[0] + 587 * pixel->color[1] + 114 * pixel->color[2]) / 1000;
}

static Pixel
at_luma_of (const Pixel *pixel, const Pixel *other, gdouble white)
{
  const gdouble luma = luma_of (other);
  gdouble       low = 0.0, high = white, saturation = 1.0;
  Pixel         result = *pixel;

  for (gint c = 0; c < 3; c++)
    {
      low  = fmin (low, fmin (pixel->color[c], other->color[c]));
      high = fmax (high, fmax (pixel->color[c], other->color[c]));
    }

  for (gint c = 0; c < 3; c++)
    {
      const gdouble chroma = pixel->color[c] - luma_of (pixel);

      if (fabs (chroma) > 1e-9 * high)
        saturation = fmin (saturation, ((chroma > 0 ? high : low) - luma) / chroma);
    }

  for (gint c = 0; c < 3; c++)
    result.color[c] = luma + (pixel->color[c] - luma_of (pixel)) * saturation;

  return result;
}

static Pixel
take_part (const OracleMix *mix, const Pixel *before, const Pixel *after)
{
  const gdouble white = oracle_white (mix->original.format.type);
  Pixel         part;

  if (g_str_equal (mix->mode, "normal"))
    return *after;
  if (before->alpha == 0 || after->alpha == 0)
    return *before;

  part       = g_str_equal (mix->mode, "color") ? at_luma_of (after, before, white)
                                                : at_luma_of (before, after, white);
  part.alpha = before->alpha;
  return part;
}

static Pixel
fade (const Pixel *before, const Pixel *after, gdouble opacity)
{
  const gboolean same_alpha = before->alpha == after->alpha;
  const gdouble  old        = (1 - opacity) * (same_alpha ? 1 : before->alpha);
  const gdouble  fresh      = opacity * (same_alpha ? 1 : after->alpha);
  Pixel          result;

  if (opacity == 0 || opacity == 1)
    return opacity == 0 ? *before : *after;

  for (gint c = 0; c < 3; c++)
    result.color[c] = old == 0 ? after->color[c]
                      : fresh == 0
                          ? before->color[c]
                          : (old * before->color[c] + fresh * after->color[c]) / (old + fresh);
  result.alpha = (1 - opacity) * before->alpha + opacity * after->alpha;

  return result;
}

/* The largest that shows, and at least white. */
static gdouble
magnitude_of (const Pixel *pixel, gdouble white)
{
  gdouble largest = white;

  for (gint c = 0; c < 3 && pixel->alpha != 0; c++)
    largest = isfinite (pixel->color[c]) ? fmax (largest, fabs (pixel->color[c])) : INFINITY;

  return isfinite (pixel->alpha) ? largest : INFINITY;
}

static gboolean
is_near (GpufType type, gdouble got, gdouble wanted, gdouble magnitude)
{
  const gdouble rounding = type == GPUF_TYPE_HALF          ? oracle_half_step (wanted)
                           : oracle_type_is_integer (type) ? 0.5
                                                           : 0.0;

  return got == wanted || (isnan (got) && isnan (wanted)) || isinf (magnitude) ||
         fabs (got - wanted) <= rounding + 1e-5 * magnitude;
}

static gboolean
check_pixel (const OracleMix *mix, const OracleImage *got, gint x, gint y, GError **error)
{
  const GpufType type   = got->format.type;
  const gdouble  white  = oracle_white (type);
  const Pixel    before = read_pixel (&mix->original, x, y);
  const Pixel    after  = read_pixel (&mix->filtered, x, y);
  const Pixel    part   = take_part (mix, &before, &after);
  const Pixel    wanted = fade (&before, &part, mix->percent / 100);

  const gdouble magnitude =
      mix->percent == 0 ? 0 : fmax (magnitude_of (&before, white), magnitude_of (&after, white));

  for (gint c = 0; c < got->format.channels; c++)
    {
      const gdouble sample = oracle_image_sample (got, x, y, c);
      const gdouble value = c == oracle_image_colors (got) ? wanted.alpha * white : wanted.color[c];

      /* A hidden colour may be anything. */
      if (is_near (type, sample, value, magnitude) ||
          (c < oracle_image_colors (got) && wanted.alpha == 0 && mix->percent > 0))
        continue;

      g_set_error (error, ORACLE_ERROR, ORACLE_ERROR_WRONG,
                   "(%d, %d) channel %d is %.10g and should be %.10g", x, y, c, sample, value);
      return FALSE;
    }

  return TRUE;
}

gboolean
oracle_mix_check (const OracleMix *mix, const OracleImage *got, GError **error)
{
  for (gint y = 0; y < got->height; y++)
    for (gint x = 0; x < got->width; x++)
      if (! check_pixel (mix, got, x, y, error))
        return FALSE;

  return TRUE;
}
