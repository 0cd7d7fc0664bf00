#include "tests/oracle/oracle-photo.h"

#define SIDE    32
#define N_RINGS 42
#define FLOOR   0.02

static const OracleParam params[] = {
  { .name = "radius", .minimum = 0, .maximum = 5, .default_value = 0 },
  { .name = "amount", .minimum = 0, .maximum = 2, .default_value = 1 },
  { 0 },
};

typedef struct
{
  OracleResult *result;
  gboolean      is_linear;
  gdouble       sigma;
  gdouble       noise;
  gdouble       excess; /* of the radius over the measured blur, from 0 to 1 */
  gdouble       amount;
  OracleCells  *present;
  OracleCells  *photo;
  OracleCells  *last;
  OracleCells  *guess;
  OracleCells  *work;
  OracleCells  *activity;
  OracleCells  *least;
} Task;

/* Returns FALSE if the patch has a pixel that is left out. */
static gboolean
read_patch (const Task *task, const GpufRect *patch, gdouble tones[SIDE][SIDE])
{
  gdouble mean = 0.0;

  for (gint i = 0; i < SIDE * SIDE; i++)
    {
      OraclePixel pixel = oracle_read_guide (&task->result->source, GPUF_BORDER_CLAMP,
                                             patch->x + i % SIDE, patch->y + i / SIDE);

      if (! pixel.is_present)
        return FALSE;
      for (gdouble *v = pixel.colors; v < pixel.colors + 3 && ! task->is_linear; v++)
        *v = 0.305 * *v * *v * *v + 0.6825 * *v * *v + 0.0125 * *v;
      mean += tones[i / SIDE][i % SIDE] = oracle_luminance (pixel.colors);
    }

  mean /= SIDE * SIDE;
  for (gint i = 0; i < SIDE * SIDE; i++)
    tones[i / SIDE][i % SIDE] =
        (tones[i / SIDE][i % SIDE] - mean) / (2.275 * pow (mean + 0.003, 0.583));

  return TRUE;
}

static void
measure_rings (gdouble tones[SIDE][SIDE], gdouble *powers)
{
  gdouble waves[SIDE][SIDE], norms[SIDE] = { 0 }, rows[SIDE][SIDE] = { 0 };
  gint    counts[N_RINGS] = { 0 };

  for (gint f = 0; f < SIDE; f++)
    for (gint i = 0; i < SIDE; i++)
      {
        waves[f][i] =
            cos (G_PI * f * (i + 0.5) / SIDE) * (1.0 - cos (2.0 * G_PI * (i + 0.5) / SIDE));
        norms[f] += waves[f][i] * waves[f][i];
        for (gint y = 0; y < SIDE; y++)
          rows[f][y] += waves[f][i] * tones[y][i];
      }

  for (gint u = 0; u < SIDE; u++)
    for (gint v = 0; v < SIDE; v++)
      {
        const glong ring = lround (hypot (u, v));
        gdouble     sum  = 0.0;

        for (gint y = 0; y < SIDE; y++)
          sum += waves[v][y] * rows[u][y];
        if (ring < N_RINGS)
          powers[ring] += (sum * sum / (norms[u] * norms[v]) - powers[ring]) / ++counts[ring];
      }
}

static gdouble
determinant (gdouble m[3][4], gint last)
{
  return m[0][0] * (m[1][1] * m[2][last] - m[1][last] * m[2][1]) -
         m[0][1] * (m[1][0] * m[2][last] - m[1][last] * m[2][0]) +
         m[0][last] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]);
}

/* By Cramer's rule. */
static gdouble
fit_sigma (const gdouble *powers, gdouble noise)
{
  gdouble normal[3][4] = { [0][0] = 1e-6, [1][1] = 0.05, [1][3] = 0.05 * 2.2, [2][2] = 1e-6 };
  gdouble clear        = 1.0, variance;

  for (gint ring = 5; ring < SIDE; ring++)
    {
      const gdouble power = powers[ring] + 1e-10, frequency = ring / (2.0 * SIDE);
      const gdouble row[] = { 1.0, -log (ring), -4.0 * G_PI * G_PI * frequency * frequency,
                              log (fmax (power - noise, power / 1000.0)) };

      clear = CLAMP ((power - 3.0 * noise) / power, 0.0, clear);
      for (gint i = 0; i < 12; i++)
        normal[i / 4][i % 4] += pow (clear, 4.0) * 5.0 / ring * row[i / 4] * row[i % 4];
    }

  variance = determinant (normal, 3) / determinant (normal, 2);

  /* If the second equation then asks for a slope above 2.6, it gives way to that value. */
  if ((normal[1][3] - variance * normal[1][2]) * normal[0][0] -
          (normal[0][3] - variance * normal[0][2]) * normal[1][0] >
      2.6 * (normal[1][1] * normal[0][0] - normal[0][1] * normal[1][0]))
    {
      for (gint j = 0; j < 4; j++)
        normal[1][j] = j == 1 ? 1.0 : j == 3 ? 2.6 : 0.0;
      variance = determinant (normal, 3) / determinant (normal, 2);
    }

  if (variance < 1.0)
    return 0.97 * sqrt (fmax (1.12 * variance - 0.12, 0.0));

  return fmin (sqrt (variance) * fmin (0.89 + 0.08 * variance, 1.05), 3.0);
}

