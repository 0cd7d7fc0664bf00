/* The weight of q for p is that of p for q, so only half of the offsets have theirs computed, over
 * both the block and the block moved back by the offset.
 */

#include "gpu/core/simd.h"
#include "gpu/primitives/pixels/rows.h"

#include "gpu/filters/denoise/denoise.h"

#define BLOCK_WIDTH  128
#define BLOCK_HEIGHT 48

/* So many offsets are added to the totals at a time. It divides their number. */
#define GROUP 4

/* Rows that the weights of one offset pass through. */
#define N_SPARE_ROWS (2 * GPUF_DENOISE_MAX_PATCH + 4)

/* Every row has room for the longest reach, and for each step to end on a whole vector. */
#define SIDE_ROOM 32
#define PITCH     ((gssize) BLOCK_WIDTH + SIDE_ROOM + SIDE_ROOM + 16)

G_STATIC_ASSERT (GPUF_DENOISE_MAX_SEARCH + GPUF_DENOISE_MAX_PATCH < SIDE_ROOM);

typedef struct
{
  const GpufDenoiseArgs *args;
  gint                   width; /* in whole vectors */
  gint                   height;
  gfloat                *pixels; /* at the block's corner; a row of each channel in turn */
  gfloat                *totals; /* likewise: the change of each colour, then the weight */
  gfloat                *spare;
} Block;

typedef struct
{
  gint    dx;
  gint    dy;      /* never negative */
  gfloat *weights; /* from the left of the two blocks, and the top of the moved one */
} Offset;

GPUF_INLINE GpufFloats
choose (GpufWords mask, GpufFloats yes, GpufFloats no)
{
  return (GpufFloats) (((GpufWords) yes & mask) | ((GpufWords) no & ~mask));
}

GPUF_INLINE GpufFloats
square_difference (gint channels, const gfloat *a, const gfloat *b, GpufFloats noise)
{
  const gint colors = gpuf_colors (channels);
  GpufFloats sum    = { 0 };

  GPUF_UNROLL
  for (gint c = 0; c < colors; c++)
    {
      const GpufFloats difference =
          gpuf_floats_load (a + c * PITCH) - gpuf_floats_load (b + c * PITCH);

      sum = c ? gpuf_floats_fma (difference, difference, sum) : difference * difference;
    }

  if (! gpuf_has_alpha (channels))
    return sum;

  return choose ((GpufWords) (gpuf_floats_load (a + colors * PITCH) > 0.0f) &
                     (GpufWords) (gpuf_floats_load (b + colors * PITCH) > 0.0f),
                 sum, noise);
}

GPUF_INLINE GpufFloats
sum_across (const gfloat *first, gint radius)
{
  GpufFloats sum = gpuf_floats_load (first);

  GPUF_UNROLL
  for (gssize i = 0; i < radius; i++)
    sum += gpuf_floats_load (first + 2 * i + 1) + gpuf_floats_load (first + 2 * i + 2);

  return sum;
}

/* The oldest row takes the newest one's place. */
GPUF_INLINE void
rotate (gfloat **rows, gint count)
{
  gfloat *oldest = rows[0];

  GPUF_UNROLL
  for (gint i = 1; i < count; i++)
    rows[i - 1] = rows[i];
  rows[count - 1] = oldest;
}

/* Sums a new vector with the 2 × radius rows above it, and keeps it in place of the oldest. */
GPUF_INLINE GpufFloats
sum_down (gfloat *const *above, gint radius, gssize x, GpufFloats newest)
{
  GpufFloats sum = newest;

  GPUF_UNROLL
  for (gssize i = 0; i < radius; i++)
    sum += gpuf_floats_load (above[2 * i] + x) + gpuf_floats_load (above[2 * i + 1] + x);
  gpuf_floats_store (above[0] + x, newest);

  return sum;
}

