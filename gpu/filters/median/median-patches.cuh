/* The median of large windows, from a histogram of 256 bins that slides down each column. An 8-bit
 * key is its own bin. Deeper keys are sorted a patch at a time, and each bin takes an equal run of
 * them, so the bins are equally full whatever the image.
 *
 *   gather_keys   a thread copies 8 keys of a patch and its halo, with the border applied
 *   sort_patch    deep data: a block sorts a patch into bins (median-sort.cuh)
 *   slide_strip   a block slides 64 adjacent windows down, and finds each result's bin and its
 *                 rank in that bin; for 8 bits the bin is the result
 *   pick_result   deep data: a thread reads that bin in order, counting the samples that lie in
 *                 its window, until it reaches the rank
 *
 * A step down changes two samples in each of a window's columns, so its cost grows with the radius
 * and not the area. The search for a bin starts where the row above ended, which is usually near.
 */

#pragma once

#include "gpu/filters/median/median-sort.cuh"

/* The result of a window without a visible pixel. */
constexpr uint32_t kNothing = ~0u;

constexpr int kPickHeight = GPUF_MEDIAN_PICK_HEIGHT;
constexpr int kPickWidth  = GPUF_WARP / kPickHeight;

/* One colour of a rect of dst. The slot is its number within its batch. */
struct Patch
{
  int x; /* in dst, without the halo */
  int y;
  int color;
  int pitch; /* its width with the halo */

  GPUF_DEVICE
  Patch (const GpufMedianPatchArgs &args, unsigned slot)
  {
    const GpufImage &dst    = args.median.tile.dst;
    const unsigned   colors = (unsigned) gpuf_colors (dst.format.channels);
    const unsigned   across = (unsigned) gpuf_div_up (dst.width, args.width);
    const unsigned   number = args.first + slot;

    x     = (int) (number / colors % across) * args.width;
    y     = (int) (number / colors / across) * args.height;
    color = (int) (number % colors);
    pitch = args.width + 2 * args.median.radius;
  }

  GPUF_DEVICE uint32_t get (GpufType type, const GpufTile &tile, int column, int row,
                            int channel) const
  {
    return gpuf_get_bits (type, gpuf_source_row (&tile, y + row),
                          gpuf_source_column (&tile, x + column) * tile.src.format.channels +
                              channel);
  }

  /* Without a key, the sample keeps its value. The first colour copies alpha too. */
  GPUF_DEVICE void put (GpufType type, const GpufMedian &median, int column, int row, bool has_key,
                        uint32_t key) const
  {
    const GpufTile &tile     = median.tile;
    const int       channels = tile.dst.format.channels;
    const uint8_t  *from     = gpuf_row (&tile.src, tile.y + y + row);
    uint8_t        *to       = gpuf_row (&tile.dst, y + row);
    const int       i = (x + column) * channels + color, skew = tile.x * channels;
    const uint32_t  original =
        has_key && median.threshold == 0 ? 0 : gpuf_get_bits (type, from, skew + i);

    gpuf_put_bits (type, to, i,
                   has_key ? gpuf_median_result (type, median.threshold, original, key) : original);
    if (color == 0 && gpuf_has_alpha (channels))
      gpuf_put_bits (type, to, i + channels - 1,
                     gpuf_get_bits (type, from, skew + i + channels - 1));
  }
};

/* A thread copies a group of samples, a warp's width apart. */
template <GpufType kType>
static GPUF_DEVICE void
gather_keys (const GpufMedianPatchArgs &args, unsigned item)
{
  const GpufTile &tile      = args.median.tile;
  const int       radius    = args.median.radius;
  const int       channels  = tile.src.format.channels;
  const unsigned  per_patch = (unsigned) (args.size / GPUF_MEDIAN_GROUP);
  const unsigned  slot = item / per_patch, own = item % per_patch;
  const Patch     patch (args, slot);
  const size_t    first = (size_t) (own - own % GPUF_WARP) * GPUF_MEDIAN_GROUP + own % GPUF_WARP;
  int x = (int) (first % (unsigned) patch.pitch), y = (int) (first / (unsigned) patch.pitch);
  GpufMedianItem items[GPUF_MEDIAN_GROUP];

  GPUF_UNROLL
  for (int i = 0; i < GPUF_MEDIAN_GROUP; i++)
    {
      const uint8_t *row   = gpuf_source_row (&tile, patch.y + y - radius);
      const int      pixel = gpuf_source_column (&tile, patch.x + x - radius) * channels;
      const bool     is_visible =
          ! gpuf_has_alpha (channels) ||
          gpuf_median_is_visible (
              kType, gpuf_median_key (kType, gpuf_get_bits (kType, row, pixel + channels - 1)));

      items[i].key   = gpuf_median_key (kType, gpuf_get_bits (kType, row, pixel + patch.color));
      items[i].place = (kType == GPUF_TYPE_U8 ? 0 : x + (y << 16)) + (is_visible ? 0 : kHidden);

      x += GPUF_WARP;
      if (x >= patch.pitch)
        x -= patch.pitch, y++;
    }

  GPUF_UNROLL
  for (int i = 0; i < GPUF_MEDIAN_GROUP; i++)
    if (kType == GPUF_TYPE_U8)
      args.bins[slot * args.size + first + i * GPUF_WARP] =
          (uint16_t) (items[i].place & kHidden ? GPUF_MEDIAN_BINS : items[i].key);
    else
      args.items[2 * slot * args.size + first + i * GPUF_WARP] = items[i];
}

