#include "gpu/device/kernel.cuh"
#include "gpu/primitives/screen-pixel.h"

/* A warp takes neighbouring pixels of the screen, so it reads one stretch of each layer row. */
template <GpufType kType, int kChannels>
static GPUF_DEVICE void
show (const GpufScreenArgs &args, unsigned item)
{
  const int x = (int) (item % (unsigned) args.out.width);
  const int y = (int) (item / (unsigned) args.out.width);

  ((uint32_t *) gpuf_row (&args.out, y))[x] =
      gpuf_screen_pixel (gpuf_format (kType, kChannels), &args,
                         gpuf_screen_span (args.x + x, args.original.width, args.scaled_width),
                         gpuf_screen_span (args.y + y, args.original.height, args.scaled_height));
}

#define SHOW(type, channels)                                                                       \
  GPUF_KERNEL (show_##type##_##channels, GpufScreenArgs, 1, 4, show<GPUF_TYPE_##type, channels>)

GPUF_EACH_FORMAT (SHOW)
GPUF_EACH_CHANNELS (SHOW, HALF)
GPUF_EACH_CHANNELS (SHOW, U32)
