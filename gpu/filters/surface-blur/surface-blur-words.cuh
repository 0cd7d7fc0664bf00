/* The three moments of surface-blur-moments.h, packed into 64-bit words that add like them.
 *
 * With alpha each moment has a word. Without, every neighbour counts as 1, so the count and the sum
 * of tones share the first word, and the squares fit whole in the second.
 */

#pragma once

#include "gpu/filters/surface-blur/surface-blur-patch.cuh"

constexpr int kCountBits = 20;

static_assert ((2 * GPUF_SURFACE_MAX_RADIUS + 1) * (2 * GPUF_SURFACE_MAX_RADIUS + 1) <
                   1 << kCountBits,
               "A window's count must stay out of the sum above it");

template <bool kAlpha>
struct __align__ (kAlpha ? 8 : 16) Words
{
  static constexpr int kCount = GPUF_SURFACE_WORDS (kAlpha);

  uint64_t of[kCount];

  GPUF_DEVICE void add (const Words &other)
  {
    GPUF_UNROLL
    for (int i = 0; i < kCount; i++)
      of[i] += other.of[i];
  }

  GPUF_DEVICE Words negated () const
  {
    Words result;

    GPUF_UNROLL
    for (int i = 0; i < kCount; i++)
      result.of[i] = 0 - of[i];

    return result;
  }
};

template <bool kAlpha>
static GPUF_DEVICE Words<kAlpha>
                   get_words (float tone, float opacity)
{
  if constexpr (kAlpha)
    {
      const GpufSurfaceMoments moments = gpuf_surface_moments (tone, opacity);

      return { { moments.of[0], moments.of[1], moments.of[2] } };
    }
  else
    {
      const uint64_t quanta = (uint64_t) gpuf_surface_quanta (tone);

      return { { (quanta << kCountBits) + 1, quanta * quanta } };
    }
}

/* A pixel's sums, from the moments below each of its limits. */
static GPUF_DEVICE GpufSurfaceSums
get_sums (const Words<true> (&below)[kLimits], float tone, float span)
{
  GpufSurfaceTotals totals;

  GPUF_UNROLL
  for (int m = 0; m < 3; m++)
    {
      if (m < 2)
        totals.all[m] = below[2].of[m] - below[0].of[m];
      totals.sided[m] = below[2].of[m] - 2 * below[1].of[m] + below[0].of[m];
    }

  return gpuf_surface_sums (&totals, tone, span);
}

/* How many tones a first word holds, and the sum of their differences from the centre. Only that
 * sum is sure to fit above the count.
 */
struct Centred
{
  uint64_t count;
  uint64_t sum;
};

static GPUF_DEVICE Centred
centre_word (uint64_t word, uint64_t centre)
{
  const uint64_t count = (uint64_t) ((int64_t) (word << (64 - kCountBits)) >> (64 - kCountBits));

  return { count,
           (uint64_t) ((int64_t) (word - count * ((centre << kCountBits) + 1)) >> kCountBits) };
}

static GPUF_DEVICE GpufSurfaceSums
get_sums (const Words<false> (&below)[kLimits], float tone, float span)
{
  const uint64_t centre = (uint64_t) gpuf_surface_quanta (tone);
  const uint64_t reach  = (uint64_t) gpuf_surface_quanta (span);
  const Centred  all    = centre_word (below[2].of[0] - below[0].of[0], centre);
  const Centred  sided = centre_word (below[2].of[0] - 2 * below[1].of[0] + below[0].of[0], centre);
  const uint64_t squares = below[2].of[1] - 2 * below[1].of[1] + below[0].of[1] -
                           centre * (2 * sided.sum + centre * sided.count);
  const float quantum = 1.0f / GPUF_SURFACE_QUANTA;

  return { (float) (int64_t) (reach * all.count - sided.sum) * quantum,
           (float) (int64_t) (reach * all.sum - squares) * (quantum * quantum) };
}
