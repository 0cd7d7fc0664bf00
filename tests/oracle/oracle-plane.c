/* Borders, threads, and planes of float64. */

#include "tests/oracle/oracle-filter.h"

#define LINES_PER_THREAD 16

typedef struct
{
  OracleLineFunc func;
  gpointer       data;
  gint           count;
  gint           next;
} Lines;

typedef struct
{
  const OracleResult *result;
  gint                channel;
  gdouble            *plane;
} OverWhite;

static gpointer
take_lines (gpointer data)
{
  Lines *lines = data;
  gint   line;

  while ((line = g_atomic_int_add (&lines->next, 1)) < lines->count)
    lines->func (line, lines->data);

  return NULL;
}

void
oracle_for_each_line (gint count, OracleLineFunc func, gpointer data)
{
  const gint n_threads         = MIN ((gint) g_get_num_processors () - 1, count / LINES_PER_THREAD);
  g_autofree GThread **threads = g_new (GThread *, n_threads);
  Lines                lines   = { func, data, count, 0 };

  for (gint i = 0; i < n_threads; i++)
    threads[i] = g_thread_new ("oracle", take_lines, &lines);

  take_lines (&lines);

  for (gint i = 0; i < n_threads; i++)
    g_thread_join (threads[i]);
}

static gint
modulo (gint value, gint period)
{
  return (value % period + period) % period;
}

gint
oracle_border (GpufBorder border, gint coordinate, gint size)
{
  if (border == GPUF_BORDER_CLAMP || size == 1)
    return CLAMP (coordinate, 0, size - 1);

  if (border == GPUF_BORDER_WRAP)
    return modulo (coordinate, size);

  coordinate = modulo (coordinate, 2 * (size - 1));
  return coordinate < size ? coordinate : 2 * (size - 1) - coordinate;
}

static void
over_white_row (gint y, gpointer data)
{
  const OverWhite   *task   = data;
  const OracleImage *source = &task->result->source;

  for (gint x = 0; x < source->width; x++)
    task->plane[oracle_pixel (task->result, x, y)] =
        task->channel == ORACLE_LUMA ? oracle_image_luma (source, x, y)
                                     : oracle_image_over_white (source, x, y, task->channel);
}

gdouble *
oracle_plane_over_white (const OracleResult *result, gint channel)
{
  OverWhite task = { result, channel, g_new (gdouble, oracle_n_pixels (result)) };

  oracle_for_each_line (result->source.height, over_white_row, &task);
  return task.plane;
}

OracleGradient
oracle_plane_sobel (const OracleResult *result, const gdouble *plane, gint x, gint y)
{
  OracleGradient gradient = { 0.0, 0.0 };

  for (gint i = -1; i <= 1; i++)
    {
      const gdouble weight = i == 0 ? 2.0 : 1.0;

      gradient.x += weight * (plane[oracle_pixel (result, x + 1, y + i)] -
                              plane[oracle_pixel (result, x - 1, y + i)]);
      gradient.y += weight * (plane[oracle_pixel (result, x + i, y + 1)] -
                              plane[oracle_pixel (result, x + i, y - 1)]);
    }

  return gradient;
}

void
oracle_plane_limit (const OracleResult *result, gdouble *plane)
{
  for (gsize i = 0; i < oracle_n_pixels (result); i++)
    plane[i] = CLAMP (plane[i], -1e17, 1e17);
}
