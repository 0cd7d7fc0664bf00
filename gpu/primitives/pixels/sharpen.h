/* The last step of a blur, which may turn it into an unsharp mask without another pass. */

#pragma once

#include "gpu/core/sample.h"

/* All zero for the blur itself. */
typedef struct
{
  bool  wanted;
  float amount;
  float threshold;
} GpufSharpen;

GPUF_INLINE float
gpuf_sharpen (GpufSharpen sharpen, float original, float blurred)
{
  const float detail = original - gpuf_settle (blurred, original);
  const float sharp  = gpuf_select (fabsf (detail) > sharpen.threshold,
                                    gpuf_fma (sharpen.amount, detail, original), original);

  return gpuf_select (sharpen.wanted, sharp, blurred);
}

/* From the mean of a premultiplied colour, and that of alpha, or 1 without alpha. */
GPUF_INLINE float
gpuf_finish_color (GpufType type, GpufSharpen sharpen, float original, float mean, float weight)
{
  const float color = gpuf_select (weight == 0.0f, original, mean / weight);

  return gpuf_sharpen (sharpen, original,
                       type == GPUF_TYPE_FLOAT ? gpuf_settle (color, original) : color);
}

/* An unsharp mask keeps alpha. */
GPUF_INLINE float
gpuf_finish_alpha (GpufType type, GpufSharpen sharpen, float original, float mean)
{
  return gpuf_select (sharpen.wanted, original,
                      type == GPUF_TYPE_FLOAT ? gpuf_settle (mean, original) : mean);
}
