/* Print has a sharp edge nearly all round. A shadow has a soft one somewhere, or comes in from the
 * picture's edge. So the paper is flooded up to the sharp edges, and what stays dry is a fill if
 * most of its shore is sharp.
 */

#include "gpu/primitives/page/fills.h"

#include <math.h>
#include <string.h>

/* Added to a level before its logarithm is taken, so that noise in deep shadows is no edge. */
#define NOISE_FLOOR 12.0

/* A sharp drop in that logarithm is at least this, and so many times the gentler of its neighbours.
 */
#define LEAST_DROP 0.08
#define SHARPNESS  4.0

/* In cells. The flood keeps this far from sharp edges, so that it cannot leak into a photo where
 * that has a white spot on its edge. It then creeps so many steps further.
 */
#define CLEARANCE   2
#define CREEP_STEPS 6

/* A shadow leaves this much of the paper's brightest colour, and of that in each of the others. */
#define DEEPEST_SHADOW 0.35
#define SHADOW_TINT    0.55

#define SHARP_SHORE    0.7
#define CLEARLY_DARKER 0.75

/* A cell with writing counts this much more in choosing the sheet, which may lie on a white table.
 */
#define WRITING_WEIGHT 10.0

/* In cells. */
#define LEAST_WRITING 4

/* In cells, each way: bays narrower than twice this belong to their picture. */
#define BAY 5

/* A cell that is this much darker than one of the next few is mostly a letter, not paper. */
#define INKED_PERCENT 95
#define LOOK_AHEAD    2

#define N_DIRECTIONS 4

/* Opposite directions differ in their last bit. */
static const gint steps[N_DIRECTIONS][2] = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } };

typedef guint8 Mask[GPUF_MAX_MAP_CELLS];

typedef struct
{
  GpufMap *map;
  gint     count;
  gint     neighbors[GPUF_MAX_MAP_CELLS][N_DIRECTIONS]; /* beyond an edge, the cell itself */
  Mask     drops; /* a bit for each direction in which the next cell is sharply darker */
  gint     region[GPUF_MAX_MAP_CELLS];
} Land;

static void
link_cells (Land *land)
{
  const gint width = land->map->width, height = land->map->height;

  for (gint i = 0; i < land->count; i++)
    for (gint d = 0; d < N_DIRECTIONS; d++)
      land->neighbors[i][d] = CLAMP (i / width + steps[d][1], 0, height - 1) * width +
                              CLAMP (i % width + steps[d][0], 0, width - 1);
}

static void
find_drops (Land *land)
{
  const GpufMap *map = land->map;
  gdouble        logs[256];

  for (gint level = 0; level < 256; level++)
    logs[level] = log (level + NOISE_FLOOR);

  for (gint i = 0; i < land->count; i++)
    for (gint d = 0; d < N_DIRECTIONS; d++)
      {
        const gint before = land->neighbors[i][d ^ 1], next = land->neighbors[i][d];
        const gint after = land->neighbors[next][d];

        for (gint c = 0; c < 3; c++)
          {
            const gdouble high = logs[map->cells[i][c]], low = logs[map->cells[next][c]];
            const gdouble gentler = MIN (fabs (logs[map->cells[before][c]] - high),
                                         fabs (low - logs[map->cells[after][c]]));

            if (high - low > MAX (LEAST_DROP, SHARPNESS * gentler))
              land->drops[i] |= 1 << d;
          }
      }
}

static gboolean
is_below_drop (const Land *land, gint cell, gint direction)
{
  const gint from = land->neighbors[cell][direction];

  return from != cell && (land->drops[from] >> (direction ^ 1) & 1);
}

/* A dark mark on an even ground, as a photo seldom has. */
static gboolean
has_writing (const Land *land, gint cell)
{
  gboolean is_even = land->drops[cell] == 0;

  for (gint d = 0; d < N_DIRECTIONS; d++)
    is_even &= ! is_below_drop (land, cell, d);

  return is_even && land->map->cells[cell][3];
}

/* Cells within a square's reach of one that has the value take it. Beyond the edges there are none.
 */
static void
spread (const Land *land, Mask mask, guint8 value, gint reach)
{
  Mask before;

  for (gint pass = 0; pass < 2 * reach; pass++)
    {
      const gint d = pass % 2 * 2;

      memcpy (before, mask, (gsize) land->count);
      for (gint i = 0; i < land->count; i++)
        if (before[land->neighbors[i][d]] == value || before[land->neighbors[i][d + 1]] == value)
          mask[i] = value;
    }
}

