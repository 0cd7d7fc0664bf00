/* The median of small windows, in bit planes. A word of a plane holds the same bit of one sample in
 * each of a band's 32 rows, so every logical operation works on 32 pixels.
 *
 *   slice_keys     a thread transposes one word from each row of a band into 32 words of planes
 *   select_bits    a thread finds a band's 32 results for one column and colour
 *   join_results   a thread transposes results back, and applies the threshold
 *
 * A result is found from its top bit down. At first every sample in the window is a candidate. If
 * the wanted rank is less than the number of candidates with a 0 in this bit, the result has a 0
 * and those remain. Otherwise it has a 1, the others remain, and the rank falls by that number:
 *
 *   bit   candidates            rank   zeros   result
 *   2     001 011 100 110 111   2      2       1..
 *   1             100 110 111   0      1       10.
 *   0             100           0      1       100
 *
 * Counts and ranks are held likewise, a word for each binary digit. The window's shape is a
 * template argument, so all of this stays in registers, and no branch depends on a colour.
 */

#pragma once

#include "gpu/core/kernel.cuh"
#include "gpu/filters/median/median-layout.h"

/* Selectors for __byte_perm (a, b), and the bytes that they give, lowest first. */
constexpr uint32_t kLowHalves  = 0x5410; /* a0 a1 b0 b1 */
constexpr uint32_t kHighHalves = 0x7632; /* a2 a3 b2 b3 */
constexpr uint32_t kEvenBytes  = 0x6240; /* a0 b0 a2 b2 */
constexpr uint32_t kOddBytes   = 0x7351; /* a1 b1 a3 b3 */

/* Bit j of word i becomes bit i of word j, by swapping squares of 16, 8, 4, 2 and 1 bits a side. */
static GPUF_DEVICE void
transpose (uint32_t (&words)[32])
{
  GPUF_UNROLL
  for (int stage = 0; stage < 5; stage++)
    {
      const int      step = 16 >> stage;
      const uint32_t low  = 0xffffffffu / ((1u << step) + 1); /* 0x0000ffff, 0x00ff00ff, ... */

      GPUF_UNROLL
      for (int pair = 0; pair < 16; pair++)
        {
          const int      i = pair / step * 2 * step + pair % step;
          const uint32_t a = words[i], b = words[i + step];

          words[i]        = step >= 8 ? __byte_perm (a, b, step == 16 ? kLowHalves : kEvenBytes)
                                      : (a & low) | (b << step & ~low);
          words[i + step] = step >= 8 ? __byte_perm (a, b, step == 16 ? kHighHalves : kOddBytes)
                                      : (a >> step & low) | (b & ~low);
        }
    }
}

/* A thread's share of an image and of its planes: one word of each row of a band. */
template <GpufType kType>
struct Column
{
  static constexpr int kBits    = kType == GPUF_TYPE_U8                               ? 8
                                  : kType == GPUF_TYPE_U16 || kType == GPUF_TYPE_HALF ? 16
                                                                                      : 32;
  static constexpr int kSamples = 32 / kBits;

  struct alignas (4 * kSamples) Words
  {
    uint32_t of[kSamples];
  };

  const int across;
  const int index;
  const int top;
  Words    *planes;

  GPUF_DEVICE
  Column (const GpufMedianPlanes &all, unsigned item)
      : across (all.samples / kSamples), index ((int) (item % (unsigned) across)),
        top ((int) (item / (unsigned) across) * GPUF_MEDIAN_BAND),
        planes ((Words *) all.words + (size_t) (top / GPUF_MEDIAN_BAND) * kBits * across + index)
  {
  }

  static GPUF_DEVICE uint32_t get (uint32_t word, int sample)
  {
    return word >> sample * kBits & 0xffffffffu >> (32 - kBits);
  }

  /* Alpha can only be the last sample of a word, or the second of four. */
  GPUF_DEVICE bool is_alpha (int sample, int channels) const
  {
    return (sample % 2 == 1 || kSamples == 1) && gpuf_has_alpha (channels) &&
           (~(index * kSamples + sample) & (channels - 1)) == 0;
  }

