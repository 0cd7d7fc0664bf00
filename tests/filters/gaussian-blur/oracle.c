#include "tests/oracle/oracle-blur.h"

/* Above this sigma, the manual lets a colour's error grow as its alpha shrinks. */
#define WIDE_SIGMA 6.6

/* There the manual promises only a level, since a gentle slope can put many results near a half.
 * This, in levels, is stricter.
 */
#define WIDE_NEAR_TIE 0.03

static const OracleParam params[] = {
  { .name = "sigma", .minimum = 0, .maximum = 500, .default_value = 3 },
  { 0 },
};

/* Blurs some rows down their columns, and writes each as a column. */
typedef struct
{
  const gdouble *weights; /* from -radius to radius */
  gint           radius;
  GpufBorder     border;
  const gdouble *in;
  gint           width;
  gint           height;
  gint           first;
  gint           count;
  gdouble       *out;
} Pass;

static void
blur_row (gint index, gpointer data)
{
  const Pass         *pass   = data;
  const gint          taps   = 2 * pass->radius + 1;
  const gint          top    = pass->first + index - pass->radius;
  g_autofree gdouble *sums   = g_new0 (gdouble, pass->width);
  g_autofree gdouble *folded = taps > pass->height ? g_new0 (gdouble, pass->height) : NULL;

  /* A window taller than the image meets each row many times. */
  for (gint i = 0; folded && i < taps; i++)
    folded[oracle_border (pass->border, top + i, pass->height)] += pass->weights[i];

  for (gint i = 0; i < MIN (taps, pass->height); i++)
    {
      const gint     y      = folded ? i : oracle_border (pass->border, top + i, pass->height);
      const gdouble  weight = folded ? folded[i] : pass->weights[i];
      const gdouble *row    = pass->in + (gsize) y * pass->width;

      if (weight > 0.0)
        for (gint x = 0; x < pass->width; x++)
          sums[x] += weight * row[x];
    }

  for (gint x = 0; x < pass->width; x++)
    pass->out[(gsize) x * pass->count + index] = sums[x];
}

/* Returns the region of a premultiplied colour, or after the colours, of alpha. */
static gdouble *
blur_channel (const OracleResult *result, Pass pass, gint channel)
{
  const OracleImage  *source = &result->source;
  const GpufRect     *region = &result->region;
  g_autofree gdouble *plane  = g_new (gdouble, oracle_n_pixels (result));
  g_autofree gdouble *turned = g_new (gdouble, (gsize) source->width * region->height);

  for (gint y = 0; y < source->height; y++)
    for (gint x = 0; x < source->width; x++)
      {
        const gdouble alpha = oracle_image_alpha (source, x, y);

        plane[oracle_pixel (result, x, y)] =
            channel == oracle_image_colors (source) || alpha == 0.0
                ? alpha
                : alpha * oracle_image_sample (source, x, y, channel);
      }

  pass = (Pass){ pass.weights,   pass.radius, result->border, plane, source->width,
                 source->height, region->y,   region->height, turned };
  oracle_for_each_line (pass.count, blur_row, &pass);

  pass = (Pass){ pass.weights,  pass.radius, result->border, turned, region->height,
                 source->width, region->x,   region->width,  plane };
  oracle_for_each_line (pass.count, blur_row, &pass);

  return g_steal_pointer (&plane);
}

static gdouble *
make_weights (gdouble sigma, gint radius)
{
  gdouble *weights = g_new0 (gdouble, 2 * radius + 1);
  gdouble  total   = 0.0;

  for (gint i = -radius; i <= radius; i++)
    total += weights[radius + i] = i == 0 ? 1.0 : exp (-(gdouble) i * i / (2.0 * sigma * sigma));
  for (gint i = 0; i <= 2 * radius; i++)
    weights[i] /= total;

  return weights;
}

/* Weights under 1e-20 may be dropped. */
static gdouble
get_color_doubt (gdouble sigma, gdouble opacity, gdouble doubt)
{
  if (sigma > WIDE_SIGMA)
    return doubt / opacity;

  return opacity > 0.0 && opacity < 1e-15 ? INFINITY : doubt;
}

void
oracle_blur_gaussian (OracleResult *result, gdouble sigma, gboolean alpha_too, gdouble *doubts)
{
  const OracleImage  *source  = &result->source;
  const GpufRect     *region  = &result->region;
  const gint          colors  = oracle_image_colors (source);
  const gint          radius  = (gint) ceil (4.0 * sigma);
  const gdouble       white   = oracle_white (source->format.type);
  g_autofree gdouble *weights = make_weights (sigma, radius);
  const Pass          pass    = { .weights = weights, .radius = radius };
  g_autofree gdouble *alphas =
      oracle_image_has_alpha (source) ? blur_channel (result, pass, colors) : NULL;
  g_autofree gdouble *magnitudes =
      oracle_window_magnitudes (result, MAX (radius, (gint) (6.0 * sigma)));

  if (sigma > WIDE_SIGMA)
    result->near_tie = WIDE_NEAR_TIE;

  for (gint c = 0; c < (alpha_too ? source->format.channels : colors); c++)
    {
      g_autofree gdouble *sums = c < colors ? blur_channel (result, pass, c) : NULL;

      for (gint i = 0; i < region->width * region->height; i++)
        {
          const gint    x = region->x + i % region->width, y = region->y + i / region->width;
          const gsize   pixel = oracle_pixel (result, x, y);
          const gdouble alpha = alphas ? alphas[i] : white;
          const gdouble doubt = (sigma > WIDE_SIGMA ? 1e-3 : 1e-4) * magnitudes[pixel];

          if (! sums)
            oracle_expect_blurred (result, pixel, c, alpha, doubt, doubts);
          else
            oracle_expect_blurred (result, pixel, c,
                                   alpha != 0.0 ? sums[i] / alpha
                                                : oracle_image_sample (source, x, y, c),
                                   get_color_doubt (sigma, alpha / white, doubt), doubts);
        }
    }
}

static void
compute (OracleResult *result)
{
  oracle_blur_gaussian (result, oracle_number (result, "sigma"), TRUE, NULL);
}

const OracleFilter oracle_gaussian_blur = {
  .name              = "gaussian-blur",
  .params            = params,
  .keeps_flat_images = TRUE,
  .compute           = compute,
};
