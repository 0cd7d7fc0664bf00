#include "tests/filters/bilateral/oracle-fast.h"

/* A pixel with less weight than 1e-20 may stay as it is; the rest is room for that comparison. */
#define NEGLIGIBLE_WEIGHT 1.01e-20

static const OracleParam params[] = {
  { .name = "sigma-spatial", .minimum = 0.1, .maximum = 100, .default_value = 3 },
  { .name = "sigma-range", .minimum = 0.001, .maximum = 1000, .default_value = 25 },
  { .name = "radius", .minimum = 0, .maximum = 200, .default_value = 0 },
  { .name = "window", .choices = "disc|square" },
  { .name = "distance", .choices = "euclidean|manhattan" },
  { .name = "iterations", .minimum = 1, .maximum = 10, .default_value = 1 },
  { .name = "quality", .choices = "exact|fast" },
  { 0 },
};

typedef struct
{
  OracleResult  *result;
  gdouble        sigma_spatial;
  gdouble        sigma_range;
  gint           radius;
  gint           side; /* of the cells of `fast`, or 0 */
  gboolean       is_disc;
  gboolean       is_manhattan;
  gint           colors;
  gint           channels;
  gdouble        white;
  GpufRect       area;     /* what this iteration computes */
  const gdouble *previous; /* laid out as the result's values */
  guint8        *may_stay; /* for each pixel, in some iteration */
} Bilateral;

static gdouble
squared_distance (const Bilateral *bilateral, const gdouble *a, const gdouble *b)
{
  gdouble sum = 0.0;

  for (gint c = 0; c < bilateral->colors; c++)
    sum += bilateral->is_manhattan ? fabs (a[c] - b[c]) : (a[c] - b[c]) * (a[c] - b[c]);

  return bilateral->is_manhattan ? sum * sum : sum;
}

static void
filter_pixel (const Bilateral *b, gint x, gint y)
{
  const gsize    pixel   = oracle_pixel (b->result, x, y);
  const gdouble *center  = b->previous + pixel * b->channels;
  const gdouble  spatial = -0.5 / (b->sigma_spatial * b->sigma_spatial);
  const gdouble  range   = -0.5 / (b->sigma_range * b->sigma_range);
  gdouble        sums[3] = { 0.0, 0.0, 0.0 };
  gdouble        total   = 0.0;

  g_assert (b->colors <= 3);

  for (gint dy = -b->radius; dy <= b->radius; dy++)
    for (gint dx = -b->radius; dx <= b->radius; dx++)
      {
        const gdouble *other = b->previous + oracle_pixel (b->result, x + dx, y + dy) * b->channels;
        const gdouble  alpha = b->channels > b->colors ? other[b->colors] / b->white : 1.0;
        const gint     away  = dx * dx + dy * dy;
        gdouble        weight;

        if (alpha <= 0.0 || (b->is_disc && away > b->radius * b->radius))
          continue;

        weight = alpha * exp (spatial * away + range * squared_distance (b, center, other));
        total += weight;
        for (gint c = 0; c < b->colors; c++)
          sums[c] += weight * other[c];
      }

  if (total > 0.0 && total < NEGLIGIBLE_WEIGHT)
    b->may_stay[pixel] = TRUE;

  for (gint c = 0; c < b->colors && total != 0.0; c++)
    b->result->values[pixel * b->channels + c] = sums[c] / total;
}

static void
filter_row (gint line, gpointer data)
{
  const Bilateral *bilateral = data;

  for (gint x = 0; x < bilateral->area.width; x++)
    filter_pixel (bilateral, bilateral->area.x + x, bilateral->area.y + line);
}

static void
set_tolerances (const Bilateral *bilateral, gint iterations)
{
  OracleResult       *result     = bilateral->result;
  g_autofree gdouble *magnitudes = oracle_window_magnitudes (
      result, (bilateral->radius + MAX (bilateral->side - 1, 0)) * iterations);

  for (gint y = result->region.y; y < result->region.y + result->region.height; y++)
    for (gint x = result->region.x; x < result->region.x + result->region.width; x++)
      for (gint c = 0; c < bilateral->colors; c++)
        {
          const gsize   pixel     = oracle_pixel (result, x, y);
          const gdouble value     = result->values[pixel * bilateral->channels + c];
          const gdouble before    = oracle_image_sample (&result->source, x, y, c);
          gdouble       tolerance = oracle_tolerance (result, magnitudes[pixel], 1.0);

          /* Such a pixel is transparent, so whichever way it goes, no other follows it. */
          if (bilateral->may_stay[pixel])
            tolerance += iterations == 1 ? fabs (value - before) : INFINITY;

          oracle_expect (result, pixel, c, value, isfinite (value) ? tolerance : INFINITY);
        }
}

static void
compute (OracleResult *result)
{
  const OracleImage *source     = &result->source;
  const gint         iterations = (gint) oracle_number (result, "iterations");
  g_autofree guint8 *may_stay   = g_new0 (guint8, oracle_n_pixels (result));
  Bilateral          bilateral  = {
              .result        = result,
              .sigma_spatial = oracle_number (result, "sigma-spatial"),
              .sigma_range   = oracle_levels (result, "sigma-range"),
              .radius        = (gint) oracle_number (result, "radius"),
              .is_disc       = oracle_is (result, "window", "disc"),
              .is_manhattan  = oracle_is (result, "distance", "manhattan"),
              .colors        = oracle_image_colors (source),
              .channels      = source->format.channels,
              .white         = oracle_white (source->format.type),
              .may_stay      = may_stay,
  };

  if (bilateral.radius == 0)
    bilateral.radius = (gint) ceil (2.0 * bilateral.sigma_spatial);

  if (oracle_is (result, "quality", "fast"))
    {
      bilateral.radius = oracle_bilateral_fast_radius (result, bilateral.radius);
      bilateral.side   = oracle_bilateral_fast_side (result, bilateral.radius);
    }

  for (gint i = 1; i <= iterations; i++)
    {
      g_autofree gdouble *previous = g_memdup2 (
          result->values, oracle_n_pixels (result) * bilateral.channels * sizeof (gdouble));

      bilateral.previous = previous;
      bilateral.area =
          i < iterations ? (GpufRect){ 0, 0, source->width, source->height } : result->region;
      if (bilateral.side > 0)
        oracle_bilateral_fast_iterate (result, previous, bilateral.radius, bilateral.area);
      else
        oracle_for_each_line (bilateral.area.height, filter_row, &bilateral);
    }

  set_tolerances (&bilateral, iterations);
}

const OracleFilter oracle_bilateral = {
  .name              = "bilateral",
  .params            = params,
  .keeps_alpha       = TRUE,
  .keeps_flat_images = TRUE,
  .is_costly         = TRUE,
  .compute           = compute,
};