GPUF_INLINE void
weigh (GpufFormat format, gint patch, const Block *block, const Offset *offset)
{
  const gssize     row_step = format.channels * PITCH;
  const gssize     away     = offset->dy * row_step + offset->dx;
  const gint       margin   = patch + 1;
  const gssize     width    = block->width + ABS (offset->dx);
  const gint       height   = block->height + offset->dy;
  const GpufFloats noise    = gpuf_floats (block->args->noise);
  const GpufFloats slope    = gpuf_floats (block->args->slope);
  const GpufFloats lift     = gpuf_floats (block->args->lift);
  const gfloat     nearness = gpuf_denoise_nearness (offset->dx, offset->dy);

  const gfloat *row =
      block->pixels - (offset->dy + margin) * row_step - MAX (offset->dx, 0) - margin;
  gfloat *weights      = offset->weights;
  gfloat *square_sums  = block->spare;
  gfloat *like_sums    = block->spare + PITCH;
  gfloat *likenesses[] = { block->spare + 2 * PITCH, block->spare + 3 * PITCH };
  gfloat *squares[2 * GPUF_DENOISE_MAX_PATCH];

  for (gint i = 0; i < 2 * patch; i++)
    squares[i] = block->spare + (4 + i) * PITCH;

  for (gint y = -2 * margin; y < height; y++, row += row_step)
    {
      for (gssize x = 0; x < width + 2 * (gssize) margin; x += GPUF_LANES)
        gpuf_floats_store (square_sums + x, sum_down (squares, patch, x,
                                                      square_difference (format.channels, row + x,
                                                                         row + x + away, noise)));
      rotate (squares, 2 * patch);

      for (gssize x = 0; y >= -2 && x < width + 2; x += GPUF_LANES)
        {
          const GpufFloats power =
              gpuf_floats_fma (sum_across (square_sums + x, patch), slope, lift);
          const GpufFloats likeness =
              gpuf_floats_exp2 ((GpufFloats) ((GpufWords) power & (GpufWords) (power < 0.0f)));

          gpuf_floats_store (like_sums + x, sum_down (likenesses, 1, x, likeness));
        }
      rotate (likenesses, 2);

      for (gssize x = 0; y >= 0 && x < width; x += GPUF_LANES)
        gpuf_floats_store (weights + y * PITCH + x, sum_across (like_sums + x, 1) * nearness);
    }
}

static void
weigh_any (const Block *block, const Offset *offset)
{
  const gint channels = block->args->tile.src.format.channels;

  if (block->args->patch == 1)
    GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_FLOAT, channels, weigh, 1, block, offset);
  else if (block->args->patch == 2)
    GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_FLOAT, channels, weigh, 2, block, offset);
  else if (block->args->patch == 3)
    GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_FLOAT, channels, weigh, 3, block, offset);
  else if (block->args->patch == 4)
    GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_FLOAT, channels, weigh, 4, block, offset);
  else
    GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_FLOAT, channels, weigh, 5, block, offset);
}

/* Sums differences from the pixel itself, which keeps a flat area exactly flat. */
GPUF_INLINE void
add_group (GpufFormat format, const Block *block, const Offset *group)
{
  const gint    colors   = gpuf_colors (format.channels);
  const gssize  row_step = format.channels * PITCH;
  const gssize  width    = block->width;
  const gfloat *others[2 * GROUP], *weights[2 * GROUP];

  for (gint i = 0; i < GROUP; i++)
    {
      const Offset *offset = &group[i];

      others[i]          = block->pixels + offset->dy * row_step + offset->dx;
      weights[i]         = offset->weights + offset->dy * PITCH + MAX (offset->dx, 0);
      others[GROUP + i]  = block->pixels - offset->dy * row_step - offset->dx;
      weights[GROUP + i] = offset->weights + MAX (-offset->dx, 0);
    }

  for (gssize y = 0; y < block->height; y++)
    {
      const gfloat *pixels = block->pixels + y * row_step;
      gfloat       *totals = block->totals + y * (colors + 1) * BLOCK_WIDTH;

      for (gssize x = 0; x < width; x += GPUF_LANES)
        {
          GpufFloats own[3], sums[4];

          GPUF_UNROLL
          for (gssize c = 0; c < colors; c++)
            own[c] = gpuf_floats_load (pixels + c * PITCH + x);
          GPUF_UNROLL
          for (gssize c = 0; c <= colors; c++)
            sums[c] = gpuf_floats_load (totals + c * BLOCK_WIDTH + x);

          GPUF_UNROLL
          for (gint i = 0; i < 2 * GROUP; i++)
            {
              const gfloat *other  = others[i] + (y * row_step + x);
              GpufFloats    weight = gpuf_floats_load (weights[i] + (y * PITCH + x));

              if (gpuf_has_alpha (format.channels))
                weight *= gpuf_floats_load (other + colors * PITCH);

              sums[colors] += weight;
              GPUF_UNROLL
              for (gssize c = 0; c < colors; c++)
                sums[c] = gpuf_floats_fma (weight, gpuf_floats_load (other + c * PITCH) - own[c],
                                           sums[c]);
            }

          GPUF_UNROLL
          for (gssize c = 0; c <= colors; c++)
            gpuf_floats_store (totals + c * BLOCK_WIDTH + x, sums[c]);
        }
    }
}

static void
add_offsets (const Block *block, gfloat *weights)
{
  const gint search = block->args->search;
  const gint side   = 2 * search + 1;
  Offset     group[GROUP];

  /* Those that follow the middle of the window, in reading order. */
  for (gint first = search + 1; first < side * (search + 1); first += GROUP)
    {
      for (gint i = 0; i < GROUP; i++)
        {
          group[i] = (Offset){ (first + i) % side - search, (first + i) / side,
                               weights + i * PITCH * (block->height + search) };
          weigh_any (block, &group[i]);
        }

      GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_FLOAT, block->args->tile.src.format.channels, add_group,
                                block, group);
    }
}

