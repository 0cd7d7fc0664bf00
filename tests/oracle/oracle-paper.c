/* The bare paper: an opening, and two closings. */

#include "tests/oracle/oracle-page.h"

/* The lines of a plane, along one axis. */
typedef struct
{
  gdouble   *plane;
  GpufBorder border;
  gint       radius;
  gint       length;
  gsize      cell_step;
  gsize      line_step;
} Lines;

/* Each cell becomes the greatest, times -1, of the window that it starts; the last few are spoiled.
 * Done twice, that is a closing. Windows grow by joining two shorter ones.
 */
static void
take_negated_maxima (gdouble *cells, gint count, gint window)
{
  for (gint covered = 1; covered < window;)
    {
      const gint step = MIN (covered, window - covered);

      for (gint i = 0; i + step < count; i++)
        cells[i] = MAX (cells[i], cells[i + step]);
      covered += step;
    }

  for (gint i = 0; i < count; i++)
    cells[i] = -cells[i];
}

static void
close_line (gint line, gpointer data)
{
  const Lines        *lines  = data;
  const gint          count  = lines->length + 2 * lines->radius;
  gdouble            *cells  = lines->plane + line * lines->line_step;
  g_autofree gdouble *padded = g_new0 (gdouble, count);

  for (gint i = 0; i < count; i++)
    padded[i] =
        cells[oracle_border (lines->border, i - lines->radius, lines->length) * lines->cell_step];

  take_negated_maxima (padded, count, lines->radius + 1);
  take_negated_maxima (padded, count - lines->radius, lines->radius + 1);

  for (gint i = 0; i < lines->length; i++)
    cells[i * lines->cell_step] = padded[i];
}

/* The brightest of the 3×3 squares that hold the pixel, each as dark as its darkest. */
static gdouble
open_pixel (const gdouble *middle, gssize pitch)
{
  gdouble brightest = 0.0;

  for (gint square = 0; square < 9; square++)
    {
      const gdouble *corner  = middle - square / 3 * pitch - square % 3;
      gdouble        darkest = INFINITY;

      for (gint y = 0; y < 3; y++)
        for (gint x = 0; x < 3; x++)
          darkest = MIN (darkest, corner[y * pitch + x]);
      brightest = MAX (brightest, darkest);
    }

  return brightest;
}

gint
oracle_pick_paper_radius (const OracleResult *result)
{
  return (gint) fmin (fmax (ceil (sqrt ((gdouble) oracle_n_pixels (result)) / 20.0), 16.0), 1500.0);
}

void
oracle_find_paper (const OracleResult *result, gdouble *plane, gint radius)
{
  const gint       width = result->source.width, height = result->source.height;
  const GpufBorder border =
      result->border == GPUF_BORDER_WRAP ? GPUF_BORDER_WRAP : GPUF_BORDER_MIRROR;
  const gssize        pitch   = width + 4;
  g_autofree gdouble *padded  = g_new0 (gdouble, pitch * (height + 4));
  Lines               columns = { plane, result->border, radius, height, width, 1 };
  Lines               rows    = { plane, result->border, radius, width, 1, width };

  for (gint y = 0; y < height + 4; y++)
    for (gint x = 0; x < width + 4; x++)
      padded[y * pitch + x] = plane[oracle_pixel (result, oracle_border (border, x - 2, width),
                                                  oracle_border (border, y - 2, height))];

  for (gint y = 0; y < height; y++)
    for (gint x = 0; x < width; x++)
      plane[oracle_pixel (result, x, y)] = open_pixel (&padded[(y + 2) * pitch + x + 2], pitch);

  oracle_for_each_line (width, close_line, &columns);
  oracle_for_each_line (height, close_line, &rows);
}
