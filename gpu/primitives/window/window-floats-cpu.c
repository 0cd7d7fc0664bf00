/* Marches many lines at once: neighbouring columns, and then a few rows gathered side by side. */

#include "gpu/primitives/window/window-cpu.h"
#include "gpu/primitives/window/window-march.h"

#define COLUMNS 256
#define ROWS    16

typedef struct
{
  const GpufWindow      *window;
  const GpufWindowLoops *loops;
  GpufImage              means; /* down the columns */
} Plan;

/* Lane i of value k is at [k * lanes + i]; the variances follow all the means. */
typedef struct
{
  const Plan *plan;
  gint        line; /* the first column, or row */
  gint        n_lines;
  gfloat     *values;
  gfloat     *state;

  /* The result for a position is at out[position * step + k * pitch + i]. */
  gfloat *out;
  gsize   step;
  gsize   pitch;
} March;

GPUF_INLINE void
prepare (bool moments, bool variances, gint channels, gfloat *colors, const gfloat *alpha,
         gint count)
{
  GPUF_VECTORIZE
  for (gint i = 0; i < count; i++)
    colors[i] = gpuf_window_float_value (moments, variances, channels, colors[i], alpha[i], 0);
}

static void
load_pixels (const March *march, gint y)
{
  const GpufWindow *window   = march->plan->window;
  const gint        channels = window->tile.src.format.channels;
  const bool        moments = window->moments, variances = window->variances;
  const GpufPlanes  planes = { march->values, COLUMNS };
  const gfloat     *alpha  = gpuf_plane (planes, channels - 1);

  GPUF_CPU (gpuf_load_row)
  (&window->tile, GPUF_ROW_STORED, march->line - window->tile.x, y, march->n_lines, planes);

  for (gint k = 0; k < gpuf_colors (channels); k++)
    {
      gfloat *samples = gpuf_plane (planes, k);

      if (gpuf_has_alpha (channels) && moments)
        prepare (true, false, 2, samples, alpha, march->n_lines);
      else if (gpuf_has_alpha (channels))
        prepare (false, false, 2, samples, alpha, march->n_lines);
      if (variances)
        prepare (true, true, 1, samples, samples, march->n_lines);
    }
}

GPUF_INLINE void
load (const March *march, bool down, gint planes, gint position)
{
  const GpufImage *means = &march->plan->means;
  gint             column;

  if (down)
    {
      load_pixels (march, position);
      return;
    }

  column = gpuf_source_column (&march->plan->window->tile, position);
  for (gint k = 0; k < planes; k++)
    {
      const guint8 *first = gpuf_pixel (means, column, k * means->height + march->line);

      for (gint i = 0; i < march->n_lines; i++)
        march->values[k * ROWS + i] = *(const gfloat *) (first + (gsize) i * means->stride);
    }
}

/* Both directions do one of these for every value: store the sums so far, or join them. */
GPUF_INLINE void
visit (const March *march, bool down, bool variances, gint values, bool add, bool join, gfloat *out)
{
  const gint   lanes    = down ? COLUMNS : ROWS;
  const gint   count    = down ? march->n_lines : ROWS;
  const gsize  pitch    = (gsize) lanes * 4;
  const gfloat per_side = march->plan->window->per_side;

  for (gint k = 0; k < values; k++)
    {
      const gfloat *in    = march->values + (gssize) k * lanes;
      gfloat       *state = march->state + (gssize) k * lanes;

      if (add)
        {
          GPUF_VECTORIZE
          for (gint i = 0; i < count; i++)
            gpuf_march_add (variances, state + i, pitch, per_side, in[i],
                            variances && ! down ? in[values * lanes + i] : 0.0f);
        }

      if (out)
        {
          gfloat *first  = out + (gsize) k * march->pitch;
          gfloat *second = out + (gsize) (variances ? values + k : k) * march->pitch;

          GPUF_VECTORIZE
          for (gint i = 0; i < count; i++)
            {
              GpufMoments result = { state[GPUF_MARCH_SUM * pitch + (gsize) i],
                                     state[GPUF_MARCH_SQUARES * pitch + (gsize) i] };

              if (join)
                result = gpuf_march_join (variances, state + i, pitch, first[i], second[i]);
              if (variances)
                second[i] = result.variance;
              first[i] = result.mean;
            }
        }
    }
}

