/* Sobel's gradient. */

#pragma once

#include "gpu/core/sample.h"

typedef struct
{
  float x;
  float y;
} GpufGradient;

/* Each row points at its middle sample. Differences come first, so a flat area gives exactly 0. */
GPUF_INLINE GpufGradient
gpuf_gradient (const float *above, const float *row, const float *below)
{
  const float  falling = below[1] - above[-1];
  const float  rising  = above[1] - below[-1];
  GpufGradient gradient;

  gradient.x = gpuf_fma (row[1] - row[-1], 2.0f, falling + rising);
  gradient.y = gpuf_fma (below[0] - above[0], 2.0f, falling - rising);

  return gradient;
}

GPUF_INLINE float
gpuf_gradient_squared (GpufGradient gradient)
{
  return gpuf_fma (gradient.x, gradient.x, gradient.y * gradient.y);
}

/* For floats, whose squares may overflow. Huge ones are scaled by a power of two, which is exact.
 */
GPUF_INLINE float
gpuf_gradient_length (GpufGradient gradient)
{
  const bool huge = fabsf (gradient.x) + fabsf (gradient.y) > 1e18f;

  /* Given a plain choice, compilers work out both sides, and the unused one is a slow denormal. */
  const float scale = gpuf_select (huge, 0x1p-66f, 1.0f);

  gradient.x *= scale;
  gradient.y *= scale;

  return sqrtf (gpuf_gradient_squared (gradient)) * gpuf_select (huge, 0x1p66f, 1.0f);
}
