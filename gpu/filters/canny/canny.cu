/* Canny's steps before and after hysteresis.cu.
 *
 * "mark" finds the pixels where the gradient is strongest across an edge, and sets a bit for each
 * of the two thresholds that they pass. A block takes GPUF_CANNY_WIDTH by GPUF_CANNY_HEIGHT pixels
 * through three stages:
 *
 *   1. it loads their colours over white, with a margin of two, four pixels to a thread;
 *   2. it finds each gradient's strength and direction (its sector), with a margin of one;
 *   3. it compares each strength with its two neighbours', and a warp's vote makes a word of bits.
 *
 * The stages meet in shared memory, so only two bits for each pixel go to global memory.
 *
 * "paint" turns a bitmap into black and white pixels. A thread makes 16 bytes, in one store.
 */

#include "gpu/core/quad.cuh"
#include "gpu/filters/canny/canny.h"

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
mark (const GpufCannyArgs &args, unsigned item)
{
  constexpr int kColors = kChannels < 3 ? 1 : 3;
  constexpr int kWidth  = GPUF_CANNY_WIDTH;
  constexpr int kHeight = GPUF_CANNY_HEIGHT;
  constexpr int kPitch  = kWidth + 4;
  constexpr int kPlane  = kPitch * (kHeight + 4);

  __shared__ __align__ (16) float shades[kColors * kPlane];
  __shared__ float                strengths[kPlane];
  __shared__ uint8_t              sectors[kPlane];

  const GpufTile &tile   = args.tile;
  const unsigned  across = (unsigned) gpuf_div_up (tile.dst.width, kWidth);
  const int       left   = (int) (item % across) * kWidth;
  const int       top    = (int) (item / across) * kHeight;

  for (int i = (int) threadIdx.x * 4; i < kPlane; i += GPUF_BLOCK * 4)
    {
      const GpufQuad<kType, kChannels> quad (
          gpuf_source_row (&tile, top - 2 + i / kPitch),
          GpufQuadColumns (tile.x + left - 2 + i % kPitch, tile.src.width, tile.border));

      GPUF_UNROLL
      for (int c = 0; c < kColors; c++)
        {
          const auto shade = [&] (int k) {
            return gpuf_shade (gpuf_format (kType, kChannels), quad.get_float (k, c),
                               quad.get_float (k, kChannels - 1));
          };

          *(float4 *) &shades[c * kPlane + i] =
              make_float4 (shade (0), shade (1), shade (2), shade (3));
        }
    }
  __syncthreads ();

  /* A thread walks down a column, so that the rows it has read serve again. */
  constexpr int kThreadsPerColumn = GPUF_BLOCK / (kWidth + 2);
  constexpr int kRowsPerThread    = (kHeight + 2 + kThreadsPerColumn - 1) / kThreadsPerColumn;

  if (threadIdx.x < kThreadsPerColumn * (kWidth + 2))
    {
      const int  column = 1 + (int) threadIdx.x % (kWidth + 2);
      const int  first  = 1 + (int) threadIdx.x / (kWidth + 2) * kRowsPerThread;
      const int  y      = tile.y - tile.layer.y + top - 2 + first;
      const bool inside =
          (unsigned) (tile.x - tile.layer.x + left - 2 + column) < (unsigned) tile.layer.width;

      GPUF_UNROLL
      for (int step = 0; step < kRowsPerThread; step++)
        {
          if (first + step > kHeight + 2)
            break;

          const int      i = (first + step) * kPitch + column;
          const GpufEdge edge =
              gpuf_canny_edge (args.l1, kType == GPUF_TYPE_FLOAT, kColors, &shades[i - kPitch],
                               &shades[i], &shades[i + kPitch], kPlane);

          strengths[i] =
              inside && (unsigned) (y + step) < (unsigned) tile.layer.height ? edge.strength : 0.0f;
          sectors[i] = (uint8_t) edge.sector;
        }
    }
  __syncthreads ();

  /* A warp thins kRows rows, one word wide. Lane n keeps row n's votes, and stores them. */
  constexpr int kWords = kWidth / GPUF_WARP;
  constexpr int kRows  = kHeight * kWidth / GPUF_BLOCK;

  const int word       = (int) threadIdx.x / GPUF_WARP % kWords;
  const int first      = (int) threadIdx.x / kWidth * kRows;
  uint32_t  candidates = 0, strong = 0;

  GPUF_UNROLL
  for (int row = 0; row < kRows; row++)
    {
      /* The offset to the neighbour in each sector's direction, packed a byte to a sector. */
      constexpr uint32_t kSteps = 1 | kPitch << 8 | (kPitch + 1) << 16 | (kPitch - 1) << 24;

      const int      i        = (first + row + 2) * kPitch + (int) threadIdx.x % kWidth + 2;
      const uint32_t sector   = sectors[i];
      const int      step     = (int) __byte_perm (kSteps, 0, GPUF_SELECT_BYTE (sector));
      const float    strength = strengths[i];
      const bool     crest =
          gpuf_canny_is_crest (sector, strengths[i - step], strength, strengths[i + step]);
      const uint32_t low  = __ballot_sync (GPUF_ALL_LANES, crest && strength > args.low);
      const uint32_t high = __ballot_sync (GPUF_ALL_LANES, crest && strength > args.high);

      if (gpuf_lane () == row)
        candidates = low, strong = high;
    }

  const int x = left / GPUF_WARP + word;
  const int y = top + first + gpuf_lane ();

  if (gpuf_lane () < kRows && x < args.strong.width && y < args.strong.height)
    {
      ((uint32_t *) gpuf_row (&args.candidates, y))[x] = candidates;
      ((uint32_t *) gpuf_row (&args.strong, y))[x]     = strong;
    }
}

