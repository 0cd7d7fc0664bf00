/* The map of a page's fills. Regions are found by passing labels on until nothing changes. */

#include "tests/oracle/oracle-page.h"

/* The steps of the search, each a number for every cell. */
enum
{
  DARKEST,
  BRIGHTEST,
  TOTAL,
  HAS_GAP,
  WRITING,
  EDGE,
  LABEL,
  WET,
  THIN,
  FILL,
  SPARE,
  N_MARKS
};

typedef struct
{
  OraclePage *page;
  gint       *marks[N_MARKS];
  gboolean    keeps_written_fills;
} Search;

#define FOR_EACH_CELL(page)                                                                        \
  for (gint y = 0; y < (page)->height; y++)                                                        \
    for (gint x = 0; x < (page)->width; x++)

#define FOR_EACH_SIDE()                                                                            \
  for (gint side = 0, dx = 1, dy = 0, was = 0; side < 4; side++, was = dx, dx = -dy, dy = was)

static gboolean
is_inside (const OraclePage *page, gint x, gint y)
{
  return x >= 0 && x < page->width && y >= 0 && y < page->height;
}

static gint
index_of (const OraclePage *page, gint x, gint y)
{
  return CLAMP (y, 0, page->height - 1) * page->width + CLAMP (x, 0, page->width - 1);
}

static gint *
mark (const Search *search, gint which, gint x, gint y)
{
  return &search->marks[which][index_of (search->page, x, y)];
}

static gint *
light_of (const OraclePage *page, gint x, gint y)
{
  return page->cells[index_of (page, x, y)].light;
}

gboolean
oracle_read_levels (const OracleResult *result, gint x, gint y, gint *levels)
{
  const OraclePixel pixel     = oracle_read_guide (&result->source, result->border, x, y);
  const gboolean    is_linear = oracle_is (result, "encoding", "linear");

  for (gint c = 0; c < 3; c++)
    levels[c] =
        pixel.is_present *
        (gint) (255.0 * (is_linear ? oracle_tone (pixel.colors[c]) : pixel.colors[c]) + 0.50196);

  return pixel.is_present;
}

/* Of 16 samples. */
static gint
third_greatest (gint levels[16][3], gint color)
{
  gint best = 0;

  for (gint i = 0; i < 16; i++)
    {
      gint count = 0;

      for (gint j = 0; j < 16; j++)
        count += levels[j][color] >= levels[i][color];
      best = count >= 3 ? MAX (best, levels[i][color]) : best;
    }

  return best;
}

static void
read_cell (const OracleResult *result, const Search *search, gint x, gint y)
{
  const OraclePage *page = search->page;
  gint              levels[16][3], least = 765, most = 0, total = 0;
  gboolean          is_whole = TRUE;

  for (gint i = 0; i < 16; i++)
    {
      const gint column = 4 * x + i % 4, row = 4 * y + i / 4;

      is_whole &= oracle_read_levels (
          result, (gint) ((column + 0.5) * result->source.width / (4 * page->width)),
          (gint) ((row + 0.5) * result->source.height / (4 * page->height)), levels[i]);
    }

  for (gint i = 0; i < 16; i++)
    {
      for (gint c = 0; c < 3 && page->is_inverted; c++)
        levels[i][c] = is_whole * (255 - levels[i][c]);

      least = MIN (least, levels[i][0] + levels[i][1] + levels[i][2]);
      most  = MAX (most, levels[i][0] + levels[i][1] + levels[i][2]);
      total += levels[i][0] + levels[i][1] + levels[i][2];
    }

  for (gint c = 0; c < 3; c++)
    light_of (page, x, y)[c] = third_greatest (levels, c);
  *mark (search, DARKEST, x, y) = least;
  *mark (search, HAS_GAP, x, y) = ! is_whole;

  *mark (search, BRIGHTEST, x, y) = most;
  *mark (search, TOTAL, x, y)     = total;
  *mark (search, WRITING, x, y)   = is_whole && 3 * total > 16 * (least + 2 * most + 36);
}