  /* (x, y) is where the planes start, relative to dst. Away from the edges, an aligned column is
   * loaded as whole words; any other, sample by sample.
   */
  GPUF_DEVICE void load (const GpufTile &tile, int x, int y, uint32_t (&words)[32]) const
  {
    const int channels = tile.src.format.channels;
    const int first    = (tile.x + x) * channels + index * kSamples;
    const int row      = tile.y + y + top;

    const bool is_aligned = ((size_t) tile.src.pixels + (size_t) first * (kBits / 8)) % 4 == 0;

    if (first >= 0 && is_aligned && first + kSamples <= tile.src.width * channels && row >= 0 &&
        row + GPUF_MEDIAN_BAND <= tile.src.height)
      {
        const uint8_t *from = gpuf_row (&tile.src, row) + (size_t) first * (kBits / 8);

        GPUF_UNROLL
        for (int i = 0; i < GPUF_MEDIAN_BAND; i++, from += tile.src.stride)
          words[i] = __ldg ((const uint32_t *) from);
        return;
      }

    int      samples[kSamples];
    uint32_t gathered[GPUF_MEDIAN_BAND];

    GPUF_UNROLL
    for (int s = 0; s < kSamples; s++)
      samples[s] = gpuf_source_column (&tile, x + (index * kSamples + s) / channels) * channels +
                   (index * kSamples + s) % channels;

#pragma unroll 4
    for (int i = 0; i < GPUF_MEDIAN_BAND; i++)
      {
        const uint8_t *from = gpuf_source_row (&tile, y + top + i);
        uint32_t       word = 0;

        GPUF_UNROLL
        for (int s = 0; s < kSamples; s++)
          word |= gpuf_get_bits (kType, from, samples[s]) << s * kBits;
        gathered[i] = word;
      }

    GPUF_UNROLL
    for (int i = 0; i < GPUF_MEDIAN_BAND; i++)
      words[i] = gathered[i];
  }
};

template <GpufType kType>
static GPUF_DEVICE void
slice_keys (const GpufMedianPlanesArgs &args, unsigned item)
{
  typedef Column<kType> Own;

  const Own column (args.keys, item);
  const int channels = args.median.tile.src.format.channels;
  uint32_t  words[32];

  column.load (args.median.tile, -args.margin, -args.median.radius, words);

  if (gpuf_median_sign (kType) != 0)
    {
      GPUF_UNROLL
      for (int i = 0; i < GPUF_MEDIAN_BAND; i++)
        {
          uint32_t keys = 0;

          GPUF_UNROLL
          for (int s = 0; s < Own::kSamples; s++)
            keys |= gpuf_median_key (kType, Own::get (words[i], s)) << s * Own::kBits;
          words[i] = keys;
        }
    }

  transpose (words);

  /* Plane 0 of alpha becomes gpuf_median_is_visible (). */
  GPUF_UNROLL
  for (int s = 0; s < Own::kSamples; s++)
    if (column.is_alpha (s, channels))
      {
        uint32_t *bits = &words[s * Own::kBits];

        GPUF_UNROLL
        for (int b = 1; b < Own::kBits; b++)
          bits[0] = b == Own::kBits - 1 && gpuf_median_sign (kType) != 0 ? bits[0] & bits[b]
                                                                         : bits[0] | bits[b];
      }

  GPUF_UNROLL
  for (int b = 0; b < Own::kBits; b++)
    {
      typename Own::Words plane;

      GPUF_UNROLL
      for (int s = 0; s < Own::kSamples; s++)
        plane.of[s] = words[s * Own::kBits + b];
      column.planes[(size_t) b * column.across] = plane;
    }
}

