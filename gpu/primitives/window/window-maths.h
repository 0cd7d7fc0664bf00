/* Sums over a square window, at a cost that does not grow with its size.
 *
 * Integer pixels get exact integer sums. Floats cannot have running sums, which subtract and so
 * would spread a NaN or a huge value's rounding beyond the window. See window-march.h for the CPU,
 * and slide-layout.h for the GPU.
 *
 * A window filter's header describes it in one macro:
 *
 *   #define GPUF_NAME_WINDOW(X) X (sums, Args, finish, finish_float)
 *
 *   sums           what is summed: a GPUF_SUM_ constant
 *   Args           a struct that starts with a GpufWindow named window
 *   finish         makes an integer pixel from its sums
 *   finish_float   makes a float pixel from its means and variances
 *
 * Its .cu and -cpu.c files define WINDOW_FILTER as GPUF_NAME_WINDOW, and then include window.cuh
 * and window-template.h. With GPUF_SUM_OWN_TERMS, these take the place of finish_float:
 *
 *   term (format, pixel, k)   the integer that a pixel adds to sum k
 *   TERMS (channels)          how many sums there are
 *   BITS (type, channels)     the bits in the largest term
 *   SRC (type), DST (type)    the types that are read and written, given that of the layer
 */

#pragma once

#include "gpu/core/sample.h"
#include "gpu/primitives/passes/scan-layout.h"
#include "gpu/primitives/passes/slide-layout.h"

/* Macros, so that #if can test them. */
#define GPUF_SUM_PIXELS       0 /* every channel, premultiplied */
#define GPUF_SUM_OWN_TERMS    1 /* for integers only; alpha must be a factor of each term */
#define GPUF_SUM_MOMENTS      2 /* the colours over white, and their squares */
#define GPUF_SUM_LUMA_MOMENTS 3 /* the same, for a filter that only ever sees one channel */

#define GPUF_WINDOW_PICK_SUMS(sums, ...) sums
#define GPUF_WINDOW_HAS_MOMENTS(filter)  (filter (GPUF_WINDOW_PICK_SUMS) >= GPUF_SUM_MOMENTS)

typedef struct
{
  GpufTile  tile;
  GpufImage originals; /* the layer's own pixels, where src lies */
  int       radius;
  uint32_t  area;
  float     per_side; /* reciprocals */
  float     per_area;

  /* Moments are the colours over white and their squares; otherwise all channels are summed,
   * premultiplied. Floats may do without the squares.
   */
  bool moments;
  bool variances;

  /* The integers that are summed for each pixel. */
  int terms;
  int term_bits;

  GpufScan  scan;
  GpufSlide slide;
} GpufWindow;

#define GPUF_WINDOW_VALUES(moments, channels) (! (moments) ? (channels) : (channels) < 3 ? 1 : 3)
#define GPUF_WINDOW_TERMS(moments, channels)                                                       \
  (GPUF_WINDOW_VALUES (moments, channels) * ((moments) ? 2 : 1))
#define GPUF_WINDOW_MAX_TERMS 7

/* The bits in the largest term. */
#define GPUF_WINDOW_TERM_BITS(moments, type, channels)                                             \
  (((type) == GPUF_TYPE_U8 ? 8 : 16) * ((channels) % 2 == 0 ? 2 : 1) * ((moments) ? 2 : 1))

/* A colour over white is not a whole number, so it is summed in fixed point: exactly at 8 bits, and
 * at 16 bits as finely as lets the largest window's squares fit in 64.
 */
#define GPUF_MOMENT_SCALE_U16 16

GPUF_INLINE uint32_t
gpuf_moment_scale (GpufFormat format)
{
  return ! gpuf_has_alpha (format.channels) ? 1
         : format.type == GPUF_TYPE_U8      ? 255
                                            : GPUF_MOMENT_SCALE_U16;
}

GPUF_INLINE uint32_t
gpuf_moment_value (GpufFormat format, uint32_t color, uint32_t alpha)
{
  if (! gpuf_has_alpha (format.channels))
    return color;
  if (format.type == GPUF_TYPE_U8)
    return 255 * 255 - (255 - color) * alpha;

  /* Times 16 / 65535, rounded: 65537 / 2^28 is that, nearly enough. */
  return GPUF_MOMENT_SCALE_U16 * 65535 -
         (uint32_t) (((uint64_t) ((65535 - color) * alpha) * 65537 + (1 << 27)) >> 28);
}

GPUF_INLINE uint64_t
gpuf_window_term (bool moments, GpufFormat format, const uint32_t *pixel, int k)
{
  const int      colors = gpuf_colors (format.channels);
  const uint32_t alpha  = pixel[format.channels - 1];

  if (moments)
    {
      const uint32_t value = gpuf_moment_value (format, pixel[k % colors], alpha);

      if (k < colors)
        return value;
      return gpuf_moment_scale (format) == GPUF_MOMENT_SCALE_U16 ? (uint64_t) value * value
                                                                 : (uint64_t) (value * value);
    }

  return gpuf_has_alpha (format.channels) && k < colors ? pixel[k] * alpha : pixel[k];
}