template <GpufType kType>
static GPUF_DEVICE void
paint (const GpufCannyPaintArgs &args, unsigned item)
{
  constexpr int kPerWord = GpufQuad<kType, 1>::kPerWord;
  constexpr int kPixels  = GPUF_CANNY_PAINT / 4 * kPerWord;

  const unsigned across = (unsigned) gpuf_div_up (args.out.width, kPixels);
  const int      x      = (int) (item % across);
  const int      y      = (int) (item / across);
  const uint32_t bits   = gpuf_canny_get_bits (&args, x * kPixels, y);
  const uint32_t white  = gpuf_encode (kType, gpuf_white (kType));

  /* Multiplying by kSpread lays copies of the bits one less than a sample apart, which brings bit k
   * to the bottom of sample k. kLowestBits then clears all the others.
   */
  constexpr uint32_t kSpreadBytes  = 1 | 1 << 7 | 1 << 14 | 1 << 21;
  constexpr uint32_t kSpreadShorts = 1 | 1 << 15;
  constexpr uint32_t kSpread     = kPerWord == 4 ? kSpreadBytes : kPerWord == 2 ? kSpreadShorts : 1;
  constexpr uint32_t kLowestBits = kPerWord == 4 ? 0x01010101 : 0x00010001;

  const auto word = [&] (int i) {
    const uint32_t own = bits >> i * kPerWord & ((1 << kPerWord) - 1);

    return (kPerWord == 1 ? own : own * kSpread & kLowestBits) * white;
  };

  ((uint4 *) gpuf_row (&args.out, y))[x] = make_uint4 (word (0), word (1), word (2), word (3));
}

#define MARK(type, channels)                                                                       \
  GPUF_KERNEL (mark_##type##_##channels, GpufCannyArgs, GPUF_BLOCK, 1,                             \
               mark<GPUF_TYPE_##type, channels>)
#define PAINT(type)                                                                                \
  GPUF_KERNEL (paint_##type##_1, GpufCannyPaintArgs, 1, 1, paint<GPUF_TYPE_##type>)

GPUF_EACH_FORMAT (MARK)
PAINT (U8)
PAINT (U16)
PAINT (FLOAT)
