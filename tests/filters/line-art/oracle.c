#include "tests/oracle/oracle-photo.h"

static const OracleParam params[] = {
  { .name = "size", .minimum = 0.3, .maximum = 10, .default_value = 1.5 },
  { .name = "detail", .minimum = 0, .maximum = 1, .default_value = 0.5 },
  { 0 },
};

enum
{
  NARROW,
  WIDE,
  COSINE,
  SINE,
  CROWDING,
  DARKNESS,
  COMBED,
  N_PLANES
};

typedef struct
{
  OracleResult *result;
  gdouble       size; /* in cells */
  gdouble       threshold;
  gdouble       thinning;
  OracleCells  *planes[N_PLANES];
} Task;

#define AT(plane, x, y) (*oracle_cell (task->planes[plane], x, y))

static void
gather_cell (gint x, gint y, gpointer data)
{
  const Task *task = data;
  const gint  step = task->planes[0]->step;

  for (gint i = 0; i < step * step; i++)
    {
      const OraclePixel pixel = oracle_read (&task->result->source, task->result->border,
                                             x * step + i % step, y * step + i / step);
      const gdouble     alpha = pixel.is_present ? fmin (pixel.alpha, 1.0) : 0.0;

      AT (NARROW, x, y) +=
          (alpha * fmin (fmax (oracle_luma (pixel.colors), 0.0), 1.0) + 1.0 - alpha) /
          (step * step);
    }

  AT (WIDE, x, y) = AT (NARROW, x, y);
}

static void
differ (gint x, gint y, gpointer data)
{
  const Task   *task   = data;
  const gdouble across = AT (NARROW, x + 1, y) - AT (NARROW, x - 1, y);
  const gdouble down   = AT (NARROW, x, y + 1) - AT (NARROW, x, y - 1);
  const gdouble slope  = task->size * hypot (across, down);

  AT (DARKNESS, x, y) = (AT (WIDE, x, y) - AT (NARROW, x, y)) / (AT (WIDE, x, y) + 0.25);
  AT (CROWDING, x, y) = fabs (AT (DARKNESS, x, y));
  AT (COSINE, x, y)   = cos (2.0 * atan2 (down, across)) * slope * slope / hypot (slope, 0.01);
  AT (SINE, x, y)     = sin (2.0 * atan2 (down, across)) * slope * slope / hypot (slope, 0.01);
}

static void
comb (gint x, gint y, gpointer data)
{
  const Task   *task      = data;
  const gdouble agreement = hypot (AT (COSINE, x, y), AT (SINE, x, y));
  const gdouble along     = (atan2 (AT (SINE, x, y), AT (COSINE, x, y)) + G_PI) / 2.0;
  const gdouble spacing =
      0.65 * task->size * agreement / sqrt ((agreement + 0.001) * fmax (agreement, 0.0001));
  const gdouble across = spacing * cos (along), down = spacing * sin (along);

  AT (COMBED, x, y) = -task->thinning * AT (CROWDING, x, y);
  for (gint i = -4; i <= 4; i++)
    AT (COMBED, x, y) +=
        (5 - ABS (i)) / 25.0 *
        oracle_cells_between (task->planes[DARKNESS], x + i * across, y + i * down);
}

static gdouble
spline (gdouble offset)
{
  return fabs (offset) < 0.5 ? 0.75 - offset * offset
                             : 0.5 * pow (fmax (1.5 - fabs (offset), 0.0), 2.0);
}

static gdouble
spline_slope (gdouble offset)
{
  return fabs (offset) < 0.5 ? -2.0 * offset : copysign (fmax (1.5 - fabs (offset), 0.0), -offset);
}

static void
expect_pixel (gint x, gint y, gpointer data)
{
  const Task   *task = data;
  const gdouble u    = oracle_cells_locate (task->planes[0], x),
                v    = oracle_cells_locate (task->planes[0], y);
  gdouble darkness = 0.0, across = 0.0, down = 0.0, ramp, paper;

  for (gint j = (gint) ceil (v - 1.5); j < v + 1.5; j++)
    for (gint i = (gint) ceil (u - 1.5); i < u + 1.5; i++)
      {
        darkness += spline (u - i) * spline (v - j) * AT (DARKNESS, i, j);
        across += spline_slope (u - i) * spline (v - j) * AT (DARKNESS, i, j);
        down += spline (u - i) * spline_slope (v - j) * AT (DARKNESS, i, j);
      }

  ramp  = 0.6 * task->threshold + 1.2 * hypot (across, down) / task->planes[0]->step;
  paper = 1.0 - oracle_ease (0.5 + (darkness - task->threshold) / ramp);

  /* The threshold magnifies the darkness's own error. */
  oracle_expect_colors (task->result, x, y, (const gdouble[]){ paper, paper, paper },
                        oracle_doubt (1.0) + 2e-6 / ramp);
}

static void
compute (OracleResult *result)
{
  const gdouble   zoom   = sqrt ((gdouble) oracle_n_pixels (result)) / 700.0;
  const gdouble   pixels = oracle_number (result, "size") * CLAMP (zoom, 1.0, 16.0);
  const gdouble   step   = fmax (floor (pixels / 1.25), 1.0);
  Task            task   = { .result    = result,
                             .size      = pixels / step,
                             .threshold = 0.012 / pow (16.0, oracle_number (result, "detail")) };
  const GpufRect *rect;

  for (gint i = 0; i < N_PLANES; i++)
    task.planes[i] = oracle_cells_new (&result->source, (gint) step, (gint) (15.0 * task.size) + 9);
  rect = &task.planes[0]->rect;

  oracle_for_each_place (rect, gather_cell, &task);
  oracle_cells_blur (task.planes[NARROW], 0.7 * task.size);
  oracle_cells_blur (task.planes[WIDE], 0.7 * task.size);
  oracle_cells_blur (task.planes[WIDE], 0.9 * task.size);
  oracle_for_each_place (rect, differ, &task);
  oracle_cells_blur (task.planes[COSINE], 1.6 * task.size);
  oracle_cells_blur (task.planes[SINE], 1.6 * task.size);
  oracle_cells_blur (task.planes[CROWDING], 1.6 * task.size);

  for (gint i = 0; i < 2; i++)
    {
      OracleCells *used = task.planes[DARKNESS];

      task.thinning = i == 0 ? 0.5 : 0.0;
      oracle_for_each_place (rect, comb, &task);
      task.planes[DARKNESS] = task.planes[COMBED];
      task.planes[COMBED]   = used;
    }

  oracle_for_each_place (&result->region, expect_pixel, &task);
  for (gint i = 0; i < N_PLANES; i++)
    oracle_cells_free (task.planes[i]);
}

const OracleFilter oracle_line_art = {
  .name        = "line-art",
  .params      = params,
  .keeps_alpha = TRUE,
  .taps        = 300,
  .compute     = compute,
};
