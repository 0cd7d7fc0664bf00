#include "tests/oracle/oracle-filter.h"

#include <float.h>

/* How far single precision may misjudge a neighbour's closeness, and its alpha. */
#define CLOSENESS_DOUBT 1e-6
#define ALPHA_DOUBT     6e-8

static const OracleParam params[] = {
  { .name = "radius", .minimum = 1, .maximum = 200, .default_value = 10 },
  { .name = "threshold", .minimum = 1, .maximum = 255, .default_value = 15 },
  { 0 },
};

typedef struct
{
  OracleResult  *result;
  gint           radius;
  gdouble        limit; /* the difference at which the weight ends */
  gint           channel;
  const gint    *columns; /* what the border puts at each x, from -radius on */
  const gdouble *samples;
  const gdouble *alphas;
} Surface;

static void
filter_sample (const Surface *surface, gint x, gint y)
{
  OracleResult *result = surface->result;
  const gsize   pixel  = oracle_pixel (result, x, y);
  const gdouble center = surface->samples[pixel];
  const gdouble slope  = 1.0 / surface->limit;
  gdouble       sum = 0.0, total = 0.0, doubt = 0.0, tolerance;

  for (gint dy = -surface->radius; dy <= surface->radius; dy++)
    {
      const gsize row = oracle_pixel (result, 0, y + dy);

      for (gint i = 0; i <= 2 * surface->radius; i++)
        {
          const gsize   other      = row + surface->columns[x + i];
          const gdouble alpha      = surface->alphas[other];
          const gdouble difference = surface->samples[other] - center;
          const gdouble closeness  = 1.0 - fabs (difference) * slope;

          /* Neither holds for a NaN. */
          if (closeness > -CLOSENESS_DOUBT && alpha > 0.0)
            {
              const gdouble weight = closeness > 0.0 ? alpha * closeness : 0.0;

              total += weight;
              sum += weight * difference;
              doubt += CLOSENESS_DOUBT * alpha + ALPHA_DOUBT * closeness;
            }
        }
    }

  if (doubt == 0.0)
    return;

  /* The doubt exceeds a level only where next to all of the weight is on the verge of vanishing. */
  tolerance = oracle_white (result->source.format.type) / 255.0 + FLT_EPSILON * fabs (center);
  tolerance = result->source.format.type == GPUF_TYPE_U8 ? 1.0 : tolerance;
  tolerance = fmax (tolerance, 2.0 * surface->limit * doubt / fmax (total, doubt));

  oracle_expect (result, pixel, surface->channel, total > 0.0 ? center + sum / total : center,
                 tolerance);
}

static void
filter_row (gint line, gpointer data)
{
  const Surface  *surface = data;
  const GpufRect *region  = &surface->result->region;

  for (gint x = 0; x < region->width; x++)
    filter_sample (surface, region->x + x, region->y + line);
}

static void
compute (OracleResult *result)
{
  const OracleImage  *source  = &result->source;
  const gint          radius  = (gint) oracle_number (result, "radius");
  g_autofree gint    *columns = g_new (gint, source->width + 2 * radius);
  g_autofree gdouble *samples = g_new (gdouble, oracle_n_pixels (result));
  g_autofree gdouble *alphas  = g_new (gdouble, oracle_n_pixels (result));

  Surface surface = {
    .result  = result,
    .radius  = radius,
    .limit   = 2.5 * oracle_levels (result, "threshold"),
    .columns = columns,
    .samples = samples,
    .alphas  = alphas,
  };

  for (gint i = 0; i < source->width + 2 * radius; i++)
    columns[i] = (gint) oracle_pixel (result, i - radius, 0);

  for (; surface.channel < oracle_image_colors (source); surface.channel++)
    {
      for (gint y = 0; y < source->height; y++)
        for (gint x = 0; x < source->width; x++)
          {
            const gsize   pixel = oracle_pixel (result, x, y);
            const gdouble alpha =
                oracle_image_alpha (source, x, y) / oracle_white (source->format.type);

            samples[pixel] = oracle_image_sample (source, x, y, surface.channel);
            alphas[pixel]  = alpha > 1.0 ? 1.0 : alpha;
          }

      oracle_for_each_line (result->region.height, filter_row, &surface);
    }
}

const OracleFilter oracle_surface_blur = {
  .name              = "surface-blur",
  .params            = params,
  .keeps_alpha       = TRUE,
  .keeps_flat_images = TRUE,
  .is_costly         = TRUE,
  .compute           = compute,
};
