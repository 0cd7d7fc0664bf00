#include "tests/oracle/oracle-page.h"

static const OracleParam params[] = {
  { .name = "method", .choices = "sauvola|niblack|mean|document" },
  { .name = "radius", .minimum = 1, .maximum = 1500, .default_value = 25 },
  { .name = "k", .minimum = -1, .maximum = 1, .default_value = 0.2 },
  { .name = "offset", .minimum = -255, .maximum = 255, .default_value = 5 },
  { .name = "invert", .choices = ORACLE_BOOLEAN },
  { 0 },
};

static void
compute_window (OracleResult *result)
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

/* The method "document". */

/* The weights are steep in the slopes, and so magnify a float's error. */
#define DOCUMENT_DOUBT 1e-3

typedef struct
{
  gdouble bare;
  gdouble solid;
  gdouble slope;
  gdouble width;
} Strokes;

static gint
luma_of (const gint *levels)
{
  return (gint) floor ((299 * levels[0] + 587 * levels[1] + 114 * levels[2]) / 1000.0 + 0.5);
}

static gdouble
smooth_patch (gint lumas[32][32], gint x, gint y)
{
  static const gint binomial[] = { 1, 4, 6, 4, 1 };
  gint              sum        = 0;

  for (gint i = 0; i < 25; i++)
    sum += binomial[i / 5] * binomial[i % 5] * lumas[y + i / 5 - 2][x + i % 5 - 2];

  return sum / 256.0 + 8.0;
}

static void
sample_patch (const OracleResult *result, const OraclePage *page, const GpufRect *patch,
              GArray *shares, GArray *slopes)
{
  const gint64 column = (gint64) (patch->x + patch->width / 2) * page->width / result->source.width;
  const gint64 row = (gint64) (patch->y + patch->height / 2) * page->height / result->source.height;
  gdouble      light         = page->cells[row * page->width + column].light[0] + 8.0;
  gint         lumas[32][32] = { 0 }, levels[3];

  for (gint y = 0; y < patch->height; y++)
    for (gint x = 0; x < patch->width; x++)
      {
        if (! oracle_read_levels (result, patch->x + x, patch->y + y, levels))
          return;
        lumas[y][x] = ABS (255 * page->is_inverted - luma_of (levels));
      }

  for (gint y = 2; y + 2 < patch->height; y++)
    for (gint x = 2; x + 2 < patch->width; x++)
      light = fmax (light, smooth_patch (lumas, x, y));

  for (gint y = 3; y + 3 < patch->height; y += 2)
    for (gint x = 3; x + 3 < patch->width; x += 2)
      {
        const gdouble share = smooth_patch (lumas, x, y) / light;
        const gdouble slope =
            hypot (smooth_patch (lumas, x + 1, y) - smooth_patch (lumas, x - 1, y),
                   smooth_patch (lumas, x, y + 1) - smooth_patch (lumas, x, y - 1)) /
            (2.0 * light);

        g_array_append_val (shares, share);
        g_array_append_val (slopes, slope);
      }
}

static gdouble
coarse_quantile (GArray *values, gdouble fraction, gdouble fallback)
{
  return values->len > 0 ? floor (4095.0 * oracle_quantile (values, fraction) + 1e-6) / 4095.0
                         : fallback;
}

static Strokes
measure_strokes (const OracleResult *result, const OraclePage *page)
{
  g_autoptr (GArray) patches = oracle_survey_patches (&result->source);
  g_autoptr (GArray) shares  = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_autoptr (GArray) slopes  = g_array_new (FALSE, FALSE, sizeof (gdouble));
  gdouble fourths = 0.0, fifths = 0.0, middles = 0.0, bare, grain, steepness, depth;

  for (guint i = 0; i < patches->len; i++)
    sample_patch (result, page, &g_array_index (patches, GpufRect, i), shares, slopes);

  for (guint i = 0; i < slopes->len; i++)
    {
      fourths += pow (g_array_index (slopes, gdouble, i), 4.0);
      fifths += pow (g_array_index (slopes, gdouble, i), 5.0);
      middles += pow (g_array_index (slopes, gdouble, i), 4.0) * g_array_index (shares, gdouble, i);
    }

  bare      = coarse_quantile (shares, 0.5, 1.0);
  grain     = coarse_quantile (slopes, 0.4, 0.0);
  steepness = fourths > 0.0 ? fifths / fourths : 1.0;
  depth     = fourths > 0.0 ? bare - middles / fourths : 1.0;

  return (Strokes){
    .bare  = bare,
    .solid = fmin (fmax (bare - 1.43 * depth, 0.5 * bare), 0.8 * bare),
    .slope =
        fmax (fmax (0.25 * steepness * pow (28.0 * grain / steepness, 0.4), 3.0 * grain), 0.006),
    .width = floor (4.0 * fmin (fmax (depth / steepness, 1.0), 5.0) + 0.5) / 4.0,
  };
}

