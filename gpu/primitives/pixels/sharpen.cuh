/* The two ends of a blur, for one thread's pixel: premultiplying it on the way in, and on the way
 * out dividing by alpha, sharpening if wanted, and encoding. They run inside the kernels of
 * gaussian.cu and pyramid.cu, so neither needs a pass of its own.
 */

#pragma once

#include "gpu/core/quad.cuh"
#include "gpu/primitives/pixels/sharpen.h"

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
gpuf_premultiply_pixel (float *samples)
{
  constexpr int kWeighted = kChannels % 2 == 0 ? kChannels - 1 : 0;

  GPUF_UNROLL
  for (int c = 0; c < kWeighted; c++)
    samples[c] = kType == GPUF_TYPE_FLOAT ? gpuf_premultiply (samples[c], samples[kChannels - 1])
                                          : samples[c] * samples[kChannels - 1];
}

/* The pixel at a position in dst, as it is stored. */
template <GpufType kType, int kChannels>
static GPUF_DEVICE void
gpuf_finish_pixel (const GpufTile &tile, GpufSharpen sharpen, int x, int y, const float *means,
                   uint32_t *pixel)
{
  constexpr int kColors = kChannels < 3 ? 1 : 3;

  const float weight = kChannels > kColors ? means[kChannels - 1] : 1.0f;
  float       original[4];

  /* Most blurred integers need no look at the original. */
  if (kType != GPUF_TYPE_FLOAT && ! sharpen.wanted && weight != 0.0f)
    {
      GPUF_UNROLL
      for (int c = 0; c < kChannels; c++)
        pixel[c] = gpuf_encode (kType, c < kColors ? means[c] / weight : weight);
      return;
    }

  gpuf_load_floats<kType, kChannels> (gpuf_row (&tile.src, tile.y + y), tile.x + x, original);

  GPUF_UNROLL
  for (int c = 0; c < kChannels; c++)
    pixel[c] = gpuf_encode (
        kType, c < kColors ? gpuf_finish_color (kType, sharpen, original[c], means[c], weight)
                           : gpuf_finish_alpha (kType, sharpen, original[c], weight));
}
