/* Van Herk's method: cut a column into runs as long as a window. Each window is then the end of one
 * run and the start of the next. A thread does the windows that start in one run.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/clean-scan/closing-words.h"

/* Long runs leave few threads, so each keeps this many loads in flight. */
static constexpr int kBatch = 8;

static GPUF_DEVICE uint32_t &
word_at (const GpufImage &image, int x, int y)
{
  return ((uint32_t *) gpuf_row (&image, y))[x];
}

template <GpufType kType, bool kGreater>
static GPUF_DEVICE void
slide (const GpufClosingArgs &args, unsigned item)
{
  const int      x     = (int) (item % (unsigned) args.out.width);
  const int      top   = (int) (item / (unsigned) args.out.width) * args.length;
  const int      count = gpuf_min (args.length, args.out.height - top);
  const uint32_t none  = kGreater ? 0 : ~0u;
  uint32_t       words[kBatch], ends[kBatch];

  const auto load = [&] (int i) {
    return word_at (args.in, x,
                    gpuf_border_index (args.first + top + i, args.in.height, args.border));
  };

  uint32_t extreme = none;

  for (int from = args.length - 1; from >= 0; from -= kBatch)
    {
      GPUF_UNROLL
      for (int i = 0; i < kBatch; i++)
        words[i] = load (gpuf_max (from - i, 0));

      GPUF_UNROLL
      for (int i = 0; i < kBatch; i++)
        {
          extreme = gpuf_word_extreme<kType, kGreater> (extreme, words[i]);
          if (from - i >= 0 && from - i < count)
            word_at (args.out, x, top + from - i) = extreme;
        }
    }

  extreme = none;

  for (int from = 1; from < count; from += kBatch)
    {
      GPUF_UNROLL
      for (int i = 0; i < kBatch; i++)
        {
          const int row = gpuf_min (from + i, count - 1);

          words[i] = load (args.length - 1 + row);
          ends[i]  = word_at (args.out, x, top + row);
        }

      GPUF_UNROLL
      for (int i = 0; i < kBatch; i++)
        {
          extreme = gpuf_word_extreme<kType, kGreater> (extreme, words[i]);
          if (from + i < count)
            word_at (args.out, x, top + from + i) =
                gpuf_word_extreme<kType, kGreater> (extreme, ends[i]);
        }
    }
}

static GPUF_DEVICE void
transpose (const GpufClosingArgs &args, unsigned item)
{
  constexpr int kSide = GPUF_CLOSING_SQUARE;
  constexpr int kStep = GPUF_BLOCK / kSide;

  __shared__ uint32_t square[kSide][kSide + 1];

  const unsigned across = (unsigned) gpuf_div_up (args.in.width, kSide);
  const int      left   = (int) (item % across) * kSide;
  const int      top    = (int) (item / across) * kSide;
  const int      column = (int) threadIdx.x % kSide;
  const int      first  = (int) threadIdx.x / kSide;

  GPUF_UNROLL
  for (int i = 0; i < kSide; i += kStep)
    square[first + i][column] =
        __ldg (&word_at (args.in, gpuf_min (left + column, args.in.width - 1),
                         gpuf_min (top + first + i, args.in.height - 1)));

  __syncthreads ();

  GPUF_UNROLL
  for (int i = 0; i < kSide; i += kStep)
    if (top + column < args.out.width && left + first + i < args.out.height)
      word_at (args.out, top + column, left + first + i) = square[column][first + i];
}

#define SLIDES(type, samples)                                                                      \
  GPUF_KERNEL (dilate_##type##_##samples, GpufClosingArgs, 1, 4, slide<GPUF_TYPE_##type, true>)    \
  GPUF_KERNEL (erode_##type##_##samples, GpufClosingArgs, 1, 4, slide<GPUF_TYPE_##type, false>)

SLIDES (U8, 4)
SLIDES (U16, 2)
SLIDES (FLOAT, 1)
GPUF_KERNEL (transpose, GpufClosingArgs, GPUF_BLOCK, 4, transpose)