template <GpufType kType>
static GPUF_DEVICE void
join_results (const GpufMedianPlanesArgs &args, unsigned item)
{
  typedef Column<kType> Own;

  const GpufTile &tile = args.median.tile;
  const Own       column (args.found, item);
  const int       channels = tile.src.format.channels;
  uint8_t        *to       = gpuf_row (&tile.dst, column.top) + (size_t) column.index * 4;
  uint32_t        words[32], originals[32] = {}, alpha_mask = 0;

  GPUF_UNROLL
  for (int b = 0; b < Own::kBits; b++)
    {
      const typename Own::Words plane = column.planes[(size_t) b * column.across];

      GPUF_UNROLL
      for (int s = 0; s < Own::kSamples; s++)
        words[s * Own::kBits + b] = plane.of[s];
    }
  transpose (words);

  GPUF_UNROLL
  for (int s = 0; s < Own::kSamples; s++)
    alpha_mask |= column.is_alpha (s, channels) ? Own::get (~0u, 0) << s * Own::kBits : 0;

  if (alpha_mask != 0 || args.median.threshold != 0)
    column.load (tile, 0, 0, originals);

  if (gpuf_median_sign (kType) != 0 || args.median.threshold != 0)
    {
      GPUF_UNROLL
      for (int i = 0; i < GPUF_MEDIAN_BAND; i++)
        {
          uint32_t results = 0;

          GPUF_UNROLL
          for (int s = 0; s < Own::kSamples; s++)
            results |= gpuf_median_result (kType, args.median.threshold, Own::get (originals[i], s),
                                           Own::get (words[i], s))
                       << s * Own::kBits;
          words[i] = results;
        }
    }

  GPUF_UNROLL
  for (int i = 0; i < GPUF_MEDIAN_BAND; i++, to += tile.dst.stride)
    if (column.top + i < tile.dst.height)
      *(uint32_t *) to = (words[i] & ~alpha_mask) | (originals[i] & alpha_mask);
}

/* For each of the 32 rows, how many of the words have its bit set: a word for each binary digit. A
 * chain of full adders gives the lowest digit, and counting their carries gives the rest.
 */
template <int kCount>
static GPUF_DEVICE void
count_bits (const uint32_t (&words)[kCount], uint32_t *digits)
{
  digits[0] = words[0];

  if constexpr (kCount > 1)
    {
      uint32_t carries[kCount / 2];

      GPUF_UNROLL
      for (int i = 0; i < kCount / 2; i++)
        {
          const uint32_t a = digits[0], b = words[2 * i + 1];
          const uint32_t c = 2 * i + 2 < kCount ? words[(2 * i + 2) % kCount] : 0;

          digits[0]  = a ^ b ^ c;
          carries[i] = (a & b) | (c & (a | b));
        }
      count_bits (carries, digits + 1);
    }
}

template <int kRadius, bool kSquare, int kArea>
struct Window
{
  static constexpr int kDigits = kArea < 8    ? 3
                                 : kArea < 16 ? 4
                                 : kArea < 32 ? 5
                                 : kArea < 64 ? 6
                                              : 7;

  const GpufMedianPlanesArgs &args;
  const int                   channels;
  const size_t                band; /* in words */

  /* A word for each sample of the window, shifted so that bit n belongs to row n's window. `plane`
   * points at the window's left column.
   */
  GPUF_DEVICE void load (const uint32_t *plane, uint32_t (&words)[kArea]) const
  {
    int next = 0;

    GPUF_UNROLL
    for (int x = -kRadius; x <= kRadius; x++, plane += channels)
      {
        const uint32_t upper = __ldg (plane), lower = __ldg (plane + band);

        GPUF_UNROLL
        for (int y = -kRadius; y <= kRadius; y++)
          if (kSquare || x * x + y * y <= kRadius * kRadius)
            words[next++] = __funnelshift_r (upper, lower, y + kRadius);
      }
  }

  /* One binary digit of a number, repeated for all 32 rows. */
  static GPUF_DEVICE uint32_t digit_mask (int number, int digit)
  {
    return 0u - (number >> digit & 1);
  }

