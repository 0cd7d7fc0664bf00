#include "tests/oracle/oracle-blur.h"

static const OracleParam params[] = {
  { .name = "radius", .minimum = 1, .maximum = 500, .default_value = 8 },
  { .name = "smoothness", .minimum = 0.001, .maximum = 255, .default_value = 20 },
  { .name = "guide", .is_guide = TRUE },
  { 0 },
};

/* Weighted means, and weighted sums of products of deviations from them. */
typedef struct
{
  gdouble weight;
  gdouble guide;
  gdouble color;
  gdouble guide_by_guide;
  gdouble guide_by_color;
} Moments;

/* Each times alpha. */
typedef struct
{
  gdouble weight;
  gdouble a;
  gdouble b;
} Line;

static void
merge_moments (gpointer into, gconstpointer from, gsize count)
{
  for (gsize i = 0; i < count; i++)
    {
      Moments      *p      = (Moments *) into + i;
      const Moments q      = ((const Moments *) from)[i];
      const gdouble weight = p->weight + q.weight;
      const gdouble share  = weight > 0.0 ? q.weight / weight : 0.0;
      const gdouble guide = q.guide - p->guide, color = q.color - p->color;

      p->guide_by_guide += q.guide_by_guide + p->weight * share * guide * guide;
      p->guide_by_color += q.guide_by_color + p->weight * share * guide * color;
      p->guide += share * guide;
      p->color += share * color;
      p->weight = weight;
    }
}

static void
merge_lines (gpointer into, gconstpointer from, gsize count)
{
  for (gsize i = 0; i < 3 * count; i++)
    ((gdouble *) into)[i] += ((const gdouble *) from)[i];
}

static gdouble
get_guide (const OracleResult *result, gint x, gint y, gint channel)
{
  return result->guide ? oracle_image_luma (result->guide, x, y)
                       : oracle_image_sample (&result->source, x, y, channel);
}

static Line *
fit_lines (const OracleResult *result, gint channel, gint radius, gdouble epsilon)
{
  const OracleImage  *source  = &result->source;
  g_autofree Moments *moments = g_new0 (Moments, oracle_n_pixels (result));
  Line               *lines   = g_new0 (Line, oracle_n_pixels (result));

  for (gint y = 0; y < source->height; y++)
    for (gint x = 0; x < source->width; x++)
      {
        const gsize   pixel = oracle_pixel (result, x, y);
        const gdouble guide = get_guide (result, x, y, channel);
        const gdouble color = oracle_image_sample (source, x, y, channel);

        lines[pixel].weight = fmax (oracle_image_alpha (source, x, y), 0.0);
        if (lines[pixel].weight > 0.0)
          moments[pixel] = (Moments){ lines[pixel].weight, CLAMP (guide, -1e17, 1e17),
                                      CLAMP (color, -1e17, 1e17), 0.0, 0.0 };
      }

  oracle_window_merge (result, moments, sizeof *moments, merge_moments, radius);

  for (gsize i = 0; i < oracle_n_pixels (result); i++)
    if (lines[i].weight > 0.0)
      {
        const Moments *m = &moments[i];
        const gdouble  a = m->guide_by_color / (m->guide_by_guide + epsilon * m->weight);

        lines[i].a = lines[i].weight * a;
        lines[i].b = lines[i].weight * (m->color - a * m->guide);
      }

  return lines;
}

void
oracle_blur_guided (OracleResult *result, gint radius, gdouble smoothness, gdouble *doubts)
{
  const OracleImage *source = &result->source;
  const gdouble      level =
      oracle_white ((result->guide ? result->guide : source)->format.type) / 255.0;
  g_autofree gdouble *magnitudes = oracle_window_magnitudes (result, 2 * radius);

  for (gint c = 0; c < oracle_image_colors (source); c++)
    {
      g_autofree Line *lines = fit_lines (result, c, radius, pow (smoothness * level, 2.0));

      oracle_window_merge (result, lines, sizeof *lines, merge_lines, radius);

      for (gint y = 0; y < source->height; y++)
        for (gint x = 0; x < source->width; x++)
          {
            const gsize   pixel  = oracle_pixel (result, x, y);
            const Line   *line   = &lines[pixel];
            const gdouble before = oracle_image_sample (source, x, y, c);
            const gdouble after  = (line->a * get_guide (result, x, y, c) + line->b) / line->weight;

            /* Where no weight is left, or near a NaN or an infinity, the pixel stays. */
            if (isfinite (after))
              oracle_expect_blurred (result, pixel, c, after,
                                     oracle_doubt (fmax (magnitudes[pixel], fabs (after))), doubts);
            else
              oracle_expect_blurred (result, pixel, c, before, 0.0, doubts);
          }
    }
}

static void
compute (OracleResult *result)
{
  oracle_blur_guided (result, (gint) oracle_number (result, "radius"),
                      oracle_number (result, "smoothness"), NULL);
}

const OracleFilter oracle_guided = {
  .name              = "guided",
  .params            = params,
  .keeps_alpha       = TRUE,
  .keeps_flat_images = TRUE,
  .compute           = compute,
};
