/* The window filter that turns integer pixels into lines. */

#pragma once

#include "gpu/primitives/guided/guided-lines.h"

#define GPUF_GUIDED_FIT_WINDOW(X)                                                                  \
  X (GPUF_SUM_OWN_TERMS, GpufGuidedArgs, gpuf_guided_fit_finish, gpuf_guided_fit_term,             \
     GPUF_GUIDED_TERMS, GPUF_FIT_BITS, GPUF_LAYER_TYPE, GPUF_LINE_TYPE)

GPUF_INLINE uint64_t
gpuf_guided_fit_term (GpufFormat format, const uint32_t *pixel, int k)
{
  const int      colors   = gpuf_colors (format.channels);
  const uint32_t weight   = gpuf_weight_of (format.channels, pixel);
  const uint32_t color    = pixel[k % colors];
  const uint32_t weighted = weight * color;

  if (k < colors)
    return weighted;
  if (k == 2 * colors)
    return weight;
  return GPUF_FIT_BITS (format.type, format.channels) > 32 ? (uint64_t) weighted * color
                                                           : (uint64_t) (weighted * color);
}

/* As gpuf_divide_moments(), but the excess outgrows 32 bits and the spread may need all 64. The
 * squares may have wrapped around, which taking the pivot's share from them undoes.
 */
GPUF_INLINE GpufMoments
gpuf_divide_heavy_moments (uint64_t weight, float per_weight, uint64_t sum, uint64_t squares)
{
  const float    rough  = gpuf_fma (gpuf_sum_to_float (true, sum), per_weight, GPUF_ROUNDER);
  const uint32_t pivot  = gpuf_float_bits (rough) & GPUF_MANTISSA_MASK;
  const uint64_t excess = sum - pivot * weight;
  const uint64_t spread = squares - pivot * (sum + excess);

  return gpuf_moments_about (
      rough - GPUF_ROUNDER, per_weight,
      gpuf_fma ((float) (int32_t) (excess >> 16), 0x1p16f, (float) (int32_t) (excess & 0xffff)),
      gpuf_fma (gpuf_sum_to_float (true, spread >> 2), 4.0f, (float) (int32_t) (spread & 3)));
}

GPUF_INLINE void
gpuf_guided_fit_finish (GpufFormat format, bool wide, const GpufGuidedArgs *args,
                        const uint64_t *sums, const uint8_t *original, uint32_t *result)
{
  const int      colors = gpuf_colors (format.channels);
  const uint64_t weight = gpuf_total_weight (format.channels, args, sums);
  const float    per_weight =
      gpuf_per_weight (format.channels, args, gpuf_weight_to_float (format, weight));

  GPUF_UNROLL
  for (int c = 0; c < colors; c++)
    {
      const GpufMoments moments =
          gpuf_is_heavy (format)
              ? gpuf_divide_heavy_moments (weight, per_weight, sums[c], sums[colors + c])
              : gpuf_divide_moments (wide, (uint32_t) weight, per_weight, sums[c],
                                     sums[colors + c]);

      /* Both hold GPUF_ROUNDER plus a whole number. The intercept is (1 - slope) * mean, from the
       * rounded slope, so that the line still passes through the mean.
       */
      const float slope = gpuf_fma (moments.variance / (moments.variance + args->epsilon),
                                    GPUF_LINE_ONE, GPUF_ROUNDER);
      const float intercept =
          gpuf_fma (GPUF_ROUNDER + GPUF_LINE_ONE - slope,
                    moments.mean * (1.0f / gpuf_white (format.type)), GPUF_ROUNDER);

      result[c] = gpuf_float_bits (slope) << 16 | (gpuf_float_bits (intercept) & 0xffff);
    }

  if (gpuf_has_alpha (format.channels))
    result[colors] = gpuf_get_bits (format.type, original, colors);
}
