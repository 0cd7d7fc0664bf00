#include "tests/oracle/oracle-filter.h"

static const OracleParam params[] = {
  { .name = "radius", .minimum = 1, .maximum = 1500, .default_value = 7 },
  { .name = "statistic", .choices = "deviation|variance|mean" },
  { .name = "gain", .minimum = 0, .maximum = 1000, .default_value = 2 },
  { 0 },
};

static void
compute (OracleResult *result)
{
  const OracleImage *source      = &result->source;
  const gint         radius      = (gint) oracle_number (result, "radius");
  const gboolean     is_mean     = oracle_is (result, "statistic", "mean");
  const gboolean     is_variance = oracle_is (result, "statistic", "variance");
  const gdouble      gain        = is_mean ? 1.0 : oracle_number (result, "gain");
  const gdouble      white       = oracle_white (source->format.type);
  const gboolean     within_a_step =
      oracle_image_is_shallow (source) && oracle_image_is_opaque (source);
  g_autofree gdouble *magnitudes = oracle_window_magnitudes (result, radius);

  for (gint c = 0; c < oracle_image_colors (source); c++)
    {
      g_autofree gdouble       *plane   = oracle_plane_over_white (result, c);
      g_autofree OracleMoments *moments = NULL;

      if (! is_mean)
        oracle_plane_limit (result, plane);

      moments = oracle_window_moments (result, plane, radius);

      for (gsize i = 0; i < oracle_n_pixels (result); i++)
        {
          const gdouble variance = moments[i].squared_deviations / moments[i].count;
          const gdouble value    = is_mean       ? moments[i].mean
                                   : is_variance ? variance / white
                                                 : sqrt (variance);

          /* A variance can outgrow its samples by more than a float has digits. */
          const gdouble magnitude = fmax (magnitudes[i], value);

          oracle_expect (result, i, c, gain * value,
                         within_a_step ? 1.0 : oracle_tolerance (result, magnitude, gain));
        }
    }
}

const OracleFilter oracle_local_statistics = {
  .name        = "local-statistics",
  .params      = params,
  .keeps_alpha = TRUE,
  .compute     = compute,
};
