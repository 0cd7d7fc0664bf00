/* The page divided by its bare paper, as the manual defines that. */

#include "tests/oracle/oracle-filter.h"

/* How near a half an 8-bit value must be for either rounding to be right. Quotients of small
 * integers often lie exactly on one, and the stretch magnifies their error.
 */
#define NEAR_TIE 2e-4

static const OracleParam params[] = {
  { .name = "radius", .minimum = 0, .maximum = 1500, .default_value = 0 },
  { .name = "white-point", .minimum = 1, .maximum = 255, .default_value = 235 },
  { .name = "black-point", .minimum = 0, .maximum = 254, .default_value = 0 },
  { .name = "keep-color", .default_value = 1, .choices = ORACLE_BOOLEAN },
  { 0 },
};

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

static gdouble *
find_paper (const OracleResult *result, gint color, gint radius)
{
  const OracleImage  *source = &result->source;
  const gint          width = source->width, height = source->height;
  const gssize        pitch   = width + 4;
  g_autofree gdouble *padded  = g_new0 (gdouble, pitch * (height + 4));
  gdouble            *paper   = g_new0 (gdouble, oracle_n_pixels (result));
  Lines               columns = { paper, result->border, radius, height, width, 1 };
  Lines               rows    = { paper, result->border, radius, width, 1, width };

  for (gint y = 0; y < height + 4; y++)
    for (gint x = 0; x < width + 4; x++)
      {
        const gint    from_x = oracle_border (result->border, x - 2, width);
        const gint    from_y = oracle_border (result->border, y - 2, height);
        const gdouble sample = oracle_image_sample (source, from_x, from_y, color);

        if (oracle_image_alpha (source, from_x, from_y) > 0.0 && isfinite (sample))
          padded[y * pitch + x] = sample;
      }

  for (gint y = 0; y < height; y++)
    for (gint x = 0; x < width; x++)
      paper[oracle_pixel (result, x, y)] = open_pixel (&padded[(y + 2) * pitch + x + 2], pitch);

  oracle_for_each_line (width, close_line, &columns);
  oracle_for_each_line (height, close_line, &rows);

  return paper;
}

typedef struct
{
  gdouble  unit; /* white, in the type */
  gdouble  dark[2];
  gdouble  vivid[2];
  gdouble  black;
  gdouble  stretch;
  gboolean to_grey;
  gdouble *paper[3];
} Cleaning;

static gdouble
how_far_between (const gdouble bounds[2], gdouble value)
{
  return CLAMP ((value - bounds[0]) / (bounds[1] - bounds[0]), 0.0, 1.0);
}

static void
expect_pixel (OracleResult *result, const Cleaning *cleaning, gint x, gint y)
{
  const gsize pixel     = oracle_pixel (result, x, y);
  const gint  colors    = oracle_image_colors (&result->source) == 1 ? 1 : 3;
  gdouble     brightest = 0.0, darkest = INFINITY, magnitude = cleaning->unit;
  gdouble     values[3] = { 0 }, share, luma;

  for (gint c = 0; c < colors; c++)
    {
      g_assert (cleaning->paper[c] != NULL);
      brightest = MAX (brightest, cleaning->paper[c][pixel]);
      darkest   = MIN (darkest, cleaning->paper[c][pixel]);
    }

  share = how_far_between (cleaning->dark, brightest);
  if (share > 0.0)
    share *= how_far_between (cleaning->vivid, darkest / brightest);

  for (gint c = 0; c < colors; c++)
    {
      const gdouble sample = oracle_image_sample (&result->source, x, y, c);
      const gdouble paper  = MAX (cleaning->paper[c][pixel], cleaning->vivid[1] * brightest);

      values[c] =
          share > 0.0 ? (1.0 - share) * sample + share * sample / paper * cleaning->unit : sample;
      magnitude =
          isfinite (sample) ? MAX (magnitude, MAX (fabs (sample), fabs (values[c]))) : INFINITY;
    }

  luma = (299.0 * values[0] + 587.0 * values[1] + 114.0 * values[2]) / 1000.0;

  for (gint c = 0; c < colors; c++)
    {
      const gdouble value =
          ((cleaning->to_grey ? luma : values[c]) - cleaning->black) * cleaning->stretch;
      gdouble tolerance = oracle_tolerance (result, magnitude, cleaning->stretch);

      /* Any other tolerance than 1 keeps a sample out of the count of unequal ones. */
      if (result->source.format.type == GPUF_TYPE_U8 &&
          fabs (value - floor (value) - 0.5) < NEAR_TIE * cleaning->stretch)
        tolerance = 1.5;

      oracle_expect (result, pixel, c, value, tolerance);
    }
}

static gint
get_radius (const OracleResult *result)
{
  const gdouble picked = ceil (sqrt ((gdouble) oracle_n_pixels (result)) / 20.0);
  const gdouble given  = oracle_number (result, "radius");

  return (gint) (given > 0.0 ? given : CLAMP (picked, 16.0, 1500.0));
}

static void
compute (OracleResult *result)
{
  const GpufRect *region = &result->region;
  const gint      colors = oracle_image_colors (&result->source);
  const gdouble   unit   = oracle_white (result->source.format.type);
  const gdouble   gamma  = oracle_is (result, "encoding", "linear") ? 2.2 : 1.0;
  const gdouble   white  = oracle_levels (result, "white-point");
  const gdouble   black  = MIN (oracle_levels (result, "black-point"), white - unit / 255.0);

  Cleaning cleaning = {
    .unit    = unit,
    .dark    = { unit * pow (40.0 / 255.0, gamma), unit * pow (64.0 / 255.0, gamma) },
    .vivid   = { pow (0.2, gamma), pow (0.4, gamma) },
    .black   = black,
    .stretch = unit / (white - black),
    .to_grey = colors == 3 && oracle_is (result, "keep-color", "false"),
  };

  for (gint c = 0; c < colors; c++)
    cleaning.paper[c] = find_paper (result, c, get_radius (result));

  for (gint y = region->y; y < region->y + region->height; y++)
    for (gint x = region->x; x < region->x + region->width; x++)
      if (oracle_image_alpha (&result->source, x, y) > 0.0)
        expect_pixel (result, &cleaning, x, y);

  for (gint c = 0; c < colors; c++)
    g_free (cleaning.paper[c]);
}

const OracleFilter oracle_clean_scan = {
  .name        = "clean-scan",
  .params      = params,
  .keeps_alpha = TRUE,
  .compute     = compute,
};
