/* Summed-area tables of each channel and of its square, by the prefix sum of scan.cuh, with a warp
 * to a tile. A pixel's sums are far larger than the pixel, so a lane takes only one column, which
 * makes a warp's stores contiguous. The tables' row from above the image, if any, is added as they
 * are stored.
 */

#include "gpu/filters/integral-image/integral-image.h"
#include "gpu/primitives/passes/scan.cuh"

/* The Signal for scan.cuh. */
template <GpufType kType, int kChannels>
struct Values
{
  static constexpr int  kPixels     = 1;
  static constexpr int  kRowsAtOnce = 4;
  static constexpr int  kTerms      = GPUF_N_TABLES * kChannels;
  static constexpr bool kReal       = kType == GPUF_TYPE_FLOAT || kType == GPUF_TYPE_U32;

  typedef typename GpufChoose<kReal, double, uint64_t>::Type              Sum;
  typedef typename GpufChoose<kType == GPUF_TYPE_U8, uint32_t, Sum>::Type Row;

  struct alignas (kChannels % 2 ? 8 : 16) Pixel
  {
    Sum samples[kChannels];
  };

  const GpufIntegralArgs &args;
  const int               x;
  Pixel                   above[GPUF_N_TABLES] = {};

  GPUF_DEVICE
  Values (const GpufIntegralArgs &all, int first)
      : args (all), x (gpuf_min (first, all.src.width - 1))
  {
    GPUF_UNROLL
    for (int table = 0; table < GPUF_N_TABLES; table++)
      if (args.above[table].pixels)
        above[table] = ((const Pixel *) args.above[table].pixels)[x];
  }

  /* Beyond the image this repeats its edge, which no sum inside it includes. */
  GPUF_DEVICE void add (int y, Row (&terms)[kPixels][kTerms]) const
  {
    const uint8_t *row = gpuf_row (&args.src, gpuf_min (y, args.src.height - 1));

    GPUF_UNROLL
    for (int c = 0; c < kChannels; c++)
      {
        const uint32_t bits  = gpuf_get_bits (kType, row, x * kChannels + c);
        const Row      value = kReal ? (Row) gpuf_integral_real (kType, bits) : (Row) bits;

        terms[0][c]             = value;
        terms[0][kChannels + c] = value * value;
      }
  }

  GPUF_DEVICE void finish (int y, const Sum (&sums)[kPixels][kTerms]) const
  {
    GPUF_UNROLL
    for (int table = 0; table < GPUF_N_TABLES; table++)
      {
        Pixel pixel = above[table];

        GPUF_UNROLL
        for (int c = 0; c < kChannels; c++)
          pixel.samples[c] += sums[0][table * kChannels + c];
        ((Pixel *) gpuf_row (&args.tables[table], y))[x] = pixel;
      }
  }
};

template <GpufType kType, int kChannels, bool kFinal>
static GPUF_DEVICE void
integrate (const GpufIntegralArgs &args, unsigned item)
{
  gpuf_scan_tile<Values<kType, kChannels>, kFinal> (args, args.scan, item);
}

#define KERNELS(type, channels)                                                                    \
  GPUF_KERNEL (totals_##type##_##channels, GpufIntegralArgs, GPUF_WARP, 1,                         \
               integrate<GPUF_TYPE_##type, channels, false>)                                       \
  GPUF_KERNEL (sums_##type##_##channels, GpufIntegralArgs, GPUF_WARP, 1,                           \
               integrate<GPUF_TYPE_##type, channels, true>)

GPUF_EACH_FORMAT (KERNELS)
GPUF_EACH_CHANNELS (KERNELS, U32)