/* The histograms of a strip's 64 windows. A count is at most 201², so columns n and n + 32 share a
 * word, in 16 bits each. Lane n counts for both, always in its own bank of shared memory.
 */
struct Histograms
{
  static constexpr int kStep = 4; /* the bins that a search passes at a time */

  uint32_t counts[GPUF_MEDIAN_BINS + 1][GPUF_WARP];
  int      pivots[GPUF_MEDIAN_STRIP]; /* near the last result; a multiple of kStep */
  int      below[GPUF_MEDIAN_STRIP];  /* the samples in the bins before that */

  GPUF_DEVICE void add (int bin, int half, int change)
  {
    atomicAdd (&counts[0][gpuf_lane ()] + bin * GPUF_WARP, (uint32_t) change << 16 * half);
  }

  /* Counts the first windows. For lane n, `middle` is the left end of window n's middle row. */
  GPUF_DEVICE void start (const GpufMedian &median, const uint16_t *middle, int pitch)
  {
    const int warp = (int) threadIdx.x / GPUF_WARP;

    for (int bin = warp; bin <= GPUF_MEDIAN_BINS; bin += kWarps)
      counts[bin][gpuf_lane ()] = 0;
    if (threadIdx.x < GPUF_MEDIAN_STRIP)
      pivots[threadIdx.x] = below[threadIdx.x] = 0;
    __syncthreads ();

    for (int i = warp; i <= 2 * median.radius; i += kWarps)
      {
        const int       extent = median.extent[i];
        const uint16_t *row    = middle + ((i - median.radius) * pitch + median.radius - extent);

#pragma unroll 4
        for (int x = 0; x <= 2 * extent; x++)
          {
            add (__ldg (row + x), 0, 1);
            add (__ldg (row + x + GPUF_WARP), 1, 1);
          }
      }
  }

  /* The warps split the window's columns; the last take the most, since the first have results to
   * store. A difference's sign bit counts the samples that enter or leave below the pivot.
   */
  GPUF_DEVICE void move_down (const GpufMedian &median, const uint16_t *middle, int pitch)
  {
    const int own[2]   = { pivots[gpuf_lane ()], pivots[gpuf_lane () + GPUF_WARP] };
    uint32_t  gains[2] = { 0, 0 }, losses[2] = { 0, 0 };

#pragma unroll 2
    for (int i = kWarps - 1 - (int) threadIdx.x / GPUF_WARP; i <= 2 * median.radius; i += kWarps)
      {
        const int       away    = median.extent[i] * pitch;
        const uint16_t *leaving = middle + (i - away), *entering = middle + (i + away + pitch);

        GPUF_UNROLL
        for (int half = 0; half < 2; half++)
          {
            const int out = __ldg (leaving + half * GPUF_WARP);
            const int in  = __ldg (entering + half * GPUF_WARP);

            add (in, half, 1);
            add (out, half, -1);
            gains[half] += (uint32_t) (in - own[half]) >> 31;
            losses[half] += (uint32_t) (out - own[half]) >> 31;
          }
      }

    GPUF_UNROLL
    for (int half = 0; half < 2; half++)
      atomicAdd (&below[gpuf_lane () + half * GPUF_WARP], (int) (gains[half] - losses[half]));
  }

  GPUF_DEVICE int get (int column, int bin) const
  {
    return (int) (counts[bin][column % GPUF_WARP] >> column / GPUF_WARP * 16 & 0xffff);
  }

  GPUF_DEVICE int sum_step (int column, int first) const
  {
    int sum = 0;

    GPUF_UNROLL
    for (int i = 0; i < kStep; i++)
      sum += get (column, first + i);
    return sum;
  }

  /* Returns the result's rank in its bin + (the bin << 16), and moves the pivot there. */
  GPUF_DEVICE uint32_t find (const GpufMedian &median, int column)
  {
    const int visible = median.area - get (column, GPUF_MEDIAN_BINS);

    if (visible == 0)
      return kNothing;

    const int rank = gpuf_median_rank (&median, visible);
    int       bin = pivots[column], left = rank - below[column];

    while (left < 0)
      left += sum_step (column, bin -= kStep);
    for (int count; (count = sum_step (column, bin)) <= left; bin += kStep)
      left -= count;

    pivots[column] = bin;
    below[column]  = rank - left;

    for (int count; (count = get (column, bin)) <= left; bin++)
      left -= count;

    return (uint32_t) (left + (bin << 16));
  }
};

static GPUF_DEVICE size_t
locate_found (const GpufMedianPatchArgs &args, unsigned slot, int x, int y)
{
  return ((size_t) slot * gpuf_round_up (args.height, kPickHeight) + y) * args.width + x;
}

