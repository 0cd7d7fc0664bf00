/* Sums over a square window, at a cost that does not grow with its size.
 *
 * Integer pixels get exact integer sums. Floats cannot have running sums, which subtract and so
 * would spread a NaN or a huge value's rounding beyond the window. The CPU sums them outwards from
 * anchors one window's side apart (van Herk), first down the columns and then along the rows; for
 * the GPU, see slide-layout.h.
 *
 * A window filter is a header that defines the following, and is then compiled with window.cuh and
 * with window-template.h:
 *
 *   WindowArgs            a struct that starts with a GpufWindow named window
 *   WINDOW_MOMENTS        whether integer pixels are summed as moments
 *   window_finish         an integer pixel from its sums
 *   window_finish_float   a float pixel from its means and variances
 *
 * One that takes only integers may define all that window-terms.h does, in place of WINDOW_MOMENTS
 * and window_finish_float.
 */

#pragma once

#include "gpu/device/sample.h"
#include "gpu/primitives/scan-layout.h"
#include "gpu/primitives/slide-layout.h"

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

/* Colours over white keep a fraction: all of it at 8 bits, and at 16 bits as much as lets the
 * largest window's squares fit in 64.
 */
GPUF_INLINE uint32_t
gpuf_moment_scale (GpufFormat format)
{
  return ! gpuf_has_alpha (format.channels) ? 1 : format.type == GPUF_TYPE_U8 ? 255 : 16;
}

GPUF_INLINE uint32_t
gpuf_moment_value (GpufFormat format, uint32_t color, uint32_t alpha)
{
  if (! gpuf_has_alpha (format.channels))
    return color;
  if (format.type == GPUF_TYPE_U8)
    return 255 * 255 - (255 - color) * alpha;

  /* 65537 / 2^32 is 1 / 65535, nearly enough. */
  return 16 * 65535 - (uint32_t) (((uint64_t) ((65535 - color) * alpha) * 65537 + (1 << 27)) >> 28);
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
      return gpuf_moment_scale (format) == 16 ? (uint64_t) value * value
                                              : (uint64_t) (value * value);
    }

  return gpuf_has_alpha (format.channels) && k < colors ? pixel[k] * alpha : pixel[k];
}

/* Where `wide` is false the sums have only 31 bits, and the maths below keeps to 32. */
GPUF_INLINE float
gpuf_sum_to_float (bool wide, uint64_t sum)
{
  if (! wide)
    return (float) (int32_t) sum;

  return gpuf_fma ((float) (int32_t) (sum >> 31), 2147483648.0f,
                   (float) (int32_t) (sum & 0x7fffffff));
}

/* The reciprocal that gpuf_divide_sum() wants: never too large, whatever the rounding. */
GPUF_INLINE float
gpuf_lean_low (float reciprocal)
{
  return reciprocal * (1.0f - 1.0f / 1048576.0f);
}

/* sum / count, exactly, with halves rounded up, for a result of up to 16 bits. Unless `large`, the
 * count is under 2^32 - 2^29.
 */
GPUF_INLINE uint32_t
gpuf_divide_sum (bool wide, bool large, uint64_t sum, uint64_t count, float per_count)
{
  /* Adding 2^23 rounds to a whole number: the result, or just over a half less than the quotient.
   */
  const uint32_t low =
      gpuf_float_bits (gpuf_fma (gpuf_sum_to_float (wide, sum), per_count, 8388608.0f)) & 0xffff;

  if (wide && large)
    return low + (sum >= low * count + (count + 1) / 2);
  return low + ((uint32_t) sum - low * (uint32_t) count - ((uint32_t) count + 1) / 2 < 1u << 29);
}

typedef struct
{
  float mean;
  float variance;
} GpufMoments;

/* Moves the sums to the whole number nearest the mean, in exact integers; nothing large is then
 * left to cancel in floats.
 */
