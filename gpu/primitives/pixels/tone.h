/* Pixels as the filters for photos see them: three colours with white as 1, or left out. */

#pragma once

#include "gpu/core/plain.h"

/* A pixel beyond this is left out, like one that is transparent or not a number. */
#define GPUF_LARGEST_COLOR 64.0f

GPUF_INLINE bool
gpuf_is_present (GpufFormat format, const float *samples)
{
  bool is_present = ! gpuf_has_alpha (format.channels) || samples[format.channels - 1] > 0.0f;

  GPUF_UNROLL
  for (int c = 0; c < gpuf_colors (format.channels); c++)
    is_present &= format.type != GPUF_TYPE_FLOAT || fabsf (samples[c]) <= GPUF_LARGEST_COLOR;

  return is_present;
}

GPUF_INLINE void
gpuf_get_colors (GpufFormat format, const float *samples, float *colors)
{
  GPUF_UNROLL
  for (int c = 0; c < 3; c++)
    colors[c] = samples[c % gpuf_colors (format.channels)] * (1.0f / gpuf_white (format.type));
}

/* Gives a pixel's samples and its colours, and returns whether it is present. */
GPUF_INLINE bool
gpuf_read_colors (GpufFormat format, const GpufTile *tile, int x, int y, float *samples,
                  float *colors)
{
  gpuf_read_source (format, tile, x, y, samples);
  gpuf_get_colors (format, samples, colors);

  return gpuf_is_present (format, samples);
}

/* NaN becomes the low end. */
GPUF_INLINE float
gpuf_clamp (float value, float low, float high)
{
  value = value > low ? value : low;
  return value < high ? value : high;
}

/* From 0 to 1, with no kink at either end. */
GPUF_INLINE float
gpuf_ease (float value)
{
  value = gpuf_clamp (value, 0.0f, 1.0f);
  return value * value * (3.0f - 2.0f * value);
}

/* A guide's colours, from 0 to 1. Its format is not a constant, to spare kernels for each pair. */
GPUF_INLINE void
gpuf_read_guide (const GpufTile *guide, int x, int y, float *colors)
{
  const GpufFormat format = guide->src.format;
  const uint8_t   *row    = gpuf_source_row (guide, y);
  const ptrdiff_t  first  = (ptrdiff_t) gpuf_source_column (guide, x) * format.channels;

  GPUF_UNROLL
  for (int c = 0; c < 3; c++)
    colors[c] =
        gpuf_clamp (gpuf_get_sample (format.type, row, first + (format.channels < 3 ? 0 : c)) /
                        gpuf_white (format.type),
                    0.0f, 1.0f);
}

/* sRGB's curve, and back. */

GPUF_INLINE float
gpuf_light_to_tone (float light)
{
  return light <= 0.0031308f ? 12.92f * light : 1.055f * powf (light, 1.0f / 2.4f) - 0.055f;
}

GPUF_INLINE float
gpuf_tone_to_light (float tone)
{
  return tone <= 0.04045f ? tone / 12.92f : powf ((tone + 0.055f) / 1.055f, 2.4f);
}

/* Of tones, by Rec. 601. */
GPUF_INLINE float
gpuf_luma (const float *colors)
{
  return 0.299f * colors[0] + 0.587f * colors[1] + 0.114f * colors[2];
}

/* Of linear light, by Rec. 709. */
GPUF_INLINE float
gpuf_luminance (const float *lights)
{
  return 0.2126f * lights[0] + 0.7152f * lights[1] + 0.0722f * lights[2];
}

/* A row of a plane, which is an image of one float for each pixel. */
GPUF_INLINE float *
gpuf_floats_at (const GpufImage *plane, int y)
{
  return (float *) gpuf_row (plane, y);
}

/* A plain step whose function needs no format, so that it has one kernel. */
GPUF_INLINE GpufPlain
gpuf_plain_over (int width, int height, float instructions)
{
  const GpufImage area = { NULL, 0, width, height, gpuf_format (GPUF_TYPE_FLOAT, 1) };

  return gpuf_plain (&area, instructions);
}

/* Its `specialize` in GPUF_PLAIN_CPU. */
#define GPUF_SPECIALIZE_NONE(format, func, ...) func (gpuf_format (GPUF_TYPE_FLOAT, 1), __VA_ARGS__)

#define GPUF_UNUSED __attribute__ ((unused))

/* Before a short loop over an array: registers on the GPU, and one vector on the CPU. */
#ifdef __CUDACC__
#define GPUF_AS_VECTOR GPUF_UNROLL
#else
#define GPUF_AS_VECTOR _Pragma ("GCC unroll 1")
#endif
