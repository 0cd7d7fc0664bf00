#pragma once

#include "gpu/primitives/pixels/gradient.h"

typedef struct
{
  GpufTile tile;
  bool     magnitude;
  bool     vertical;
  bool     absolute;
  float    gain;
  float    bias;
} GpufSobelArgs;

/* Rows that a GPU thread walks down. */
#define GPUF_SOBEL_ROWS 15

GPUF_INLINE float
gpuf_sobel_result (const GpufSobelArgs *args, bool is_float, bool magnitude, GpufGradient gradient)
{
  const float component = args->vertical ? gradient.y : gradient.x;

  if (! magnitude)
    return gpuf_fma (args->absolute ? fabsf (component) : component, args->gain, args->bias);

  return gpuf_fma (is_float ? gpuf_gradient_length (gradient)
                            : sqrtf (gpuf_gradient_squared (gradient)),
                   args->gain, args->bias);
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_sobel_cpu, (GpufRun * run, const GpufSobelArgs *args));
#endif
