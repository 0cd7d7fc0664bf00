#pragma once

#include "gpu/core/sample.h"

typedef enum
{
  GPUF_MAP_WIDEN,  /* the format, which has one channel, to float */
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
gpuf_map_needs_original (GpufMapKind kind, GpufFormat format)
{
  /* A float holds any half, but not any 32-bit integer. */
  return kind == GPUF_MAP_NARROW ? format.type == GPUF_TYPE_U32
                                 : kind == GPUF_MAP_SPREAD && gpuf_has_alpha (format.channels);
}

/* A half has a 5-bit exponent, biased by 15, and a 10-bit mantissa. A float's are 8 bits, biased by
 * 127, and 23 bits. Without its sign, a larger number has larger bits.
 */
#define GPUF_HALF_SIGN           0x8000
#define GPUF_HALF_MAGNITUDE      0x7fff
#define GPUF_HALF_LEAST_NORMAL   0x0400
#define GPUF_HALF_INFINITY       0x7c00
#define GPUF_HALF_MANTISSA       0x03ff
#define GPUF_HALF_SUBNORMAL_STEP 0x1p-24f
#define GPUF_HALF_DROPPED_BITS   (23 - 10)
#define GPUF_HALF_UNDER_TIE      ((1 << (GPUF_HALF_DROPPED_BITS - 1)) - 1)

/* The bits of the float 2^exponent. */
#define GPUF_FLOAT_POWER(exponent) ((uint32_t) (127 + (exponent)) << 23)
#define GPUF_FLOAT_MAGNITUDE       0x7fffffff
#define GPUF_FLOAT_INFINITY        GPUF_FLOAT_POWER (128)

/* Takes an exponent from a half's bias to a float's. Twice this takes infinity's 31 to 255. */
#define GPUF_HALF_REBIAS GPUF_FLOAT_POWER (-15)

GPUF_INLINE uint32_t
gpuf_half_to_float_bits (uint32_t half)
{
  const uint32_t size  = half & GPUF_HALF_MAGNITUDE;
  const uint32_t tiny  = gpuf_float_bits ((float) (int32_t) size * GPUF_HALF_SUBNORMAL_STEP);
  const uint32_t usual = (size << GPUF_HALF_DROPPED_BITS) +
                         (size >= GPUF_HALF_INFINITY ? 2 * GPUF_HALF_REBIAS : GPUF_HALF_REBIAS);

  return (half & GPUF_HALF_SIGN) << 16 | (size < GPUF_HALF_LEAST_NORMAL ? tiny : usual);
}

/* Rounds to nearest, ties to even. A NaN that was a half gets its own bits back. */
GPUF_INLINE uint32_t
gpuf_float_bits_to_half (uint32_t bits)
{
  const uint32_t size = bits & GPUF_FLOAT_MAGNITUDE;

  /* Adding 0.5 leaves the float's last bit worth that of a subnormal half. */
  const uint32_t tiny = gpuf_float_bits (gpuf_bits_float (size) + 0.5f) - GPUF_FLOAT_POWER (-1);
  const uint32_t usual =
      (size - GPUF_HALF_REBIAS + GPUF_HALF_UNDER_TIE + (size >> GPUF_HALF_DROPPED_BITS & 1)) >>
      GPUF_HALF_DROPPED_BITS;
  const uint32_t payload = size >> GPUF_HALF_DROPPED_BITS & GPUF_HALF_MANTISSA;
  const uint32_t huge =
      GPUF_HALF_INFINITY | (size > GPUF_FLOAT_INFINITY ? payload + (payload == 0) : 0);

  return (bits >> 16 & GPUF_HALF_SIGN) | (size < GPUF_FLOAT_POWER (-14)  ? tiny
                                          : size < GPUF_FLOAT_POWER (16) ? usual
                                                                         : huge);
}

GPUF_INLINE uint32_t
gpuf_widen_sample (GpufType type, uint32_t bits)
{
  if (type == GPUF_TYPE_HALF)
    return gpuf_half_to_float_bits (bits);
  return gpuf_float_bits ((float) bits * 0x1p-32f);
}

GPUF_INLINE uint32_t
gpuf_narrow_sample (GpufType type, uint32_t bits)
{
  const float value = gpuf_bits_float (bits);

  if (type == GPUF_TYPE_HALF)
    return gpuf_float_bits_to_half (bits);
  if (value >= 1.0f)
    return UINT32_MAX;
  return value > 0.0f ? (uint32_t) (value * 0x1p32f + 0.5f) : 0;
}

GPUF_INLINE uint32_t
gpuf_float_luma (int channels, const uint32_t *pixel)
{
  float luma = gpuf_bits_float (pixel[0]);

  /* Around green, so that grey stays exactly grey. Infinity less itself would be NaN. */
  if (channels >= 3)
    {
      const float green = gpuf_bits_float (pixel[1]);
      const float pivot = fabsf (green) < INFINITY ? green : 0.0f;

      luma = green + (0.299f * luma - 0.299f * pivot) +
             (0.114f * gpuf_bits_float (pixel[2]) - 0.114f * pivot);
    }
  if (gpuf_has_alpha (channels))
    luma = gpuf_over_white (luma, gpuf_bits_float (pixel[channels - 1]));

  return gpuf_float_bits (luma);
}

/* Rec. 601's weights, over white, rounded once. */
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
  return white - alpha +
         (uint32_t) (((uint64_t) thousandths * alpha + 500ull * 65535) / (1000ull * 65535));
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
      else if (gpuf_map_needs_original (kind, format) &&
               (keep_colors | is_alpha) & (in[c] == gpuf_widen_sample (format.type, original[c])))
        out[c] = original[c];
      else
        out[c] = gpuf_narrow_sample (format.type, in[c]);
    }
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_map_cpu, (GpufRun * run, const GpufMapArgs *args));
#endif
