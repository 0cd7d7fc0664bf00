/* Between the two stages of an integer layer that guides itself, each colour is one word: its
 * line's slope and intercept, as 16-bit fractions of 1 and of white. Alpha is as it was.
 */

#pragma once

#include "gpu/primitives/pixels/sharpen.h"
#include "gpu/primitives/window/window-maths.h"

typedef struct
{
  GpufWindow  window;
  float       epsilon;
  GpufSharpen sharpen;
} WindowArgs;

/* Two for each colour, then alpha. */
#define WINDOW_TERMS(channels) (((channels) < 3 ? 2 : 6) + ((channels) % 2 == 0))
#define WINDOW_WEIGHTED        true

#define GPUF_SAMPLE_BITS(type)          ((type) == GPUF_TYPE_U8 ? 8 : 16)
#define GPUF_ALPHA_BITS(type, channels) ((channels) % 2 == 0 ? GPUF_SAMPLE_BITS (type) : 0)
#define GPUF_FIT_BITS(type, channels)                                                              \
  (2 * GPUF_SAMPLE_BITS (type) + GPUF_ALPHA_BITS (type, channels))
#define GPUF_LINE_BITS(type, channels) (16 + GPUF_ALPHA_BITS (type, channels))

GPUF_INLINE uint32_t
gpuf_weight_of (int channels, const uint32_t *pixel)
{
  return gpuf_has_alpha (channels) ? pixel[channels - 1] : 1;
}

/* The plan keeps it under 2^31. */
GPUF_INLINE uint32_t
gpuf_total_weight (int channels, const WindowArgs *args, const uint64_t *sums)
{
  return gpuf_has_alpha (channels) ? (uint32_t) sums[WINDOW_TERMS (channels) - 1]
                                   : args->window.area;
}

GPUF_INLINE float
gpuf_per_weight (int channels, const WindowArgs *args, uint32_t weight)
{
  return gpuf_has_alpha (channels) ? 1.0f / (float) (int32_t) weight : args->window.per_area;
}

#ifdef GPUF_CPU_DECLARE
GPUF_CPU_DECLARE (gpuf_guided_fit_cpu, (GpufRun * run, const WindowArgs *args));
GPUF_CPU_DECLARE (gpuf_guided_blend_cpu, (GpufRun * run, const WindowArgs *args));
#endif
