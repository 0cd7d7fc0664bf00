#include "gpu/primitives/gaussian/gaussian.h"
#include "gpu/core/cpu.h"
#include "gpu/primitives/gaussian/gaussian-layout.h"
#include "gpu/primitives/gaussian/pyramid.h"

gint
gpuf_gaussian_get_radius (gdouble sigma)
{
  return (gint) ceil (4.0 * sigma);
}

static gdouble
bell (gint offset, gdouble sigma)
{
  const gdouble height = offset == 0 ? 1.0 : exp (-0.5 * (offset / sigma) * (offset / sigma));

  /* What is too small to matter would only be a slow denormal. */
  return height > 1e-20 ? height : 0.0;
}

static void
convolve (GpufRun *run, GpufGaussianArgs *args, gdouble sigma)
{
  const GpufImage *dst    = &args->tile.dst;
  const gint       radius = gpuf_gaussian_get_radius (sigma);
  gdouble          total  = 0.0;

  const GpufStep step = {
    .module = "gaussian",
    .kernel = args->shades ? "shades" : "pixels",
    .format = args->tile.src.format,
    GPUF_ARGS (gpuf_gaussian_cpu, args),
    .n_items      = gpuf_separable_blocks (dst, radius),
    .item_threads = GPUF_BLOCK,
    .cost         = 8.0 * (radius + 2) * dst->format.channels * GPUF_SEPARABLE_ROWS,
  };

  args->radius = radius;
  for (gint i = -radius; i <= radius; i++)
    total += bell (i, sigma);
  for (gint i = -radius; i <= radius; i++)
    args->weights[radius + i] = (gfloat) (bell (i, sigma) / total);

  gpuf_run_launch (run, &step);
}

GpufTile
gpuf_blur_shades (GpufRun *run, const GpufTile *tile, gdouble sigma, gint reach)
{
  const gint      colors = gpuf_colors (tile->src.format.channels);
  const GpufRect  needed = gpuf_tile_get_reach (tile, reach);
  const GpufImage blurred =
      gpuf_run_image (run, needed.width, needed.height, gpuf_format (GPUF_TYPE_FLOAT, colors));
  GpufGaussianArgs args = { .tile   = gpuf_tile_with_target (tile, &blurred, &needed),
                            .shades = TRUE };

  convolve (run, &args, sigma);
  return gpuf_tile_with_source (tile, &blurred, &needed);
}

void
gpuf_blur_plane (GpufRun *run, const GpufImage *from, const GpufImage *to, gdouble sigma,
                 GpufBorder border)
{
  GpufGaussianArgs args = { .tile   = { .src = *from, .dst = *to, .border = border },
                            .shades = TRUE };

  convolve (run, &args, sigma);
}

gint
gpuf_gaussian_blur_get_reach (gdouble sigma)
{
  return sigma > GPUF_PYRAMID_LEAST_SIGMA ? gpuf_pyramid_get_reach (sigma)
                                          : gpuf_gaussian_get_radius (sigma);
}

void
gpuf_gaussian_blur (GpufRun *run, const GpufTile *tile, gdouble sigma, GpufSharpen sharpen)
{
  GpufGaussianArgs args = { .tile = *tile, .sharpen = sharpen };

  if (sigma > GPUF_PYRAMID_LEAST_SIGMA)
    gpuf_pyramid_blur (run, tile, sigma, sharpen);
  else
    convolve (run, &args, sigma);
}
