#include "tests/oracle/oracle-photo.h"

static const OracleParam params[] = {
  { .name = "amount", .minimum = 0, .maximum = 1, .default_value = 0.7 },
  { 0 },
};

enum
{
  SHARE,
  DARKNESS,
  PRESENT,
  DEPTH,
  TEXTURE,
  SUM,
  SUM_X,
  SUM_Y,
  SUM_XX,
  SUM_XY,
  N_PLANES
};

typedef struct
{
  OracleResult *result;
  GpufBorder    border;
  gdouble       amount;
  gdouble       air[3];
  gdouble       clearest;
  OracleCells  *planes[N_PLANES];
} Task;

static gdouble
mean_of (const gdouble *v)
{
  return (v[0] + v[1] + v[2]) / 3.0;
}

static gdouble
deviation_of (const gdouble *v)
{
  return sqrt (pow (v[0] - v[1], 2.0) + pow (v[1] - v[2], 2.0) + pow (v[2] - v[0], 2.0)) / 3.0;
}

static gdouble
get_darkness (const Task *task, const OraclePixel *pixel, gdouble *depth)
{
  gdouble below[3];

  for (gint c = 0; c < 3; c++)
    below[c] = (task->air[c] - pixel->colors[c]) / task->air[c];
  if (depth)
    *depth = mean_of (below) + deviation_of (below);

  return mean_of (below);
}

static void
survey (Task *task)
{
  g_autoptr (GArray) patches = oracle_survey_patches (&task->result->source);
  g_autoptr (GArray) pixels  = g_array_new (FALSE, FALSE, sizeof (OraclePixel));
  g_autoptr (GArray) depths  = g_array_new (FALSE, FALSE, sizeof (gdouble));
  gdouble pale[3] = { 0 }, total = 0.0, deepest;

  for (guint i = 0; i < patches->len; i++)
    {
      const GpufRect *patch = &g_array_index (patches, GpufRect, i);

      for (gint y = patch->y; y < patch->y + patch->height; y += 6)
        for (gint x = patch->x; x < patch->x + patch->width; x += 6)
          {
            const OraclePixel pixel = oracle_read_guide (&task->result->source, task->border, x, y);
            const gdouble     weight =
                exp (25.0 * mean_of (pixel.colors) - 37.5 * deviation_of (pixel.colors));

            if (! pixel.is_present)
              continue;

            g_array_append_val (pixels, pixel);
            total += weight;
            for (gint c = 0; c < 3; c++)
              pale[c] += (pixel.colors[c] - pale[c]) * weight / total;
          }
    }

  task->clearest = task->air[0] = task->air[1] = task->air[2] = 1.0;
  if (pixels->len == 0)
    return;

  for (gint c = 0; c < 3; c++)
    task->air[c] = fmin (
        fmax (fmin (fmax (mean_of (pale) + 0.05, 0.65), 1.0) + 0.7 * (pale[c] - mean_of (pale)),
              0.5),
        1.0);

  g_array_set_size (depths, pixels->len);
  for (guint i = 0; i < pixels->len; i++)
    {
      gdouble depth;

      get_darkness (task, &g_array_index (pixels, OraclePixel, i), &depth);
      g_array_index (depths, gdouble, i) = MAX (depth, 0.0);
    }

  deepest = oracle_quantile (depths, 0.99);
  task->clearest -= fmin ((deepest - oracle_quantile (depths, 0.01)) / 0.12, 1.0) *
                    CLAMP (1.0 - 1.04 * deepest, 0.0, 0.7);
}

static void
gather_cell (gint x, gint y, gpointer data)
{
  const Task        *task  = data;
  const OracleCells *cells = task->planes[0];
  const gint         side  = MIN (cells->step, 12);
  gdouble            count = 0.0, sum = 0.0, squares = 0.0, depths = 0.0, variance;

  for (gint i = 0; i < side * side; i++)
    {
      const OraclePixel pixel = oracle_read_guide (&task->result->source, task->border,
                                                   oracle_cells_sample (cells, x, i % side, side),
                                                   oracle_cells_sample (cells, y, i / side, side));
      gdouble           depth;
      const gdouble     darkness = get_darkness (task, &pixel, &depth);

      if (! pixel.is_present)
        continue;

      count++;
      sum += darkness;
      squares += darkness * darkness;
      depths += pow (CLAMP (2.5 * depth - 1.5 * darkness, 0.01, 2.0), 8.0);
    }

  if (count == 0.0)
    return;

  variance = squares / count - pow (sum / count, 2.0);

  *oracle_cell (task->planes[SHARE], x, y) = *oracle_cell (task->planes[PRESENT], x, y) = count;
  *oracle_cell (task->planes[DARKNESS], x, y) = sum / count;
  *oracle_cell (task->planes[DEPTH], x, y)    = depths;
  *oracle_cell (task->planes[TEXTURE], x, y)  = count * variance / (variance + 0.002);
}