GPUF_INLINE void
march_lines (const March *march, bool down, bool variances, gint first, gint count)
{
  const GpufWindow *window = march->plan->window;
  const GpufTile   *tile   = &window->tile;
  const gint        radius = window->radius;
  const gint        values = gpuf_window_get_values (window);
  const gint        planes = variances ? 2 * values : values;
  const gint        lanes  = down ? COLUMNS : ROWS;
  const gint        origin = down ? tile->y - tile->layer.y : tile->x - tile->layer.x;
  const gsize       pitch  = (gsize) lanes * 4;
  const gsize       sums   = sizeof (gfloat) * pitch * (GPUF_MARCH_FIELDS - 1);
  const gint        last   = first + count - 1;

  for (gint anchor = gpuf_find_anchor (first, origin, radius); anchor - radius <= last;
       anchor += 2 * radius + 1)
    {
      if (variances)
        {
          load (march, down, planes, anchor);
          memcpy (march->state, march->values, sizeof (gfloat) * (gsize) (values * lanes));
        }

      memset (march->state + pitch, 0, sums);
      for (gint i = anchor + radius; i >= MAX (anchor - radius, first); i--)
        {
          if (i < anchor + radius)
            load (march, down, planes, i - radius);
          visit (march, down, variances, values, i < anchor + radius, false,
                 i <= last ? march->out + (gsize) (i - first) * march->step : NULL);
        }

      memset (march->state + pitch, 0, sums);
      for (gint i = anchor - radius; i <= MIN (anchor + radius, last); i++)
        {
          load (march, down, planes, i + radius);
          visit (march, down, variances, values, true, true,
                 i >= first ? march->out + (gsize) (i - first) * march->step : NULL);
        }
    }
}

/* Room for the values and the state of so many lanes. */
static gsize
march_floats (gint lanes)
{
  return (gsize) lanes * (GPUF_WINDOW_MAX_TERMS + 4 * GPUF_MARCH_FIELDS);
}

static March
begin (const Plan *plan, gint line, gint n_lines, gint lanes, guint8 *scratch)
{
  gfloat *values = (gfloat *) scratch;

  /* Spare lanes are computed too, and should not hold slow denormals. */
  memset (values, 0, sizeof (gfloat) * march_floats (lanes));

  return (March){ .plan    = plan,
                  .line    = line,
                  .n_lines = n_lines,
                  .values  = values,
                  .state   = values + (gssize) lanes * GPUF_WINDOW_MAX_TERMS };
}

static void
march_down (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const Plan *plan  = data;
  March       march = begin (plan, block->x, block->width, COLUMNS, scratch);

  march.out   = (gfloat *) gpuf_pixel (&plan->means, block->x, block->y);
  march.step  = plan->means.stride / sizeof (gfloat);
  march.pitch = march.step * (gsize) plan->means.height;

  if (plan->window->variances)
    march_lines (&march, true, true, block->y, block->height);
  else
    march_lines (&march, true, false, block->y, block->height);
}

static void
march_across (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const Plan *plan   = data;
  const gint  planes = gpuf_window_get_planes (plan->window);
  March       march  = begin (plan, block->y, block->height, ROWS, scratch);
  GpufPlanes  row;

  march.out   = march.values + march_floats (ROWS);
  march.pitch = ROWS;
  march.step  = (gsize) planes * ROWS;

  if (plan->window->variances)
    march_lines (&march, false, true, block->x, block->width);
  else
    march_lines (&march, false, false, block->x, block->width);

  /* In short runs, whose results stay in the nearest cache for all the rows. */
  row = (GpufPlanes){ march.values, (gsize) 4 * ROWS };
  for (gint x = 0; x < block->width; x += (gint) row.pitch)
    for (gint y = 0; y < block->height; y++)
      {
        const gint count = MIN ((gint) row.pitch, block->width - x);

        for (gint k = 0; k < planes; k++)
          for (gint i = 0; i < count; i++)
            gpuf_plane (row, k)[i] =
                march.out[(gsize) (x + i) * march.step + (gsize) (k * ROWS + y)];

        plan->loops->finish_float (plan->window, block->x + x, block->y + y, count, row);
      }
}

void
GPUF_CPU (gpuf_sum_floats) (GpufRun *run, const GpufWindow *window, const GpufWindowLoops *loops)
{
  const GpufTile *tile   = &window->tile;
  const gint      planes = gpuf_window_get_planes (window);
  const gint      length = MAX (512, 8 * window->radius);

  guint8 *means =
      gpuf_run_alloc (run, gpuf_planes_size (tile->src.width, tile->dst.height, planes));
  const Plan plan = { window, loops, gpuf_planes_in (means, tile->src.width, tile->dst.height) };

  const GpufCpuStep down = {
    .func         = march_down,
    .args         = &plan,
    .width        = tile->src.width,
    .height       = tile->dst.height,
    .block_width  = COLUMNS,
    .block_height = length,
    .scratch      = sizeof (gfloat) * march_floats (COLUMNS),
    .cost         = 1.5 * planes,
  };
  const GpufCpuStep across = {
    .func         = march_across,
    .args         = &plan,
    .width        = tile->dst.width,
    .height       = tile->dst.height,
    .block_width  = length,
    .block_height = ROWS,
    .scratch      = sizeof (gfloat) * (march_floats (ROWS) +
                                  (gsize) MIN (length, tile->dst.width) * (gsize) planes * ROWS),
    .cost         = 2.5 * planes,
  };

  gpuf_cpu_run (run, &down);
  gpuf_cpu_run (run, &across);
}
