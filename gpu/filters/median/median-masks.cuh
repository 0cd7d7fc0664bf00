/* The median of windows up to radius 7 that have too many samples for a register each. It reads the
 * planes of median-planes.cuh and finds a result from its top bit down in the same way, but here a
 * word holds samples of one window: two of its columns, in 16 bits each.
 *
 * A warp makes 8 columns by a band's 32 rows of one colour, and lane n takes the 8 pixels of row n.
 * For each plane, a lane loads one column, and shuffles hand every lane its rows of them all. A few
 * population counts then cover a whole window, and a ballot of the lanes' result bits is already a
 * word of the result's plane.
 */

#pragma once

#include "gpu/filters/median/median-planes.cuh"

/* The windows of a thread's pixels, which lie side by side. */
struct Masks
{
  static constexpr int kPixels = GPUF_MEDIAN_MASK_PIXELS;
  static constexpr int kWords  = GPUF_MEDIAN_MASK_WORDS;
  static constexpr int kShared = (kPixels - 1) / 2 + kWords; /* the words that span them all */

  uint32_t candidates[kPixels][kWords];
  int      ranks[kPixels];

  /* Lane x brings column x of a plane, over two bands. Lane n gets rows n to n + 15 of each. */
  static GPUF_DEVICE void exchange_rows (uint2 column, uint32_t (&words)[kShared])
  {
    GPUF_UNROLL
    for (int x = 0; x < kShared * 2; x++)
      {
        const uint32_t rows =
            __funnelshift_r (__shfl_sync (GPUF_ALL_LANES, column.x, x),
                             __shfl_sync (GPUF_ALL_LANES, column.y, x), gpuf_lane ());

        words[x / 2] = x % 2 == 0 ? rows : __byte_perm (words[x / 2], rows, kLowHalves);
      }
  }

  /* Population counts are the slowest step, so three words are first added into two. */
  static GPUF_DEVICE int count (const uint32_t (&words)[kWords])
  {
    const uint32_t a = words[0], b = words[1], c = words[2];
    int            sum = __popc (a ^ b ^ c) + 2 * __popc ((a & b) | (c & (a | b)));

    GPUF_UNROLL
    for (int i = 3; i < kWords; i++)
      sum += __popc (words[i]);

    return sum;
  }

  GPUF_DEVICE void start (const GpufMedianPlanesArgs &args)
  {
    GPUF_UNROLL
    for (int p = 0; p < kPixels; p++)
      {
        ranks[p] = gpuf_median_rank (&args.median, args.median.area);

        GPUF_UNROLL
        for (int i = 0; i < kWords; i++)
          candidates[p][i] = args.masks[p % 2][i];
      }
  }

  /* Drops the transparent candidates. Returns a bit for each pixel that is left with none. */
  GPUF_DEVICE uint32_t keep_visible (const GpufMedian &median, uint2 alpha)
  {
    uint32_t visible[kShared], empty = 0;

    exchange_rows (alpha, visible);

    GPUF_UNROLL
    for (int p = 0; p < kPixels; p++)
      {
        GPUF_UNROLL
        for (int i = 0; i < kWords; i++)
          candidates[p][i] &= visible[p / 2 + i];

        const int n_visible = count (candidates[p]);

        ranks[p] = gpuf_median_rank (&median, gpuf_max (n_visible, 1));
        empty |= (uint32_t) (n_visible == 0) << p;
      }

    return empty;
  }

  /* Decides one bit of pixel p's result, and returns it. */
  GPUF_DEVICE bool narrow (int p, const uint32_t (&plane)[kShared])
  {
    uint32_t zeros[kWords];

    GPUF_UNROLL
    for (int i = 0; i < kWords; i++)
      zeros[i] = candidates[p][i] & ~plane[p / 2 + i];

    const int      rest      = ranks[p] - count (zeros);
    const uint32_t stays_low = (uint32_t) (rest >> 31);

    GPUF_UNROLL
    for (int i = 0; i < kWords; i++)
      candidates[p][i] = zeros[i] ^ (candidates[p][i] & ~stays_low);

    ranks[p] = rest < 0 ? ranks[p] : rest;
    return rest >= 0;
  }
};

/* Lane p gets all 32 rows' votes on pixel p; the other lanes keep what they have. */
static GPUF_DEVICE uint32_t
collect_vote (int p, bool vote, uint32_t others)
{
  const uint32_t votes = __ballot_sync (GPUF_ALL_LANES, vote);

  return gpuf_lane () == p ? votes : others;
}

static GPUF_DEVICE void
select_masked (const GpufMedianPlanesArgs &args, unsigned item)
{
  const GpufImage &dst      = args.median.tile.dst;
  const int        radius   = args.median.radius;
  const int        channels = dst.format.channels;
  const unsigned   colors   = (unsigned) gpuf_colors (channels);
  const int        bits     = 8 * gpuf_type_size (dst.format.type);
  const unsigned   across   = (unsigned) gpuf_div_up (dst.width, Masks::kPixels);
  const int        color    = (int) (item % colors);
  const int        x        = (int) (item / colors % across) * Masks::kPixels + gpuf_lane ();
  const size_t     band     = item / colors / across;
  const size_t     below    = (size_t) bits * args.keys.samples;

  /* Lanes beyond the last window have nothing of their own to load. */
  const uint32_t *pixel =
      args.keys.words + band * below +
      (gpuf_min (x, dst.width - 1 + 2 * radius) + args.margin - radius) * channels;
  const uint32_t *from = pixel + below - args.keys.samples + color;
  uint32_t *to   = args.found.words + (band + 1) * bits * args.found.samples + x * channels + color;
  uint2     next = make_uint2 (__ldg (from), __ldg (from + below));
  uint32_t  empty = 0;
  Masks     windows;

  windows.start (args);

  if (gpuf_has_alpha (channels))
    {
      const uint32_t *alpha = pixel + channels - 1;
      const uint32_t  own =
          windows.keep_visible (args.median, make_uint2 (__ldg (alpha), __ldg (alpha + below)));

      GPUF_UNROLL
      for (int p = 0; p < Masks::kPixels; p++)
        empty = collect_vote (p, own >> p & 1, empty);
    }

#pragma unroll 1
  for (int b = bits - 1; b >= 0; b--)
    {
      const uint32_t *middle = from + radius * channels;
      uint32_t        plane[Masks::kShared], found = 0;

      Masks::exchange_rows (next, plane);
      if (b > 0)
        {
          from -= args.keys.samples;
          next = make_uint2 (__ldg (from), __ldg (from + below));
        }

      GPUF_UNROLL
      for (int p = 0; p < Masks::kPixels; p++)
        found = collect_vote (p, windows.narrow (p, plane), found);

      to -= args.found.samples;
      if (gpuf_lane () >= Masks::kPixels || x >= dst.width)
        continue;

      /* A pixel whose whole window is transparent is its own result. */
      if (empty != 0)
        found = (found & ~empty) |
                (__funnelshift_r (__ldg (middle), __ldg (middle + below), radius) & empty);
      *to = found;
    }
}
