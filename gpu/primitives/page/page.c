#include "gpu/primitives/page/page.h"

#include "gpu/primitives/pixels/patch.h"

/* Four cells are about the widest mark that gpuf_paper_pick_radius() takes for ink. */
#define CELLS_TO_A_SIDE 80
#define MOST_ALONG      320

G_STATIC_ASSERT (CELLS_TO_A_SIDE *CELLS_TO_A_SIDE <= GPUF_MAX_MAP_CELLS);

/* Along each side of a cell. */
#define SAMPLES 4

/* The brightest samples may be noise, so the paper is this one from the top. */
#define PAPER_RANK 3

/* A mark lies so many levels from its cell's mean, beyond twice what lies on the other side. */
#define LEAST_MARK 12

/* Cells with marks, before they tell anything. */
#define ENOUGH_MARKS 32

/* On a ground darker than this level, a few light ones are enough. */
#define DARK_GROUND 100
#define FEW_MARKS   3

/* In cells, each way. */
#define AROUND 2

/* Each of three colours added. */
typedef struct
{
  gint    darkest;
  gint    brightest;
  gdouble mean;
} Range;

typedef struct
{
  guint8   levels[SAMPLES * SAMPLES][3]; /* black where a pixel is left out */
  gboolean has_gap;
  Range    range;
} Cell;

static gint
count_cells (const GpufSurvey *survey, gint length)
{
  const gdouble side = MAX (gpuf_survey_get_side (survey) / CELLS_TO_A_SIDE, SAMPLES);

  return (gint) CLAMP (length / side, 1, MOST_ALONG);
}

static Range
get_range (const Cell *cell)
{
  gint darkest = G_MAXINT, brightest = 0, total = 0;

  for (gint i = 0; i < SAMPLES * SAMPLES; i++)
    {
      const gint sum = cell->levels[i][0] + cell->levels[i][1] + cell->levels[i][2];

      darkest   = MIN (darkest, sum);
      brightest = MAX (brightest, sum);
      total += sum;
    }

  return (Range){ darkest, brightest, (gdouble) total / (SAMPLES * SAMPLES) };
}

static void
read_cells (const GpufSurvey *survey, gboolean is_linear, gint width, gint height, Cell *cells)
{
  const gint count                         = width * SAMPLES;
  gint       columns[MOST_ALONG * SAMPLES] = { 0 };
  gfloat     colors[MOST_ALONG * SAMPLES][3];
  guint8     levels[MOST_ALONG * SAMPLES][3];

  for (gint x = 0; x < count; x++)
    columns[x] = gpuf_survey_spread (survey->width, x, count);

  for (gint y = 0; y < height * SAMPLES; y++)
    {
      Cell *row = &cells[(gsize) (y / SAMPLES) * (gsize) width];

      gpuf_patch_sample_row (survey, gpuf_survey_spread (survey->height, y, height * SAMPLES),
                             columns, count, colors);
      gpuf_patch_to_levels ((const gfloat *) colors, 3 * (gsize) count, is_linear,
                            (guint8 *) levels);

      for (gint x = 0; x < count; x++)
        row[x / SAMPLES].has_gap |= isnan (colors[x][0]) != 0;
      for (gint x = 0; x < count; x += SAMPLES)
        memcpy (row[x / SAMPLES].levels[(gsize) (y % SAMPLES) * SAMPLES], levels[x],
                SAMPLES * sizeof levels[x]);
    }

  for (gint i = 0; i < width * height; i++)
    cells[i].range = get_range (&cells[i]);
}

static gboolean
has_dark_mark (const Cell *cell)
{
  const Range range = cell->range;

  return ! cell->has_gap &&
         range.mean - range.darkest > 2.0 * (range.brightest - range.mean) + 3 * LEAST_MARK;
}

/* Wider than a cell, which a bold stroke may fill. */
static gdouble
get_mean_around (const Cell *cells, const GpufMap *map, gint x, gint y)
{
  gdouble sum = 0.0;

  for (gint j = y - AROUND; j <= y + AROUND; j++)
    for (gint i = x - AROUND; i <= x + AROUND; i++)
      sum += cells[CLAMP (j, 0, map->height - 1) * map->width + CLAMP (i, 0, map->width - 1)]
                 .range.mean;

  return sum / ((2 * AROUND + 1) * (2 * AROUND + 1));
}

