/* Planes of floats that lie one above another. An image's height is that of one plane. */

#pragma once

#include "gpu/core/image.h"

/* Floats, so that rows stay aligned. */
#define GPUF_PLANES_ROW_STEP 16

GPUF_INLINE GpufImage
gpuf_planes_in (uint8_t *memory, int width, int height)
{
  const GpufImage planes = { memory,
                             sizeof (float) * (size_t) gpuf_round_up (width, GPUF_PLANES_ROW_STEP),
                             width, height, gpuf_format (GPUF_TYPE_FLOAT, 1) };

  return planes;
}

/* In bytes. */
GPUF_INLINE size_t
gpuf_planes_size (int width, int height, int count)
{
  return gpuf_planes_in (NULL, width, height).stride * (size_t) height * (size_t) count;
}

GPUF_INLINE float *
gpuf_locate (const GpufImage *planes, int plane, int x, int y)
{
  return (float *) gpuf_row (planes, plane * planes->height + y) + x;
}

/* The floats from one plane to the next. */
GPUF_INLINE size_t
gpuf_plane_pitch (const GpufImage *planes)
{
  return planes->stride / sizeof (float) * (size_t) planes->height;
}
