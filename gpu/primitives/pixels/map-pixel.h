#pragma once

#include "gpu/core/sample.h"

typedef enum
{
  GPUF_MAP_WIDEN,  /* the format to float */
  GPUF_MAP_NARROW, /* float to the format */
  GPUF_MAP_LUMA,   /* the format to one channel */
  GPUF_MAP_SPREAD  /* one channel to the format */
} GpufMapKind;

typedef struct
{
  GpufImage   in;
  GpufImage   original; /* in the format; without pixels where it is not needed */
  GpufImage   out;
  GpufMapKind kind;
  GpufFormat  format;
  bool        keep_colors;
} GpufMapArgs;

#define GPUF_MAP_IN_TYPE(kind, type)          ((kind) == GPUF_MAP_NARROW ? GPUF_TYPE_FLOAT : (type))
#define GPUF_MAP_OUT_TYPE(kind, type)         ((kind) == GPUF_MAP_WIDEN ? GPUF_TYPE_FLOAT : (type))
#define GPUF_MAP_IN_CHANNELS(kind, channels)  ((kind) == GPUF_MAP_SPREAD ? 1 : (channels))
#define GPUF_MAP_OUT_CHANNELS(kind, channels) ((kind) == GPUF_MAP_LUMA ? 1 : (channels))

GPUF_INLINE bool
gpuf_map_needs_original (GpufMapKind kind, int channels)
{
  return kind == GPUF_MAP_NARROW || (kind == GPUF_MAP_SPREAD && gpuf_has_alpha (channels));
}

GPUF_INLINE uint32_t
gpuf_half_to_float_bits (uint32_t half)
{
  const uint32_t size  = half & 0x7fff;
  const uint32_t tiny  = gpuf_float_bits ((float) (int32_t) size * (1.0f / 16777216.0f));
  const uint32_t usual = (size << 13) + (size >= 0x7c00 ? 0x70000000u : 0x38000000u);

  return (half & 0x8000) << 16 | (size < 0x0400 ? tiny : usual);
}

/* Rounds to nearest, ties to even. */
GPUF_INLINE uint32_t
gpuf_float_bits_to_half (uint32_t bits)
{
  const uint32_t size = bits & 0x7fffffff;

  /* Adding 0.5 leaves the float's last bit worth that of a subnormal half. */
  const uint32_t tiny  = gpuf_float_bits (gpuf_bits_float (size) + 0.5f) - 0x3f000000u;
  const uint32_t usual = (size - 0x38000000u + 0x0fff + (size >> 13 & 1)) >> 13;
  const uint32_t huge  = size > 0x7f800000u ? 0x7e00 : 0x7c00;

  return (bits >> 16 & 0x8000) | (size < 0x38800000u ? tiny : size < 0x47800000u ? usual : huge);
}

GPUF_INLINE uint32_t
gpuf_widen_sample (GpufType type, uint32_t bits)
{
  if (type == GPUF_TYPE_HALF)
    return gpuf_half_to_float_bits (bits);
  return gpuf_float_bits ((float) bits * (1.0f / 4294967296.0f));
}

GPUF_INLINE uint32_t
gpuf_narrow_sample (GpufType type, uint32_t bits)
{
  const float value = gpuf_bits_float (bits);

  if (type == GPUF_TYPE_HALF)
    return gpuf_float_bits_to_half (bits);
  if (value >= 1.0f)
    return UINT32_MAX;
  return value > 0.0f ? (uint32_t) (value * 4294967296.0f + 0.5f) : 0;
}

GPUF_INLINE uint32_t
gpuf_float_luma (int channels, const uint32_t *pixel)
{
  float luma = gpuf_bits_float (pixel[0]);

  /* Around green, so that grey stays exactly grey. */
  if (channels >= 3)
    {
      const float green = gpuf_bits_float (pixel[1]);

      luma = green + (0.299f * luma - 0.299f * green) +
             (0.114f * gpuf_bits_float (pixel[2]) - 0.114f * green);
    }
  if (gpuf_has_alpha (channels))
    luma = gpuf_over_white (luma, gpuf_bits_float (pixel[channels - 1]));

  return gpuf_float_bits (luma);
}

GPUF_INLINE uint32_t
gpuf_integer_luma (GpufFormat format, const uint32_t *pixel)
{
  const uint32_t white = format.type == GPUF_TYPE_U8 ? 255 : 65535;
  const uint32_t alpha = pixel[format.channels - 1];
  const uint32_t thousandths =
      format.channels >= 3 ? 299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] : 1000 * pixel[0];

  if (! gpuf_has_alpha (format.channels))
    return (thousandths + 500) / 1000;
  if (format.type == GPUF_TYPE_U8)
    return white - alpha + (thousandths * alpha + 500 * white) / (1000 * white);
  return white - alpha + (uint32_t) (((uint64_t) thousandths * alpha + 32767500) / 65535000);
}

GPUF_INLINE void
gpuf_map_pixel (GpufMapKind kind, GpufFormat format, bool keep_colors, const uint32_t *in,
                const uint32_t *original, uint32_t *out)
{
  if (kind == GPUF_MAP_LUMA)
    {
      out[0] = format.type == GPUF_TYPE_FLOAT ? gpuf_float_luma (format.channels, in)
                                              : gpuf_integer_luma (format, in);
      return;
    }

  GPUF_UNROLL
  for (int c = 0; c < format.channels; c++)
    {
      const bool is_alpha = c == gpuf_colors (format.channels);

      if (kind == GPUF_MAP_WIDEN)
        out[c] = gpuf_widen_sample (format.type, in[c]);
      else if (kind == GPUF_MAP_SPREAD)
        out[c] = is_alpha ? original[c] : in[0];
      else if ((keep_colors | is_alpha) & (in[c] == gpuf_widen_sample (format.type, original[c])))
        out[c] = original[c];
      else
        out[c] = gpuf_narrow_sample (format.type, in[c]);
    }
}

#ifdef GPUF_CPU_DECLARE
GPUF_CPU_DECLARE (gpuf_map_cpu, (GpufRun * run, const GpufMapArgs *args));
#endif
