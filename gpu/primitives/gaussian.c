#include "gpu/primitives/gaussian.h"
#include "gpu/device/cpu.h"
#include "gpu/device/cuda.h"
#include "gpu/primitives/gaussian-layout.h"

gint
gpuf_gaussian_get_radius (gdouble sigma)
{
  return (gint) ceil (4.0 * sigma);
}

static gdouble
bell (gint offset, gdouble sigma)
{
  const gdouble height = exp (-0.5 * (offset / sigma) * (offset / sigma));

  /* What is too small to matter would only be a slow denormal. */
  return height > 1e-20 ? height : 0.0;
}

GpufTile
gpuf_blur_shades (GpufRun *run, const GpufTile *tile, gdouble sigma, gint reach)
{
  const gint      radius = gpuf_gaussian_get_radius (sigma);
  const gint      colors = gpuf_colors (tile->src.format.channels);
  const GpufRect  needed = gpuf_tile_get_reach (tile, reach);
  const GpufImage blurred =
      gpuf_run_image (run, needed.width, needed.height, gpuf_format (GPUF_TYPE_FLOAT, colors));
  gdouble total = 0.0;

  GpufGaussianArgs args = { .tile   = gpuf_tile_with_target (tile, &blurred, &needed),
                            .radius = radius };

  const GpufCudaStep step = {
    .module       = "gaussian",
    .kernel       = "blur",
    .format       = tile->src.format,
    .args         = &args,
    .n_items      = gpuf_separable_blocks (&blurred, radius),
    .item_threads = GPUF_BLOCK,
    .cost         = 8.0 * (radius + 2) * colors * GPUF_SEPARABLE_ROWS,
  };

  for (gint i = -radius; i <= radius; i++)
    total += bell (i, sigma);
  for (gint i = 0; i <= radius; i++)
    args.weights[i] = (gfloat) (bell (i, sigma) / total);

  if (gpuf_run_is_gpu (run))
    gpuf_cuda_run (run, &step);
  else
    GPUF_CPU_BEST (gpuf_gaussian_cpu) (run, &args);

  return gpuf_tile_with_source (tile, &blurred, &needed);
}
