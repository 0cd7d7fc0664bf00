#include "tests/oracle/oracle-filter.h"

static const OracleParam params[] = {
  { .name = "method", .choices = "sauvola|niblack|mean" },
  { .name = "radius", .minimum = 1, .maximum = 1500, .default_value = 25 },
  { .name = "k", .minimum = -1, .maximum = 1, .default_value = 0.2 },
  { .name = "offset", .minimum = -255, .maximum = 255, .default_value = 5 },
  { .name = "invert", .choices = ORACLE_BOOLEAN },
  { 0 },
};

static void
compute (OracleResult *result)
{
  const gint                radius     = (gint) oracle_number (result, "radius");
  const gboolean            is_sauvola = oracle_is (result, "method", "sauvola");
  const gboolean            is_niblack = oracle_is (result, "method", "niblack");
  const gboolean            invert     = oracle_is (result, "invert", "true");
  const gdouble             k          = oracle_number (result, "k");
  const gdouble             offset     = oracle_levels (result, "offset");
  const gdouble             middle     = oracle_white (result->source.format.type) / 2.0;
  g_autofree gdouble       *luma       = oracle_plane_over_white (result, ORACLE_LUMA);
  g_autofree gdouble       *magnitudes = oracle_window_magnitudes (result, radius);
  g_autofree OracleMoments *moments    = NULL;

  oracle_plane_limit (result, luma);
  moments = oracle_window_moments (result, luma, radius);

  for (gsize i = 0; i < oracle_n_pixels (result); i++)
    {
      const gdouble m         = moments[i].mean;
      const gdouble s         = sqrt (moments[i].squared_deviations / moments[i].count);
      const gdouble threshold = is_sauvola   ? m * (1.0 + k * (s / middle - 1.0))
                                : is_niblack ? m - k * s
                                             : m;
      const gdouble margin    = luma[i] - (threshold - offset);

      /* Beyond white, Sauvola's formula magnifies the mean's error. */
      const gdouble gain = is_sauvola ? fmax (1.0, fabs (k) * s / middle) : 1.0;

      oracle_expect_white (result, i, (margin > 0.0) != invert,
                           ! (fabs (margin) > oracle_doubt (magnitudes[i]) * gain));
    }
}

const OracleFilter oracle_adaptive_threshold = {
  .name            = "adaptive-threshold",
  .params          = params,
  .keeps_alpha     = TRUE,
  .black_and_white = TRUE,
  .compute         = compute,
};
