#include "gpu/core/tiler.h"

#include "gpu/filters/median/median-cpu.h"

typedef enum
{
  SORT,
  BISECT,
  TALLY,
  WALK
} Method;

typedef struct
{
  const GpufMedian *median;
  Method            method; /* where no pixel is transparent */
  gint              side;   /* of the blocks that are walked */
  gint              rows;   /* of a block, that are done at a time */
  gsize             stride;
  gsize             found; /* where these start in the scratch memory */
  gsize             rest;
} Plan;

#define SPECIALIZE_TYPE(type, func, ...)                                                           \
  ((type) == GPUF_TYPE_U8      ? func (GPUF_TYPE_U8, __VA_ARGS__)                                  \
   : (type) == GPUF_TYPE_U16   ? func (GPUF_TYPE_U16, __VA_ARGS__)                                 \
   : (type) == GPUF_TYPE_FLOAT ? func (GPUF_TYPE_FLOAT, __VA_ARGS__)                               \
   : (type) == GPUF_TYPE_HALF  ? func (GPUF_TYPE_HALF, __VA_ARGS__)                                \
                               : func (GPUF_TYPE_U32, __VA_ARGS__))

/* Returns whether a pixel is transparent. */
GPUF_INLINE bool
load_keys (GpufType type, const GpufTile *tile, gint x, gint y, gint width, guint8 *keys)
{
  const gint     channels = tile->src.format.channels;
  const gsize    size     = (gsize) gpuf_format_size (tile->src.format);
  const guint8  *row      = gpuf_source_row (tile, y);
  const GpufSpan inner    = gpuf_inner_span (tile, x, width);
  guint32        faintest = G_MAXUINT32;

  memcpy (keys + (gsize) inner.start * size, row + (gsize) (tile->x + x + inner.start) * size,
          (gsize) inner.length * size);

  for (gint i = 0; i < width - inner.length; i++)
    {
      const gint outside = gpuf_outside_span (inner, i);

      memcpy (keys + (gsize) outside * size,
              row + (gsize) gpuf_source_column (tile, x + outside) * size, size);
    }

  for (gssize i = 0; gpuf_median_sign (type) != 0 && i < (gssize) width * channels; i++)
    gpuf_put_bits (type, keys, i, gpuf_median_key (type, gpuf_get_bits (type, keys, i)));

  for (gssize i = 0; channels == 2 && i < width; i++)
    faintest = MIN (faintest, gpuf_get_bits (type, keys, 2 * i + 1));
  for (gssize i = 0; channels == 4 && i < width; i++)
    faintest = MIN (faintest, gpuf_get_bits (type, keys, 4 * i + 3));

  return ! gpuf_median_is_visible (type, faintest);
}

GPUF_INLINE void
store_results (GpufType type, const GpufMedian *median, gint x, gint y, gint width,
               const guint8 *found)
{
  const GpufTile *tile      = &median->tile;
  const gint      channels  = tile->src.format.channels;
  const gint      count     = width * channels;
  const guint32   threshold = median->threshold;
  const guint8   *original  = gpuf_pixel (&tile->src, tile->x + x, tile->y + y);
  guint8         *to        = gpuf_pixel (&tile->dst, x, y);

  if (threshold == 0)
    {
      GPUF_VECTORIZE
      for (gssize i = 0; i < count; i++)
        gpuf_put_bits (type, to, i, gpuf_median_sample (type, gpuf_get_bits (type, found, i)));
    }
  else
    {
      GPUF_VECTORIZE
      for (gssize i = 0; i < count; i++)
        gpuf_put_bits (type, to, i,
                       gpuf_median_result (type, threshold, gpuf_get_bits (type, original, i),
                                           gpuf_get_bits (type, found, i)));
    }

  for (gssize i = channels - 1; gpuf_has_alpha (channels) && i < count; i += channels)
    gpuf_put_bits (type, to, i, gpuf_get_bits (type, original, i));
}

static void
walk_block (const Plan *plan, const GpufMedianBlock *block, gboolean has_holes, guint8 *scratch)
{
  const gint halo = 2 * plan->median->radius;

  for (gint y = 0; y < block->found.height; y += plan->side)
    for (gint x = 0; x < block->found.width; x += plan->side)
      {
        const gint            width  = MIN (plan->side, block->found.width - x);
        const gint            height = MIN (plan->side, block->found.height - y);
        const GpufMedianBlock part   = {
            .keys  = gpuf_image_crop (&block->keys, &(GpufRect){ x, y, width + halo, height + halo }),
            .found = gpuf_image_crop (&block->found, &(GpufRect){ x, y, width, height }),
        };

        GPUF_CPU (gpuf_median_walk) (plan->median, &part, has_holes, scratch);
      }
}

