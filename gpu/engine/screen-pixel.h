/* One pixel of the screen: the mean light of the merged layer's pixels under it. */

#pragma once

#include "gpu/core/plain.h"
#include "gpu/primitives/pixels/map-pixel.h"

typedef struct
{
  GpufPlain plain; /* gpuf_screen() sets it */
  GpufImage original;
  GpufImage result;   /* stands for the rect `filtered` of the original */
  GpufImage coverage; /* 16-bit; without pixels where all is selected */
  GpufImage curves;   /* floats: a row to light for each colour, then one from its root to sRGB */
  GpufImage out;      /* Cairo's ARGB32 */
  GpufRect  filtered;
  int       scaled_width; /* of the whole layer */
  int       scaled_height;
  int       x; /* where out lies in the scaled layer */
  int       y;
  unsigned  locked;
  bool      bounded;
} GpufScreenArgs;

#define GPUF_SCREEN_SRGB_ROW 3

/* The layer's pixels under one of the screen's, along an axis. In these units a screen pixel is as
 * long as the layer, and a layer pixel as long as the scaled layer.
 */
typedef struct
{
  int index;
  int weight;
  int remaining;
} GpufScreenSpan;

GPUF_INLINE GpufScreenSpan
gpuf_screen_span (int position, int length, int scaled)
{
  const int64_t        start = (int64_t) position * length;
  const int64_t        first = length == scaled ? position : start / scaled;
  const GpufScreenSpan span  = { (int) first, (int) ((first + 1) * scaled - start), length };

  return span;
}

GPUF_INLINE void
gpuf_screen_span_next (GpufScreenSpan *span, int scaled)
{
  span->index++;
  span->remaining -= span->weight;
  span->weight = gpuf_min (scaled, span->remaining);
}

/* NaN becomes 0. */
GPUF_INLINE float
gpuf_saturate (float value)
{
  value = value > 0.0f ? value : 0.0f;
  return value < 1.0f ? value : 1.0f;
}

GPUF_INLINE float
gpuf_screen_fraction (GpufType type, uint32_t bits)
{
  if (type == GPUF_TYPE_HALF || type == GPUF_TYPE_U32)
    return gpuf_bits_float (gpuf_widen_sample (type, bits));

  return gpuf_decode (type, bits) * (1.0f / gpuf_white (type));
}

/* An 8-bit layer's curves have an entry for each level. Others go on straight beyond their ends. */
GPUF_INLINE float
gpuf_screen_light (GpufType type, const GpufScreenArgs *args, int color, uint32_t bits)
{
  const float *curve = (const float *) gpuf_row (&args->curves, color);
  const int    last  = args->curves.width - 1;
  float        value;
  int          i;

  if (type == GPUF_TYPE_U8)
    return curve[bits];

  value = gpuf_screen_fraction (type, bits);
  value = args->bounded ? gpuf_saturate (value) : value;
  i     = gpuf_min ((int) (gpuf_saturate (value) * (float) last), last - 1);

  return curve[i] + (value * (float) last - (float) i) * (curve[i + 1] - curve[i]);
}

/* Gives three colours in linear light, then alpha. */
GPUF_INLINE void
gpuf_screen_read (GpufFormat format, const GpufScreenArgs *args, const GpufImage *image, int x,
                  int y, float *pixel)
{
  uint32_t bits[4];

  gpuf_get_pixel (format, gpuf_row (image, y), x, bits);

  GPUF_UNROLL
  for (int c = 0; c < 3; c++)
    pixel[c] = c == 0 || gpuf_colors (format.channels) > 1
                   ? gpuf_screen_light (format.type, args, c, bits[c])
                   : pixel[0];

  pixel[3] = gpuf_has_alpha (format.channels)
                 ? gpuf_saturate (gpuf_screen_fraction (format.type, bits[format.channels - 1]))
                 : 1.0f;
}

