/* The conversions of map-pixel.h: halves and 32-bit integers to float and back, and pixels to luma
 * and back. A thread converts one quad, so that memory, which is most of the work, moves in whole
 * words.
 */

#include "gpu/core/quad.cuh"
#include "gpu/primitives/pixels/map-pixel.h"

template <GpufMapKind kKind, GpufType kType, int kChannels>
static GPUF_DEVICE void
map (const GpufMapArgs &args, unsigned item)
{
  typedef GpufQuad<GPUF_MAP_IN_TYPE (kKind, kType), GPUF_MAP_IN_CHANNELS (kKind, kChannels)>   In;
  typedef GpufQuad<GPUF_MAP_OUT_TYPE (kKind, kType), GPUF_MAP_OUT_CHANNELS (kKind, kChannels)> Out;
  typedef GpufQuad<kType, kChannels> Original;

  const unsigned        quads = (unsigned) gpuf_div_up (args.out.width, 4);
  const int             x     = (int) (item % quads) * 4;
  const int             y     = (int) (item / quads);
  const GpufQuadColumns columns (x, args.out.width, GPUF_BORDER_CLAMP);
  const In              in (gpuf_row (&args.in, y), columns);
  const Original        original = gpuf_map_needs_original (kKind, gpuf_format (kType, kChannels))
                                       ? Original (gpuf_row (&args.original, y), columns)
                                       : Original ();
  Out                   out;

  GPUF_UNROLL
  for (int i = 0; i < 4; i++)
    {
      uint32_t from[4], before[4], to[4];

      in.get_pixel (i, from);
      original.get_pixel (i, before);
      gpuf_map_pixel (kKind, gpuf_format (kType, kChannels), args.keep_colors, from, before, to);
      out.set_pixel (i, to);
    }

  out.store (args.out, x, y);
}

#define MAP(kind, type, channels)                                                                  \
  GPUF_KERNEL (kind##_##type##_##channels, GpufMapArgs, 1, 1,                                      \
               map<GPUF_MAP_##kind, GPUF_TYPE_##type, channels>)
#define NARROWING(type, channels) MAP (NARROW, type, channels)
#define GRAY(type, channels)      MAP (LUMA, type, channels) MAP (SPREAD, type, channels)
#define GRAYS(type)               GRAY (type, 2) GRAY (type, 3) GRAY (type, 4)

MAP (WIDEN, HALF, 1)
MAP (WIDEN, U32, 1)
GPUF_EACH_CHANNELS (NARROWING, HALF)
GPUF_EACH_CHANNELS (NARROWING, U32)
GRAYS (U8)
GRAYS (U16)
GRAYS (FLOAT)
