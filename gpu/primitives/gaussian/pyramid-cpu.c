#include "gpu/primitives/pixels/rows.h"

#include "gpu/primitives/gaussian/pyramid-layout.h"

#define COLUMNS 512
#define PITCH   gpuf_plane_size (COLUMNS)

/* Coarse samples to a block of a pass across. */
#define SAMPLES 128

GPUF_INLINE void
add_weighted (gfloat *sums, gfloat weight, const gfloat *values, gssize stride, gssize count)
{
  GPUF_VECTORIZE
  for (gssize i = 0; i < count; i++)
    sums[i] = gpuf_fma (weight, values[i * stride], sums[i]);
}

static gfloat *
get_floats (const GpufImage *image, gint x, gint y)
{
  return (gfloat *) gpuf_pixel (image, x, y);
}

static void
shrink_down (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const GpufPyramidArgs *args     = data;
  const GpufTile        *tile     = &args->tile;
  const gint             channels = tile->src.format.channels;
  const GpufPlanes       loaded   = gpuf_planes (scratch, 0, PITCH);
  const GpufPlanes       sums     = gpuf_planes (scratch, 4, PITCH);
  const GpufPlanes       totals   = gpuf_planes (scratch, 8, PITCH);
  const gsize            bytes    = sizeof (gfloat) * PITCH * (gsize) channels;

  for (gint y = block->y; y < block->y + block->height; y++)
    {
      memset (totals.samples, 0, bytes);
      for (gint start = -2 * args->step; start < 2 * args->step; start += args->step)
        {
          memset (sums.samples, 0, bytes);
          for (gint offset = start; offset < start + args->step; offset++)
            {
              GPUF_CPU (gpuf_load_row)
              (tile, GPUF_ROW_PREMULTIPLIED, block->x - tile->x,
               args->first + y * args->step + offset, block->width, loaded);
              for (gint c = 0; c < channels; c++)
                add_weighted (gpuf_plane (sums, c), gpuf_pyramid_weight (args, offset),
                              gpuf_plane (loaded, c), 1, block->width);
            }
          add_weighted (totals.samples, 1.0f, sums.samples, 1, (gssize) PITCH * channels);
        }

      for (gint c = 0; c < channels; c++)
        memcpy (get_floats (&args->out, block->x, c * args->plane_rows + y), gpuf_plane (totals, c),
                sizeof (gfloat) * (gsize) block->width);
    }
}

static void
shrink_across (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const GpufPyramidArgs *args = data;
  const gint             step = args->step;
  const GpufTile   planes     = { .src = args->in, .x = args->tile.x, .border = args->tile.border };
  const GpufPlanes loaded     = gpuf_planes (scratch, 0, 0);
  const gfloat    *middle     = loaded.samples + 2 * (gssize) step;

  for (gint y = block->y; y < block->y + block->height; y++)
    {
      gfloat *totals = get_floats (&args->out, block->x, y);

      GPUF_CPU (gpuf_load_row)
      (&planes, GPUF_ROW_STORED, args->first + (block->x - 2) * step, y,
       (block->width + GPUF_PYRAMID_SPAN - 1) * step, loaded);

      memset (totals, 0, sizeof (gfloat) * (gsize) block->width);
      for (gint start = -2 * step; start < 2 * step; start += step)
        {
          gfloat sums[SAMPLES] = { 0 };

          for (gint offset = start; offset < start + step; offset++)
            add_weighted (sums, gpuf_pyramid_weight (args, offset), middle + offset, step,
                          block->width);
          add_weighted (totals, 1.0f, sums, 1, block->width);
        }
    }
}

/* Pixels one step apart have the same weights. */
static void
grow_across (gconstpointer data, const GpufRect *block, G_GNUC_UNUSED guint8 *scratch)
{
  const GpufPyramidArgs *args = data;
  const gint             step = args->step;

  for (gint y = block->y; y < block->y + block->height; y++)
    for (gint x = block->x; x < block->x + MIN (step, block->width); x++)
      {
        const gint    first  = (x - args->first) / step - 1;
        const gint    offset = args->first + first * step - x;
        const gssize  count  = gpuf_div_up (block->x + block->width - x, step);
        const gfloat *in     = get_floats (&args->in, first, y);
        gfloat       *out    = get_floats (&args->out, x, y);
        gfloat        weights[GPUF_PYRAMID_SPAN];

        for (gint k = 0; k < GPUF_PYRAMID_SPAN; k++)
          weights[k] = gpuf_pyramid_weight (args, offset + k * step);

        GPUF_VECTORIZE
        for (gssize i = 0; i < count; i++)
          out[i * step] = (weights[0] * in[i] + weights[1] * in[i + 1]) +
                          (weights[2] * in[i + 2] + weights[3] * in[i + 3]);
      }
}

static void
grow_down (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const GpufPyramidArgs *args     = data;
  const gint             channels = args->tile.dst.format.channels;
  const GpufPlanes       means    = gpuf_planes (scratch, 0, PITCH);

  for (gint y = block->y; y < block->y + block->height; y++)
    {
      const gint first = (y - args->first) / args->step - 1;

      memset (means.samples, 0, sizeof (gfloat) * PITCH * (gsize) channels);
      for (gint c = 0; c < channels; c++)
        for (gint k = first; k < first + GPUF_PYRAMID_SPAN; k++)
          add_weighted (
              gpuf_plane (means, c), gpuf_pyramid_weight (args, args->first + k * args->step - y),
              get_floats (&args->in, block->x, c * args->plane_rows + k), 1, block->width);

      GPUF_CPU (gpuf_store_blurred_row)
      (&args->tile, args->sharpen, block->x, y, block->width, means,
       gpuf_planes (scratch, 4, PITCH));
    }
}

void
GPUF_CPU (gpuf_pyramid_cpu) (GpufRun *run, const GpufPyramidArgs *args)
{
  const gint  channels = args->tile.src.format.channels;
  const gint  width = args->out.width, height = args->out.height;
  const gsize rows = sizeof (gfloat) * PITCH * 12;
  const gsize line = sizeof (gfloat) * (SAMPLES + GPUF_PYRAMID_SPAN) * (gsize) args->step;

  const GpufCpuStep steps[] = {
    { shrink_down, args, width, args->plane_rows, COLUMNS, gpuf_div_up (64, args->step), rows,
      1.0 * args->step * channels },
    { shrink_across, args, width, height, SAMPLES, 32, line, 1.5 * args->step },
    { grow_across, args, width, height, SAMPLES * args->step, 32, 0, 0.7 },
    { grow_down, args, width, height, COLUMNS, 64, rows, 0.7 * channels },
  };

  gpuf_cpu_run (run, &steps[args->pass]);
}