static gboolean
has_light_writing (const Search *search)
{
  gint votes[3] = { 0 }, n_dim = 0;

  FOR_EACH_CELL (search->page)
    {
      const gint least = *mark (search, DARKEST, x, y), most = *mark (search, BRIGHTEST, x, y);
      gint       lean = 200 * (least + most);

      if (*mark (search, HAS_GAP, x, y))
        continue;

      for (gint i = 0; i < 25; i++)
        lean -= *mark (search, TOTAL, x + i % 5 - 2, y + i / 5 - 2);

      votes[CLAMP (lean, -1, 1) + 1] += most > least + 72;
      n_dim += *mark (search, TOTAL, x, y) < 4800;
    }

  return votes[2] > 2 * votes[0] &&
         votes[2] >= (n_dim > search->page->width * search->page->height / 2 ? 3 : 32);
}

/* Whether the cell is sharply darker than the one at (dx, dy) from it. */
static gboolean
has_cliff (const OraclePage *page, gint x, gint y, gint dx, gint dy)
{
  for (gint c = 0; c < 3 && is_inside (page, x + dx, y + dy); c++)
    {
      gdouble rises[3];

      for (gint k = -1; k <= 1; k++)
        rises[k + 1] = log (light_of (page, x + (k + 1) * dx, y + (k + 1) * dy)[c] + 12.0) -
                       log (light_of (page, x + k * dx, y + k * dy)[c] + 12.0);

      if (rises[1] > 0.08 && (rises[1] > 4.0 * fabs (rises[0]) || rises[1] > 4.0 * fabs (rises[2])))
        return TRUE;
    }

  return FALSE;
}

static gboolean
is_near (const Search *search, gint which, gint x, gint y, gint reach)
{
  for (gint j = -reach; j <= reach; j++)
    for (gint i = -reach; i <= reach; i++)
      if (*mark (search, which, x + i, y + j))
        return TRUE;

  return FALSE;
}

/* Each cell that is not near a mark gets one more than the first index of its region; others 0. */
static void
label_away_from (const Search *search, gint which, gint reach)
{
  FOR_EACH_CELL (search->page)
    *mark (search, LABEL, x, y) =
        is_near (search, which, x, y, reach) ? 0 : index_of (search->page, x, y) + 1;

  for (gboolean changed = TRUE; changed;)
    {
      changed = FALSE;
      FOR_EACH_CELL (search->page)
        FOR_EACH_SIDE ()
          {
            const gint other = *mark (search, LABEL, x + dx, y + dy);

            if (other > 0 && other < *mark (search, LABEL, x, y))
              {
                *mark (search, LABEL, x, y) = other;
                changed                     = TRUE;
              }
          }
    }
}

/* Returns its label, or 0. */
static gint
choose_sheet (const Search *search)
{
  OraclePage         *page   = search->page;
  const gint          count  = page->width * page->height;
  g_autofree gdouble *scores = g_new0 (gdouble, count + 1);
  gint                sheet = 0, size = 0;
  gdouble             sums[3] = { 0 };

  for (gint i = 0; i < count; i++)
    scores[search->marks[LABEL][i]] +=
        pow (page->cells[i].light[0] + page->cells[i].light[1] + page->cells[i].light[2], 2.0) *
        (search->marks[WRITING][i] ? 11.0 : 1.0);

  for (gint i = 0; i < count; i++)
    if (search->marks[LABEL][i] == i + 1 && (sheet == 0 || scores[i + 1] > scores[sheet]))
      sheet = i + 1;

  for (gint i = 0; i < count && sheet > 0; i++)
    if (search->marks[LABEL][i] == sheet)
      {
        size++;
        for (gint c = 0; c < 3; c++)
          sums[c] += page->cells[i].light[c];
      }

  for (gint c = 0; c < 3; c++)
    page->paper[c] = size > 0 ? sums[c] / size : 255.0;

  return sheet;
}

static gboolean
is_on_rim (const OraclePage *page, gint x, gint y)
{
  return x == 0 || y == 0 || x == page->width - 1 || y == page->height - 1;
}

static gboolean
is_like_paper (const OraclePage *page, gint x, gint y, gdouble darkest)
{
  gdouble shares[3], most;

  for (gint c = 0; c < 3; c++)
    shares[c] = (light_of (page, x, y)[c] + 4.0) / (page->paper[c] + 4.0);

  most = fmax (fmax (shares[0], shares[1]), shares[2]);
  return most > darkest && fmin (fmin (shares[0], shares[1]), shares[2]) > 0.55 * most;
}

