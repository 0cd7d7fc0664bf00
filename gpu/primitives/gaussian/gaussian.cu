/* A Gaussian blur, tap by tap; separable.cuh says how the work is divided. "shades" blurs colours
 * over white into floats (see gpuf_shade()). "pixels" blurs premultiplied pixels, and can make an
 * unsharp mask as it stores them, which saves a pass.
 */

#include "gpu/primitives/gaussian/gaussian-layout.h"
#include "gpu/primitives/passes/separable.cuh"
#include "gpu/primitives/pixels/sharpen.cuh"

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
blur_shades (const GpufGaussianArgs &args, unsigned item)
{
  constexpr int kColors = kChannels < 3 ? 1 : 3;

  const auto convert = [] (const float *samples, float *shades) {
    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      shades[c] = gpuf_shade (gpuf_format (kType, kChannels), samples[c], samples[kChannels - 1]);
  };
  const auto weight = [&] (int tap) { return args.weights[tap]; };
  const auto store  = [&] (int x, int y, const float *shades) {
    gpuf_store_floats<kColors> (gpuf_row (&args.tile.dst, y), x, shades);
  };

  gpuf_convolve<kType, kChannels, kColors> (args.tile, args.radius, item, convert, weight, store);
}

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
blur_pixels (const GpufGaussianArgs &args, unsigned item)
{
  const auto convert = [] (const float *samples, float *values) {
    memcpy (values, samples, sizeof (float) * kChannels);
    gpuf_premultiply_pixel<kType, kChannels> (values);
  };
  const auto weight = [&] (int tap) { return args.weights[tap]; };
  const auto store  = [&] (int x, int y, const float *means) {
    uint32_t pixel[4];

    gpuf_finish_pixel<kType, kChannels> (args.tile, args.sharpen, x, y, means, pixel);
    gpuf_store_pixel<kType, kChannels> (gpuf_row (&args.tile.dst, y), x, pixel);
  };

  gpuf_convolve<kType, kChannels, kChannels> (args.tile, args.radius, item, convert, weight, store);
}

#define BLUR(type, channels)                                                                       \
  GPUF_KERNEL (shades_##type##_##channels, GpufGaussianArgs, GPUF_BLOCK,                           \
               gpuf_convolve_blocks (channels < 3 ? 1 : 3),                                        \
               blur_shades<GPUF_TYPE_##type, channels>)                                            \
  GPUF_KERNEL (pixels_##type##_##channels, GpufGaussianArgs, GPUF_BLOCK,                           \
               gpuf_convolve_blocks (channels), blur_pixels<GPUF_TYPE_##type, channels>)

GPUF_EACH_FORMAT (BLUR)
