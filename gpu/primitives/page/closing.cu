/* A closing down the columns: the greatest word of each window, then the least of those.
 *
 * Both are passes of slide.cuh, whose cell here is one word of up to four samples, so one
 * operation merges a whole pixel. The second pass writes its result turned, so that the same two
 * kernels then close the rows.
 */

#include "gpu/primitives/page/closing-words.h"
#include "gpu/primitives/passes/slide.cuh"

template <GpufType kType, bool kGreater>
struct Extreme
{
  static constexpr int kFields = 1;

  /* The float only carries the word's bits. */
  struct Cell
  {
    float fields[kFields];
  };

  static GPUF_DEVICE Cell merge (Cell a, Cell b, float)
  {
    return { { gpuf_bits_float (gpuf_word_extreme<kType, kGreater> (
        gpuf_float_bits (a.fields[0]), gpuf_float_bits (b.fields[0]))) } };
  }
};

template <GpufType kType, bool kDilates>
static GPUF_DEVICE void
slide (const GpufClosingPassArgs &args, unsigned item)
{
  typedef Extreme<kType, kDilates> Kind;

  gpuf_slide_block<Kind, ! kDilates> (
      args.slide, item, [&] (int x, int y) { return gpuf_get_cell<Kind> (args.in, 0, x, y); },
      [] (int, int) { return 0; },
      [&] (int x, int y, typename Kind::Cell cell, int) {
        gpuf_put_cell<Kind> (args.out, 0, x, y, cell);
      });
}

#define SLIDES(type, samples)                                                                      \
  GPUF_KERNEL (dilate_##type##_##samples, GpufClosingPassArgs, GPUF_BLOCK, 4,                      \
               slide<GPUF_TYPE_##type, true>)                                                      \
  GPUF_KERNEL (erode_##type##_##samples, GpufClosingPassArgs, GPUF_BLOCK, 4,                       \
               slide<GPUF_TYPE_##type, false>)

SLIDES (U8, 4)
SLIDES (U16, 2)
SLIDES (FLOAT, 1)
