/* Per-sample maths for both backends. Filters see three types, 8-bit, 16-bit and float, and
 * compute in the type's own unit, in which white is gpuf_white().
 */

#pragma once

#include "gpu/core/image.h"

/* Floats from 2^23 to 2^24 are one apart. Adding 2^23 to a smaller value that is not negative
 * therefore rounds it, and leaves the whole number in the mantissa, with no conversion instruction.
 */
#define GPUF_ROUNDER       0x1p23f
#define GPUF_ROUNDER_BITS  0x4b000000
#define GPUF_MANTISSA_MASK 0x7fffff

/* The relative difference that gpuf_settle() puts down to rounding. */
#define GPUF_SETTLE_TOLERANCE 5e-6f

GPUF_INLINE float
gpuf_white (GpufType type)
{
  return type == GPUF_TYPE_U8 ? 255.0f : type == GPUF_TYPE_U16 ? 65535.0f : 1.0f;
}

GPUF_INLINE uint32_t
gpuf_float_bits (float value)
{
  uint32_t bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

GPUF_INLINE float
gpuf_bits_float (uint32_t bits)
{
  float value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

/* The CPU code is built without contraction, so that a loop's tail rounds like its body. */
GPUF_INLINE float
gpuf_fma (float a, float b, float c)
{
#if defined(__CUDACC__) || defined(FP_FAST_FMAF)
  return fmaf (a, b, c);
#else
  return a * b + c;
#endif
}

/* Around work that few pixels need, and that leaves the others as they are: the GPU skips it, but
 * a branch would keep the CPU's loop from becoming vector code.
 */
#ifdef __CUDACC__
#define GPUF_RARELY(condition) (condition)
#else
#define GPUF_RARELY(condition) true
#endif

/* A choice that compilers do not turn into a branch. */
GPUF_INLINE float
gpuf_select (bool condition, float yes, float no)
{
#ifdef __CUDACC__
  float chosen;

  asm("{ .reg .pred p; setp.ne.u32 p, %3, 0; selp.f32 %0, %1, %2, p; }"
      : "=f"(chosen)
      : "f"(yes), "f"(no), "r"((uint32_t) condition));
  return chosen;
#else
  const uint32_t difference = gpuf_float_bits (yes) ^ gpuf_float_bits (no);

  return gpuf_bits_float (gpuf_float_bits (no) ^ (difference & (0u - condition)));
#endif
}

/* All ones for +0, and 0 for a positive value. A comparison might be compiled as a branch. */
GPUF_INLINE uint32_t
gpuf_mask_if_zero (float value)
{
  return (uint32_t) ((int32_t) (gpuf_float_bits (value) - 1) >> 31);
}

/* A sample as it is stored: an integer's value, or a float's or a half's bits. */
GPUF_INLINE uint32_t
gpuf_get_bits (GpufType type, const uint8_t *samples, ptrdiff_t i)
{
  if (gpuf_type_size (type) == 1)
    return samples[i];
  if (gpuf_type_size (type) == 2)
    return ((const uint16_t *) samples)[i];
  return ((const uint32_t *) samples)[i];
}

GPUF_INLINE void
gpuf_put_bits (GpufType type, uint8_t *samples, ptrdiff_t i, uint32_t bits)
{
  if (gpuf_type_size (type) == 1)
    samples[i] = (uint8_t) bits;
  else if (gpuf_type_size (type) == 2)
    ((uint16_t *) samples)[i] = (uint16_t) bits;
  else
    ((uint32_t *) samples)[i] = bits;
}

GPUF_INLINE void
gpuf_get_pixel (GpufFormat format, const uint8_t *row, ptrdiff_t x, uint32_t *pixel)
{
  GPUF_UNROLL
  for (int c = 0; c < format.channels; c++)
    pixel[c] = gpuf_get_bits (format.type, row, x * format.channels + c);
}

GPUF_INLINE void
gpuf_put_pixel (GpufFormat format, uint8_t *row, ptrdiff_t x, const uint32_t *pixel)
{
  GPUF_UNROLL
  for (int c = 0; c < format.channels; c++)
    gpuf_put_bits (format.type, row, x * format.channels + c, pixel[c]);
}

GPUF_INLINE float
gpuf_decode (GpufType type, uint32_t bits)
{
  return type == GPUF_TYPE_FLOAT ? gpuf_bits_float (bits) : (float) (int32_t) bits;
}

/* Integers round halves up and are clipped; NaN becomes 0. */
GPUF_INLINE uint32_t
gpuf_encode (GpufType type, float value)
{
  if (type == GPUF_TYPE_FLOAT)
    return gpuf_float_bits (value);

  value += 0.5f;

#ifdef __CUDACC__
  /* These clip by themselves. */
  uint32_t bits;

  if (type == GPUF_TYPE_U8)
    asm("cvt.rzi.ftz.u8.f32 %0, %1;" : "=r"(bits) : "f"(value));
  else
    asm("cvt.rzi.ftz.u16.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return bits;
#else
  value = value > 0.0f ? value : 0.0f;
  value = value < gpuf_white (type) ? value : gpuf_white (type);

  return (uint32_t) (int32_t) value;
#endif
}

GPUF_INLINE float
gpuf_get_sample (GpufType type, const uint8_t *samples, ptrdiff_t i)
{
  return gpuf_decode (type, gpuf_get_bits (type, samples, i));
}

GPUF_INLINE void
gpuf_put_sample (GpufType type, uint8_t *samples, ptrdiff_t i, float value)
{
  gpuf_put_bits (type, samples, i, gpuf_encode (type, value));
}

/* A hidden colour may be NaN or infinite, so multiplying by zero would not hide it. */
GPUF_INLINE float
gpuf_premultiply (float color, float alpha)
{
  return alpha == 0.0f ? 0.0f : color * alpha;
}

GPUF_INLINE float
gpuf_over_white (float color, float alpha)
{
  return gpuf_premultiply (color, alpha) + (1.0f - alpha);
}

/* A "shade" is a colour over white, give or take a constant, which gradients do not see. Integers
 * are measured down from white: that is exact where they are opaque, and precise where they are
 * faint.
 */
GPUF_INLINE float
gpuf_shade (GpufFormat format, float color, float alpha)
{
  const float white = gpuf_white (format.type);

  if (! gpuf_has_alpha (format.channels))
    return color;
  if (format.type == GPUF_TYPE_FLOAT)
    return gpuf_over_white (color, alpha);
  return (color - white) * (alpha * (1.0f / white));
}

GPUF_INLINE float
gpuf_get_shade (GpufFormat format, const uint8_t *row, ptrdiff_t x, int color)
{
  const ptrdiff_t first = x * format.channels;

  return gpuf_shade (format, gpuf_get_sample (format.type, row, first + color),
                     gpuf_get_sample (format.type, row, first + format.channels - 1));
}

/* Keeps the original where a float result differs by rounding alone, so flat areas stay flat. */
GPUF_INLINE float
gpuf_settle (float result, float original)
{
  return fabsf (result - original) < GPUF_SETTLE_TOLERANCE * fabsf (original) ? original : result;
}
