/* Surface blur of 8-bit data, from a histogram of each window. A thread goes down a block, one
 * colour at a time. It keeps the histogram of the row's first window, and how each later window's
 * differs from the one before. A step down changes four counts in each of those differences, and a
 * step right adds one of them as vectors, so only the first window's cost grows with the radius.
 */

#include "gpu/core/simd.h"

#include "gpu/filters/surface-blur/surface-blur.h"

#define BINS        GPUF_SURFACE_BINS
#define BLOCK_WIDTH 64

typedef gint32 Counts __attribute__ ((vector_size (4 * GPUF_LANES), may_alias));

/* Padded, so that the same bin of every column does not fall in one cache set. */
typedef struct
{
  gint32 bins[BINS + 16];
} Histogram;

typedef struct
{
  Histogram window;
  Histogram changes[BLOCK_WIDTH]; /* the first is a whole histogram */
  gint32    offsets[BLOCK_WIDTH + 2 * GPUF_SURFACE_MAX_RADIUS];
} Scratch;

typedef struct
{
  const GpufSurfaceArgs *args;
  gint                   extent; /* the largest difference within a span */

  /* For each difference, from -BINS on. */
  gfloat weights[2 * BINS];
  gfloat pulls[2 * BINS];
} Plan;

/* Adds a row, or with sign -1 removes it. `row` points at the colour's first sample, and to_alpha
 * is 0 if there is no alpha.
 */
GPUF_INLINE void
count_row (Scratch *scratch, const guint8 *row, gint to_alpha, gint side, gint width, gint sign)
{
  for (gint i = 0; i < side; i++)
    {
      const guint8 *sample = row + scratch->offsets[i];

      scratch->changes[0].bins[*sample] += sign * (to_alpha ? sample[to_alpha] : 1);
    }

  for (gint x = 1; x < width; x++)
    {
      const guint8 *leaving  = row + scratch->offsets[x - 1];
      const guint8 *entering = row + scratch->offsets[x - 1 + side];

      scratch->changes[x].bins[*leaving] -= sign * (to_alpha ? leaving[to_alpha] : 1);
      scratch->changes[x].bins[*entering] += sign * (to_alpha ? entering[to_alpha] : 1);
    }
}

GPUF_INLINE gint
first_vector (const Plan *plan, gint centre)
{
  return MAX (centre - plan->extent, 0) / GPUF_LANES;
}

GPUF_INLINE gint
last_vector (const Plan *plan, gint centre)
{
  return MIN (centre + plan->extent, BINS - 1) / GPUF_LANES;
}

GPUF_INLINE gfloat
total (GpufFloats vector)
{
  typedef gfloat Four __attribute__ ((vector_size (16)));

  const union
  {
    GpufFloats whole;
    Four       parts[GPUF_LANES / 4];
  } split  = { vector };
  Four sum = split.parts[0];

  GPUF_UNROLL
  for (gint i = 1; i < GPUF_LANES / 4; i++)
    sum += split.parts[i];

  sum += (Four){ sum[2], sum[3], sum[2], sum[3] };
  return sum[0] + sum[1];
}

