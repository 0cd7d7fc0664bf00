/* The first step of paper.h; closing.cu has the second.
 *
 * "open" takes the minimum over 3×3 pixels, and then the maximum of those. As many colours as fit
 * are packed into a word, and compared together. A block holds a square of words in shared memory,
 * so the minima never go to global memory. A thread takes kRows rows of one column, and finds the
 * extreme across each row once for the three results that use it.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/primitives/page/paper.h"

static constexpr int kMargin = GPUF_PAPER_OPENING_REACH;
static constexpr int kSide   = GPUF_PAPER_SQUARE + 2 * kMargin;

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
open_colors (const GpufPaperOpenArgs &args, unsigned item)
{
  __shared__ Square packed, eroded;

  const GpufTile &tile   = args.tile;
  const unsigned  across = (unsigned) gpuf_div_up (tile.dst.width, GPUF_PAPER_SQUARE);
  const int       column = (int) threadIdx.x % kSide;
  const int       first  = (int) threadIdx.x / kSide * kRows;
  const int       x      = (int) (item % across) * GPUF_PAPER_SQUARE + column;
  const int       y      = (int) (item / across) * GPUF_PAPER_SQUARE + first;
  const int       source = gpuf_source_column (&tile, x - kMargin);
  uint32_t        words[kRows];

#pragma unroll 4
  for (int i = 0; i < kRows; i++)
    packed[first + i][column] =
        gpuf_paper_pack (gpuf_format (kType, kChannels), gpuf_source_row (&tile, y + i - kMargin),
                         source, args.first_color);

  take_extremes<kType, false> (packed, column, first, words);

  GPUF_UNROLL
  for (int i = 0; i < kRows; i++)
    eroded[first + i][column] = words[i];

  take_extremes<kType, true> (eroded, column, first, words);

  if (column >= GPUF_PAPER_SQUARE || x >= tile.dst.width)
    return;

  GPUF_UNROLL
  for (int i = 0; i < kRows; i++)
    if (first + i < GPUF_PAPER_SQUARE && y + i < tile.dst.height)
      ((uint32_t *) gpuf_row (&tile.dst, y + i))[x] = words[i];
}

#define OPEN(type, channels)                                                                       \
  GPUF_KERNEL (open_##type##_##channels, GpufPaperOpenArgs, GPUF_BLOCK,                            \
               gpuf_blocks_that_fit (4, 2 * sizeof (Square)),                                      \
               open_colors<GPUF_TYPE_##type, channels>)

GPUF_EACH_FORMAT (OPEN)
