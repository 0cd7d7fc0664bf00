#pragma once

#include "gpu/primitives/window/window-maths.h"

typedef enum
{
  GPUF_STATISTIC_DEVIATION,
  GPUF_STATISTIC_VARIANCE,
  GPUF_STATISTIC_MEAN
} GpufStatistic;

typedef struct
{
  GpufWindow    window;
  GpufStatistic statistic;
  float         gain;
} GpufLocalStatisticsArgs;

#define GPUF_LOCAL_STATISTICS_WINDOW(X)                                                            \
  X (GPUF_SUM_MOMENTS, GpufLocalStatisticsArgs, gpuf_local_statistics_finish,                      \
     gpuf_local_statistics_finish_float)

GPUF_INLINE float
gpuf_choose_statistic (const GpufLocalStatisticsArgs *args, GpufMoments moments)
{
  const float spread = gpuf_select (args->statistic == GPUF_STATISTIC_DEVIATION,
                                    sqrtf (moments.variance), moments.variance);

  return gpuf_select (args->statistic == GPUF_STATISTIC_MEAN, moments.mean, args->gain * spread);
}

GPUF_INLINE void
gpuf_local_statistics_finish (GpufFormat format, bool wide, const GpufLocalStatisticsArgs *args,
                              const uint64_t *sums, const uint8_t *original, uint32_t *result)
{
  const int colors = gpuf_colors (format.channels);

  GPUF_UNROLL
  for (int c = 0; c < colors; c++)
    {
      const GpufMoments moments =
          gpuf_get_moments (format, wide, &args->window, sums[c], sums[colors + c]);

      result[c] = gpuf_encode (format.type, gpuf_choose_statistic (args, moments));
    }

  if (gpuf_has_alpha (format.channels))
    result[colors] = gpuf_get_bits (format.type, original, colors);
}

GPUF_INLINE void
gpuf_local_statistics_finish_float (int channels, const GpufLocalStatisticsArgs *args,
                                    const GpufMoments *moments, const float *original,
                                    float *result)
{
  GPUF_UNROLL
  for (int c = 0; c < gpuf_colors (channels); c++)
    {
      GpufMoments own = moments[c];

      own.mean  = gpuf_settle (own.mean, original[c]);
      result[c] = gpuf_choose_statistic (args, own);
    }

  if (gpuf_has_alpha (channels))
    result[channels - 1] = original[channels - 1];
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_local_statistics_cpu, (GpufRun * run, const GpufLocalStatisticsArgs *args));
#endif