static void
wet_paper (const Search *search, gint sheet)
{
  const OraclePage    *page      = search->page;
  g_autofree gboolean *is_seeded = g_new0 (gboolean, page->width * page->height + 1);

  is_seeded[sheet] = TRUE;
  FOR_EACH_CELL (page)
    if (is_on_rim (page, x, y) && is_like_paper (page, x, y, 0.35))
      is_seeded[*mark (search, LABEL, x, y)] = *mark (search, WET, x, y) = TRUE;

  /* The number is the step at which a cell got wet. */
  is_seeded[0] = FALSE;
  FOR_EACH_CELL (page)
    *mark (search, WET, x, y) |= is_seeded[*mark (search, LABEL, x, y)];

  for (gint step = 1; step <= 6; step++)
    FOR_EACH_CELL (page)
      FOR_EACH_SIDE ()
        if (! *mark (search, WET, x, y) && *mark (search, WET, x + dx, y + dy) == step &&
            ! has_cliff (page, x, y, dx, dy))
          *mark (search, WET, x, y) = step + 1;
}

typedef struct
{
  gint shores;
  gint cliffs;
  gint rims;
  gint writing;
  gint shaded_writing;
} Region;

static void
judge_shores (const Search *search)
{
  const OraclePage  *page    = search->page;
  g_autofree Region *regions = g_new0 (Region, page->width * page->height + 1);

  FOR_EACH_CELL (page)
    *mark (search, SPARE, x, y) = ! is_near (search, WET, x, y, 1);
  FOR_EACH_CELL (page)
    *mark (search, THIN, x, y) = ! is_near (search, SPARE, x, y, 1);
  label_away_from (search, THIN, 0);

  FOR_EACH_CELL (page)
    FOR_EACH_SIDE ()
      if (! *mark (search, THIN, x, y) && *mark (search, THIN, x + dx, y + dy))
        {
          regions[*mark (search, LABEL, x, y)].shores++;
          regions[*mark (search, LABEL, x, y)].cliffs += has_cliff (page, x, y, dx, dy);
        }

  FOR_EACH_CELL (page)
    {
      Region *region = &regions[*mark (search, LABEL, x, y)];

      const gint    *light  = light_of (page, x, y);
      const gboolean counts = *mark (search, WRITING, x, y) &&
                              light[0] + light[1] + light[2] <
                                  0.75 * (page->paper[0] + page->paper[1] + page->paper[2]);

      region->rims += is_on_rim (page, x, y);
      region->writing += counts;
      region->shaded_writing += counts && is_like_paper (page, x, y, 0.0);
    }

  FOR_EACH_CELL (page)
    {
      const Region *region = &regions[*mark (search, LABEL, x, y)];

      *mark (search, FILL, x, y) = region->cliffs > 0.7 * region->shores &&
                                   (region->rims == 0 || region->shaded_writing < 4) &&
                                   (search->keeps_written_fills || region->writing < 4);
    }
}

/* The number of steps to the nearest cell whose mark is the value, or a great many. */
static gint
measure (const Search *search, gint which, gboolean value, gint x, gint y, gint dx, gint dy)
{
  for (gint k = 0; is_inside (search->page, x + k * dx, y + k * dy); k++)
    if (*mark (search, which, x + k * dx, y + k * dy) == value)
      return k;

  return G_MAXINT16;
}

static void
bridge (const Search *search, gint from, gint to, gint dx, gint dy)
{
  FOR_EACH_CELL (search->page)
    *mark (search, to, x, y) =
        measure (search, from, TRUE, x, y, dx, dy) + measure (search, from, TRUE, x, y, -dx, -dy) <=
        11;
}

/* Of up to three cells in a row outside the fills, the first within 5% of the brightest. */
static gint
count_inked (const Search *search, gint x, gint y, gint dx, gint dy)
{
  gint totals[3] = { 0 }, count = 0;

  for (gint k = 0; k < MIN (3, measure (search, FILL, TRUE, x, y, dx, dy)); k++)
    for (gint c = 0; c < 3; c++)
      totals[k] += light_of (search->page, x + k * dx, y + k * dy)[c];

  while (20 * totals[count] < 19 * MAX (totals[0], MAX (totals[1], totals[2])))
    count++;

  return count;
}

