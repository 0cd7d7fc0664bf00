#include "gpu/core/simd.h"
#include "gpu/primitives/pixels/rows.h"

#include "gpu/primitives/gaussian/gaussian-layout.h"

#define BLOCK_WIDTH 512

/* Independent sums, to hide the multiplier's latency. */
#define VECTORS 4
#define STEP    (VECTORS * GPUF_LANES)
#define PITCH   gpuf_plane_size (BLOCK_WIDTH + 2 * GPUF_GAUSSIAN_MAX_RADIUS)

/* taps[i] is the line at offset i, from -radius to radius. */
static void
convolve (const GpufGaussianArgs *args, const gfloat *const *taps, gsize plane, gint count,
          gfloat *out)
{
  for (gsize x = plane; x < plane + (gsize) count; x += (gsize) STEP)
    {
      GpufFloats sums[VECTORS];

      GPUF_UNROLL
      for (gsize v = 0; v < VECTORS; v++)
        sums[v] = gpuf_floats_load (taps[0] + x + v * GPUF_LANES) * args->weights[args->radius];

      for (gint i = 1; i <= args->radius; i++)
        {
          GPUF_UNROLL
          for (gsize v = 0; v < VECTORS; v++)
            sums[v] = gpuf_floats_fma (gpuf_floats_load (taps[-i] + x + v * GPUF_LANES) +
                                           gpuf_floats_load (taps[i] + x + v * GPUF_LANES),
                                       gpuf_floats (args->weights[args->radius + i]), sums[v]);
        }

      memcpy (out + x, sums, sizeof sums);
    }
}

static void
blur_block (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const GpufGaussianArgs *args     = data;
  const gint              radius   = args->radius;
  const gint              side     = 2 * radius + 1;
  const gsize             channels = (gsize) args->tile.dst.format.channels;
  const gint              width    = gpuf_round_up (block->width, STEP);
  const GpufPlanes        loaded   = gpuf_planes (scratch, 0, PITCH);
  const GpufPlanes        out      = gpuf_planes (scratch, channels, PITCH);
  const gfloat           *across[2 * GPUF_GAUSSIAN_MAX_RADIUS + 1] = { NULL };
  const gfloat           *down[2 * GPUF_GAUSSIAN_MAX_RADIUS + 1]   = { NULL };

  for (gint i = 0; i < side; i++)
    across[i] = loaded.samples + i;

  for (gint i = 0; i < block->height + 2 * radius; i++)
    {
      gfloat *newest = gpuf_planes (scratch, (gsize) (2 + i % side) * channels, PITCH).samples;

      GPUF_CPU (gpuf_load_row)
      (&args->tile, args->shades ? GPUF_ROW_SHADE : GPUF_ROW_PREMULTIPLIED, block->x - radius,
       block->y - radius + i, width + 2 * radius, loaded);
      for (gsize c = 0; c < channels; c++)
        convolve (args, across + radius, c * PITCH, width, newest);

      memmove (down, down + 1, sizeof down[0] * (gsize) (side - 1));
      down[side - 1] = newest;
      if (i < side - 1)
        continue;

      for (gsize c = 0; c < channels; c++)
        convolve (args, down + radius, c * PITCH, width, out.samples);
      if (args->shades)
        GPUF_CPU (gpuf_store_row)
      (&args->tile, block->x, block->y + i - 2 * radius, block->width, out);
      else GPUF_CPU (gpuf_store_blurred_row) (&args->tile, args->sharpen, block->x,
                                              block->y + i - 2 * radius, block->width, out, loaded);
    }
}

void
GPUF_CPU (gpuf_gaussian_cpu) (GpufRun *run, const GpufGaussianArgs *args)
{
  const gint channels = args->tile.dst.format.channels;

  const GpufCpuStep step = {
    .func         = blur_block,
    .args         = args,
    .width        = args->tile.dst.width,
    .height       = args->tile.dst.height,
    .block_width  = BLOCK_WIDTH,
    .block_height = MAX (128, 8 * args->radius),
    .scratch      = sizeof (gfloat) * PITCH * (gsize) channels * (gsize) (2 * args->radius + 3),
    .cost         = (0.4 + 0.08 * args->radius) * channels,
  };

  gpuf_cpu_run (run, &step);
}
