/* Three ways to the same sums, none of which sorts values into bins wider than themselves:
 *   taps       small windows, neighbour by neighbour
 *   histogram  8-bit data, from the counts of a sliding window
 *   sweep      deeper data, by passing a block's pixels in order of value (surface-blur-moments.h)
 */

#pragma once

#include "gpu/core/sample.h"

#define GPUF_SURFACE_MAX_RADIUS 200
#define GPUF_SURFACE_BINS       256

typedef struct
{
  GpufTile tile;
  int      radius;

  /* A tone is a sample times scale, a power of two, which brings the span into (0.5, 1]. A
   * neighbour's weight is the span less its distance in tone from the centre.
   */
  float scale;
  float span;
} GpufSurfaceArgs;

/* Tones and the span are whole numbers of quanta, and opacities whole numbers of their own. */
#define GPUF_SURFACE_QUANTA 2097152.0f
#define GPUF_SURFACE_OPAQUE 16777216.0f

/* From here on floats lie a span or more apart, so none can change another. */
#define GPUF_SURFACE_ALONE 16777216.0f

/* All such samples, and NaN, get one tone far from the rest. */
GPUF_INLINE float
gpuf_surface_tone (float sample, float scale)
{
  const float tone = sample * scale;

  return gpuf_select (fabsf (tone) < GPUF_SURFACE_ALONE,
                      rintf (tone * GPUF_SURFACE_QUANTA) * (1.0f / GPUF_SURFACE_QUANTA),
                      2.0f * GPUF_SURFACE_ALONE);
}

/* From 0 to 1, and exactly in proportion to an integer alpha. */
GPUF_INLINE float
gpuf_surface_opacity (GpufType type, float alpha)
{
  if (type != GPUF_TYPE_FLOAT)
    return alpha * (type == GPUF_TYPE_U8 ? 1.0f / 256.0f : 1.0f / 65536.0f);

  alpha = alpha > 0.0f ? alpha : 0.0f;
  alpha = alpha < 1.0f ? alpha : 1.0f;

  return ceilf (alpha * GPUF_SURFACE_OPAQUE) * (1.0f / GPUF_SURFACE_OPAQUE);
}

/* Over a window: the weights, and the weights times the differences from the centre. */
typedef struct
{
  float weight;
  float pull;
} GpufSurfaceSums;

/* A true quotient, so that a mean which lies on a half rounds up. */
GPUF_INLINE float
gpuf_surface_divide (float a, float b)
{
#ifdef __CUDACC__
  return __fdiv_rn (a, b);
#else
  return a / b;
#endif
}

/* Less than half a quantum is the sweep's rounding, which must not disturb a flat area. */
GPUF_INLINE float
gpuf_surface_result (const GpufSurfaceArgs *args, float sample, GpufSurfaceSums sums)
{
  float shift = gpuf_surface_divide (sums.pull, sums.weight);
  bool  moves = (sums.weight > 0.0f) & (fabsf (shift) >= 0.5f / GPUF_SURFACE_QUANTA);

  shift = shift < args->span ? shift : args->span;
  shift = shift > -args->span ? shift : -args->span;

  return gpuf_select (moves, sample + gpuf_surface_divide (shift, args->scale), sample);
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_surface_taps_cpu, (GpufRun * run, const GpufSurfaceArgs *args));
GPUF_CPU_DECLARE (gpuf_surface_histogram_cpu, (GpufRun * run, const GpufSurfaceArgs *args));
GPUF_CPU_DECLARE (gpuf_surface_sweep_cpu, (GpufRun * run, const GpufSurfaceArgs *args));
#endif