static void
light_fill (const Search *search, gint x, gint y)
{
  OraclePage *page    = search->page;
  gdouble     sums[3] = { 0 }, total = 0.0;

  FOR_EACH_SIDE ()
    {
      gint k = measure (search, FILL, FALSE, x, y, dx, dy);

      if (k == G_MAXINT16)
        continue;

      k += count_inked (search, x + k * dx, y + k * dy, dx, dy);
      total += 1.0 / k;
      for (gint c = 0; c < 3; c++)
        sums[c] += light_of (page, x + k * dx, y + k * dy)[c] / (gdouble) k;
    }

  page->cells[index_of (page, x, y)].is_fill = TRUE;
  for (gint c = 0; c < 3; c++)
    light_of (page, x, y)[c] =
        (gint) floor (0.500001 + (total > 0.0 ? sums[c] / total : page->paper[c]));
}

static void
find_fills (const Search *search)
{
  gint sheet;

  FOR_EACH_CELL (search->page)
    FOR_EACH_SIDE ()
      if (has_cliff (search->page, x, y, dx, dy))
        {
          *mark (search, EDGE, x, y)    = TRUE;
          *mark (search, WRITING, x, y) = *mark (search, WRITING, x + dx, y + dy) = FALSE;
        }

  label_away_from (search, EDGE, 2);
  sheet = choose_sheet (search);
  if (sheet == 0)
    return;

  wet_paper (search, sheet);
  judge_shores (search);
  bridge (search, FILL, THIN, 1, 0);
  bridge (search, THIN, SPARE, 0, 1);

  FOR_EACH_CELL (search->page)
    *mark (search, FILL, x, y) = is_near (search, SPARE, x, y, 2);
  FOR_EACH_CELL (search->page)
    if (*mark (search, FILL, x, y))
      light_fill (search, x, y);
}

static void
find_ink (const Search *search)
{
  OraclePage *page          = search->page;
  g_autoptr (GArray) shares = g_array_new (FALSE, FALSE, sizeof (gdouble));

  FOR_EACH_CELL (page)
    {
      const gint   *light = light_of (page, x, y);
      const gdouble share =
          (gdouble) *mark (search, DARKEST, x, y) / (light[0] + light[1] + light[2]);

      if (share < 0.8 && *mark (search, DARKEST, x, y) + 72 < light[0] + light[1] + light[2] &&
          ! *mark (search, HAS_GAP, x, y) && ! *mark (search, FILL, x, y))
        g_array_append_val (shares, share);
    }

  page->has_marks = shares->len >= 32;
  page->ink       = page->has_marks ? oracle_quantile (shares, 0.25) : 0.0;
}

OraclePage *
oracle_page_new (const OracleResult *result, gboolean keeps_written_fills)
{
  const gdouble    pitch  = fmax (sqrt ((gdouble) oracle_n_pixels (result)) / 80.0, 4.0);
  const gint       width  = (gint) fmin (fmax (result->source.width / pitch, 1.0), 320.0);
  const gint       height = (gint) fmin (fmax (result->source.height / pitch, 1.0), 320.0);
  const gsize      count  = (gsize) width * height;
  g_autofree gint *marks  = g_new0 (gint, N_MARKS * count);
  OraclePage      *page   = g_new0 (OraclePage, 1);
  Search           search = { .page = page, .keeps_written_fills = keeps_written_fills };

  *page = (OraclePage){ .width = width, .height = height, .cells = g_new0 (OraclePageCell, count) };
  for (gint i = 0; i < N_MARKS; i++)
    search.marks[i] = marks + i * count;

  FOR_EACH_CELL (page)
    read_cell (result, &search, x, y);

  page->is_inverted = has_light_writing (&search);
  if (page->is_inverted)
    FOR_EACH_CELL (page)
      read_cell (result, &search, x, y);

  find_fills (&search);
  find_ink (&search);

  return page;
}

void
oracle_page_free (OraclePage *page)
{
  g_free (page->cells);
  g_free (page);
}

gdouble
oracle_page_under (const OraclePage *page, const OracleImage *image, gint x, gint y, gdouble *light)
{
  const gdouble across = (x + 0.5) / image->width * page->width - 0.5;
  const gdouble down   = (y + 0.5) / image->height * page->height - 0.5;
  gdouble       fill   = 0.0;

  light[0] = light[1] = light[2] = 0.0;
  for (gint corner = 0; corner < 4; corner++)
    {
      const gint    i = (gint) floor (across) + corner % 2, j = (gint) floor (down) + corner / 2;
      const gdouble weight = (1.0 - fabs (across - i)) * (1.0 - fabs (down - j));

      fill += weight * page->cells[index_of (page, i, j)].is_fill;
      for (gint c = 0; c < 3; c++)
        light[c] += weight * light_of (page, i, j)[c];
    }

  return fill;
}