static OracleCells *
new_plane (const OracleResult *result)
{
  OracleCells *plane = oracle_cells_new (&result->source, 1, 0);

  plane->border = result->border;
  return plane;
}

static void
divide_page (const OracleResult *result, const OraclePage *page, gdouble *shares)
{
  const gdouble       white     = oracle_white (result->source.format.type);
  const gboolean      is_linear = oracle_is (result, "encoding", "linear");
  g_autofree gdouble *paper     = oracle_plane_over_white (result, ORACLE_LUMA);

  for (gsize i = 0; i < oracle_n_pixels (result); i++)
    {
      const gdouble luma = fmin (fmax (paper[i] / white, 0.0), 1.0);

      shares[i] = paper[i] =
          round (65535.0 * fabs (page->is_inverted - (is_linear ? oracle_tone (luma) : luma))) /
          257.0;
    }

  oracle_find_paper (result, paper, oracle_pick_paper_radius (result));

  for (gint y = 0; y < result->source.height; y++)
    for (gint x = 0; x < result->source.width; x++)
      {
        const gsize   i = oracle_pixel (result, x, y);
        gdouble       carried[3];
        const gdouble fill = oracle_page_under (page, &result->source, x, y, carried);

        shares[i] = fmin (
            (shares[i] + 8.0) / (paper[i] + fill * fmax (carried[0] - paper[i], 0.0) + 8.0), 1.0);
      }
}

/* Blurs the plane by the near Gaussian, and adds the far one's share. */
static void
gather_edges (const OracleResult *result, OracleCells *plane, gdouble width)
{
  g_autoptr (OracleCells) far = oracle_cells_new (&result->source, 4, (gint) (4.5 * width) + 3);

  for (gint y = far->rect.y; y < far->rect.y + far->rect.height; y++)
    for (gint x = far->rect.x; x < far->rect.x + far->rect.width; x++)
      for (gint i = 0; i < 16; i++)
        *oracle_cell (far, x, y) += *oracle_cell (plane, 4 * x + i % 4, 4 * y + i / 4) / 16.0;

  oracle_cells_blur (far, 1.125 * width);
  oracle_cells_blur (plane, 0.75 * width);

  for (gint y = 0; y < result->source.height; y++)
    for (gint x = 0; x < result->source.width; x++)
      *oracle_cell (plane, x, y) += 0.13 * oracle_cells_under (far, x, y);
}

static void
compute_document (OracleResult *result)
{
  const gboolean invert           = oracle_is (result, "invert", "true");
  g_autoptr (OraclePage) page     = oracle_page_new (result, FALSE);
  g_autoptr (OracleCells) shares  = new_plane (result);
  g_autoptr (OracleCells) smooth  = new_plane (result);
  g_autoptr (OracleCells) weights = new_plane (result);
  g_autoptr (OracleCells) levels  = new_plane (result);
  Strokes strokes;

  for (gint i = 0; i < page->width * page->height; i++)
    page->cells[i].light[0] = luma_of (page->cells[i].light);
  strokes = measure_strokes (result, page);

  divide_page (result, page, shares->values);
  for (gsize i = 0; i < oracle_n_pixels (result); i++)
    smooth->values[i] = shares->values[i];
  oracle_cells_blur (smooth, 0.9);

  for (gint y = 0; y < result->source.height; y++)
    for (gint x = 0; x < result->source.width; x++)
      {
        const gdouble slope =
            hypot (*oracle_cell (smooth, x + 1, y) - *oracle_cell (smooth, x - 1, y),
                   *oracle_cell (smooth, x, y + 1) - *oracle_cell (smooth, x, y - 1)) /
            2.0;
        const gdouble weight = 1.0 / (pow (slope / strokes.slope, -4.0) + 0.002);

        *oracle_cell (weights, x, y) = weight;
        *oracle_cell (levels, x, y) =
            weight * (0.84 * *oracle_cell (smooth, x, y) + 0.16 * strokes.bare);
      }

  gather_edges (result, weights, strokes.width);
  gather_edges (result, levels, strokes.width);

  for (gsize i = 0; i < oracle_n_pixels (result); i++)
    {
      const gdouble threshold = (levels->values[i] + strokes.solid) / (weights->values[i] + 1.0);
      const gdouble margin    = 0.55 * smooth->values[i] + 0.45 * shares->values[i] -
                             fmin (threshold, strokes.bare - 0.04);

      oracle_expect_white (result, i, (margin >= 0.0) != invert, fabs (margin) < DOCUMENT_DOUBT);
    }
}

static void
compute (OracleResult *result)
{
  (oracle_is (result, "method", "document") ? compute_document : compute_window) (result);
}

const OracleFilter oracle_adaptive_threshold = {
  .name            = "adaptive-threshold",
  .params          = params,
  .keeps_alpha     = TRUE,
  .black_and_white = TRUE,
  .compute         = compute,
};
