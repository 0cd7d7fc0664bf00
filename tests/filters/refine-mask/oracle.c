#include "tests/oracle/oracle-photo.h"

static const OracleParam params[] = {
  { .name = "radius", .minimum = 1, .maximum = 200, .default_value = 16 },
  { .name = "hardness", .minimum = 0, .maximum = 1, .default_value = 0.5 },
  { .name = "guide", .is_guide = TRUE },
  { 0 },
};

typedef struct
{
  OracleResult      *result;
  const OracleImage *guide;
  OracleCells       *mask;
  gdouble            window; /* in cells */
  gdouble            gain;
} Task;

static gdouble
read_mask (const Task *task, gint x, gint y)
{
  const OraclePixel pixel = oracle_read (&task->result->source, task->result->border, x, y);

  return pixel.is_present ? fmin (fmax (oracle_luma (pixel.colors), 0.0), 1.0) : 0.5;
}

static void
gather_cell (gint x, gint y, gpointer data)
{
  const Task *task = data;
  const gint  side = MIN (task->mask->step, 4);

  for (gint i = 0; i < side * side; i++)
    *oracle_cell (task->mask, x, y) +=
        read_mask (task, oracle_cells_sample (task->mask, x, i % side, side),
                   oracle_cells_sample (task->mask, y, i / side, side)) /
        (side * side);
}

static gdouble
get_sureness (gdouble blurred)
{
  return oracle_ease ((fmax (blurred, 1.0 - blurred) - 0.85) / 0.13);
}

/* Outside first, and then inside. */
static void
compare (const Task *task, gint x, gint y, gdouble *weights, gdouble *likenesses)
{
  const OraclePixel own = oracle_read_guide (task->guide, task->result->border, x, y);
  const gdouble u = oracle_cells_locate (task->mask, x), v = oracle_cells_locate (task->mask, y);

  for (gint j = (gint) ceil (v - task->window); j <= v + task->window; j++)
    for (gint i = (gint) ceil (u - task->window); i <= u + task->window; i++)
      {
        const gdouble blurred = *oracle_cell (task->mask, i, j);
        const gdouble near =
            1.0 - ((i - u) * (i - u) + (j - v) * (j - v)) / (task->window * task->window);
        const gdouble weight = near > 0.0 ? near * near * get_sureness (blurred) : 0.0;
        gdouble       square = 0.0004;
        OraclePixel   other;

        if (weight == 0.0)
          continue;

        other = oracle_read_guide (task->guide, task->result->border,
                                   oracle_cells_sample (task->mask, i, 0, 1),
                                   oracle_cells_sample (task->mask, j, 0, 1));
        for (gint c = 0; c < 3; c++)
          square += pow (own.colors[c] - other.colors[c], 2.0);

        weights[blurred > 0.5] += weight;
        likenesses[blurred > 0.5] += weight / (square * square);
      }
}

static void
expect_pixel (gint x, gint y, gpointer data)
{
  const Task   *task       = data;
  const gdouble enough     = 0.004 * task->window * task->window;
  OraclePixel   pixel      = oracle_read (&task->result->source, task->result->border, x, y);
  gdouble       weights[2] = { 0 }, likenesses[2] = { 0 }, doubt, magnitude = 1.0;

  if (! pixel.is_present)
    return;

  compare (task, x, y, weights, likenesses);
  doubt = (1.0 - get_sureness (oracle_cells_under (task->mask, x, y))) *
          oracle_ease (weights[0] / enough) * oracle_ease (weights[1] / enough);

  for (gint c = 0; c < 3 && doubt > 0.0; c++)
    {
      const gdouble outside = pow (likenesses[0] / weights[0], -0.25),
                    inside  = pow (likenesses[1] / weights[1], -0.25);
      const gdouble share   = (outside + 0.05 * read_mask (task, x, y)) / (outside + inside + 0.05);

      magnitude = fmax (magnitude, fabs (pixel.colors[c]));
      pixel.colors[c] +=
          doubt * (fmin (fmax (task->gain * (share - 0.5) + 0.5, 0.0), 1.0) - pixel.colors[c]);
    }

  oracle_expect_colors (task->result, x, y, pixel.colors, task->gain * oracle_doubt (magnitude));
}

static void
compute (OracleResult *result)
{
  const gdouble radius         = oracle_number (result, "radius");
  const gdouble step           = ceil (radius / 3.0);
  g_autoptr (OracleCells) mask = oracle_cells_new (&result->source, (gint) step, 20);

  Task task = { result, result->guide ? result->guide : &result->source, mask,
                2.25 * (radius / step) + 1.0,
                1.3 / (1.0 - 0.95 * oracle_number (result, "hardness")) };

  oracle_for_each_place (&mask->rect, gather_cell, &task);
  oracle_cells_blur (mask, 0.6 * (radius / step));
  oracle_for_each_place (&result->region, expect_pixel, &task);
}

const OracleFilter oracle_refine_mask = {
  .name              = "refine-mask",
  .params            = params,
  .keeps_alpha       = TRUE,
  .keeps_flat_images = TRUE,
  .taps              = 400,
  .compute           = compute,
};