static void
load_row (const GpufTile *tile, gint x, gint y, gint count, GpufPlanes row)
{
  const gint    channels = tile->src.format.channels;
  const gfloat *alpha    = gpuf_plane (row, channels - 1);

  GPUF_CPU (gpuf_load_row) (tile, GPUF_ROW_STORED, x, y, count, row);

  for (gint c = 0; gpuf_has_alpha (channels) && c < channels; c++)
    {
      gfloat *samples = gpuf_plane (row, c);

      GPUF_VECTORIZE
      for (gint i = 0; i < count; i++)
        samples[i] = alpha[i] > GPUF_DENOISE_LEAST_ALPHA ? samples[i] : 0.0f;
    }
}

static void
store_row (const Block *block, const GpufRect *rect, gint y)
{
  const GpufTile  *tile     = &block->args->tile;
  const gint       channels = tile->src.format.channels;
  const gint       colors   = gpuf_colors (channels);
  const GpufPlanes row      = { block->spare, PITCH };
  const GpufPlanes totals   = { block->totals + (gssize) y * (colors + 1) * BLOCK_WIDTH,
                                BLOCK_WIDTH };

  GPUF_CPU (gpuf_load_row) (tile, GPUF_ROW_STORED, rect->x, rect->y + y, block->width, row);

  for (gint x = 0; x < block->width; x += GPUF_LANES)
    {
      const GpufFloats alpha = gpuf_has_alpha (channels)
                                   ? gpuf_floats_load (gpuf_plane (row, colors) + x)
                                   : gpuf_floats (1.0f);
      const GpufFloats total = alpha + gpuf_floats_load (gpuf_plane (totals, colors) + x);
      GpufFloats       any   = { 0 };
      GpufWords        changes;

      for (gint c = 0; c < colors; c++)
        any += gpuf_floats_load (gpuf_plane (totals, c) + x);
      changes = (GpufWords) (alpha > GPUF_DENOISE_LEAST_ALPHA) &
                (GpufWords) (gpuf_floats_abs (any) < INFINITY);

      for (gint c = 0; c < colors; c++)
        {
          const GpufFloats own    = gpuf_floats_load (gpuf_plane (row, c) + x);
          const GpufFloats change = gpuf_floats_load (gpuf_plane (totals, c) + x) / total;

          gpuf_floats_store (gpuf_plane (row, c) + x, choose (changes, own + change, own));
        }
    }

  GPUF_CPU (gpuf_store_row) (tile, rect->x, rect->y + y, rect->width, row);
}

static gsize
count_totals (const GpufDenoiseArgs *args, gint height)
{
  return (gsize) height * (gsize) (gpuf_colors (args->tile.src.format.channels) + 1) * BLOCK_WIDTH;
}

static void
denoise_block (gconstpointer data, const GpufRect *rect, guint8 *scratch)
{
  const GpufDenoiseArgs *args     = data;
  const gint             reach    = gpuf_denoise_reach (args->patch, args->search);
  const gssize           row_step = args->tile.src.format.channels * PITCH;
  const gint             width    = gpuf_round_up (rect->width, GPUF_LANES);

  gfloat *spare   = (gfloat *) scratch;
  gfloat *totals  = spare + N_SPARE_ROWS * PITCH;
  gfloat *rows    = totals + count_totals (args, rect->height);
  gfloat *weights = rows + (rect->height + 2 * reach) * row_step;

  const Block block = { args,   width, rect->height, rows + reach * row_step + SIDE_ROOM,
                        totals, spare };

  /* What is left in these is computed with, though never used, and denormals would be slow. */
  memset (spare, 0, (gsize) (rows - spare) * sizeof (gfloat));

  for (gint y = -reach; y < rect->height + reach; y++)
    load_row (&args->tile, rect->x - reach, rect->y + y, width + 2 * reach + GPUF_LANES,
              (GpufPlanes){ block.pixels + y * row_step - reach, PITCH });

  add_offsets (&block, weights);

  for (gint y = 0; y < rect->height; y++)
    store_row (&block, rect, y);
}

void
GPUF_CPU (gpuf_denoise_cpu) (GpufRun *run, const GpufDenoiseArgs *args)
{
  const gint channels = args->tile.src.format.channels;
  const gint side     = 2 * args->search + 1;
  const gint n_rows =
      N_SPARE_ROWS + GROUP * (BLOCK_HEIGHT + args->search) +
      channels * (BLOCK_HEIGHT + 2 * gpuf_denoise_reach (args->patch, args->search));

  const GpufCpuStep step = {
    .func         = denoise_block,
    .args         = args,
    .width        = args->tile.dst.width,
    .height       = args->tile.dst.height,
    .block_width  = BLOCK_WIDTH,
    .block_height = BLOCK_HEIGHT,
    .scratch      = sizeof (gfloat) * ((gsize) n_rows * PITCH + count_totals (args, BLOCK_HEIGHT)),
    .cost         = (0.2 + 0.05 * args->patch + 0.06 * channels) * side * side,
  };

  gpuf_cpu_run (run, &step);
}