/* For each row, a thread for each histogram searches it, and then all warps move them down. */
static GPUF_DEVICE void
slide_strip (const GpufMedianPatchArgs &args, unsigned item)
{
  __shared__ Histograms windows;

  const GpufMedian &median = args.median;
  const GpufImage  &dst    = median.tile.dst;
  const unsigned    strips = (unsigned) args.width / GPUF_MEDIAN_STRIP;
  const unsigned    runs   = (unsigned) gpuf_div_up (args.height, args.run);
  const unsigned    slot   = item / strips / runs;
  const Patch       patch (args, slot);
  const int         left = (int) (item % strips) * GPUF_MEDIAN_STRIP;
  const int         top  = (int) (item / strips % runs) * args.run;
  const int bottom       = gpuf_min (top + args.run, gpuf_min (args.height, dst.height - patch.y));
  const int column       = left + (int) threadIdx.x;

  const uint16_t *middle = args.bins + slot * args.size +
                           (size_t) (top + median.radius) * patch.pitch + left + gpuf_lane ();

  if (patch.x + left >= dst.width)
    return;

  windows.start (median, middle, patch.pitch);

  for (int y = top; y < bottom; y++, middle += patch.pitch)
    {
      const bool is_searcher = threadIdx.x < GPUF_MEDIAN_STRIP && patch.x + column < dst.width;
      uint32_t   found       = kNothing;

      __syncthreads ();
      if (is_searcher)
        found = windows.find (median, (int) threadIdx.x);
      __syncthreads ();

      if (y + 1 < bottom)
        windows.move_down (median, middle, patch.pitch);

      if (is_searcher && args.found)
        args.found[locate_found (args, slot, column, y)] = found;
      else if (is_searcher)
        patch.put (GPUF_TYPE_U8, median, column, y, found != kNothing, found >> 16);
    }
}

/* Returns the place of the bin's sample that has this rank among those in the window around (x, y).
 * It tests a group at a time, and steps back through the group that passes the rank.
 */
template <bool kSquare>
static GPUF_DEVICE uint32_t
search_bin (const uint32_t *places, unsigned bin, int rank, int x, int y, int radius)
{
  for (unsigned first = 0;; first += GPUF_MEDIAN_GROUP)
    {
      const uint4    a = __ldg ((const uint4 *) (places + locate_place (bin, first)));
      const uint4    b = __ldg ((const uint4 *) (places + locate_place (bin, first + 4)));
      const uint32_t group[GPUF_MEDIAN_GROUP] = { a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w };
      int            inside[GPUF_MEDIAN_GROUP];

      GPUF_UNROLL
      for (int i = 0; i < GPUF_MEDIAN_GROUP; i++)
        {
          const int dx = (int) (group[i] & 0xffff) - x, dy = (int) (group[i] >> 16) - y;
          const int excess = kSquare ? gpuf_max (abs (dx), abs (dy)) - radius - 1
                                     : dx * dx + (dy * dy - radius * radius - 1);

          inside[i] = excess >> 31; /* -1 or 0 */
          rank += inside[i];
        }

      if (rank < 0)
        {
          uint32_t place = 0;

          GPUF_UNROLL
          for (int i = GPUF_MEDIAN_GROUP - 1; i >= 0; i--)
            {
              place = rank < 0 ? group[i] : place;
              rank -= inside[i];
            }
          return place;
        }
    }
}

template <GpufType kType>
static GPUF_DEVICE void
pick_result (const GpufMedianPatchArgs &args, unsigned item)
{
  const GpufMedian &median = args.median;
  const int         radius = median.radius;
  const unsigned    across = (unsigned) args.width / kPickWidth;
  const unsigned    down   = (unsigned) gpuf_div_up (args.height, kPickHeight);
  const unsigned    warp = item / GPUF_WARP, slot = warp / across / down;
  const Patch       patch (args, slot);
  const int         x = (int) (warp % across * kPickWidth + item % kPickWidth);
  const int y = (int) (warp / across % down * kPickHeight + item / kPickWidth % kPickHeight);

  if (y >= args.height || patch.x + x >= median.tile.dst.width ||
      patch.y + y >= median.tile.dst.height)
    return;

  const uint32_t *places = (const uint32_t *) (args.items + 2 * slot * args.size);
  const uint32_t  found  = args.found[locate_found (args, slot, x, y)];
  uint32_t        key    = 0;

  if (found != kNothing)
    {
      const int      rank = (int) (found & 0xffff);
      const uint32_t place =
          median.square
              ? search_bin<true> (places, found >> 16, rank, x + radius, y + radius, radius)
              : search_bin<false> (places, found >> 16, rank, x + radius, y + radius, radius);

      key = gpuf_median_key (kType, patch.get (kType, median.tile, (int) (place & 0xffff) - radius,
                                               (int) (place >> 16) - radius, patch.color));
    }

  patch.put (kType, median, x, y, found != kNothing, key);
}
