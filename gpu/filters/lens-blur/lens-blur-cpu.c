#include "gpu/filters/lens-blur/lens-blur.h"

GPUF_PLAIN_CPU (gpuf_lens_weigh_cpu, GpufLensArgs, GPUF_SPECIALIZE, gpuf_lens_weigh)

/* The running sums of a pair of terms along one row. */
GPUF_INLINE void
sum_pair (G_GNUC_UNUSED GpufFormat format, const GpufLensArgs *args, G_GNUC_UNUSED gint x, gint y)
{
  const gint    row  = 2 * y + gpuf_lens_count_terms (args->tile.dst.format.channels);
  GpufLensPair *sums = (GpufLensPair *) gpuf_row (&args->sums, row / 2);
  GpufLensPair  sum  = { 0 };
  gfloat        left[2], middle[2];

  for (gint i = 0; i < 2; i++)
    {
      left[i]   = gpuf_lens_spread_column (args, row + i, 0);
      middle[i] = gpuf_lens_spread_column (args, row + i, 1);
    }

  sums[1] = sum;
  for (gint next = 2; next < args->terms.width; next++)
    {
      const gfloat right[2] = { gpuf_lens_spread_column (args, row, next),
                                gpuf_lens_spread_column (args, row + 1, next) };

      sum.first += gpuf_lens_spread_row (left[0], middle[0], right[0]);
      sum.second += gpuf_lens_spread_row (left[1], middle[1], right[1]);
      sums[next] = sum;
      memcpy (left, middle, sizeof left);
      memcpy (middle, right, sizeof middle);
    }
}

GPUF_PLAIN_CPU (gpuf_lens_sum_cpu, GpufLensArgs, GPUF_SPECIALIZE_NONE, sum_pair)

/* A block's sums stay in the cache from one of its rows to the next. */
#define BLOCK_WIDTH  128
#define BLOCK_HEIGHT 32

typedef gfloat Means[GPUF_LENS_MOST_TERMS];

/* As gpuf_lens_add_means(), for a run of pixels with one radius, and so in vectors. */
static void
add_means_of_run (const GpufLensArgs *args, const GpufRect *run, gint radius, gfloat share,
                  Means *means)
{
  const gint          n_terms = gpuf_lens_count_terms (args->tile.dst.format.channels);
  const GpufLensSpan *spans   = gpuf_lens_get_spans (args, radius);

  for (gint term = 0; term < n_terms; term += 2)
    {
      guint64 totals[2 * BLOCK_WIDTH] = { 0 };
      gint    area                    = 0;

      for (gint row = 0; row <= 2 * radius; row++)
        {
          const GpufLensPair *sums =
              gpuf_lens_get_sums (n_terms, args, term, run->x, run->y - radius + row);
          const uint64_t *start = (const uint64_t *) (sums + spans[row].start);
          const uint64_t *end   = (const uint64_t *) (sums + spans[row].end);

          area += spans[row].end - spans[row].start;
          for (gint i = 0; i < 2 * run->width; i++)
            totals[i] += end[i] - start[i];
        }

      for (gint i = 0; i < 2 * run->width; i++)
        means[i / 2][term + i % 2] += gpuf_lens_share_of_mean (totals[i], area, share);
    }
}

GPUF_INLINE void
finish_row (GpufFormat format, const GpufLensArgs *args, const GpufRect *run)
{
  const gint   whole              = (gint) args->radius;
  const gfloat beyond             = args->radius - (gfloat) whole;
  Means        means[BLOCK_WIDTH] = { 0 };

  if (args->has_guide || whole == 0)
    {
      for (gint x = run->x; x < run->x + run->width; x++)
        gpuf_lens_finish (format, args, x, run->y);
      return;
    }

  add_means_of_run (args, run, whole, 1.0f - beyond, means);
  if (beyond > 0.0f)
    add_means_of_run (args, run, whole + 1, beyond, means);

  for (gint i = 0; i < run->width; i++)
    gpuf_lens_write (format, args, run->x + i, run->y, means[i]);
}

static void
finish_block (gconstpointer data, const GpufRect *block, G_GNUC_UNUSED guint8 *scratch)
{
  const GpufLensArgs args = *(const GpufLensArgs *) data;

  for (GpufRect run = { block->x, block->y, block->width, 1 }; run.y < block->y + block->height;
       run.y++)
    GPUF_SPECIALIZE (args.plain.format, finish_row, &args, &run);
}

void
GPUF_CPU (gpuf_lens_finish_cpu) (GpufRun *run, const GpufLensArgs *args)
{
  const GpufCpuStep step = {
    .func         = finish_block,
    .args         = args,
    .width        = args->plain.width,
    .height       = args->plain.height,
    .block_width  = BLOCK_WIDTH,
    .block_height = BLOCK_HEIGHT,
    .cost         = args->plain.nanoseconds * (args->has_guide ? 2.0 : 0.5),
  };

  gpuf_cpu_run (run, &step);
}