static void
survey (Task *task)
{
  g_autoptr (GArray) patches = oracle_survey_patches (&task->result->source);
  g_autoptr (GArray) middles = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_autoptr (GArray) highs   = g_array_new (FALSE, FALSE, sizeof (gdouble));
  gdouble means[N_RINGS]     = { 0 }, high;

  for (guint i = 0; i < patches->len; i++)
    {
      const GpufRect *patch = &g_array_index (patches, GpufRect, i);
      gdouble         tones[SIDE][SIDE], powers[N_RINGS] = { 0 }, middle = 0.0;

      if (patch->width < SIDE || patch->height < SIDE || ! read_patch (task, patch, tones))
        continue;

      measure_rings (tones, powers);
      high = 0.0;
      for (gint ring = 0; ring < N_RINGS; ring++)
        {
          means[ring] += (powers[ring] - means[ring]) / (highs->len + 1);
          middle += ring >= 10 && ring < 22 ? powers[ring] / 12.0 : 0.0;
          high += ring >= 32 ? powers[ring] / 10.0 : 0.0;
        }
      g_array_append_val (middles, middle);
      g_array_append_val (highs, high);
    }

  task->sigma = 0.0;
  task->noise = 0.004;
  if (highs->len == 0)
    return;

  high        = oracle_quantile (highs, 0.25) + 1e-10;
  task->sigma = fit_sigma (means, high);
  task->noise =
      fmax (fmin (fmin (sqrt (oracle_quantile (middles, 0.25)), 5.0 * sqrt (high)), 0.03), 0.002);
}

static void
read_light (gint x, gint y, gpointer data)
{
  const Task *task  = data;
  OraclePixel pixel = oracle_read (&task->result->source, GPUF_BORDER_CLAMP, x, y);

  if (! pixel.is_present)
    return;

  for (gint c = 0; c < 3 && ! task->is_linear; c++)
    pixel.colors[c] = oracle_light (pixel.colors[c]);

  *oracle_cell (task->photo, x, y) = *oracle_cell (task->guess, x, y) =
      fmin (fmax (oracle_luminance (pixel.colors), 0.0), 64.0) + FLOOR;
  *oracle_cell (task->present, x, y) = *oracle_cell (task->work, x, y) = 1.0;
}

static void
fill_gap (gint x, gint y, gpointer data)
{
  const Task *task  = data;
  gdouble    *guess = oracle_cell (task->guess, x, y);

  *guess                           = *oracle_cell (task->present, x, y) > 0.0
                                         ? *oracle_cell (task->photo, x, y)
                                         : (*guess + 2e-5) / (*oracle_cell (task->work, x, y) + 1e-4);
  *oracle_cell (task->last, x, y)  = *guess;
  *oracle_cell (task->least, x, y) = pow (*guess, -4.0);
}

static void
set_least (gint x, gint y, gpointer data)
{
  const Task   *task       = data;
  gdouble      *least      = oracle_cell (task->least, x, y);
  const gdouble background = pow (*least, -0.25);

  *least = 0.9 * fmin (background, *oracle_cell (task->guess, x, y)) *
           oracle_ease (*oracle_cell (task->work, x, y) / background - 1.0);
}

static void
copy_guess (gint x, gint y, gpointer data)
{
  const Task *task = data;

  *oracle_cell (task->work, x, y) = *oracle_cell (task->guess, x, y);
}

static void
measure_slope (gint x, gint y, gpointer data)
{
  const Task   *task = data;
  const gdouble across =
      sqrt (*oracle_cell (task->work, x + 1, y)) - sqrt (*oracle_cell (task->work, x - 1, y));
  const gdouble down =
      sqrt (*oracle_cell (task->work, x, y + 1)) - sqrt (*oracle_cell (task->work, x, y - 1));

  *oracle_cell (task->activity, x, y) = across * across + down * down;
}

static void
divide (gint x, gint y, gpointer data)
{
  const Task *task = data;
  gdouble    *work = oracle_cell (task->work, x, y);

  *work = *oracle_cell (task->present, x, y) > 0.0 ? *oracle_cell (task->photo, x, y) / *work : 1.0;
}

