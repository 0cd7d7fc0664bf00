/* The three sweeps of the union-find in hysteresis-words.h.
 *
 * A union costs several trips to memory, so "seed" first settles all that it can in registers. A
 * warp takes a patch of 64 by 64 pixels, two rows to a lane, and floods it twice, a whole row to an
 * instruction or two:
 *
 *   1. from the strong pixels, which makes strong all that they reach;
 *   2. from the patch's rim, through the weak pixels that are left. Those that it does not reach
 *      are joined to nothing, and are dropped.
 *
 * Only chains that cross the rim remain, in a few words with several runs each. "link" and
 * "resolve" take as long as their slowest thread, so a block first lists the runs of its area in
 * shared memory, and then gives each a thread of its own. "link" unites them in shared memory too,
 * so that only the unions across the area's rim search global memory, and by short paths. Three
 * sweeps are enough however long an edge is.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/canny/hysteresis-words.h"

/* A flood that winds for longer than this leaves the rest to the union-find. */
constexpr int kMostRounds = 32;

/* A lane's rows of a patch. */
constexpr int kRows = GPUF_PATCH_ROWS / GPUF_WARP;

/* Spreads pixels rightwards to the ends of their runs, as an addition carries. */
static GPUF_DEVICE uint64_t
fill_right (uint64_t open, uint64_t reached)
{
  return reached | (((open + reached) ^ open) & open);
}

static GPUF_DEVICE uint64_t
fill_left (uint64_t open, uint64_t reached)
{
  return __brevll (fill_right (__brevll (open), __brevll (reached)));
}

static GPUF_DEVICE uint64_t
widen (uint64_t pixels)
{
  return pixels | pixels << 1 | pixels >> 1;
}

/* The row of the lane that is `step` further on, or nothing beyond the patch. */
static GPUF_DEVICE uint64_t
get_from_lane (uint64_t row, int step)
{
  const unsigned lane  = (unsigned) (gpuf_lane () + step);
  const uint64_t other = __shfl_sync (GPUF_ALL_LANES, row, (int) (lane % GPUF_WARP));

  return lane < GPUF_WARP ? other : 0;
}

/* Adds the open pixels that are joined to reached ones. Returns whether it came to an end. */
static GPUF_DEVICE bool
flood (const uint64_t (&open)[kRows], uint64_t (&reached)[kRows])
{
#pragma unroll 1
  for (int round = 0; round < kMostRounds; round++)
    {
      uint64_t before[kRows], gained = 0;
      uint64_t last = get_from_lane (reached[kRows - 1], -1);

      GPUF_UNROLL
      for (int i = 0; i < kRows; i++)
        {
          before[i] = reached[i];
          last = reached[i] = fill_right (open[i], reached[i] | (widen (last) & open[i]));
        }

      last = get_from_lane (reached[0], 1);

      GPUF_UNROLL
      for (int i = kRows - 1; i >= 0; i--)
        {
          last = reached[i] = fill_left (open[i], reached[i] | (widen (last) & open[i]));
          gained |= reached[i] ^ before[i];
        }

      if (! __ballot_sync (GPUF_ALL_LANES, gained != 0))
        return true;
    }

  return false;
}

/* Two words, from an even one. The second may be beyond the bitmap. */
static GPUF_DEVICE uint64_t
load_pair (const GpufImage &bitmap, int x, int y)
{
  return x + 1 < bitmap.width && y < bitmap.height ? *(uint64_t *) gpuf_bitmap_word (&bitmap, x, y)
                                                   : gpuf_bitmap_get (&bitmap, x, y);
}

