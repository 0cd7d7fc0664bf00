#pragma once

#include "gpu/device/image.h"

#define GPUF_TRANSPOSE_SIDE 32

typedef struct
{
  GpufImage in;
  GpufImage out;
  int       planes;
} GpufTransposeArgs;

GPUF_INLINE size_t
gpuf_transpose_squares (const GpufImage *image)
{
  return (size_t) gpuf_div_up (image->width, GPUF_TRANSPOSE_SIDE) *
         (size_t) gpuf_div_up (image->height, GPUF_TRANSPOSE_SIDE);
}

GPUF_INLINE float *
gpuf_locate (const GpufImage *planes, int plane, int x, int y)
{
  return (float *) gpuf_row (planes, plane * planes->height + y) + x;
}

#ifdef GPUF_CPU_DECLARE
GPUF_CPU_DECLARE (gpuf_transpose_cpu, (GpufRun * run, const GpufTransposeArgs *args));
#endif
