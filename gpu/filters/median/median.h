/* What the median's methods share. They all rank keys: integers as wide as the samples, in the
 * same order. So every precision is exact, and none is converted.
 */

#pragma once

#include "gpu/primitives/pixels/map-pixel.h"

#define GPUF_MEDIAN_MAX_RADIUS 100

/* The percentile's precision: as many bits as fit in 64 once a window's area multiplies it. */
#define GPUF_MEDIAN_FRACTION_BITS 47

typedef struct
{
  GpufTile tile;
  int      radius;
  bool     square;
  int      area;      /* of the window */
  uint64_t fraction;  /* the percentile, rounded up so that halves go up */
  uint32_t threshold; /* in steps of an integer type, or else a float's bits */

  /* How far the window extends along one axis, at each offset along the other plus the radius. */
  uint8_t extent[2 * GPUF_MEDIAN_MAX_RADIUS + 1];
} GpufMedian;

/* Which of so many values is wanted, from 0. */
GPUF_INLINE int
gpuf_median_rank (const GpufMedian *median, int count)
{
  const uint64_t half = (uint64_t) 1 << (GPUF_MEDIAN_FRACTION_BITS - 1);

  return (int) (((uint32_t) (count - 1) * median->fraction + half) >> GPUF_MEDIAN_FRACTION_BITS);
}

/* 0 for an integer type. */
GPUF_INLINE uint32_t
gpuf_median_sign (GpufType type)
{
  return type == GPUF_TYPE_FLOAT ? 0x80000000u : type == GPUF_TYPE_HALF ? 0x8000u : 0;
}

/* A NaN of either sign comes after infinity. */
GPUF_INLINE uint32_t
gpuf_median_key (GpufType type, uint32_t bits)
{
  const uint32_t sign     = gpuf_median_sign (type);
  const uint32_t infinity = type == GPUF_TYPE_FLOAT ? 0x7f800000u : 0x7c00u;

  return sign != 0 && bits - sign <= infinity ? bits ^ (2 * sign - 1) : bits | sign;
}

GPUF_INLINE bool
gpuf_median_is_visible (GpufType type, uint32_t alpha_key)
{
  return alpha_key > gpuf_median_sign (type);
}

GPUF_INLINE uint32_t
gpuf_median_sample (GpufType type, uint32_t key)
{
  const uint32_t sign = gpuf_median_sign (type);

  return sign == 0 ? key : key ^ (key & sign ? sign : 2 * sign - 1);
}

/* What becomes of a sample whose window gave this key. A NaN is near nothing. */
GPUF_INLINE uint32_t
gpuf_median_result (GpufType type, uint32_t threshold, uint32_t original, uint32_t key)
{
  const uint32_t found = gpuf_median_sample (type, key);
  float          change;

  if (gpuf_median_sign (type) == 0)
    return (found > original ? found - original : original - found) > threshold ? found : original;

  change = gpuf_bits_float (type == GPUF_TYPE_HALF ? gpuf_half_to_float_bits (found) : found) -
           gpuf_bits_float (type == GPUF_TYPE_HALF ? gpuf_half_to_float_bits (original) : original);

  /* A GPU flushes a denormal change to zero, so a threshold of zero must skip the comparison. */
  return (threshold != 0) & (fabsf (change) <= gpuf_bits_float (threshold)) ? original : found;
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_median_cpu, (GpufRun * run, const GpufMedian *median));
#endif