static GPUF_DEVICE void
seed (const GpufHysteresisArgs &args, unsigned item)
{
  constexpr uint64_t kSides = 1 | (uint64_t) 1 << 63;

  const unsigned across = (unsigned) gpuf_div_up (args.strong.width, GPUF_PATCH_WORDS);
  const int      x      = (int) (item % across) * GPUF_PATCH_WORDS;
  const int      y      = (int) (item / across) * kRows * GPUF_WARP + gpuf_lane () * kRows;
  uint64_t       open[kRows], strong[kRows], weak[kRows];

  GPUF_UNROLL
  for (int i = 0; i < kRows; i++)
    {
      open[i]   = load_pair (args.candidates, x, y + i);
      strong[i] = load_pair (args.strong, x, y + i);
    }

  bool is_settled = flood (open, strong);

  GPUF_UNROLL
  for (int i = 0; i < kRows; i++)
    {
      const int row = gpuf_lane () * kRows + i;

      open[i] &= ~strong[i];
      weak[i] = row == 0 || row == kRows * GPUF_WARP - 1 ? open[i] : open[i] & kSides;
    }

  is_settled = is_settled && flood (open, weak);

  /* Rows are padded, so there is room for a pair. */
  GPUF_UNROLL
  for (int i = 0; i < kRows; i++)
    if (y + i < args.strong.height)
      {
        const uint64_t kept = is_settled ? weak[i] : open[i];

        *(uint64_t *) gpuf_bitmap_word (&args.strong, x, y + i)     = strong[i];
        *(uint64_t *) gpuf_bitmap_word (&args.candidates, x, y + i) = kept;
        gpuf_seed_runs (&args, (uint32_t) kept, x, y + i);
        gpuf_seed_runs (&args, (uint32_t) (kept >> GPUF_WORD_BITS), x + 1, y + i);
      }
}

/* The runs of a block's area. Its threads make one together. */
struct Area
{
  static constexpr int kMostRuns = GPUF_BLOCK * GPUF_RUNS_PER_WORD;

  /* An entry is a word's number in the area, times GPUF_WORD_BITS, plus a run's first bit. */
  struct List
  {
    uint32_t words[GPUF_BLOCK];
    uint16_t entries[kMostRuns];
    unsigned length;
  };

  List &list;
  int   left;
  int   top;

  /* A thread calls on_listed (run) for each run of its word, before the last barrier. */
  template <class OnListed>
  GPUF_DEVICE Area (const GpufHysteresisArgs &args, unsigned item, List &shared, OnListed on_listed)
      : list (shared)
  {
    const unsigned across = (unsigned) gpuf_div_up (args.strong.width, GPUF_AREA_WORDS);
    const int      thread = (int) threadIdx.x;
    GpufRunPlace   run    = { thread % GPUF_AREA_WORDS, thread / GPUF_AREA_WORDS, 0 };

    left = (int) (item % across) * GPUF_AREA_WORDS;
    top  = (int) (item / across) * GPUF_AREA_ROWS;

    const uint32_t weak   = gpuf_bitmap_get (&args.candidates, left + run.x, top + run.y);
    uint32_t       starts = gpuf_get_run_starts (weak);

    if (thread == 0)
      list.length = 0;
    list.words[thread] = weak;
    __syncthreads ();

    const unsigned first = starts ? atomicAdd (&list.length, (unsigned) __popc (starts)) : 0;

    for (; starts; starts &= starts - 1, run.index++)
      {
        list.entries[first + run.index] =
            (uint16_t) (thread * GPUF_WORD_BITS + __popc (~starts & (starts - 1)));
        on_listed (run);
      }
    __syncthreads ();
  }

  /* Shares out the calls of visit (run, bits). Places are counted from the area's corner. */
  template <class Visit>
  GPUF_DEVICE void for_each_run (Visit visit) const
  {
    for (unsigned i = threadIdx.x; i < list.length; i += GPUF_BLOCK)
      {
        const int      word  = list.entries[i] / GPUF_WORD_BITS;
        const uint32_t start = 1u << list.entries[i] % GPUF_WORD_BITS;

        visit (GpufRunPlace{ word % GPUF_AREA_WORDS, word / GPUF_AREA_WORDS,
                             gpuf_get_run_index (list.words[word], start) },
               gpuf_get_run_bits (list.words[word], start));
      }
  }

