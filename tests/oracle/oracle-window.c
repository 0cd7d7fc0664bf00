/* Merges the cells of every square window: along rows, then along columns. */

#include "tests/oracle/oracle-filter.h"

#include <string.h>

typedef struct
{
  guint8         *plane;
  gsize           cell_size;
  OracleMergeFunc merge;
  GpufBorder      border;
  gint            radius;
  gint            length;    /* of a line */
  gsize           cell_step; /* bytes between a line's cells */
  gsize           line_step;
} Pass;

typedef struct
{
  const OracleResult *result;
  gdouble            *plane;
} Magnitudes;

/* A window's side is a sum of powers of two, so the window is a row of runs of those lengths. */
static void
merge_line (gint line, gpointer data)
{
  const Pass        *pass    = data;
  const gsize        size    = pass->cell_size;
  const gsize        side    = 2 * (gsize) pass->radius + 1;
  const gsize        padded  = pass->length + side - 1;
  guint8            *cells   = pass->plane + line * pass->line_step;
  g_autofree guint8 *runs    = g_malloc (padded * size);
  g_autofree guint8 *windows = g_malloc (pass->length * size);
  gsize              covered = 1;

  for (gsize i = 0; i < padded; i++)
    {
      const gint at = oracle_border (pass->border, (gint) i - pass->radius, pass->length);

      memcpy (runs + i * size, cells + at * pass->cell_step, size);
    }

  memcpy (windows, runs, pass->length * size);

  for (gsize run = 2; run <= side; run *= 2)
    {
      pass->merge (runs, runs + run / 2 * size, padded - run + 1);

      if (side & run)
        {
          pass->merge (windows, runs + covered * size, pass->length);
          covered += run;
        }
    }

  for (gint i = 0; i < pass->length; i++)
    memcpy (cells + i * pass->cell_step, windows + i * size, size);
}

void
oracle_window_merge (const OracleResult *result, gpointer plane, gsize size, OracleMergeFunc merge,
                     gint radius)
{
  const gint width   = result->source.width;
  const gint height  = result->source.height;
  Pass       rows    = { plane, size, merge, result->border, radius, width, size, width * size };
  Pass       columns = { plane, size, merge, result->border, radius, height, width * size, size };

  oracle_for_each_line (height, merge_line, &rows);
  oracle_for_each_line (width, merge_line, &columns);
}

static void
merge_sums (gpointer into, gconstpointer from, gsize count)
{
  for (gsize i = 0; i < count; i++)
    ((gdouble *) into)[i] += ((const gdouble *) from)[i];
}

static void
merge_wide_sums (gpointer into, gconstpointer from, gsize count)
{
  for (gsize i = 0; i < count; i++)
    ((OracleWide *) into)[i] += ((const OracleWide *) from)[i];
}

static void
merge_maxima (gpointer into, gconstpointer from, gsize count)
{
  gdouble       *a = into;
  const gdouble *b = from;

  for (gsize i = 0; i < count; i++)
    a[i] = MAX (a[i], b[i]);
}

/* Chan's formula, which does not cancel. */
static void
merge_moments (gpointer into, gconstpointer from, gsize count)
{
  OracleMoments       *a = into;
  const OracleMoments *b = from;

  for (gsize i = 0; i < count; i++)
    {
      const gdouble share = b[i].count / (a[i].count + b[i].count);
      const gdouble gap   = b[i].mean - a[i].mean;

      a[i].squared_deviations += b[i].squared_deviations + gap * gap * a[i].count * share;
      a[i].mean += gap * share;
      a[i].count += b[i].count;
    }
}

void
oracle_window_sums (const OracleResult *result, gdouble *plane, gint radius)
{
  oracle_window_merge (result, plane, sizeof *plane, merge_sums, radius);
}

void
oracle_window_wide_sums (const OracleResult *result, OracleWide *plane, gint radius)
{
  oracle_window_merge (result, plane, sizeof *plane, merge_wide_sums, radius);
}

OracleMoments *
oracle_window_moments (const OracleResult *result, const gdouble *plane, gint radius)
{
  OracleMoments *moments = g_new (OracleMoments, oracle_n_pixels (result));

  for (gsize i = 0; i < oracle_n_pixels (result); i++)
    moments[i] = (OracleMoments){ 1.0, plane[i], 0.0 };

  oracle_window_merge (result, moments, sizeof *moments, merge_moments, radius);
  return moments;
}

static void
magnitudes_row (gint y, gpointer data)
{
  const Magnitudes  *task   = data;
  const OracleImage *source = &task->result->source;

  for (gint x = 0; x < source->width; x++)
    {
      const gboolean visible = oracle_image_alpha (source, x, y) != 0.0;
      gdouble        largest = oracle_white (source->format.type);

      for (gint c = 0; visible && c < source->format.channels; c++)
        {
          const gdouble sample = oracle_image_sample (source, x, y, c);

          largest = isnan (sample) ? INFINITY : MAX (largest, fabs (sample));
        }

      task->plane[oracle_pixel (task->result, x, y)] = largest;
    }
}

gdouble *
oracle_window_magnitudes (const OracleResult *result, gint radius)
{
  Magnitudes task = { result, g_new (gdouble, oracle_n_pixels (result)) };

  oracle_for_each_line (result->source.height, magnitudes_row, &task);

  /* No integer is larger than white. */
  if (! oracle_type_is_integer (result->source.format.type))
    oracle_window_merge (result, task.plane, sizeof (gdouble), merge_maxima, radius);

  return task.plane;
}