GPUF_INLINE GpufMoments
gpuf_divide_moments (bool wide, uint32_t count, float per_count, uint64_t sum, uint64_t squares)
{
  const float    rough  = gpuf_fma (gpuf_sum_to_float (wide, sum), per_count, 8388608.0f);
  const uint32_t pivot  = gpuf_float_bits (rough) & 0x7fffff;
  const int32_t  excess = (int32_t) ((uint32_t) sum - pivot * count);
  const uint64_t spread = wide ? squares - pivot * (sum + (uint64_t) (int64_t) excess)
                               : (uint32_t) squares - pivot * ((uint32_t) sum + (uint32_t) excess);
  const float    offset = (float) excess * per_count;
  const float    second = gpuf_sum_to_float (wide, spread) * per_count - offset * offset;
  GpufMoments    moments;

  moments.mean     = rough - 8388608.0f + offset;
  moments.variance = second > 0.0f ? second : 0.0f;

  return moments;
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

/* The first anchor that a position's window holds. They are fixed in the layer, so that rounding
 * does not depend on the tiling; the origin is the layer coordinate of position 0.
 */
GPUF_INLINE int
gpuf_find_anchor (int position, int origin, int radius)
{
  const int side = 2 * radius + 1;

  return gpuf_div_down (origin + position + radius, side) * side - origin;
}

/* One line's sums from its anchor. The fields lie `pitch` floats apart. */
enum
{
  GPUF_MARCH_PIVOT,
  GPUF_MARCH_SUM,
  GPUF_MARCH_SUM_LOST,
  GPUF_MARCH_SQUARES,
  GPUF_MARCH_SQUARES_LOST,
  GPUF_MARCH_FIELDS
};

GPUF_INLINE void
gpuf_march_start (float *march, size_t pitch, float at_anchor)
{
  march[GPUF_MARCH_PIVOT * pitch] = at_anchor;

  GPUF_UNROLL
  for (size_t field = GPUF_MARCH_SUM; field < GPUF_MARCH_FIELDS; field++)
    march[field * pitch] = 0.0f;
}

/* Kahan's summation: thousands of plain additions would lose more than the tolerance. */
GPUF_INLINE void
gpuf_add_carefully (float *sum, float *lost, float value)
{
  const float wanted = value + *lost;
  const float total  = *sum + wanted;
  const float error  = wanted - (total - *sum);

  *lost = fabsf (error) < INFINITY ? error : 0.0f;
  *sum  = total;
}

GPUF_INLINE void
gpuf_march_add (bool variances, float *march, size_t pitch, float per_side, float value,
                float variance)
{
  const float offset = variances ? value - march[GPUF_MARCH_PIVOT * pitch] : value;
  const float share  = offset * per_side;

  gpuf_add_carefully (&march[GPUF_MARCH_SUM * pitch], &march[GPUF_MARCH_SUM_LOST * pitch], share);
  if (variances)
    gpuf_add_carefully (&march[GPUF_MARCH_SQUARES * pitch], &march[GPUF_MARCH_SQUARES_LOST * pitch],
                        gpuf_fma (offset, share, variance * per_side));
}

/* Joins the sums from the anchor's other side, which come in as a mean and a variance. */
GPUF_INLINE GpufMoments
gpuf_march_join (bool variances, const float *march, size_t pitch, float sum, float squares)
{
  GpufMoments moments = { march[GPUF_MARCH_SUM * pitch] + sum, 0.0f };

  if (variances)
    {
      const float second =
          march[GPUF_MARCH_SQUARES * pitch] + squares - moments.mean * moments.mean;

      moments.variance = second < 0.0f ? 0.0f : second;
      moments.mean += march[GPUF_MARCH_PIVOT * pitch];
    }

  return moments;
}

/* Small windows without moments take one pass on the GPU: each tile of integers leads up to
 * itself, and floats are added tap by tap.
 */
#define GPUF_WINDOW_LOCAL_RADIUS  24
#define GPUF_WINDOW_DIRECT_RADIUS 16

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