/* Writing covers less than its ground does, so the mean lies nearer to that. */
static gboolean
is_light_on_dark (const Cell *cells, const GpufMap *map)
{
  const gint count  = map->width * map->height;
  gint       n_dark = 0, n_light = 0, n_dim = 0;

  for (gint i = 0; i < count; i++)
    if (! cells[i].has_gap)
      {
        const Range range = cells[i].range;

        n_dim += range.mean < 3 * DARK_GROUND;
        if (range.brightest - range.darkest > 6 * LEAST_MARK)
          {
            const gdouble mean = get_mean_around (cells, map, i % map->width, i / map->width);

            n_dark += 2.0 * mean > range.darkest + range.brightest;
            n_light += 2.0 * mean < range.darkest + range.brightest;
          }
      }

  return n_light >= (2 * n_dim > count ? FEW_MARKS : ENOUGH_MARKS) && n_light > 2 * n_dark;
}

static void
invert (Cell *cell)
{
  for (gint i = 0; i < SAMPLES * SAMPLES; i++)
    for (gint c = 0; c < 3; c++)
      cell->levels[i][c] = cell->has_gap ? 0 : 255 - cell->levels[i][c];

  cell->range = get_range (cell);
}

static guint8
get_paper (const Cell *cell, gint color)
{
  guint8 top[PAPER_RANK] = { 0 };

  for (gint i = 0; i < SAMPLES * SAMPLES; i++)
    for (gint rank = 0, level = cell->levels[i][color]; rank < PAPER_RANK; rank++)
      {
        const gint lesser = MIN (top[rank], level);

        top[rank] = (guint8) MAX (top[rank], level);
        level     = lesser;
      }

  return top[PAPER_RANK - 1];
}

static void
measure_ink (const Cell *cells, const GpufMap *map, GpufPage *page)
{
  g_autofree gdouble *shares = g_new (gdouble, GPUF_MAX_MAP_CELLS);
  gsize               count  = 0;

  for (gint i = 0; i < map->width * map->height; i++)
    {
      const gint paper   = map->cells[i][0] + map->cells[i][1] + map->cells[i][2];
      const gint darkest = cells[i].range.darkest;

      if (! cells[i].has_gap && map->cells[i][3] == 0 && 5 * darkest < 4 * paper &&
          paper - darkest > 6 * LEAST_MARK)
        shares[count++] = (gdouble) darkest / paper;
    }

  page->has_marks = count >= ENOUGH_MARKS;
  page->ink       = page->has_marks ? gpuf_survey_quantile (shares, count, 0.25) : 0.0;
}

GpufPage
gpuf_page_survey (const GpufSurvey *survey, gboolean is_linear, GpufFillsWanted wanted,
                  GpufFindings *findings)
{
  GpufMap         *map   = &findings->map;
  GpufPage         page  = { .paper = 1.0 };
  g_autofree Cell *cells = NULL;
  gint             count;

  if (! survey->source)
    return page;

  map->width  = count_cells (survey, survey->width);
  map->height = count_cells (survey, survey->height);
  count       = map->width * map->height;
  cells       = g_new0 (Cell, count);
  read_cells (survey, is_linear, map->width, map->height, cells);

  page.is_light_on_dark = is_light_on_dark (cells, map);
  for (gint i = 0; i < count; i++)
    {
      if (page.is_light_on_dark)
        invert (&cells[i]);
      for (gint c = 0; c < 3; c++)
        map->cells[i][c] = get_paper (&cells[i], c);
      map->cells[i][3] = (guint8) has_dark_mark (&cells[i]);
    }

  page.paper = gpuf_fills_find (map, wanted) / 255.0;
  measure_ink (cells, map, &page);

  return page;
}

GpufPageLight
gpuf_page_fetch_light (GpufRun *run, const GpufFindings *findings, gboolean is_linear)
{
  const GpufMap   *map   = &findings->map;
  const GpufSource cells = { .pixels = map->cells[0],
                             .stride = sizeof map->cells[0] * (gsize) map->width };
  GpufPageLight    light = { .is_linear = is_linear };

  for (gint i = 0; i < map->width * map->height; i++)
    if (map->cells[i][3])
      {
        light.map = gpuf_run_input (run, &cells, &(GpufRect){ 0, 0, map->width, map->height },
                                    gpuf_format (GPUF_TYPE_U8, 4));
        break;
      }

  return light;
}
