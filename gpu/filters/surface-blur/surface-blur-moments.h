/* The weight is linear on each side of the centre. So a window's sums follow from the moments of
 * its tones below three limits: a span under the centre, the centre, and a span over it.
 *
 * Moments are integers that wrap round. What is left once they are combined fits in 64 bits, so it
 * is the same whatever else was added and taken away, however large, and in whatever order.
 */

#pragma once

#include "gpu/filters/surface-blur/surface-blur.h"

#define GPUF_SURFACE_LIMITS 3

/* Products of two tones drop this many bits, which moves a result by a fraction of a quantum. */
#define GPUF_SURFACE_DROPPED 19

/* Sums of opacity times 1, tone and tone². */
typedef struct
{
  uint64_t of[3];
} GpufSurfaceMoments;

/* Moments of the neighbours within a span: all of them, and the brighter less the darker. */
typedef struct
{
  uint64_t all[2];
  uint64_t sided[3];
} GpufSurfaceTotals;

GPUF_INLINE int64_t
gpuf_surface_quanta (float tone)
{
  return (int64_t) (tone * GPUF_SURFACE_QUANTA);
}

GPUF_INLINE uint64_t
gpuf_surface_low (int64_t a)
{
  return (uint64_t) a & ((1u << GPUF_SURFACE_DROPPED) - 1);
}

GPUF_INLINE uint64_t
gpuf_surface_high (int64_t a)
{
  return (uint64_t) (a >> GPUF_SURFACE_DROPPED);
}

/* a × b, less the dropped bits. */
GPUF_INLINE uint64_t
gpuf_surface_product (int64_t a, int64_t b)
{
  const uint64_t lowest = gpuf_surface_low (a) * gpuf_surface_low (b);

  return gpuf_surface_high (a) * (uint64_t) b + gpuf_surface_low (a) * gpuf_surface_high (b) +
         ((lowest + (1u << (GPUF_SURFACE_DROPPED - 1))) >> GPUF_SURFACE_DROPPED);
}

/* a² × b, likewise. */
GPUF_INLINE uint64_t
gpuf_surface_square (int64_t a, int64_t b)
{
  const uint64_t low = gpuf_surface_low (a);

  return gpuf_surface_high (a) * ((uint64_t) a + low) * (uint64_t) b +
         gpuf_surface_product ((int64_t) (low * low), b);
}

GPUF_INLINE GpufSurfaceMoments
gpuf_surface_moments (float tone, float opacity)
{
  const int64_t            quanta  = gpuf_surface_quanta (tone);
  const uint32_t           count   = (uint32_t) (opacity * GPUF_SURFACE_OPAQUE);
  const GpufSurfaceMoments moments = { { count, count * (uint64_t) quanta,
                                         gpuf_surface_square (quanta, count) } };

  return moments;
}

/* What the moments below each limit count for in the totals. */
GPUF_INLINE GpufSurfaceTotals
gpuf_surface_share (int limit, GpufSurfaceMoments below)
{
  const uint64_t          all   = (uint64_t) (int64_t) (limit - 1);
  const uint64_t          sided = (uint64_t) (int64_t) (limit == 1 ? -2 : 1);
  const GpufSurfaceTotals share = {
    { all * below.of[0], all * below.of[1] },
    { sided * below.of[0], sided * below.of[1], sided * below.of[2] },
  };

  return share;
}

GPUF_INLINE GpufSurfaceSums
gpuf_surface_sums (const GpufSurfaceTotals *totals, float tone, float span)
{
  const int64_t  centre      = gpuf_surface_quanta (tone);
  const int64_t  reach       = gpuf_surface_quanta (span);
  const uint64_t differences = totals->all[1] - (uint64_t) centre * totals->all[0];
  const uint64_t distances   = totals->sided[1] - (uint64_t) centre * totals->sided[0];
  const uint64_t weight      = (uint64_t) reach * totals->all[0] - distances;
  const uint64_t pull        = gpuf_surface_product (reach, (int64_t) differences) +
                        gpuf_surface_product (2 * centre, (int64_t) distances) +
                        gpuf_surface_square (centre, (int64_t) totals->sided[0]) - totals->sided[2];

  const float           unit = 1.0f / (GPUF_SURFACE_OPAQUE * GPUF_SURFACE_QUANTA);
  const GpufSurfaceSums sums = {
    (float) (int64_t) weight * unit,
    (float) (int64_t) pull * (unit * (1 << GPUF_SURFACE_DROPPED) / GPUF_SURFACE_QUANTA),
  };

  return sums;
}
