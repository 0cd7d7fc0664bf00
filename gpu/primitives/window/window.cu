/* The first pass over floats: the means, and variances if wanted, down each column of a window. It
 * does not depend on the filter, so all share it, and window.cuh does the rows. slide-layout.h says
 * how the work is divided.
 */

#include "gpu/core/quad.cuh"
#include "gpu/primitives/window/window-cells.cuh"

template <int kChannels, bool kMoments, bool kVariances>
static GPUF_DEVICE void
slide_down (const GpufWindow &window, unsigned item)
{
  typedef WindowKind<kChannels, kMoments, kVariances> Kind;

  const Kind kind = { window.per_side };

  gpuf_slide_down (window.slide, item, kind, [&] (int x, int y) {
    typename Kind::Cell cell = {};
    float               samples[4];

    gpuf_load_floats<GPUF_TYPE_FLOAT, kChannels> (gpuf_row (&window.tile.src, y), x, samples);

    GPUF_UNROLL
    for (int k = 0; k < GPUF_WINDOW_VALUES (kMoments, kChannels); k++)
      cell.fields[k] = gpuf_window_float_value (kMoments, kVariances, kChannels, samples[k],
                                                samples[kChannels - 1], k);
    return kind.scale (cell);
  });
}

#define KERNEL(name, channels, moments, variances)                                                 \
  GPUF_KERNEL (name##_FLOAT_##channels, GpufWindow, GPUF_BLOCK,                                    \
               WINDOW_SLIDE_BLOCKS (channels, moments, variances),                                 \
               slide_down<channels, moments, variances>)

#define KERNELS(type, channels)                                                                    \
  KERNEL (pixels, channels, false, false)                                                          \
  KERNEL (means, channels, true, false)                                                            \
  KERNEL (variances, channels, true, true)

GPUF_EACH_CHANNELS (KERNELS, FLOAT)