  /* Makes the visible samples the candidates, and finds the wanted rank among that many. */
  GPUF_DEVICE void start (const uint32_t *alpha, uint32_t (&candidates)[kArea],
                          uint32_t       *rank) const
  {
    uint32_t all = ~0u, any = 0, visible[kDigits];

    GPUF_UNROLL
    for (int i = 0; i < kArea; i++)
      candidates[i] = ~0u;

    GPUF_UNROLL
    for (int d = 0; d < kDigits; d++)
      rank[d] = digit_mask (gpuf_median_rank (&args.median, kArea), d);

    if (! gpuf_has_alpha (channels))
      return;

    load (alpha, candidates);

    GPUF_UNROLL
    for (int i = 0; i < kArea; i++)
      all &= candidates[i], any |= candidates[i];

    /* A pixel whose whole window is transparent is its own result. */
    candidates[kArea / 2] |= ~any;

    GPUF_UNROLL
    for (int d = 0; d < kDigits; d++)
      rank[d] &= all;

    if (all == any)
      return;

    /* Rows with a partly visible window have rank 0 so far. Try each count that they may have. */
    count_bits (candidates, visible);

#pragma unroll 1
    for (int count = 2; count < kArea; count++)
      {
        uint32_t rows = ~0u;

        GPUF_UNROLL
        for (int d = 0; d < kDigits; d++)
          rows &= ~(visible[d] ^ digit_mask (count, d));

        GPUF_UNROLL
        for (int d = 0; d < kDigits; d++)
          rank[d] |= rows & digit_mask (gpuf_median_rank (&args.median, count), d);
      }
  }

  /* Decides one bit of the 32 results, and returns it. Subtracting the count of zeros from the rank
   * borrows in just the rows whose bit is 0.
   */
  GPUF_DEVICE uint32_t narrow (const uint32_t *plane, uint32_t (&candidates)[kArea],
                               uint32_t       *rank) const
  {
    uint32_t zeros[kArea], count[kDigits], rest[kDigits], borrow = 0;

    load (plane, zeros);

    GPUF_UNROLL
    for (int i = 0; i < kArea; i++)
      zeros[i] = candidates[i] & ~zeros[i];
    count_bits (zeros, count);

    GPUF_UNROLL
    for (int d = 0; d < kDigits; d++)
      {
        rest[d] = rank[d] ^ count[d] ^ borrow;
        borrow  = (~rank[d] & (count[d] | borrow)) | (count[d] & borrow);
      }

    GPUF_UNROLL
    for (int d = 0; d < kDigits; d++)
      rank[d] = (rank[d] & borrow) | (rest[d] & ~borrow);

    GPUF_UNROLL
    for (int i = 0; i < kArea; i++)
      candidates[i] = zeros[i] ^ (candidates[i] & ~borrow);

    return ~borrow;
  }
};

template <int kRadius, bool kSquare, int kArea>
static GPUF_DEVICE void
select_bits (const GpufMedianPlanesArgs &args, unsigned item)
{
  typedef Window<kRadius, kSquare, kArea> Own;

  const GpufImage &dst      = args.median.tile.dst;
  const int        channels = dst.format.channels;
  const int        bits     = 8 * gpuf_type_size (dst.format.type);
  const unsigned   across   = (unsigned) (dst.width * gpuf_colors (channels));
  const size_t     band     = item / across;
  const int        x        = (int) (channels < 3 ? item % across : item % across / 3);
  const int        color    = (int) (channels < 3 ? 0 : item % across % 3);
  const Own        window   = { args, channels, (size_t) bits * args.keys.samples };

  const uint32_t *left =
      args.keys.words + band * window.band + (x + args.margin - kRadius) * channels;
  const uint32_t *from = left + window.band + color;
  uint32_t *to = args.found.words + (band + 1) * bits * args.found.samples + x * channels + color;
  uint32_t  candidates[kArea], rank[Own::kDigits];

  window.start (left + channels - 1, candidates, rank);

#pragma unroll 1
  for (int b = 0; b < bits; b++)
    {
      from -= args.keys.samples;
      to -= args.found.samples;
      *to = window.narrow (from, candidates, rank);
    }
}