/* Takes the region around a cell out of the mask, lists it in the land, and returns its size. */
static gint
take_region (Land *land, Mask mask, gint start)
{
  gint size = 0;

  if (mask[start])
    land->region[size++] = start;
  mask[start] = FALSE;

  for (gint i = 0; i < size; i++)
    for (gint d = 0; d < N_DIRECTIONS; d++)
      {
        const gint next = land->neighbors[land->region[i]][d];

        if (mask[next])
          land->region[size++] = next;
        mask[next] = FALSE;
      }

  return size;
}

/* The region that is largest and brightest is paper. Gives its colour, and returns one of its
 * cells, or -1. */
static gint
find_sheet (Land *land, const Mask open, gdouble *paper)
{
  Mask    left;
  gdouble best  = -1.0;
  gint    sheet = -1;

  memcpy (left, open, sizeof left);
  for (gint start = 0; start < land->count; start++)
    {
      const gint size    = take_region (land, left, start);
      gdouble    sums[3] = { 0 }, score = 0.0;

      for (gint i = 0; i < size; i++)
        {
          const guint8 *cell       = land->map->cells[land->region[i]];
          const gdouble brightness = cell[0] + cell[1] + cell[2];

          score += brightness * brightness *
                   (1.0 + WRITING_WEIGHT * has_writing (land, land->region[i]));
          for (gint c = 0; c < 3; c++)
            sums[c] += cell[c];
        }

      if (size > 0 && score > best)
        {
          best  = score;
          sheet = start;
          for (gint c = 0; c < 3; c++)
            paper[c] = sums[c] / size;
        }
    }

  return sheet;
}

static gboolean
is_at_edge (const Land *land, gint cell)
{
  for (gint d = 0; d < N_DIRECTIONS; d++)
    if (land->neighbors[cell][d] == cell)
      return TRUE;

  return FALSE;
}

static gboolean
may_be_shadow (const Land *land, gint cell, const gdouble *paper, gdouble deepest)
{
  gdouble least = INFINITY, most = 0.0;

  for (gint c = 0; c < 3; c++)
    {
      const gdouble share = (land->map->cells[cell][c] + 4.0) / (paper[c] + 4.0);

      least = MIN (least, share);
      most  = MAX (most, share);
    }

  return most > deepest && least > SHADOW_TINT * most;
}

static void
creep (const Land *land, Mask dry)
{
  Mask before;

  memcpy (before, dry, sizeof before);
  for (gint i = 0; i < land->count; i++)
    for (gint d = 0; dry[i] && d < N_DIRECTIONS; d++)
      dry[i] = before[land->neighbors[i][d]] || is_below_drop (land, i, d);
}

/* Gives the paper's colour too. Where edges are everywhere, nothing is dry. */
static void
flood (Land *land, Mask dry, gdouble *paper)
{
  Mask open = { 0 };
  gint sheet;

  for (gint i = 0; i < land->count; i++)
    {
      open[i] = TRUE;
      for (gint d = 0; d < N_DIRECTIONS; d++)
        open[i] &= ! is_below_drop (land, i, d);
    }
  spread (land, open, FALSE, CLEARANCE);

  sheet = find_sheet (land, open, paper);
  if (sheet < 0)
    return;

  memset (dry, TRUE, (gsize) land->count);
  for (gint i = 0; i < land->count; i++)
    if (i == sheet || (is_at_edge (land, i) && may_be_shadow (land, i, paper, DEEPEST_SHADOW)))
      {
        dry[i] = FALSE;
        for (gint size = take_region (land, open, i); size > 0; size--)
          dry[land->region[size - 1]] = FALSE;
      }

  for (gint i = 0; i < CREEP_STEPS; i++)
    creep (land, dry);
}

/* Bold print stays dry, and so joins a fill beside it. Its own ground is still paper. */
static gboolean
is_darker_than_paper (const Land *land, gint cell, const gdouble *paper)
{
  const guint8 *levels = land->map->cells[cell];

  return levels[0] + levels[1] + levels[2] < CLEARLY_DARKER * (paper[0] + paper[1] + paper[2]);
}

/* Of the land's region. One that runs off the edge with writing on shaded paper is a shadow,
 * however deep or sharp, and may have come by way of a table.
 */
