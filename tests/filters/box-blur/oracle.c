#include "tests/oracle/oracle-filter.h"

static const OracleParam params[] = {
  { .name = "radius", .minimum = 0, .maximum = 1500, .default_value = 3 },
  { 0 },
};

/* A colour times alpha, or for the channel after the colours, alpha itself. */
static gdouble
premultiplied (const OracleImage *source, gsize pixel, gint channel)
{
  const gint    x     = (gint) (pixel % source->width);
  const gint    y     = (gint) (pixel / source->width);
  const gdouble alpha = oracle_image_alpha (source, x, y);

  if (channel == oracle_image_colors (source) || alpha == 0.0)
    return alpha;

  return alpha * oracle_image_sample (source, x, y, channel);
}

static OracleWide *
exact_sums (const OracleResult *result, gint channel, gint radius)
{
  OracleWide *sums = g_new (OracleWide, oracle_n_pixels (result));

  for (gsize i = 0; i < oracle_n_pixels (result); i++)
    sums[i] = (guint64) premultiplied (&result->source, i, channel);

  oracle_window_wide_sums (result, sums, radius);
  return sums;
}

static gdouble *
real_sums (const OracleResult *result, gint channel, gint radius)
{
  gdouble *sums = g_new (gdouble, oracle_n_pixels (result));

  for (gsize i = 0; i < oracle_n_pixels (result); i++)
    sums[i] = premultiplied (&result->source, i, channel);

  oracle_window_sums (result, sums, radius);
  return sums;
}

/* The nearest float64 that still rounds as the true quotient does. */
static gdouble
exact_quotient (OracleWide dividend, OracleWide divisor)
{
  const guint64 rounded = (guint64) ((2 * dividend + divisor) / (2 * divisor));

  return CLAMP ((gdouble) dividend / (gdouble) divisor, (gdouble) rounded - 0.5,
                (gdouble) rounded + 0.5 - 1e-10);
}

static void
blur_exactly (OracleResult *result, gint radius, guint area)
{
  const gint             colors = oracle_image_colors (&result->source);
  g_autofree OracleWide *alphas = exact_sums (result, colors, radius);

  for (gint c = 0; c < colors; c++)
    {
      g_autofree OracleWide *sums = exact_sums (result, c, radius);

      for (gsize i = 0; i < oracle_n_pixels (result); i++)
        if (alphas[i] != 0)
          oracle_expect (result, i, c, exact_quotient (sums[i], alphas[i]), 0.0);
    }

  if (oracle_image_has_alpha (&result->source))
    for (gsize i = 0; i < oracle_n_pixels (result); i++)
      oracle_expect (result, i, colors, exact_quotient (alphas[i], area), 0.0);
}

static void
blur_reals (OracleResult *result, gint radius, guint area)
{
  const gint          colors     = oracle_image_colors (&result->source);
  g_autofree gdouble *alphas     = real_sums (result, colors, radius);
  g_autofree gdouble *magnitudes = oracle_window_magnitudes (result, radius);

  for (gint c = 0; c < result->source.format.channels; c++)
    {
      g_autofree gdouble *sums = c < colors ? real_sums (result, c, radius) : NULL;

      for (gsize i = 0; i < oracle_n_pixels (result); i++)
        {
          const gdouble tolerance = oracle_tolerance (result, magnitudes[i], 1.0);
          const gdouble before    = result->values[i * result->source.format.channels + c];

          if (! sums)
            oracle_expect (result, i, c, alphas[i] / area, tolerance);
          else
            oracle_expect (result, i, c, alphas[i] != 0.0 ? sums[i] / alphas[i] : before,
                           tolerance);
        }
    }
}

static void
compute (OracleResult *result)
{
  const gint  radius = (gint) oracle_number (result, "radius");
  const guint area   = (2 * radius + 1) * (2 * radius + 1);

  if (oracle_image_is_shallow (&result->source))
    blur_exactly (result, radius, area);
  else
    blur_reals (result, radius, area);
}

const OracleFilter oracle_box_blur = {
  .name              = "box-blur",
  .params            = params,
  .keeps_flat_images = TRUE,
  .compute           = compute,
};