static void
filter_row (const Plan *plan, Scratch *scratch, const guint8 *from, guint8 *to, gint width)
{
  const gssize channels = plan->args->tile.src.format.channels;
  Counts      *window   = (Counts *) scratch->window.bins;
  gfloat       centres[BLOCK_WIDTH], weights[BLOCK_WIDTH], pulls[BLOCK_WIDTH];
  guint8       results[BLOCK_WIDTH];
  gint         darkest = BINS, lightest = 0, first, last;

  for (gint x = 0; x < width; x++)
    {
      darkest  = MIN (darkest, from[x * channels]);
      lightest = MAX (lightest, from[x * channels]);
    }

  /* No pixel of the row looks at other bins. */
  first = first_vector (plan, darkest);
  last  = last_vector (plan, lightest);
  memset (window + first, 0, sizeof *window * (gsize) (last + 1 - first));

  for (gint x = 0; x < width; x++)
    {
      const Counts *change    = (const Counts *) scratch->changes[x].bins;
      const gint    centre    = from[x * channels];
      const gfloat *weight_of = plan->weights + BINS - centre;
      const gfloat *pull_of   = plan->pulls + BINS - centre;
      GpufFloats    weight = { 0 }, pull = { 0 };

      for (gssize i = first; i <= last; i++)
        window[i] += change[i];

      for (gssize i = first_vector (plan, centre); i <= last_vector (plan, centre); i++)
        {
          const GpufFloats counts = __builtin_convertvector(window[i], GpufFloats);

          weight = gpuf_floats_fma (counts, gpuf_floats_load (weight_of + i * GPUF_LANES), weight);
          pull   = gpuf_floats_fma (counts, gpuf_floats_load (pull_of + i * GPUF_LANES), pull);
        }

      centres[x] = (gfloat) centre;
      weights[x] = total (weight);
      pulls[x]   = total (pull);
    }

  for (gint x = 0; x < width; x++)
    gpuf_put_sample (
        GPUF_TYPE_U8, results, x,
        gpuf_surface_result (plan->args, centres[x], (GpufSurfaceSums){ weights[x], pulls[x] }));
  for (gint x = 0; x < width; x++)
    to[x * channels] = results[x];
}

GPUF_INLINE void
filter_color (const Plan *plan, const GpufRect *block, Scratch *scratch, gint color, gint to_alpha)
{
  const GpufTile *tile   = &plan->args->tile;
  const gint      radius = plan->args->radius;
  const gint      side   = 2 * radius + 1;

  memset (scratch->changes, 0, sizeof *scratch->changes * (gsize) block->width);

  for (gint y = block->y - 2 * radius; y < block->y + block->height; y++)
    {
      count_row (scratch, gpuf_source_row (tile, y + radius) + color, to_alpha, side, block->width,
                 1);
      if (y < block->y)
        continue;

      filter_row (plan, scratch, gpuf_pixel (&tile->src, tile->x + block->x, tile->y + y) + color,
                  gpuf_pixel (&tile->dst, block->x, y) + color, block->width);
      count_row (scratch, gpuf_source_row (tile, y - radius) + color, to_alpha, side, block->width,
                 -1);
    }
}

static void
filter_block (gconstpointer data, const GpufRect *block, guint8 *memory)
{
  const Plan     *plan     = data;
  const GpufTile *tile     = &plan->args->tile;
  const gint      radius   = plan->args->radius;
  const gint      channels = tile->src.format.channels;
  Scratch        *scratch  = (Scratch *) memory;

  for (gint i = 0; i < block->width + 2 * radius; i++)
    scratch->offsets[i] = gpuf_source_column (tile, block->x - radius + i) * channels;

  /* This copies alpha; the colours are overwritten below. */
  for (gint y = block->y; gpuf_has_alpha (channels) && y < block->y + block->height; y++)
    memcpy (gpuf_pixel (&tile->dst, block->x, y),
            gpuf_pixel (&tile->src, tile->x + block->x, tile->y + y),
            (gsize) block->width * (gsize) channels);

  for (gint c = 0; c < gpuf_colors (channels); c++)
    if (gpuf_has_alpha (channels))
      filter_color (plan, block, scratch, c, channels - 1 - c);
    else
      filter_color (plan, block, scratch, c, 0);
}

void
GPUF_CPU (gpuf_surface_histogram_cpu) (GpufRun *run, const GpufSurfaceArgs *args)
{
  Plan plan = { .args = args, .extent = (gint) (args->span / args->scale) };

  const GpufCpuStep step = {
    .func         = filter_block,
    .args         = &plan,
    .width        = args->tile.dst.width,
    .height       = args->tile.dst.height,
    .block_width  = BLOCK_WIDTH,
    .block_height = MAX (256, 8 * args->radius),
    .scratch      = sizeof (Scratch),
    .cost         = (15.0 + 0.05 * args->radius) * gpuf_colors (args->tile.src.format.channels),
  };

  for (gint i = 0; i < 2 * BINS; i++)
    {
      const gfloat difference = (gfloat) (i - BINS) * args->scale;

      plan.weights[i] = fmaxf (args->span - fabsf (difference), 0.0f);
      plan.pulls[i]   = plan.weights[i] * difference;
    }

  gpuf_cpu_run (run, &step);
}