/* Where `wide` is false the sums have only 31 bits, and the maths below keeps to 32. Wide ones are
 * converted in two parts, since AVX2 and SSE have no vector conversion from 64-bit integers.
 */
GPUF_INLINE float
gpuf_sum_to_float (bool wide, uint64_t sum)
{
  if (! wide)
    return (float) (int32_t) sum;

  return gpuf_fma ((float) (int32_t) (sum >> 31), 0x1p31f, (float) (int32_t) (sum & INT32_MAX));
}

/* The reciprocal that gpuf_divide_sum() wants: never too large, whatever the rounding. */
GPUF_INLINE float
gpuf_underestimate (float reciprocal)
{
  return reciprocal * (1.0f - 0x1p-20f);
}

/* sum / count, exactly, with halves rounded up, for a result of up to 16 bits. Unless `large`, the
 * count is under 2^32 - 2^29.
 */
GPUF_INLINE uint32_t
gpuf_divide_sum (bool wide, bool large, uint64_t sum, uint64_t count, float per_count)
{
  /* The reciprocal errs low, so this is the result or one less. Integers then decide which. */
  const uint32_t low =
      gpuf_float_bits (gpuf_fma (gpuf_sum_to_float (wide, sum), per_count, GPUF_ROUNDER)) & 0xffff;

  if (wide && large)
    return low + (sum >= low * count + (count + 1) / 2);

  /* In 32 bits: a remainder under half the count wraps below zero, to 2^29 or more. */
  return low + ((uint32_t) sum - low * (uint32_t) count - ((uint32_t) count + 1) / 2 < 1u << 29);
}

typedef struct
{
  float mean;
  float variance;
} GpufMoments;

/* From the sum of the differences from a pivot, and that of their squares. */
GPUF_INLINE GpufMoments
gpuf_moments_about (float pivot, float per_count, float excess, float spread)
{
  const float       offset  = excess * per_count;
  const float       second  = spread * per_count - offset * offset;
  const GpufMoments moments = { pivot + offset, second > 0.0f ? second : 0.0f };

  return moments;
}

/* Moves the sums to the whole number nearest the mean, in exact integers; nothing large is then
 * left to cancel in floats.
 */
GPUF_INLINE GpufMoments
gpuf_divide_moments (bool wide, uint32_t count, float per_count, uint64_t sum, uint64_t squares)
{
  const float    rough  = gpuf_fma (gpuf_sum_to_float (wide, sum), per_count, GPUF_ROUNDER);
  const uint32_t pivot  = gpuf_float_bits (rough) & GPUF_MANTISSA_MASK;
  const int32_t  excess = (int32_t) ((uint32_t) sum - pivot * count);
  const uint64_t spread = wide ? squares - pivot * (sum + (uint64_t) (int64_t) excess)
                               : (uint32_t) squares - pivot * ((uint32_t) sum + (uint32_t) excess);

  return gpuf_moments_about (rough - GPUF_ROUNDER, per_count, (float) excess,
                             gpuf_sum_to_float (wide, spread));
}

GPUF_INLINE GpufMoments
gpuf_get_moments (GpufFormat format, bool wide, const GpufWindow *window, uint64_t sum,
                  uint64_t squares)
{
  const float unit    = 1.0f / (float) gpuf_moment_scale (format);
  GpufMoments moments = gpuf_divide_moments (wide, window->area, window->per_area, sum, squares);

  moments.mean *= unit;
  moments.variance *= unit * unit;

  return moments;
}

/* Larger values would overflow when squared. */
GPUF_INLINE float
gpuf_limit_for_variance (float value)
{
  const float limit = 1e17f;

  return (fabsf (value) > limit) & (fabsf (value) < INFINITY) ? copysignf (limit, value) : value;
}

GPUF_INLINE float
gpuf_window_float_value (bool moments, bool variances, int channels, float sample, float alpha,
                         int k)
{
  if (gpuf_has_alpha (channels) && k < channels - 1)
    sample = moments ? gpuf_over_white (sample, alpha) : gpuf_premultiply (sample, alpha);

  return variances ? gpuf_limit_for_variance (sample) : sample;
}

/* Up to these radii, windows without moments take one pass on the GPU: window_local() in window.cuh
 * for integers, and window_direct() for floats.
 */
#define GPUF_WINDOW_LOCAL_RADIUS  24
#define GPUF_WINDOW_DIRECT_RADIUS 16

/* Of the columns that a warp loads, four to a lane, the first 2 * radius, rounded up, make no
 * result. */
GPUF_INLINE int
gpuf_window_local_width (int radius)
{
  return 4 * GPUF_WARP - gpuf_round_up (2 * radius, 4);
}

GPUF_INLINE int
gpuf_window_local_height (int radius)
{
  return radius <= 4 ? 32 : 64;
}
