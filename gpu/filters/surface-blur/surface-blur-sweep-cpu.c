/* Surface blur of deep data with large windows. A thread sorts a block's neighbours by tone and
 * adds them to a table, from dark to light. As the tone passes each of a pixel's three limits
 * (surface-blur-moments.h), the table gives the moments in its window. Each addition and each
 * look-up touches a bounded number of cells, whatever the radius.
 *
 * A block is no wider than a window, so along each axis a neighbour is in the windows of all the
 * block's pixels, of those from some position on, or of all but those. The positions form a search
 * tree, in which "from here on" is written to at most WRITES cells. That position and each later
 * one reads exactly one of those cells, and an earlier one reads none.
 */

#include "gpu/filters/surface-blur/surface-blur-rows.h"

#include "gpu/filters/surface-blur/surface-blur-moments.h"

/* The most cells written and read along an axis, and how many positions such a tree can have. */
#define WRITES   4
#define READS    5
#define MAX_SIDE 125

/* Short lists of writes are padded with spare cells, which are never read, and short lists of reads
 * with a cell that stays zero.
 */
#define CELLS      (MAX_SIDE + WRITES + 1)
#define SPARE_CELL MAX_SIDE
#define ZERO_CELL  (CELLS - 1)

#define DIGIT_BITS 12

typedef guint64 Cell __attribute__ ((vector_size (32)));

/* Which of the block's positions have a given row or column of neighbours in their windows. */
typedef struct
{
  gint64 all;    /* -1 if position 0 does, or else 0 */
  gint64 negate; /* -1 if it leaves the window at its cells' position, or else 0 */
  guint8 cells[WRITES];
  bool   has_cells;
} Line;

typedef struct
{
  const GpufSurfaceArgs *args;
  gint                   side;
  gsize                  pitch;
  Line                   lines[MAX_SIDE + 2 * GPUF_SURFACE_MAX_RADIUS]; /* of the neighbours */
  guint8                 reads[MAX_SIDE][READS];
} Plan;

/* Moments that count for every pixel, for some columns, for some rows, and for some of both. */
typedef struct
{
  Cell all;
  Cell columns[CELLS];
  Cell rows[CELLS];
  Cell both[CELLS][CELLS];
} Table;

typedef struct
{
  gfloat  tone;
  guint16 x;
  guint16 y;
} Point;

typedef struct
{
  Table             *table;
  GpufSurfaceTotals *totals; /* in the order of the centres */
  Point             *points;
  Point             *spare;
  GpufPlanes         planes; /* a row of pixels, then the neighbours' rows */
  GpufSurfaceSums   *sums;   /* for each colour, row and column */
  gsize              size;
} Scratch;

static guint8 *
take (guint8 *memory, gsize *used, gsize bytes)
{
  const gsize start = *used;

  *used += (bytes + 63) / 64 * 64;
  return memory ? memory + start : NULL;
}

static Scratch
lay_out (const Plan *plan, guint8 *memory)
{
  const gsize channels = (gsize) plan->args->tile.src.format.channels;
  const gsize pixels   = (gsize) plan->side * (gsize) plan->side;
  const gsize reach    = (gsize) plan->side + 2 * (gsize) plan->args->radius;
  const gsize points   = sizeof (Point) * (reach * reach + 1);
  Scratch     scratch  = { 0 };

  scratch.table = (Table *) take (memory, &scratch.size, sizeof (Table));
  scratch.totals =
      (GpufSurfaceTotals *) take (memory, &scratch.size, sizeof *scratch.totals * pixels);
  scratch.points = (Point *) take (memory, &scratch.size, points);
  scratch.spare  = (Point *) take (memory, &scratch.size, points);
  scratch.sums =
      (GpufSurfaceSums *) take (memory, &scratch.size, sizeof *scratch.sums * pixels * 3);
  scratch.planes =
      (GpufPlanes){ (gfloat *) take (memory, &scratch.size,
                                     sizeof (gfloat) * plan->pitch * channels * (reach + 1)),
                    plan->pitch };

  return scratch;
}

static gfloat *
get_row (const Plan *plan, const Scratch *scratch, gint y, gint channel)
{
  return gpuf_plane (scratch->planes, (y + 1) * plan->args->tile.src.format.channels + channel);
}

