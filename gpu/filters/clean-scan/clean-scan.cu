/* The first and last steps of clean-scan.h; closing.cu comes between them.
 *
 * "open" takes the minimum over 3×3 pixels, and then the maximum of those. As many colours as fit
 * are packed into a word, and compared together. A block holds a square of words in shared memory,
 * so the minima never go to global memory. A thread takes kRows rows of one column, and finds the
 * extreme across each row once for the three results that use it.
 *
 * "divide" divides the layer by the paper. A thread takes one quad, so that pixels move in whole
 * words.
 */

#include "gpu/core/quad.cuh"
#include "gpu/filters/clean-scan/clean-scan.h"

static constexpr int kMargin = GPUF_CLEAN_SCAN_OPENING_REACH;
static constexpr int kSide   = GPUF_CLEAN_SCAN_SQUARE + 2 * kMargin;

static constexpr int kRows = kSide * kSide / GPUF_BLOCK;
static_assert (kRows % 2 == 0, "take_extremes() makes two rows at a time");

/* The last two rows and columns are read, but lead to no result. */
typedef uint32_t Square[kSide + 2][kSide + 2];

/* The extremes of the 3×3 squares that start in a thread's rows. */
template <GpufType kType, bool kGreater>
static GPUF_DEVICE void
take_extremes (const Square &square, int x, int top, uint32_t *words)
{
  const auto of_three = [] (const uint32_t *three) {
    return gpuf_word_extreme<kType, kGreater> (
        gpuf_word_extreme<kType, kGreater> (three[0], three[1]), three[2]);
  };

  uint32_t of_rows[kRows + 2];

  __syncthreads ();

  GPUF_UNROLL
  for (int i = 0; i < kRows + 2; i++)
    of_rows[i] = of_three (&square[top + i][x]);

  /* Two results have two rows in common. */
  GPUF_UNROLL
  for (int i = 0; i < kRows; i += 2)
    {
      const uint32_t shared = gpuf_word_extreme<kType, kGreater> (of_rows[i + 1], of_rows[i + 2]);

      words[i]     = gpuf_word_extreme<kType, kGreater> (of_rows[i], shared);
      words[i + 1] = gpuf_word_extreme<kType, kGreater> (shared, of_rows[i + 3]);
    }
}

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
open_colors (const GpufCleanScanOpenArgs &args, unsigned item)
{
  __shared__ Square packed, eroded;

  const GpufTile &tile   = args.tile;
  const unsigned  across = (unsigned) gpuf_div_up (tile.dst.width, GPUF_CLEAN_SCAN_SQUARE);
  const int       column = (int) threadIdx.x % kSide;
  const int       first  = (int) threadIdx.x / kSide * kRows;
  const int       x      = (int) (item % across) * GPUF_CLEAN_SCAN_SQUARE + column;
  const int       y      = (int) (item / across) * GPUF_CLEAN_SCAN_SQUARE + first;
  const int       source = gpuf_source_column (&tile, x - kMargin);
  uint32_t        words[kRows];

#pragma unroll 4
  for (int i = 0; i < kRows; i++)
    packed[first + i][column] =
        gpuf_clean_scan_pack (gpuf_format (kType, kChannels),
                              gpuf_source_row (&tile, y + i - kMargin), source, args.first_color);

  take_extremes<kType, false> (packed, column, first, words);

  GPUF_UNROLL
  for (int i = 0; i < kRows; i++)
    eroded[first + i][column] = words[i];

  take_extremes<kType, true> (eroded, column, first, words);

  if (column >= GPUF_CLEAN_SCAN_SQUARE || x >= tile.dst.width)
    return;

  GPUF_UNROLL
  for (int i = 0; i < kRows; i++)
    if (first + i < GPUF_CLEAN_SCAN_SQUARE && y + i < tile.dst.height)
      ((uint32_t *) gpuf_row (&tile.dst, y + i))[x] = words[i];
}

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
divide (const GpufCleanScanArgs &args, unsigned item)
{
  typedef GpufQuad<kType, kChannels> Quad;

  const GpufFormat format = { kType, kChannels };
  const GpufTile  &tile   = args.tile;
  const unsigned   across = (unsigned) gpuf_div_up (tile.dst.width, 4);
  const int        x      = (int) (item % across) * 4;
  const int        y      = (int) (item / across);

  const Quad in    = Quad::likely_aligned (gpuf_row (&tile.src, tile.y + y),
                                           GpufQuadColumns (tile.x + x, tile.src.width, tile.border));
  const int  count = gpuf_clean_scan_count_words (format);
  Quad       out;

  GPUF_UNROLL
  for (int i = 0; i < 4; i++)
    {
      uint32_t pixel[kChannels], words[3];

      GPUF_UNROLL
      for (int w = 0; w < count; w++)
        words[w] = __ldg ((const uint32_t *) gpuf_row (&args.paper[w], y) +
                          gpuf_min (x + i, tile.dst.width - 1));

      in.get_pixel (i, pixel);
      gpuf_clean_scan_divide (format, &args, words, pixel);
      out.set_pixel (i, pixel);
    }

  out.store (tile.dst, x, y);
}

#define CLEAN_SCAN(type, channels)                                                                 \
  GPUF_KERNEL (open_##type##_##channels, GpufCleanScanOpenArgs, GPUF_BLOCK, 4,                     \
               open_colors<GPUF_TYPE_##type, channels>)                                            \
  GPUF_KERNEL (divide_##type##_##channels, GpufCleanScanArgs, 1, 4,                                \
               divide<GPUF_TYPE_##type, channels>)

GPUF_EACH_FORMAT (CLEAN_SCAN)
