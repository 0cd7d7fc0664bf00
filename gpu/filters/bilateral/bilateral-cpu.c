/* One iteration of the bilateral filter (bilateral.h has the weights). A thread converts a block
 * and its halo to planes of floats once, then makes a vector of adjacent pixels at a time, so every
 * tap is plain vector loads with no test for an edge. The spatial exponents come from a table, and
 * a row's share of the weight is applied once, to that row's sums.
 */

#include "gpu/core/simd.h"
#include "gpu/primitives/pixels/rows.h"

#include "gpu/filters/bilateral/bilateral.h"

typedef struct
{
  const GpufBilateralArgs *args;
  gsize                    pitch;
  gfloat spatial[2 * GPUF_BILATERAL_MAX_RADIUS + 1]; /* the exponent for each offset */
  gfloat of_row[2 * GPUF_BILATERAL_MAX_RADIUS + 1];  /* 2 to that power */
} Plan;

/* Sums differences from the centre, which keeps a flat area exactly flat. A row is summed on its
 * own first, so that a large window's small weights are not lost.
 */
GPUF_INLINE void
filter_vector (gint channels, bool manhattan, const Plan *plan, const gfloat *middle,
               GpufPlanes pixels)
{
  const GpufBilateralArgs *args    = plan->args;
  const gint               colors  = gpuf_colors (channels);
  const gssize             pitch   = (gssize) plan->pitch;
  const gfloat            *spatial = plan->spatial + args->radius;
  const GpufFloats         range   = gpuf_floats (args->range);
  GpufFloats               centre[3], totals[4] = { 0 };
  GpufWords                changes;

  for (gint c = 0; c < colors; c++)
    centre[c] = gpuf_floats_load (gpuf_plane (pixels, c));

  for (gint dy = -args->radius; dy <= args->radius; dy++)
    {
      const gfloat *row     = middle + (gssize) dy * channels * pitch;
      const gint    extent  = args->extent[ABS (dy)];
      const gfloat  of_row  = plan->of_row[args->radius + dy];
      GpufFloats    sums[4] = { 0 };

      for (gssize dx = -extent; dx <= extent; dx++)
        {
          GpufFloats difference[3], distance = { 0 }, weight;

          GPUF_UNROLL
          for (gint c = 0; c < colors; c++)
            {
              difference[c] = gpuf_floats_load (row + c * pitch + dx) - centre[c];
              if (manhattan)
                distance = c ? distance + gpuf_floats_abs (difference[c])
                             : gpuf_floats_abs (difference[c]);
              else
                distance = c ? gpuf_floats_fma (difference[c], difference[c], distance)
                             : difference[c] * difference[c];
            }

          weight = gpuf_floats_exp2 (gpuf_floats_fma (manhattan ? distance * distance : distance,
                                                      range, gpuf_floats (spatial[dx])));
          if (gpuf_has_alpha (channels))
            weight *= gpuf_floats_load (row + colors * pitch + dx);

          sums[3] += weight;
          GPUF_UNROLL
          for (gint c = 0; c < colors; c++)
            sums[c] = gpuf_floats_fma (weight, difference[c], sums[c]);
        }

      GPUF_UNROLL
      for (gint c = 0; c < 4; c++)
        totals[c] = gpuf_floats_fma (sums[c], gpuf_floats (of_row), totals[c]);
    }

  changes = (GpufWords) (totals[3] > GPUF_BILATERAL_LEAST_WEIGHT) &
            (GpufWords) (gpuf_floats_abs (totals[0] + totals[1] + totals[2]) < INFINITY);
  for (gint c = 0; c < colors; c++)
    gpuf_floats_store (gpuf_plane (pixels, c),
                       centre[c] + (GpufFloats) ((GpufWords) (totals[c] / totals[3]) & changes));
}

GPUF_INLINE void
filter_row (GpufFormat format, bool manhattan, const Plan *plan, const gfloat *middle, gint count,
            GpufPlanes pixels)
{
  for (gint x = 0; x < count; x += GPUF_LANES)
    filter_vector (format.channels, manhattan, plan, middle + x,
                   (GpufPlanes){ pixels.samples + x, pixels.pitch });
}

/* Clears hidden pixels, as a NaN times a weight of zero is still NaN. Alpha that has overshot below
 * zero counts as hidden.
 */
static void
clear_hidden (GpufPlanes row, gint channels, gint count)
{
  const gfloat *alpha = gpuf_plane (row, channels - 1);

  for (gint c = 0; c < channels; c++)
    {
      gfloat *samples = gpuf_plane (row, c);

      GPUF_VECTORIZE
      for (gint i = 0; i < count; i++)
        samples[i] = alpha[i] <= 0.0f ? 0.0f : samples[i];
    }
}

static void
filter_block (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const Plan      *plan     = data;
  const GpufTile  *tile     = &plan->args->tile;
  const gint       radius   = plan->args->radius;
  const gint       channels = tile->src.format.channels;
  const gint       width    = gpuf_round_up (block->width, GPUF_LANES);
  const GpufPlanes pixels   = gpuf_planes (scratch, 0, plan->pitch);

  for (gint i = 0; i < block->height + 2 * radius; i++)
    {
      const GpufPlanes row = gpuf_planes (scratch, (gsize) (i + 1) * (gsize) channels, plan->pitch);

      GPUF_CPU (gpuf_load_row)
      (tile, GPUF_ROW_STORED, block->x - radius, block->y - radius + i, width + 2 * radius, row);
      if (gpuf_has_alpha (channels) && tile->src.format.type == GPUF_TYPE_FLOAT)
        clear_hidden (row, channels, width + 2 * radius);
    }

  for (gint i = 0; i < block->height; i++)
    {
      const gfloat *middle = gpuf_plane (pixels, (i + 1 + radius) * channels) + radius;

      GPUF_CPU (gpuf_load_row) (tile, GPUF_ROW_STORED, block->x, block->y + i, width, pixels);
      if (plan->args->manhattan && channels >= 3)
        GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_FLOAT, channels, filter_row, true, plan, middle, width,
                                  pixels);
      else
        GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_FLOAT, channels, filter_row, false, plan, middle, width,
                                  pixels);
      GPUF_CPU (gpuf_store_row) (tile, block->x, block->y + i, block->width, pixels);
    }
}

void
GPUF_CPU (gpuf_bilateral_cpu) (GpufRun *run, const GpufBilateralArgs *args)
{
  const gint radius   = args->radius;
  const gint channels = args->tile.src.format.channels;
  const gint side     = 2 * radius + 1;
  const gint width    = radius <= 32 ? 256 : 64;

  /* Some tens of milliseconds at most. */
  const gint height = CLAMP (16000000 / (side * side * width), 2, 64);

  Plan plan = { .args = args, .pitch = gpuf_plane_size (width + 2 * radius) };

  const GpufCpuStep step = {
    .func         = filter_block,
    .args         = &plan,
    .width        = args->tile.dst.width,
    .height       = args->tile.dst.height,
    .block_width  = width,
    .block_height = height,
    .scratch      = sizeof (gfloat) * plan.pitch * (gsize) channels * (gsize) (height + side),
    .cost         = (0.2 + 0.05 * channels) * side * side,
  };

  for (gint i = -radius; i <= radius; i++)
    {
      plan.spatial[radius + i] = args->spatial * (gfloat) (i * i);
      plan.of_row[radius + i]  = exp2f (plan.spatial[radius + i]);
    }

  gpuf_cpu_run (run, &step);
}