/* Lists the neighbours from a span under the darkest centre to a span over the lightest. Their sort
 * keys are their quanta less `least`, and `bits` gets every bit that is set in a key.
 */
static gint
list_points (const Plan *plan, const Scratch *scratch, const GpufRect *block, gint color,
             gint64 *least, guint64 *bits)
{
  const gint radius  = plan->args->radius;
  gfloat     darkest = GPUF_SURFACE_ALONE, lightest = -GPUF_SURFACE_ALONE;
  gint       count = 0;

  for (gint y = radius; y < radius + block->height; y++)
    for (gint x = radius; x < radius + block->width; x++)
      {
        const gfloat tone = get_row (plan, scratch, y, color)[x];

        darkest  = MIN (darkest, tone);
        lightest = tone < GPUF_SURFACE_ALONE ? MAX (lightest, tone) : lightest;
      }

  /* Rounding these never shuts out a tone that is within the span. */
  darkest -= plan->args->span;
  lightest += plan->args->span;
  *least = gpuf_surface_quanta (floorf (darkest));
  *bits  = 0;

  for (gint y = 0; y < block->height + 2 * radius; y++)
    {
      const gfloat *tones = get_row (plan, scratch, y, color);
      guint64       used  = 0;

      for (gint x = 0; x < block->width + 2 * radius; x++)
        {
          const bool wanted = (tones[x] >= darkest) & (tones[x] <= lightest);

          scratch->points[count] = (Point){ tones[x], (guint16) x, (guint16) y };
          count += wanted;
          used |= (guint64) (gpuf_surface_quanta (tones[x]) - *least) & (0 - (guint64) wanted);
        }
      *bits |= used;
    }

  return count;
}

/* A radix sort, of only the range of bits that the keys use. */
static void
sort_points (Scratch *scratch, gint count, gint64 least, guint64 bits)
{
  const gint lowest = bits ? __builtin_ctzll (bits) : 0;
  const gint length = bits ? 64 - __builtin_clzll (bits) - lowest : 0;
  const gint passes = gpuf_div_up (length, DIGIT_BITS);

  for (gint pass = 0; pass < passes; pass++)
    {
      const gint digit_bits = gpuf_div_up (length, passes);
      const gint shift      = lowest + pass * digit_bits;
      const gint mask       = (1 << digit_bits) - 1;
      Point     *from       = scratch->points;
      Point     *to         = scratch->spare;
      guint32    starts[1 << DIGIT_BITS];
      guint32    start = 0;

      memset (starts, 0, sizeof *starts << digit_bits);
      for (gint i = 0; i < count; i++)
        starts[(gpuf_surface_quanta (from[i].tone) - least) >> shift & mask]++;

      for (gint i = 0; i <= mask; i++)
        {
          const guint32 size = starts[i];

          starts[i] = start;
          start += size;
        }

      for (gint i = 0; i < count; i++)
        to[starts[(gpuf_surface_quanta (from[i].tone) - least) >> shift & mask]++] = from[i];

      scratch->points = to;
      scratch->spare  = from;
    }
}

GPUF_INLINE void
add_point (const Plan *plan, Table *table, Point point, gfloat opacity)
{
  const GpufSurfaceMoments moments = gpuf_surface_moments (point.tone, opacity);
  const Cell               amount  = { moments.of[0], moments.of[1], moments.of[2] };
  const Line               column = plan->lines[point.x], row = plan->lines[point.y];
  const Cell               across = (amount ^ column.negate) - column.negate;
  const Cell               down   = (amount ^ row.negate) - row.negate;

  table->all += amount & column.all & row.all;

  GPUF_UNROLL
  for (gint i = 0; i < WRITES; i++)
    {
      table->columns[column.cells[i]] += across & row.all;
      table->rows[row.cells[i]] += down & column.all;
    }

  if (column.has_cells & row.has_cells)
    {
      const Cell both = (across ^ row.negate) - row.negate;

      GPUF_UNROLL
      for (gint j = 0; j < WRITES; j++)
        {
          GPUF_UNROLL
          for (gint i = 0; i < WRITES; i++)
            table->both[row.cells[j]][column.cells[i]] += both;
        }
    }
}

