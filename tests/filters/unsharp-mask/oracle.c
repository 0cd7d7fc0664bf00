#include "tests/oracle/oracle-blur.h"

static const OracleParam params[] = {
  { .name = "sigma", .minimum = 0.1, .maximum = 500, .default_value = 3 },
  { .name = "amount", .minimum = 0, .maximum = 10, .default_value = 0.5 },
  { .name = "threshold", .minimum = 0, .maximum = 255, .default_value = 0 },
  { .name = "edge-aware", .choices = ORACLE_BOOLEAN },
  { .name = "smoothness", .minimum = 0.001, .maximum = 255, .default_value = 10 },
  { 0 },
};

static void
compute (OracleResult *result)
{
  const OracleImage  *source    = &result->source;
  const GpufRect     *region    = &result->region;
  const gdouble       sigma     = oracle_number (result, "sigma");
  const gdouble       amount    = oracle_number (result, "amount");
  const gdouble       threshold = oracle_levels (result, "threshold");
  g_autofree gdouble *doubts = g_new (gdouble, oracle_n_pixels (result) * source->format.channels);

  if (oracle_is (result, "edge-aware", "true"))
    oracle_blur_guided (result, (gint) ceil (2.0 * sigma), oracle_number (result, "smoothness"),
                        doubts);
  else
    oracle_blur_gaussian (result, sigma, FALSE, doubts);

  if (result->near_tie > ORACLE_NEAR_TIE)
    result->near_tie *= 1.0 + amount;

  for (gint y = region->y; y < region->y + region->height; y++)
    for (gint x = region->x; x < region->x + region->width; x++)
      for (gint c = 0; c < oracle_image_colors (source); c++)
        {
          const gsize    pixel  = oracle_pixel (result, x, y);
          const gsize    sample = pixel * source->format.channels + c;
          const gdouble  value  = oracle_image_sample (source, x, y, c);
          const gdouble  detail = value - result->values[sample];
          const gboolean near   = fabs (fabs (detail) - threshold) <= doubts[sample];
          gdouble doubt = doubts[sample] * (1.0 + amount) + (near ? amount * threshold : 0.0);

          /* A hidden colour may be far larger than any visible one. */
          doubt = isfinite (value) ? fmax (doubt, 1e-6 * fabs (value) * (1.0 + amount)) : INFINITY;
          oracle_expect_blurred (result, pixel, c,
                                 fabs (detail) > threshold ? value + amount * detail : value, doubt,
                                 NULL);
        }
}

const OracleFilter oracle_unsharp_mask = {
  .name              = "unsharp-mask",
  .params            = params,
  .keeps_alpha       = TRUE,
  .keeps_flat_images = TRUE,
  .compute           = compute,
};
