/* Neighbour by neighbour. The selection is tested apart, in cases.c. */

#include "tests/oracle/oracle-photo.h"

static const OracleParam params[] = {
  { .name = "radius", .minimum = 0, .maximum = 200, .default_value = 15 },
  { .name = "highlights", .minimum = 0, .maximum = 1, .default_value = 0.3 },
  { .name = "blades", .minimum = 0, .maximum = 12, .default_value = 0 },
  { .name = "guide", .is_guide = TRUE },
  { 0 },
};

/* After the three colours. */
enum
{
  WEIGHT = 3,
  COVER,
  SHARE,
  MAGNITUDE,
  N_TERMS
};

typedef struct
{
  OracleResult *result;
  gboolean      is_linear;
  gdouble       radius;
  gdouble       highlights;
  gint          blades;
  OracleCells  *terms[N_TERMS];
  OracleCells  *spread[N_TERMS];
  OracleCells  *sizes; /* the radius of the shape whose rim passes through each offset */
} Task;

static gdouble
get_scale (const Task *task, gint x, gint y)
{
  const OracleResult *result = task->result;

  return result->guide
             ? oracle_luma (oracle_read_guide (result->guide, result->border, x, y).colors)
             : 1.0;
}

static void
weigh (gint x, gint y, gpointer data)
{
  const Task   *task      = data;
  OraclePixel   pixel     = oracle_read (&task->result->source, task->result->border, x, y);
  const gdouble share     = (1.0 + 65535.0 * pow (get_scale (task, x, y), 2.0)) / 65536.0;
  gdouble       brightest = 0.0, glare, weight;

  *oracle_cell (task->terms[SHARE], x, y) = share;
  if (! (pixel.alpha > 0.0) || ! isfinite (pixel.colors[0] + pixel.colors[1] + pixel.colors[2]))
    return;

  for (gdouble *v = pixel.colors; v < pixel.colors + 3; v++)
    {
      *v        = fmin (fmax (task->is_linear ? *v : oracle_light (*v), -1024.0), 1024.0);
      brightest = fmax (brightest, *v);
    }

  glare  = ((brightest + oracle_luminance (pixel.colors)) / 2.0 - 0.55) / 0.45;
  weight = share * fmin (pixel.alpha, 1.0);
  *oracle_cell (task->terms[COVER], x, y) = weight;

  weight *= 1.0 + 120.0 * get_scale (task, x, y) * pow (task->highlights, 2.0) *
                      pow (CLAMP (glare, 0.0, 1.0), 4.0);
  *oracle_cell (task->terms[WEIGHT], x, y) = weight;
  for (gint c = 0; c < 3; c++)
    {
      *oracle_cell (task->terms[c], x, y) = weight * pixel.colors[c];
      *oracle_cell (task->terms[MAGNITUDE], x, y) += weight * fabs (pixel.colors[c]);
    }
}

static void
spread (gint x, gint y, gpointer data)
{
  const Task *task = data;

  for (gint term = 0; term < N_TERMS; term++)
    for (gint dy = -1; dy <= 1; dy++)
      for (gint dx = -1; dx <= 1; dx++)
        *oracle_cell (task->spread[term], x, y) += (dx ? 0.125 : 0.75) * (dy ? 0.125 : 0.75) *
                                                   *oracle_cell (task->terms[term], x + dx, y + dy);
}

/* A light's picture stands on a side, so the neighbours that a pixel gathers hang from one. */
static void
measure_offset (gint dx, gint dy, gpointer data)
{
  const Task   *task   = data;
  const gdouble sector = 2.0 * G_PI / MAX (task->blades, 1);
  gdouble       size   = hypot (dx, dy);

  if (task->blades >= 3)
    size *= cos (remainder (atan2 (dx, -dy), sector)) / cos (sector / 2.0);

  *oracle_cell (task->sizes, dx, dy) = size - 0.35;
}

static void
add_means (const Task *task, gint x, gint y, gint radius, gdouble share, gdouble *means)
{
  OracleCells *const *terms         = radius == 0 ? task->terms : task->spread;
  gdouble             sums[N_TERMS] = { 0 }, area = 0.0;

  for (gint dy = -radius; dy <= radius; dy++)
    for (gint dx = -radius; dx <= radius; dx++)
      if (*oracle_cell (task->sizes, dx, dy) <= radius)
        {
          const gssize index = oracle_cell (terms[0], x + dx, y + dy) - terms[0]->values;

          area++;
          for (gint term = 0; term < N_TERMS; term++)
            sums[term] += terms[term]->values[index];
        }

  for (gint term = 0; term < N_TERMS; term++)
    means[term] += share * sums[term] / area;
}

static void
expect_pixel (gint x, gint y, gpointer data)
{
  const Task   *task   = data;
  OracleResult *result = task->result;
  const gdouble radius = task->radius * get_scale (task, x, y), beyond = radius - floor (radius);
  const gdouble white          = oracle_white (result->source.format.type);
  gdouble       means[N_TERMS] = { 0 }, colors[3], magnitude;

  if (radius == 0.0)
    return;

  add_means (task, x, y, (gint) radius, 1.0 - beyond, means);
  if (beyond > 0.0)
    add_means (task, x, y, (gint) radius + 1, beyond, means);

  if (oracle_image_has_alpha (&result->source))
    oracle_expect (result, oracle_pixel (result, x, y), oracle_image_colors (&result->source),
                   white * means[COVER] / means[SHARE],
                   oracle_tolerance (result, white, 1.0 + 1e-4 / means[SHARE]));
  if (means[WEIGHT] == 0.0)
    return;

  for (gint c = 0; c < 3; c++)
    colors[c] = task->is_linear ? means[c] / means[WEIGHT] : oracle_tone (means[c] / means[WEIGHT]);

  /* The sums' own grain shows where next to nothing is visible. */
  magnitude = fmax (means[MAGNITUDE] / means[WEIGHT] / 3.0, 1.0);
  oracle_expect_colors (result, x, y, colors,
                        means[WEIGHT] < 1e-7
                            ? INFINITY
                            : oracle_doubt (magnitude) + 1e-7 * magnitude / means[WEIGHT]);
}

static void
compute (OracleResult *result)
{
  Task       task   = { .result     = result,
                        .is_linear  = oracle_is (result, "encoding", "linear"),
                        .radius     = oracle_number (result, "radius"),
                        .highlights = oracle_number (result, "highlights"),
                        .blades     = (gint) oracle_number (result, "blades") };
  const gint margin = (gint) task.radius + 2;

  for (gint term = 0; term < N_TERMS; term++)
    {
      task.terms[term]  = oracle_cells_new (&result->source, 1, margin);
      task.spread[term] = oracle_cells_new_like (task.terms[term]);
    }
  task.sizes = oracle_cells_new (&(OracleImage){ .width = 1, .height = 1 }, 1, margin);

  oracle_for_each_place (&task.sizes->rect, measure_offset, &task);
  oracle_for_each_place (&task.terms[0]->rect, weigh, &task);
  oracle_for_each_place (&task.terms[0]->rect, spread, &task);
  oracle_for_each_place (&result->region, expect_pixel, &task);

  oracle_cells_free (task.sizes);
  for (gint term = 0; term < N_TERMS; term++)
    {
      oracle_cells_free (task.terms[term]);
      oracle_cells_free (task.spread[term]);
    }
}

const OracleFilter oracle_lens_blur = {
  .name      = "lens-blur",
  .params    = params,
  .is_costly = TRUE,
  .compute   = compute,
};