static void
filter_strip (const Plan *plan, const GpufRect *rect, guint8 *scratch)
{
  const GpufTile   *tile      = &plan->median->tile;
  const GpufMedian *median    = plan->median;
  const GpufFormat  format    = median->tile.src.format;
  const gint        radius    = median->radius;
  gboolean          has_holes = FALSE;

  const gint     next  = MIN (tile->y + rect->y + rect->height + radius, tile->src.height - 1);
  const GpufRect ahead = { tile->x + rect->x, next, rect->width, tile->src.height - next };

  const GpufMedianBlock block = {
    .keys  = { scratch, plan->stride, rect->width + 2 * radius, rect->height + 2 * radius, format },
    .found = { scratch + plan->found, plan->stride, rect->width, rect->height, format },
    .soon  = { gpuf_image_crop (&tile->src, &ahead), gpuf_image_crop (&tile->dst, rect) },
  };

  for (gint y = 0; y < block.keys.height; y++)
    has_holes |=
        SPECIALIZE_TYPE (format.type, load_keys, &median->tile, rect->x - radius,
                         rect->y + y - radius, block.keys.width, gpuf_row (&block.keys, y));

  if (has_holes || plan->method == WALK)
    walk_block (plan, &block, has_holes, scratch + plan->rest);
  else if (plan->method == SORT)
    GPUF_CPU (gpuf_median_sort) (median, &block);
  else if (plan->method == BISECT)
    GPUF_CPU (gpuf_median_bisect) (median, &block);
  else
    GPUF_CPU (gpuf_median_tally) (median, &block, scratch + plan->rest);

  for (gint y = 0; y < rect->height; y++)
    SPECIALIZE_TYPE (format.type, store_results, median, rect->x, rect->y + y, rect->width,
                     gpuf_row (&block.found, y));
}

static void
filter_block (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const Plan *plan = data;

  for (gint y = 0; y < block->height; y += plan->rows)
    filter_strip (
        plan,
        &(GpufRect){ block->x, block->y + y, block->width, MIN (plan->rows, block->height - y) },
        scratch);
}

/* In nanoseconds a pixel; infinite where the method does not apply. */
static gdouble
get_cost (const Plan *plan, Method method)
{
  const GpufMedian *median = plan->median;
  const GpufFormat  format = median->tile.src.format;
  const gdouble     size   = gpuf_type_size (format.type);
  const gdouble     spread = 1.0 + 2.0 * median->radius / plan->side;
  const gdouble     slow   = GPUF_LANES == 4 ? 2.0 : 1.0;

  if (method == SORT && median->area <= GPUF_MEDIAN_NETWORK_AREA)
    return format.channels * size * 0.03 * median->area;
  if (method == BISECT && size <= 2 && median->area <= G_MAXUINT8)
    return format.channels * size * size * 0.08 * median->area * slow;
  if (method == TALLY && size == 1 && median->square)
    return gpuf_colors (format.channels) * (9.0 + 0.08 * median->radius) * slow;
  if (method == WALK)
    return gpuf_colors (format.channels) *
           (22.0 + 0.6 * median->radius + (2.0 + 2.0 * size) * spread * spread) * slow;

  return INFINITY;
}

void
GPUF_CPU (gpuf_median_cpu) (GpufRun *run, const GpufMedian *median)
{
  const GpufImage *dst  = &median->tile.dst;
  const gint       size = gpuf_format_size (dst->format);
  const gint       halo = 2 * median->radius;

  /* Larger blocks sort less halo, but have further to walk. */
  Plan plan = {
    .median = median,
    .side   = MIN (median->radius < 24 ? 64 : 128, GPUF_MEDIAN_WALK_SIDE - halo),
  };
  GpufCpuStep step = {
    .func         = filter_block,
    .args         = &plan,
    .width        = dst->width,
    .height       = dst->height,
    .block_width  = plan.side,
    .block_height = plan.side,
  };

  for (Method method = BISECT; method <= WALK; method++)
    if (get_cost (&plan, method) < get_cost (&plan, plan.method))
      plan.method = method;
  step.cost = get_cost (&plan, plan.method);

  if (plan.method == TALLY)
    {
      step.block_width  = 256;
      step.block_height = 128;
    }

  /* An odd number of cache lines keeps a window's rows in different sets. */
  plan.stride =
      (gsize) (gpuf_div_up ((step.block_width + halo) * size + GPUF_MEDIAN_OVERRUN, 64) | 1) * 64;

  if (plan.method == SORT || plan.method == BISECT)
    {
      plan.stride      = GPUF_MEDIAN_NETWORK_STRIDE;
      step.block_width = (((gint) plan.stride - GPUF_MEDIAN_OVERRUN) / size - halo) / 32 * 32;
    }

  plan.rows = step.block_height;
  if (plan.method == SORT)
    {
      plan.rows         = 16;
      step.block_height = 128;
    }

  plan.found   = plan.stride * (gsize) (plan.rows + halo + 1);
  plan.rest    = plan.found + plan.stride * (gsize) (plan.rows + 1);
  step.scratch = plan.rest + GPUF_CPU (gpuf_median_walk_scratch) (plan.side + halo);
  if (plan.method == TALLY)
    step.scratch =
        MAX (step.scratch, plan.rest + GPUF_MEDIAN_TALLY_BYTES * (gsize) (step.block_width + halo));

  gpuf_cpu_run (run, &step);
}
