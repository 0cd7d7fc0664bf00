/* Surface blur with small windows, neighbour by neighbour. A thread converts a block and its halo
 * to planes of tones once. It then makes a run of adjacent pixels at a time, one in each vector
 * lane, so a tap is a few vector operations with no branch.
 */

#include "gpu/core/simd.h"
#include "gpu/filters/surface-blur/surface-blur-rows.h"

#define BLOCK_WIDTH 256

/* Pixels made at once: enough that no addition waits for the last. */
#define RUN (2 * GPUF_LANES)

typedef struct
{
  const GpufSurfaceArgs *args;
  gsize                  pitch;
} Plan;

/* Tones and opacities start at the first window's top left corner. */
GPUF_INLINE void
filter_run (bool alpha, const GpufSurfaceArgs *args, const gfloat *tones, const gfloat *opacities,
            gssize stride, gfloat *samples)
{
  const gint    side         = 2 * args->radius + 1;
  const gfloat  span         = args->span;
  const gfloat *centres      = tones + args->radius * (stride + 1);
  gfloat        weights[RUN] = { 0 }, pulls[RUN] = { 0 };

  for (gssize y = 0; y < side; y++)
    for (gssize at = y * stride; at < y * stride + side; at++)
      {
        _Pragma ("GCC unroll 2") for (gint i = 0; i < RUN; i++)
        {
          const gfloat difference = tones[at + i] - centres[i];
          gfloat       weight     = span - fabsf (difference);

          weight = weight > 0.0f ? weight : 0.0f;
          if (alpha)
            weight *= opacities[at + i];

          weights[i] += weight;
          pulls[i] = gpuf_fma (weight, difference, pulls[i]);
        }
      }

  GPUF_VECTORIZE
  for (gint i = 0; i < RUN; i++)
    samples[i] = gpuf_surface_result (args, samples[i], (GpufSurfaceSums){ weights[i], pulls[i] });
}

static void
filter_block (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const Plan            *plan     = data;
  const GpufSurfaceArgs *args     = plan->args;
  const gint             radius   = args->radius;
  const gint             channels = args->tile.src.format.channels;
  const gint             width    = gpuf_round_up (block->width, RUN);
  const gssize           stride   = (gssize) plan->pitch * channels;
  const GpufPlanes       pixels   = gpuf_planes (scratch, 0, plan->pitch);

  for (gint i = 0; i < block->height + 2 * radius; i++)
    gpuf_surface_load_row (args, block->x - radius, block->y - radius + i, width + 2 * radius,
                           gpuf_planes (scratch, (gsize) (i + 1) * (gsize) channels, plan->pitch));

  for (gint i = 0; i < block->height; i++)
    {
      const gfloat *opacities = gpuf_plane (pixels, (i + 2) * channels - 1);

      GPUF_CPU (gpuf_load_row)
      (&args->tile, GPUF_ROW_STORED, block->x, block->y + i, width, pixels);

      for (gint c = 0; c < gpuf_colors (channels); c++)
        for (gint x = 0; x < width; x += RUN)
          {
            const gfloat *tones   = gpuf_plane (pixels, (i + 1) * channels + c) + x;
            gfloat       *samples = gpuf_plane (pixels, c) + x;

            if (gpuf_has_alpha (channels))
              filter_run (true, args, tones, opacities + x, stride, samples);
            else
              filter_run (false, args, tones, NULL, stride, samples);
          }

      GPUF_CPU (gpuf_store_row) (&args->tile, block->x, block->y + i, block->width, pixels);
    }
}

void
GPUF_CPU (gpuf_surface_taps_cpu) (GpufRun *run, const GpufSurfaceArgs *args)
{
  const gint channels = args->tile.src.format.channels;
  const gint side     = 2 * args->radius + 1;
  const gint height   = 64;
  const Plan plan     = { args, gpuf_plane_size (BLOCK_WIDTH + 2 * args->radius) };

  const GpufCpuStep step = {
    .func         = filter_block,
    .args         = &plan,
    .width        = args->tile.dst.width,
    .height       = args->tile.dst.height,
    .block_width  = BLOCK_WIDTH,
    .block_height = height,
    .scratch      = sizeof (gfloat) * plan.pitch * (gsize) channels * (gsize) (height + side),
    .cost         = (1.0 + 0.07 * side * side) * gpuf_colors (channels),
  };

  gpuf_cpu_run (run, &step);
}
