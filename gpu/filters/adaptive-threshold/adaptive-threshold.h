#pragma once

#include "gpu/primitives/window/window-maths.h"

/* Every method's threshold is mean * (of_mean + of_both * deviation) + of_deviation * deviation. */
typedef struct
{
  GpufWindow window;
  float      of_mean;
  float      of_both;
  float      of_deviation;
  float      offset;
  bool       invert;
} GpufAdaptiveThresholdArgs;

#define GPUF_ADAPTIVE_THRESHOLD_WINDOW(X)                                                          \
  X (GPUF_SUM_LUMA_MOMENTS, GpufAdaptiveThresholdArgs, gpuf_adaptive_threshold_finish,             \
     gpuf_adaptive_threshold_finish_float)

GPUF_INLINE bool
gpuf_adaptive_threshold_is_white (const GpufAdaptiveThresholdArgs *args, GpufMoments moments,
                                  float luma)
{
  const float deviation = sqrtf (moments.variance);
  const float threshold =
      moments.mean * (args->of_mean + args->of_both * deviation) + args->of_deviation * deviation;

  return (luma > threshold - args->offset) != args->invert;
}

GPUF_INLINE void
gpuf_adaptive_threshold_finish (GpufFormat format, bool wide, const GpufAdaptiveThresholdArgs *args,
                                const uint64_t *sums, const uint8_t *original, uint32_t *result)
{
  const GpufMoments moments = gpuf_get_moments (format, wide, &args->window, sums[0], sums[1]);

  result[0] =
      gpuf_adaptive_threshold_is_white (args, moments, gpuf_get_sample (format.type, original, 0))
          ? (uint32_t) gpuf_white (format.type)
          : 0;
}

GPUF_INLINE void
gpuf_adaptive_threshold_finish_float (int channels, const GpufAdaptiveThresholdArgs *args,
                                      const GpufMoments *moments, const float *original,
                                      float *result)
{
  (void) channels;

  result[0] =
      gpuf_adaptive_threshold_is_white (args, moments[0], gpuf_limit_for_variance (original[0]))
          ? 1.0f
          : 0.0f;
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_adaptive_threshold_cpu,
                  (GpufRun * run, const GpufAdaptiveThresholdArgs *args));
#endif
