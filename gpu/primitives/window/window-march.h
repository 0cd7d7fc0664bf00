/* The CPU's way with windows of floats: it sums outwards from anchors one window's side apart
 * (van Herk), first down the columns and then along the rows.
 */

#pragma once

#include "gpu/primitives/window/window-maths.h"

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