static gboolean
is_fill (const Land *land, gint size, const Mask dry, const gdouble *paper, GpufFillsWanted wanted)
{
  gint     shore = 0, sharp = 0, written = 0, shaded = 0;
  gboolean runs_off = FALSE;

  for (gint i = 0; i < size; i++)
    {
      const gint cell = land->region[i];

      runs_off |= is_at_edge (land, cell);
      if (has_writing (land, cell) && is_darker_than_paper (land, cell, paper))
        {
          written++;
          shaded += may_be_shadow (land, cell, paper, 0.0);
        }

      for (gint d = 0; d < N_DIRECTIONS; d++)
        if (! dry[land->neighbors[cell][d]])
          {
            shore++;
            sharp += is_below_drop (land, cell, d);
          }
    }

  return sharp > SHARP_SHORE * shore && ! (runs_off && shaded >= LEAST_WRITING) &&
         (wanted == GPUF_FILLS_ALL || written < LEAST_WRITING);
}

static void
choose_fills (Land *land, const Mask dry, const gdouble *paper, GpufFillsWanted wanted, Mask fills)
{
  Mask left;

  memcpy (left, dry, sizeof left);
  for (gint start = 0; start < land->count; start++)
    {
      const gint     size    = take_region (land, left, start);
      const gboolean verdict = is_fill (land, size, dry, paper, wanted);

      for (gint i = 0; i < size; i++)
        fills[land->region[i]] = (guint8) verdict;
    }
}

/* A bay has a fill within reach on two opposite sides. */
static void
close_bays (const Land *land, Mask fills)
{
  for (gint d = 0; d < N_DIRECTIONS; d += 2)
    for (gint start = 0; start < land->count; start++)
      {
        gint end = land->neighbors[start][d];

        for (gint gap = 0; fills[start] && ! fills[end] && gap < 2 * BAY; gap++)
          end = land->neighbors[end][d];

        for (gint i = start; fills[start] && fills[end] && i != end; i = land->neighbors[i][d])
          fills[i] = TRUE;
      }
}

static gint
get_brightness (const Land *land, gint cell)
{
  const guint8 *levels = land->map->cells[cell];

  return levels[0] + levels[1] + levels[2];
}

/* Steps on from a fill's shore to bare paper. A letter's shade would be carried in as a streak. */
static gint
pass_over_ink (const Land *land, const Mask fills, gint shore, gint direction, gint *distance)
{
  gint brightest = 0;

  for (gint i = 0, at = shore; i <= LOOK_AHEAD && ! fills[at];
       i++, at        = land->neighbors[at][direction])
    brightest = MAX (brightest, get_brightness (land, at));

  for (; 100 * get_brightness (land, shore) < INKED_PERCENT * brightest; (*distance)++)
    shore = land->neighbors[shore][direction];

  return shore;
}

/* From the nearest paper in each direction, so that an even slope of light is met exactly. */
static void
carry_light (const Land *land, const Mask fills, gint cell, const gdouble *paper)
{
  gdouble sums[3] = { 0 }, total = 0.0;

  for (gint d = 0; d < N_DIRECTIONS; d++)
    {
      gint at = cell, distance = 0;

      for (; fills[at] && land->neighbors[at][d] != at; distance++)
        at = land->neighbors[at][d];
      at = pass_over_ink (land, fills, at, d, &distance);

      for (gint c = 0; c < 3 && ! fills[at]; c++)
        sums[c] += (gdouble) land->map->cells[at][c] / distance;
      total += fills[at] ? 0.0 : 1.0 / distance;
    }

  /* A little over a half, so that no rounding error decides a tie. */
  for (gint c = 0; c < 3; c++)
    land->map->cells[cell][c] = (guint8) ((total > 0.0 ? sums[c] / total : paper[c]) + 0.500001);
}

gdouble
gpuf_fills_find (GpufMap *map, GpufFillsWanted wanted)
{
  g_autofree Land *land = g_new0 (Land, 1);
  Mask             dry = { 0 }, fills = { 0 };
  gdouble          paper[3] = { 255.0, 255.0, 255.0 };

  land->map   = map;
  land->count = map->width * map->height;
  link_cells (land);
  find_drops (land);
  flood (land, dry, paper);

  /* What is thinner than this is ink to the closing, which follows it more exactly. */
  spread (land, dry, FALSE, 1);
  spread (land, dry, TRUE, 1);

  choose_fills (land, dry, paper, wanted, fills);
  close_bays (land, fills);

  /* A cell that is partly paper looks like paper. */
  spread (land, fills, TRUE, 2);

  for (gint i = 0; i < land->count; i++)
    {
      map->cells[i][3] = fills[i] ? 255 : 0;
      if (fills[i])
        carry_light (land, fills, i, paper);
    }

  return MAX (MAX (paper[0], paper[1]), paper[2]);
}