  static GPUF_DEVICE bool holds (GpufRunPlace run)
  {
    return run.index == GPUF_STRONG_RUN || ((unsigned) run.x < GPUF_AREA_WORDS && run.y >= 0);
  }

  /* The area numbers its own nodes, in the order of the whole bitmap's. */
  static GPUF_DEVICE uint32_t get_own_node (GpufRunPlace run)
  {
    return gpuf_number_run (run, GPUF_AREA_WORDS, GPUF_AREA_ROWS);
  }

  static GPUF_DEVICE GpufRunPlace get_place (uint32_t own_node)
  {
    const int word = (int) ((own_node - 1) % GPUF_BLOCK);

    return { word % GPUF_AREA_WORDS, word / GPUF_AREA_WORDS,
             own_node ? (int) ((own_node - 1) / GPUF_BLOCK) : GPUF_STRONG_RUN };
  }

  GPUF_DEVICE uint32_t get_node (const GpufHysteresisArgs &args, GpufRunPlace run) const
  {
    return gpuf_get_node (&args, { left + run.x, top + run.y, run.index });
  }

  /* Calls visit (other) for what the run touches. */
  template <class Visit>
  GPUF_DEVICE void for_each_touch (const GpufHysteresisArgs &args, GpufRunPlace run, uint32_t bits,
                                   Visit visit) const
  {
    GpufTouches  touches = gpuf_get_touches (&args, bits, left + run.x, top + run.y);
    GpufRunPlace other;

    while (gpuf_take_touch (&touches, left + run.x, top + run.y, &other))
      visit (GpufRunPlace{ other.x - left, other.y - top, other.index });
  }
};

static GPUF_DEVICE void
link_area (const GpufHysteresisArgs &args, unsigned item)
{
  __shared__ Area::List list;
  __shared__ uint32_t   parents[1 + Area::kMostRuns];

  const GpufForest own = { parents, true }, whole = gpuf_get_forest (&args);
  const Area       area (args, item, list, [&] (GpufRunPlace run) {
    parents[Area::get_own_node (run)] = Area::get_own_node (run);
  });

  area.for_each_run ([&] (GpufRunPlace run, uint32_t bits) {
    area.for_each_touch (args, run, bits, [&] (GpufRunPlace other) {
      if (Area::holds (other))
        gpuf_unite (own, Area::get_own_node (run), Area::get_own_node (other));
    });
  });
  __syncthreads ();

  area.for_each_run ([&] (GpufRunPlace run, uint32_t bits) {
    const uint32_t root =
        area.get_node (args, Area::get_place (gpuf_find_root (own, Area::get_own_node (run))));
    const bool on_rim = run.y == 0 || (run.x == 0 && bits & 1) ||
                        (run.x == GPUF_AREA_WORDS - 1 && bits & GPUF_RIGHTMOST_PIXEL);

    gpuf_unite (whole, area.get_node (args, run), root);
    if (on_rim)
      area.for_each_touch (args, run, bits, [&] (GpufRunPlace other) {
        if (! Area::holds (other))
          gpuf_unite (whole, root, area.get_node (args, other));
      });
  });
}

static GPUF_DEVICE void
resolve_area (const GpufHysteresisArgs &args, unsigned item)
{
  __shared__ Area::List list;

  const Area area (args, item, list, [] (GpufRunPlace) {});

  /* No other run has a run's bits, and none is strong yet, so adding them sets them. */
  area.for_each_run ([&] (GpufRunPlace run, uint32_t bits) {
    if (gpuf_find_root (gpuf_get_forest (&args), area.get_node (args, run)) == 0)
      atomicAdd (gpuf_bitmap_word (&args.strong, area.left + run.x, area.top + run.y), bits);
  });
}

GPUF_KERNEL (seed, GpufHysteresisArgs, GPUF_WARP, 4, seed)
GPUF_KERNEL (link, GpufHysteresisArgs, GPUF_BLOCK, 4, link_area)
GPUF_KERNEL (resolve, GpufHysteresisArgs, GPUF_BLOCK, 4, resolve_area)
