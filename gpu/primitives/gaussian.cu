#include "gpu/device/quad.cuh"
#include "gpu/primitives/gaussian-layout.h"
#include "gpu/primitives/separable.cuh"

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
blur (const GpufGaussianArgs &args, unsigned item)
{
  constexpr int kColors = kChannels < 3 ? 1 : 3;

  const auto load = [] (const uint8_t *row, int x, float *shades) {
    float samples[4];

    gpuf_load_floats<kType, kChannels> (row, x, samples);

    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      shades[c] = gpuf_shade (gpuf_format (kType, kChannels), samples[c], samples[kChannels - 1]);
  };
  const auto weight = [&] (int offset) { return args.weights[abs (offset)]; };
  const auto store  = [&] (int x, int y, const float *shades) {
    gpuf_store_floats<kColors> (gpuf_row (&args.tile.dst, y), x, shades);
  };

  gpuf_convolve<kColors> (args.tile, args.radius, item, load, weight, store);
}

#define BLUR(type, channels)                                                                       \
  GPUF_KERNEL (blur_##type##_##channels, GpufGaussianArgs, GPUF_BLOCK, 3,                          \
               blur<GPUF_TYPE_##type, channels>)

GPUF_EACH_FORMAT (BLUR)