/* As GIMP merges a filter's result under a selection. */
GPUF_INLINE void
gpuf_screen_blend (GpufFormat format, unsigned locked, float selected, const float *before,
                   float *pixel)
{
  const int   colors = gpuf_colors (format.channels);
  const float after  = locked >> colors & 1 ? before[3] : pixel[3];
  const float alpha  = before[3] + (after - before[3]) * selected;
  const float share  = alpha > 0.0f ? selected * after / alpha : 0.0f;

  GPUF_UNROLL
  for (int c = 0; c < 3; c++)
    if (locked >> (c % colors) & 1 || share <= 0.0f)
      pixel[c] = before[c];
    else if (selected < 1.0f)
      pixel[c] = before[c] + (pixel[c] - before[c]) * share;

  pixel[3] = alpha;
}

GPUF_INLINE void
gpuf_screen_merge (GpufFormat format, const GpufScreenArgs *args, int x, int y, float *pixel)
{
  const int result_x = x - args->filtered.x;
  const int result_y = y - args->filtered.y;
  uint32_t  selected = 0;
  float     before[4];

  if ((unsigned) result_x < (unsigned) args->filtered.width &&
      (unsigned) result_y < (unsigned) args->filtered.height)
    selected = args->coverage.pixels
                   ? gpuf_get_bits (GPUF_TYPE_U16, gpuf_row (&args->coverage, y), x)
                   : UINT16_MAX;

  if (selected == 0)
    {
      gpuf_screen_read (format, args, &args->original, x, y, pixel);
      return;
    }

  gpuf_screen_read (format, args, &args->result, result_x, result_y, pixel);
  if (selected == UINT16_MAX && ! args->locked)
    return;

  gpuf_screen_read (format, args, &args->original, x, y, before);
  gpuf_screen_blend (format, args->locked,
                     selected == UINT16_MAX ? 1.0f : (float) selected * (1.0f / UINT16_MAX), before,
                     pixel);
}

GPUF_INLINE uint32_t
gpuf_screen_encode (const GpufScreenArgs *args, const float *sums)
{
  const float *srgb  = (const float *) gpuf_row (&args->curves, GPUF_SCREEN_SRGB_ROW);
  const float  last  = (float) (args->curves.width - 1);
  const float  area  = (float) args->original.width * (float) args->original.height;
  const float  scale = sums[3] > 0.0f ? 1.0f / sums[3] : 0.0f;
  uint32_t     alpha = gpuf_encode (GPUF_TYPE_U8, sums[3] / area * 255.0f);
  uint32_t     argb  = alpha;

  GPUF_UNROLL
  for (int c = 0; c < 3; c++)
    argb = argb << 8 |
           gpuf_encode (GPUF_TYPE_U8,
                        srgb[(int) (sqrtf (gpuf_saturate (sums[c] * scale)) * last + 0.5f)] *
                            (float) alpha);

  return argb;
}

GPUF_INLINE uint32_t
gpuf_screen_pixel (GpufFormat format, const GpufScreenArgs *args, GpufScreenSpan columns,
                   GpufScreenSpan rows)
{
  float sums[4] = { 0.0f, 0.0f, 0.0f, 0.0f };

  for (; rows.weight > 0; gpuf_screen_span_next (&rows, args->scaled_height))
    for (GpufScreenSpan column = columns; column.weight > 0;
         gpuf_screen_span_next (&column, args->scaled_width))
      {
        float pixel[4], weight;

        gpuf_screen_merge (format, args, column.index, rows.index, pixel);
        weight = (float) rows.weight * (float) column.weight * pixel[3];

        GPUF_UNROLL
        for (int c = 0; c < 3; c++)
          sums[c] += weight * (format.type == GPUF_TYPE_U8 ? pixel[c] : gpuf_saturate (pixel[c]));
        sums[3] += weight;
      }

  return gpuf_screen_encode (args, sums);
}

GPUF_INLINE void
gpuf_show_pixel (GpufFormat format, const GpufScreenArgs *args, int x, int y)
{
  ((uint32_t *) gpuf_row (&args->out, y))[x] = gpuf_screen_pixel (
      format, args, gpuf_screen_span (args->x + x, args->original.width, args->scaled_width),
      gpuf_screen_span (args->y + y, args->original.height, args->scaled_height));
}
