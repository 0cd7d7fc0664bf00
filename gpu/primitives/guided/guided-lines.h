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
} GpufGuidedArgs;

/* A slope of 1, or an intercept of white. The slope is the high half of the word. */
#define GPUF_LINE_ONE 65535.0f

/* Two for each colour, then alpha. */
#define GPUF_GUIDED_TERMS(channels) (((channels) < 3 ? 2 : 6) + ((channels) % 2 == 0))

/* The type of the samples that a stage reads or writes, given that of the layer. */
#define GPUF_LAYER_TYPE(type) (type)
#define GPUF_LINE_TYPE(type)  GPUF_TYPE_U32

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

/* A window of 16-bit alpha may weigh up to this power of two, for its spread, which is at most 2^30
 * times its weight, to fit in 64 bits. Any other window weighs under 2^31.
 */
#define GPUF_HEAVY_BITS 34

GPUF_INLINE bool
gpuf_is_heavy (GpufFormat format)
{
  return format.type == GPUF_TYPE_U16 && gpuf_has_alpha (format.channels);
}

/* The alpha in a window, or without alpha its area. */
GPUF_INLINE uint64_t
gpuf_total_weight (int channels, const GpufGuidedArgs *args, const uint64_t *sums)
{
  return gpuf_has_alpha (channels) ? sums[GPUF_GUIDED_TERMS (channels) - 1] : args->window.area;
}

GPUF_INLINE float
gpuf_weight_to_float (GpufFormat format, uint64_t weight)
{
  return gpuf_sum_to_float (gpuf_is_heavy (format), weight);
}

GPUF_INLINE float
gpuf_per_weight (int channels, const GpufGuidedArgs *args, float weight)
{
  return gpuf_has_alpha (channels) ? 1.0f / weight : args->window.per_area;
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_guided_fit_cpu, (GpufRun * run, const GpufGuidedArgs *args));
GPUF_CPU_DECLARE (gpuf_guided_blend_cpu, (GpufRun * run, const GpufGuidedArgs *args));
#endif
