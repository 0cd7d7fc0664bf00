/* The window filter that turns lines into integer pixels. */

#pragma once

#include "gpu/primitives/guided/guided-lines.h"

#define GPUF_GUIDED_BLEND_WINDOW(X)                                                                \
  X (GPUF_SUM_OWN_TERMS, GpufGuidedArgs, gpuf_guided_blend_finish, gpuf_guided_blend_term,         \
     GPUF_GUIDED_TERMS, GPUF_LINE_BITS, GPUF_LINE_TYPE, GPUF_LAYER_TYPE)

GPUF_INLINE uint64_t
gpuf_guided_blend_term (GpufFormat format, const uint32_t *lines, int k)
{
  const int      colors = gpuf_colors (format.channels);
  const uint32_t line   = lines[k % colors];
  const uint32_t term   = gpuf_weight_of (format.channels, lines) * (k < colors       ? line >> 16
                                                                     : k < 2 * colors ? line & 0xffff
                                                                                      : 1);

  return term;
}

GPUF_INLINE void
gpuf_guided_blend_finish (GpufFormat format, bool wide, const GpufGuidedArgs *args,
                          const uint64_t *sums, const uint8_t *original, uint32_t *result)
{
  const int   colors = gpuf_colors (format.channels);
  const float weight =
      gpuf_weight_to_float (format, gpuf_total_weight (format.channels, args, sums));
  const float scale = gpuf_per_weight (format.channels, args, weight) * (1.0f / GPUF_LINE_ONE);

  GPUF_UNROLL
  for (int c = 0; c < colors; c++)
    {
      const float before = gpuf_get_sample (format.type, original, c);
      const float after =
          scale * gpuf_fma (gpuf_sum_to_float (wide, sums[c]), before,
                            gpuf_sum_to_float (wide, sums[colors + c]) * gpuf_white (format.type));
      const bool stays = gpuf_has_alpha (format.channels) & (weight == 0.0f);

      result[c] = gpuf_encode (
          format.type, gpuf_sharpen (args->sharpen, before, gpuf_select (stays, before, after)));
    }

  if (gpuf_has_alpha (format.channels))
    result[colors] = gpuf_get_bits (format.type, original, colors);
}