GPUF_INLINE void
add_share (const Plan *plan, const Table *table, Point centre, gint limit,
           GpufSurfaceTotals *totals)
{
  const guint8     *columns = plan->reads[centre.x], *rows = plan->reads[centre.y];
  Cell              below = table->all;
  GpufSurfaceTotals share;

  GPUF_UNROLL
  for (gint j = 0; j < READS; j++)
    {
      below += table->columns[columns[j]] + table->rows[rows[j]];

      GPUF_UNROLL
      for (gint i = 0; i < READS; i++)
        below += table->both[rows[j]][columns[i]];
    }

  share = gpuf_surface_share (limit, (GpufSurfaceMoments){ { below[0], below[1], below[2] } });

  GPUF_UNROLL
  for (gint m = 0; m < 3; m++)
    {
      if (m < 2)
        totals->all[m] += share.all[m];
      totals->sided[m] += share.sided[m];
    }
}

/* Merges the three limits of the sorted centres into one rising sequence, and adds the neighbours
 * below each limit before it reads the table. Both lists end with an infinite tone.
 */
GPUF_INLINE void
sweep (bool alpha, const Plan *plan, const Scratch *scratch, const Point *centres, gint n_centres)
{
  const gint    channels  = plan->args->tile.src.format.channels;
  const gfloat *opacities = get_row (plan, scratch, 0, channels - 1);
  const gsize   stride    = plan->pitch * (gsize) channels;
  const gdouble span      = plan->args->span;
  const Point  *point     = scratch->points;
  gint          under = 0, level = 0, over = 0; /* the next centre for each limit */

  for (gint i = 0; i < GPUF_SURFACE_LIMITS * n_centres; i++)
    {
      const gdouble a = centres[under].tone - span, b = centres[level].tone;
      const gdouble c       = centres[over].tone + span;
      const gdouble earlier = MIN (a, b), tone = MIN (earlier, c);
      const gint    is_over = c < earlier, is_level = (b < a) & ! is_over;
      const gint    limit = is_level + 2 * is_over;
      const gint    index = under + is_level * (level - under) + is_over * (over - under);

      under += limit == 0;
      level += is_level;
      over += is_over;

      for (; point->tone < tone; point++)
        add_point (plan, scratch->table, *point,
                   alpha ? opacities[point->y * stride + point->x] : 1.0f);

      add_share (plan, scratch->table, centres[index], limit, &scratch->totals[index]);
    }
}

static void
find_sums (const Plan *plan, Scratch *scratch, const GpufRect *block, gint color,
           GpufSurfaceSums *sums)
{
  const gint radius = plan->args->radius;
  gint64     least;
  guint64    bits;
  const gint n_points  = list_points (plan, scratch, block, color, &least, &bits);
  gint       n_centres = 0;
  Point     *centres;

  sort_points (scratch, n_points, least, bits);
  centres = scratch->spare;

  for (gint i = 0; i < n_points; i++)
    {
      const Point   point = scratch->points[i];
      const guint16 x = (guint16) (point.x - radius), y = (guint16) (point.y - radius);

      centres[n_centres] = (Point){ point.tone, x, y };
      n_centres += (x < block->width) & (y < block->height);
    }

  scratch->points[n_points].tone = centres[n_centres].tone = INFINITY;
  memset (scratch->table, 0, offsetof (Table, both) + sizeof (Cell) * CELLS * (gsize) plan->side);
  memset (scratch->table->both[ZERO_CELL], 0, sizeof (Cell) * CELLS);
  memset (scratch->totals, 0, sizeof *scratch->totals * (gsize) n_centres);
  memset (sums, 0, sizeof *sums * (gsize) block->width * (gsize) block->height);

  if (gpuf_has_alpha (plan->args->tile.src.format.channels))
    sweep (true, plan, scratch, centres, n_centres);
  else
    sweep (false, plan, scratch, centres, n_centres);

  for (gint i = 0; i < n_centres; i++)
    sums[centres[i].y * block->width + centres[i].x] =
        gpuf_surface_sums (&scratch->totals[i], centres[i].tone, plan->args->span);
}

