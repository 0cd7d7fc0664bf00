/* Vectors as wide as the level being compiled, for loops that the compiler cannot find itself. */

#pragma once

#include "gpu/core/cpu.h"

#if defined(__AVX512F__)
#define GPUF_LANES 16
#elif defined(__AVX2__)
#define GPUF_LANES 8
#else
#define GPUF_LANES 4
#endif

#if GPUF_LANES > 4
#include <immintrin.h>
#endif

typedef gfloat  GpufFloats __attribute__ ((vector_size (4 * GPUF_LANES)));
typedef guint32 GpufWords __attribute__ ((vector_size (4 * GPUF_LANES)));

GPUF_INLINE GpufFloats
gpuf_floats (gfloat value)
{
  return value - (GpufFloats){ 0 };
}

GPUF_INLINE GpufFloats
gpuf_floats_load (const gfloat *from)
{
  GpufFloats floats;

  memcpy (&floats, from, sizeof floats);
  return floats;
}

GPUF_INLINE void
gpuf_floats_store (gfloat *to, GpufFloats floats)
{
  memcpy (to, &floats, sizeof floats);
}

GPUF_INLINE GpufFloats
gpuf_floats_fma (GpufFloats a, GpufFloats b, GpufFloats c)
{
#if GPUF_LANES == 16
  return _mm512_fmadd_ps (a, b, c);
#elif GPUF_LANES == 8
  return _mm256_fmadd_ps (a, b, c);
#else
  return a * b + c;
#endif
}

GPUF_INLINE GpufFloats
gpuf_floats_abs (GpufFloats a)
{
  return (GpufFloats) ((GpufWords) a & 0x7fffffff);
}

/* 2^x for x up to 0, within 4e-6. It is 0 for NaN, and below 2^-100, well before denormals. */
GPUF_INLINE GpufFloats
gpuf_floats_exp2 (GpufFloats x)
{
#if GPUF_LANES == 16
  const GpufFloats fraction = _mm512_reduce_ps (x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#else
  const GpufFloats shifted  = x + 12582912.0f;
  const GpufFloats fraction = x - (shifted - 12582912.0f);
#endif
  GpufFloats power = gpuf_floats (0.00957010f);

  power = gpuf_floats_fma (power, fraction, gpuf_floats (0.05591786f));
  power = gpuf_floats_fma (power, fraction, gpuf_floats (0.24024744f));
  power = gpuf_floats_fma (power, fraction, gpuf_floats (0.69312181f));
  power = gpuf_floats_fma (power, fraction, gpuf_floats (0.99999926f));

#if GPUF_LANES == 16
  return _mm512_maskz_scalef_ps (_mm512_cmp_ps_mask (x, gpuf_floats (-100.0f), _CMP_GT_OQ), power,
                                 x - fraction);
#else
  return (GpufFloats) (((GpufWords) power + ((GpufWords) shifted << 23)) &
                       (GpufWords) (x > -100.0f));
#endif
}

/* Running totals, starting from the given one. Returns the last. */
GPUF_INLINE guint32
gpuf_prefix_sum (const guint32 *in, guint32 *out, gint count, guint32 total)
{
  gint i = 0;

#if GPUF_LANES > 4
  __m256i carried = _mm256_set1_epi32 ((gint) total);

  for (; i + 8 <= count; i += 8)
    {
      __m256i sums = _mm256_loadu_si256 ((const __m256i *) (in + i));

      sums = _mm256_add_epi32 (sums, _mm256_slli_si256 (sums, 4));
      sums = _mm256_add_epi32 (sums, _mm256_slli_si256 (sums, 8));
      sums = _mm256_add_epi32 (
          sums, _mm256_shuffle_epi32 (_mm256_permute2x128_si256 (sums, sums, 0x08), 0xff));
      _mm256_storeu_si256 ((__m256i *) (out + i), _mm256_add_epi32 (sums, carried));
      carried =
          _mm256_add_epi32 (carried, _mm256_permutevar8x32_epi32 (sums, _mm256_set1_epi32 (7)));
    }
  total = (guint32) _mm256_cvtsi256_si32 (carried);
#endif

  for (; i < count; i++)
    out[i] = total += in[i];

  return total;
}