static void
correct (gint x, gint y, gpointer data)
{
  static const gint neighbors[][2] = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } };
  const Task       *task           = data;
  const gdouble     own            = sqrt (*oracle_cell (task->guess, x, y));
  const gdouble     noise          = task->noise + 2.0 * task->noise * task->excess;
  gdouble           root           = own;

  for (gint i = 0; i < 4; i++)
    {
      const gdouble gap =
          sqrt (*oracle_cell (task->guess, x + neighbors[i][0], y + neighbors[i][1])) - own;

      root += (0.07 + 0.04 * task->excess) * fmin (task->sigma * task->sigma, 1.0) * gap * noise /
              (noise + fabs (gap));
    }

  *oracle_cell (task->work, x, y) *= root * root;
}

static void
extrapolate (gint x, gint y, gpointer data)
{
  const Task   *task   = data;
  const gdouble result = fmax (*oracle_cell (task->work, x, y), *oracle_cell (task->least, x, y));

  *oracle_cell (task->guess, x, y) =
      fmax (1.6 * result - 0.6 * *oracle_cell (task->last, x, y), result / 2.0);
  *oracle_cell (task->last, x, y) = result;
}

static void
expect_pixel (gint x, gint y, gpointer data)
{
  const Task   *task     = data;
  OraclePixel   pixel    = oracle_read (&task->result->source, GPUF_BORDER_CLAMP, x, y);
  const gdouble quiet    = pow (3.5 * task->noise / (task->sigma * task->sigma + 0.25), 2.0) / G_PI;
  const gdouble activity = pow (*oracle_cell (task->activity, x, y), 2.0);
  const gdouble change   = task->amount * activity / (activity + quiet * quiet) *
                         (oracle_tone (fmax (*oracle_cell (task->last, x, y) - FLOOR, 0.0)) -
                          oracle_tone (*oracle_cell (task->photo, x, y) - FLOOR));
  gdouble magnitude = 1.0;

  if (! pixel.is_present || task->amount == 0.0)
    return;

  for (gdouble *v = pixel.colors; v < pixel.colors + 3; v++)
    {
      *v = fmax (task->is_linear ? oracle_light (oracle_tone (*v) + change) : *v + change,
                 fmin (*v, 0.0));
      magnitude = fmax (magnitude, fabs (*v));
    }

  oracle_expect_colors (task->result, x, y, pixel.colors, 2.0 * oracle_doubt (magnitude));
}

static void
compute (OracleResult *result)
{
  g_autoptr (GPtrArray) planes =
      g_ptr_array_new_with_free_func ((GDestroyNotify) oracle_cells_free);
  const GpufRect layer = { 0, 0, result->source.width, result->source.height };
  Task           task  = { .result    = result,
                           .is_linear = oracle_is (result, "encoding", "linear"),
                           .amount    = oracle_number (result, "amount") };
  OracleCells  **all[] = { &task.present, &task.photo,    &task.last, &task.guess,
                           &task.work,    &task.activity, &task.least };

  for (gsize i = 0; i < G_N_ELEMENTS (all); i++)
    {
      g_ptr_array_add (planes, *all[i] = oracle_cells_new (&result->source, 1, 0));
      (*all[i])->border = result->border;
    }

  survey (&task);
  task.excess = fmin (fmax (oracle_number (result, "radius") - task.sigma, 0.0) / 0.7, 1.0);
  task.sigma  = fmax (
       oracle_number (result, "radius") > 0.0 ? oracle_number (result, "radius") : task.sigma, 0.2);

  oracle_for_each_place (&layer, read_light, &task);
  oracle_cells_blur (task.guess, task.sigma + 1.5);
  oracle_cells_blur (task.work, task.sigma + 1.5);
  oracle_for_each_place (&layer, fill_gap, &task);
  oracle_cells_blur (task.least, task.sigma + 1.5);
  oracle_for_each_place (&layer, copy_guess, &task);
  oracle_cells_blur (task.work, task.sigma + 1.5);
  oracle_for_each_place (&layer, set_least, &task);

  for (gint round = 0; round < 8; round++)
    {
      oracle_for_each_place (&layer, copy_guess, &task);
      oracle_cells_blur (task.work, task.sigma);
      if (round == 0)
        oracle_for_each_place (&layer, measure_slope, &task);
      oracle_for_each_place (&layer, divide, &task);
      oracle_cells_blur (task.work, task.sigma * (0.7 + 0.3 * task.excess));
      oracle_for_each_place (&layer, correct, &task);
      oracle_for_each_place (&layer, extrapolate, &task);
    }

  oracle_cells_blur (task.activity, task.sigma + 1.5);
  oracle_for_each_place (&result->region, expect_pixel, &task);
}

const OracleFilter oracle_sharpen = {
  .name              = "sharpen",
  .params            = params,
  .keeps_alpha       = TRUE,
  .keeps_flat_images = TRUE,
  .taps              = 500,
  .compute           = compute,
};
