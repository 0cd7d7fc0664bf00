#include "tests/oracle/oracle-photo.h"

#define N_TONES 16

static const OracleParam params[] = {
  { .name = "clarity", .minimum = -1, .maximum = 1, .default_value = 0.5 },
  { .name = "texture", .minimum = -1, .maximum = 1, .default_value = 0 },
  { 0 },
};

typedef struct
{
  const OracleCells *tones; /* NaN where a pixel is left out */
  gdouble            gain;
  gdouble            range;
  OracleCells       *pulls[N_TONES];
} Scale;

typedef struct
{
  OracleResult *result;
  OracleCells  *tones;
  gdouble       heights[4]; /* of the finest scale's bell */
  Scale         scales[2];
} Task;

static gdouble
pull (const Scale *scale, gdouble difference)
{
  const gdouble near = 1.0 - (difference / scale->range) * (difference / scale->range);

  return near > 0.0 ? difference * near * near : 0.0;
}

static void
read_tone (gint x, gint y, gpointer data)
{
  const Task       *task  = data;
  const OraclePixel pixel = oracle_read (&task->result->source, GPUF_BORDER_CLAMP, x, y);

  *oracle_cell (task->tones, x, y) =
      pixel.is_present ? fmin (fmax (oracle_luma (pixel.colors), 0.0), 1.0) : NAN;
}

static void
gather_cell (gint x, gint y, gpointer data)
{
  const Scale *scale         = data;
  const gint   step          = scale->pulls[0]->step;
  gdouble      sums[N_TONES] = { 0 };

  for (gint i = 0; i < step * step; i++)
    {
      const gdouble tone = *oracle_cell (scale->tones, x * step + i % step, y * step + i / step);

      for (gint k = 0; k < N_TONES; k++)
        sums[k] += pull (scale, k / (N_TONES - 1.0) - tone);
    }

  for (gint k = 0; k < N_TONES; k++)
    *oracle_cell (scale->pulls[k], x, y) = sums[k] / (step * step);
}

static gdouble
get_wide_detail (const Scale *scale, gint x, gint y, gdouble tone)
{
  gdouble detail = 0.0;

  for (gint k = 0; k < N_TONES; k++)
    {
      const gdouble share = 1.0 - fabs (tone * (N_TONES - 1) - k);

      if (share > 0.0)
        detail += share * (oracle_cells_under (scale->pulls[k], x, y) -
                           pull (scale, k / (N_TONES - 1.0) - tone));
    }

  return detail;
}

static gdouble
get_fine_detail (const Task *task, const Scale *scale, gint x, gint y, gdouble tone)
{
  gdouble sum = 0.0, total = 0.0;

  for (gint dy = -3; dy <= 3; dy++)
    for (gint dx = -3; dx <= 3; dx++)
      {
        const gdouble weight = task->heights[ABS (dx)] * task->heights[ABS (dy)];

        sum += weight * pull (scale, tone - *oracle_cell (task->tones, x + dx, y + dy));
        total += weight;
      }

  return sum / total;
}

static void
expect_pixel (gint x, gint y, gpointer data)
{
  const Task   *task   = data;
  OraclePixel   pixel  = oracle_read (&task->result->source, GPUF_BORDER_CLAMP, x, y);
  const gdouble tone   = *oracle_cell (task->tones, x, y);
  gdouble       change = 0.0, room = 1.0, shares[3];

  if (! pixel.is_present)
    return;

  for (const Scale *scale = task->scales; scale < task->scales + 2; scale++)
    if (scale->gain != 0.0)
      change += scale->gain *
                (get_wide_detail (scale, x, y, tone) - get_fine_detail (task, scale, x, y, tone));

  for (gint c = 0; c < 3; c++)
    {
      const gdouble color = CLAMP (pixel.colors[c], 0.0, 1.0);

      shares[c] = (color + 0.15) / (tone + 0.15);
      room = fmin (room, (change > 0.0 ? 254.0 / 255.0 - color : color - 1.0 / 255.0) / shares[c]);
    }

  for (gint c = 0; c < 3 && room > 0.0; c++)
    pixel.colors[c] += shares[c] * change * room / hypot (room, change);

  oracle_expect_colors (task->result, x, y, pixel.colors, oracle_doubt (1.0));
}

static void
compute (OracleResult *result)
{
  const gdouble side    = fmin (sqrt ((gdouble) oracle_n_pixels (result)), 12000.0);
  const gint    steps[] = { MAX ((gint) side / 64, 8), MAX ((gint) side / 256, 3) };
  const gdouble clarity = oracle_number (result, "clarity"),
                texture = oracle_number (result, "texture");
  g_autoptr (GPtrArray) planes =
      g_ptr_array_new_with_free_func ((GDestroyNotify) oracle_cells_free);
  Task task = { .result = result, .tones = oracle_cells_new (&result->source, 1, 0) };

  g_ptr_array_add (planes, task.tones);
  task.tones->border = result->border == GPUF_BORDER_WRAP ? GPUF_BORDER_WRAP : GPUF_BORDER_MIRROR;
  oracle_for_each_place (&task.tones->rect, read_tone, &task);

  for (gint i = 0; i < 4; i++)
    task.heights[i] = exp (-i * i / (2.0 * pow (CLAMP (side / 1200.0, 1.0, 3.0), 2.0)));

  task.scales[0].gain = clarity < 0.0 ? 0.8 * clarity : 1.5 * clarity;
  task.scales[1].gain =
      (texture < 0.0 ? 1.0 : 1.25) * texture * (clarity < 0.0 ? 1.0 + 0.8 * clarity : 1.0);

  for (gint i = 0; i < 2; i++)
    {
      Scale *scale = &task.scales[i];

      if (scale->gain == 0.0)
        continue;

      scale->tones = task.tones;
      scale->range = i == 0 ? 0.38 : 0.2;
      for (gint k = 0; k < N_TONES; k++)
        g_ptr_array_add (planes, scale->pulls[k] = oracle_cells_new (&result->source, steps[i], 8));
      oracle_for_each_place (&scale->pulls[0]->rect, gather_cell, scale);
      for (gint k = 0; k < N_TONES; k++)
        oracle_cells_blur (scale->pulls[k], 1.5);
    }

  if (clarity != 0.0 || texture != 0.0)
    oracle_for_each_place (&result->region, expect_pixel, &task);
}

const OracleFilter oracle_local_contrast = {
  .name              = "local-contrast",
  .params            = params,
  .keeps_alpha       = TRUE,
  .keeps_flat_images = TRUE,
  .taps              = 200,
  .compute           = compute,
};
