/* Canny's steps before and after hysteresis.cu.
 *
 * "mark" finds the pixels where the gradient is strongest across an edge, and sets a bit for each
 * of the two thresholds that they pass. A warp walks down a strip, with four columns to a lane.
 * Each row that it loads completes three stages, a row apart:
 *
 *   1. its colours over white;
 *   2. the gradients of the row above it;
 *   3. the crests of the row above that, where a strength beats its two neighbours'.
 *
 * The rows stay in registers, and the columns beside a lane's own come by shuffles, so there is no
 * shared memory and no barrier. The first and last lanes only supply those columns. Two bits for
 * each pixel go to global memory, a byte from each of the other lanes.
 *
 * "paint" turns a bitmap into black and white pixels. A thread makes 16 bytes, in one store.
 */

#include "gpu/filters/canny/canny.h"
#include "gpu/primitives/passes/strip.cuh"

/* A lane's four values of a row, between the nearest of its neighbours'. */
typedef float Span[6];

static GPUF_DEVICE void
borrow_ends (Span &span)
{
  span[0] = __shfl_up_sync (GPUF_ALL_LANES, span[4], 1);
  span[5] = __shfl_down_sync (GPUF_ALL_LANES, span[1], 1);
}

/* The strength of pixel i if it is a crest, and otherwise 0. */
static GPUF_DEVICE float
thin (GpufGradient gradient, const Span &above, const Span &row, const Span &below, int i)
{
  const bool across    = gpuf_canny_is_across (gradient);
  const bool down      = gpuf_canny_is_down (gradient);
  const bool down_left = gpuf_canny_is_down_left (gradient);

  const auto choose = [&] (float beside, float upright, float rising, float falling) {
    return gpuf_select (across, beside,
                        gpuf_select (down, upright, gpuf_select (down_left, rising, falling)));
  };
  const float before = choose (row[i - 1], above[i], above[i + 1], above[i - 1]);
  const float after  = choose (row[i + 1], below[i], below[i - 1], below[i + 1]);

  return gpuf_canny_is_crest (! (across | down), before, row[i], after) ? row[i] : 0.0f;
}

/* Shifts in a bit that says whether the strength is over the threshold: the difference's sign. */
static GPUF_DEVICE uint32_t
push_bit (uint32_t bits, float strength, float threshold)
{
  return __funnelshift_l (__float_as_uint (threshold - strength), bits, 1);
}

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
mark (const GpufCannyArgs &args, unsigned item)
{
  typedef GpufQuad<kType, kChannels> Quad;

  constexpr int kColors = kChannels < 3 ? 1 : 3;
  constexpr int kRing   = 3;

  /* This tells the compiler that a warp's lanes keep together. */
  item = __shfl_sync (GPUF_ALL_LANES, item, 0);

  const GpufTile &tile    = args.tile;
  const int       width   = args.strong.width * 32;
  const unsigned  strips  = (unsigned) gpuf_div_up (width, GPUF_CANNY_STRIP);
  const int       lane    = gpuf_lane ();
  const int       x       = (int) (item % strips) * GPUF_CANNY_STRIP + 4 * (lane - 1);
  const int       top     = (int) (item / strips) * args.band;
  const int       bottom  = gpuf_min (top + args.band, tile.dst.height);
  const bool      is_odd  = lane % 2;
  const bool      stores  = lane > 0 && lane < GPUF_WARP - 1 && x < width;
  const int       partner = (is_odd ? lane + 1 : lane - 1) & (GPUF_WARP - 1);

  /* Two lanes share a byte of each bitmap, and store one of them each. */
  uint8_t *to = (is_odd ? gpuf_row (&args.candidates, top) : gpuf_row (&args.strong, top)) + x / 8;

  const GpufStrip<kType, kChannels> strip (tile, x);

  /* Each stage writes the newest of a ring's rows. */
  Span         shades[kRing][kColors], strengths[kRing];
  GpufGradient gradients[kRing][4];
  int          y    = top - 2;
  Quad         next = strip.load (y);

  const auto shade = [&] (int newest) {
    const Quad quad = next;

    next = strip.load (++y);

    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      {
        GPUF_UNROLL
        for (int i = 0; i < 4; i++)
          shades[newest][c][i + 1] =
              gpuf_shade (gpuf_format (kType, kChannels), quad.get_float (i, c),
                          quad.get_float (i, kChannels - 1));
        borrow_ends (shades[newest][c]);
      }
  };

  const auto measure = [&] (int oldest, int middle, int newest) {
    const bool in_layer = (unsigned) (tile.y - tile.layer.y + y - 2) < (unsigned) tile.layer.height;
    const unsigned layer_width = in_layer ? (unsigned) tile.layer.width : 0;

    GPUF_UNROLL
    for (int i = 0; i < 4; i++)
      {
        const GpufEdge edge = gpuf_canny_edge (
            args.l1, kType == GPUF_TYPE_FLOAT, kColors, &shades[oldest][0][i + 1],
            &shades[middle][0][i + 1], &shades[newest][0][i + 1], sizeof (Span) / sizeof (float));

        gradients[newest][i] = edge.gradient;
        strengths[newest][i + 1] =
            (unsigned) (tile.x - tile.layer.x + x + i) < layer_width ? edge.strength : 0.0f;
      }
    borrow_ends (strengths[newest]);
  };

  const auto store = [&] (int oldest, int middle, int newest) {
    uint32_t candidates = 0, strong = 0;

    GPUF_UNROLL
    for (int i = 3; i >= 0; i--)
      {
        const float crest = thin (gradients[middle][i], strengths[oldest], strengths[middle],
                                  strengths[newest], i + 1);

        candidates = push_bit (candidates, crest, args.low);
        strong     = push_bit (strong, crest, args.high);
      }

    const uint32_t other = __shfl_sync (GPUF_ALL_LANES, is_odd ? strong : candidates, partner);

    if (stores)
      *to = (uint8_t) (is_odd ? candidates + 16 * other : other + 16 * strong);
    to += args.strong.stride;
  };

  const auto advance = [&] (int oldest, int middle, int newest) {
    shade (newest);
    measure (oldest, middle, newest);
    store (oldest, middle, newest);
    return y < bottom + 2;
  };

  shade (2);
  shade (0);
  shade (1);
  measure (2, 0, 1);
  shade (2);
  measure (0, 1, 2);

  /* A whole turn of the rings at a time, so that no register is ever moved. */
  while (advance (1, 2, 0) && advance (2, 0, 1) && advance (0, 1, 2))
    ;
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
  GPUF_KERNEL (mark_##type##_##channels, GpufCannyArgs, GPUF_WARP, GPUF_CANNY_BLOCKS (channels),   \
               mark<GPUF_TYPE_##type, channels>)
#define PAINT(type)                                                                                \
  GPUF_KERNEL (paint_##type##_1, GpufCannyPaintArgs, 1, 1, paint<GPUF_TYPE_##type>)

GPUF_EACH_FORMAT (MARK)
PAINT (U8)
PAINT (U16)
PAINT (FLOAT)
