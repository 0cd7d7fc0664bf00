#pragma once

#include "gpu/core/image.h"

#define GPUF_SEPARABLE_MAX_RADIUS 40

/* Rows that a block of separable.cuh makes. */
#define GPUF_SEPARABLE_ROWS 8

GPUF_INLINE size_t
gpuf_separable_blocks (const GpufImage *dst, int radius)
{
  return (size_t) gpuf_div_up (dst->width, GPUF_BLOCK - 2 * radius) *
         (size_t) gpuf_div_up (dst->height, GPUF_SEPARABLE_ROWS);
}