static void
filter_block (gconstpointer data, const GpufRect *block, guint8 *memory)
{
  const Plan            *plan    = data;
  const GpufSurfaceArgs *args    = plan->args;
  const gint             radius  = args->radius;
  const gint             colors  = gpuf_colors (args->tile.src.format.channels);
  const gssize           pixels  = (gssize) block->width * block->height;
  Scratch                scratch = lay_out (plan, memory);

  g_assert (memory != NULL);

  for (gint y = 0; y < block->height + 2 * radius; y++)
    gpuf_surface_load_row (args, block->x - radius, block->y - radius + y,
                           block->width + 2 * radius,
                           (GpufPlanes){ get_row (plan, &scratch, y, 0), plan->pitch });

  for (gint c = 0; c < colors; c++)
    find_sums (plan, &scratch, block, c, scratch.sums + c * pixels);

  for (gint y = 0; y < block->height; y++)
    {
      GPUF_CPU (gpuf_load_row)
      (&args->tile, GPUF_ROW_STORED, block->x, block->y + y, block->width, scratch.planes);

      for (gint c = 0; c < colors; c++)
        {
          const GpufSurfaceSums *sums    = scratch.sums + c * pixels + (gssize) y * block->width;
          gfloat                *samples = gpuf_plane (scratch.planes, c);

          GPUF_VECTORIZE
          for (gint x = 0; x < block->width; x++)
            samples[x] = gpuf_surface_result (args, samples[x], sums[x]);
        }

      GPUF_CPU (gpuf_store_row) (&args->tile, block->x, block->y + y, block->width, scratch.planes);
    }
}

/* How many positions fit in a tree with at most so many writes and reads on any path: the binomial
 * coefficient (writes + reads, writes), less one.
 */
static gint
get_capacity (gint writes, gint reads)
{
  gint choices = 1;

  for (gint i = 1; i <= writes; i++)
    choices = choices * (reads + i) / i;

  return choices - 1;
}

/* Of the nodes from the root to a position, it writes those at or after it, and reads those at or
 * before it.
 */
static void
trace_path (Plan *plan, gint position, guint8 *writes)
{
  gint first = 0, end = plan->side, n_writes = 0, n_reads = 0, node = -1;

  memset (plan->reads[position], ZERO_CELL, READS);

  while (node != position)
    {
      node = first + MIN (get_capacity (WRITES - n_writes - 1, READS - n_reads), end - first - 1);

      if (node >= position)
        {
          writes[n_writes++] = (guint8) node;
          end                = node;
        }
      if (node <= position)
        {
          plan->reads[position][n_reads++] = (guint8) node;
          first                            = node + 1;
        }
    }
}

static void
plan_lines (Plan *plan)
{
  const gint window = 2 * plan->args->radius + 1;

  for (gint i = 0; i < plan->side + window - 1; i++)
    {
      plan->lines[i].all = i < window ? -1 : 0;
      for (gint k = 0; k < WRITES; k++)
        plan->lines[i].cells[k] = (guint8) (SPARE_CELL + k);
    }

  /* At each position but the first, one line of neighbours enters the window and one leaves. */
  for (gint position = 0; position < plan->side; position++)
    {
      guint8 writes[WRITES];

      memcpy (writes, plan->lines[window - 1].cells, WRITES);
      trace_path (plan, position, writes);
      if (position == 0)
        continue;

      plan->lines[position - 1].negate = -1;
      for (gint i = position - 1; i < position + window; i += window)
        {
          memcpy (plan->lines[i].cells, writes, WRITES);
          plan->lines[i].has_cells = true;
        }
    }
}

void
GPUF_CPU (gpuf_surface_sweep_cpu) (GpufRun *run, const GpufSurfaceArgs *args)
{
  const gint    side   = MIN (2 * args->radius + 1, MAX_SIDE);
  const gdouble spread = 1.0 + 2.0 * args->radius / side;
  Plan plan = { .args = args, .side = side, .pitch = gpuf_plane_size (side + 2 * args->radius) };

  const GpufCpuStep step = {
    .func         = filter_block,
    .args         = &plan,
    .width        = args->tile.dst.width,
    .height       = args->tile.dst.height,
    .block_width  = side,
    .block_height = side,
    .scratch      = lay_out (&plan, NULL).size,
    .cost         = (100.0 + 15.0 * spread * spread) * gpuf_colors (args->tile.src.format.channels),
  };

  plan_lines (&plan);
  gpuf_cpu_run (run, &step);
}