static void
judge_cell (gint x, gint y, gpointer data)
{
  const Task *task = data;
  gdouble     v[TEXTURE + 1], shown, trust, weight, transmission;

  for (gint i = 0; i <= TEXTURE; i++)
    v[i] = *oracle_cell (task->planes[i], x, y);
  if (v[SHARE] == 0.0)
    return;

  shown  = fmin (1.3 * pow (v[DEPTH] / v[PRESENT], 0.125), task->clearest);
  trust  = shown * pow (v[TEXTURE], 2.0) / (pow (v[TEXTURE], 2.0) + pow (0.3 * v[PRESENT], 2.0));
  weight = v[SHARE] * (trust + 0.04);
  transmission = (trust * shown + 0.04 * task->clearest) / (trust + 0.04);

  *oracle_cell (task->planes[SUM], x, y)    = weight;
  *oracle_cell (task->planes[SUM_X], x, y)  = weight * v[DARKNESS];
  *oracle_cell (task->planes[SUM_Y], x, y)  = weight * transmission;
  *oracle_cell (task->planes[SUM_XX], x, y) = weight * v[DARKNESS] * v[DARKNESS];
  *oracle_cell (task->planes[SUM_XY], x, y) = weight * v[DARKNESS] * transmission;
}

static void
expect_pixel (gint x, gint y, gpointer data)
{
  const Task       *task    = data;
  OraclePixel       pixel   = oracle_read (&task->result->source, task->border, x, y);
  const OraclePixel limited = oracle_read_guide (&task->result->source, task->border, x, y);
  gdouble           v[N_PLANES], transmission = task->clearest, room = 1.0, veil, gaps[3], tint;

  if (! pixel.is_present)
    return;

  for (gint i = SUM; i < N_PLANES; i++)
    v[i] = oracle_cells_under (task->planes[i], x, y);

  if (v[SUM] > 0.0)
    {
      const gdouble slope = (v[SUM] * v[SUM_XY] - v[SUM_X] * v[SUM_Y]) /
                            (v[SUM] * v[SUM_XX] - v[SUM_X] * v[SUM_X] + 0.02 * v[SUM] * v[SUM]);
      gdouble       depth;
      const gdouble darkness = get_darkness (task, &limited, &depth);

      transmission = (v[SUM_Y] - slope * v[SUM_X]) / v[SUM] + slope * darkness;
      transmission =
          fmin (fmax (fmax (transmission, (depth - darkness) / 0.18), 0.3), task->clearest);
    }

  for (gint c = 0; c < 3; c++)
    room = fmin (room, limited.colors[c] / task->air[c]);

  veil = 1.25 * task->amount * (1.0 - transmission) *
         oracle_ease (5.0 * get_darkness (task, &limited, NULL));
  veil = pow (pow (veil, -4.0) + pow (room, -4.0), -0.25);
  tint = oracle_ease (2.0 * get_darkness (task, &limited, NULL));
  for (gint c = 0; c < 3; c++)
    gaps[c] = fmax (task->air[c] - limited.colors[c], 0.0);
  for (gint c = 0; c < 3 && veil > 0.0; c++)
    pixel.colors[c] +=
        (tint * gaps[c] + (1.0 - tint) * mean_of (gaps)) * (1.0 - 1.0 / (1.0 - veil));

  oracle_expect_colors (task->result, x, y, pixel.colors, oracle_doubt (1.0));
}

static void
compute (OracleResult *result)
{
  const gint step = (gint) sqrt ((gdouble) oracle_n_pixels (result)) / 64;
  Task       task = { .result = result,
                      .border =
                    result->border == GPUF_BORDER_WRAP ? GPUF_BORDER_WRAP : GPUF_BORDER_MIRROR,
                      .amount = oracle_number (result, "amount") };

  if (task.amount == 0.0)
    return;

  survey (&task);
  for (gint i = 0; i < N_PLANES; i++)
    task.planes[i] = oracle_cells_new (&result->source, CLAMP (step, 3, 96), 18);

  oracle_for_each_place (&task.planes[0]->rect, gather_cell, &task);
  for (gint i = PRESENT; i <= TEXTURE; i++)
    oracle_cells_blur (task.planes[i], 2.0);

  oracle_for_each_place (&task.planes[0]->rect, judge_cell, &task);
  for (gint i = SUM; i < N_PLANES; i++)
    oracle_cells_blur (task.planes[i], 2.0);

  oracle_for_each_place (&result->region, expect_pixel, &task);
  for (gint i = 0; i < N_PLANES; i++)
    oracle_cells_free (task.planes[i]);
}

const OracleFilter oracle_dehaze = {
  .name              = "dehaze",
  .params            = params,
  .keeps_alpha       = TRUE,
  .keeps_flat_images = TRUE,
  .taps              = 100,
  .compute           = compute,
};
