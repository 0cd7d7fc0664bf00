#pragma once

#include "gpu/core/plain.h"

typedef struct
{
  GpufPlain plain;
  GpufImage original;
  GpufImage filtered;
  GpufImage out;
  float     opacity; /* from 0 to 1 */
  bool      takes_color;
  bool      takes_brightness;
} GpufMixArgs;

/* Around green, so that grey stays exactly grey. */
GPUF_INLINE float
gpuf_mix_luma (const float *color)
{
  return color[1] + 0.299f * (color[0] - color[1]) + 0.114f * (color[2] - color[1]);
}

/* The first colour at the second's luma. Clipping a channel would change both its hue and that
 * luma, so one that no longer fits is drawn toward grey instead.
 */
GPUF_INLINE void
gpuf_mix_relight (float white, const float *color, const float *light, float *out)
{
  const float own    = gpuf_mix_luma (color);
  const float luma   = gpuf_mix_luma (light);
  float       least  = color[0];
  float       most   = color[0];
  float       bottom = 0.0f;
  float       top    = white;
  float       below, above, kept;

  GPUF_UNROLL
  for (int c = 0; c < 3; c++)
    {
      least  = color[c] < least ? color[c] : least;
      most   = color[c] > most ? color[c] : most;
      bottom = light[c] < bottom ? light[c] : bottom;
      top    = light[c] > top ? light[c] : top;
    }

  below = luma - (least < bottom ? least : bottom);
  above = (most > top ? most : top) - luma;
  below = own - least > below ? below / (own - least) : 1.0f;
  above = most - own > above ? above / (most - own) : 1.0f;
  kept  = below < above ? below : above;

  GPUF_UNROLL
  for (int c = 0; c < 3; c++)
    out[c] = kept < 1.0f ? luma + (color[c] - own) * kept : color[c] + (luma - own);
}

/* Leaves in `after` only the colour, or only the brightness, of what the filter made. */
GPUF_INLINE void
gpuf_mix_take_part (GpufFormat format, bool is_color, const float *before, float *after)
{
  const int  colors = gpuf_colors (format.channels);
  const int  last   = format.channels - 1;
  const bool is_hidden =
      gpuf_has_alpha (format.channels) && (before[last] == 0.0f || after[last] == 0.0f);
  float color[3], light[3], part[3];

  GPUF_UNROLL
  for (int c = 0; c < colors; c++)
    {
      color[c] = is_color ? after[c] : before[c];
      part[c] = light[c] = is_color ? before[c] : after[c];
    }

  if (colors == 3)
    gpuf_mix_relight (gpuf_white (format.type), color, light, part);

  GPUF_UNROLL
  for (int c = 0; c < format.channels; c++)
    after[c] = c == colors || is_hidden ? before[c] : part[c];
}

/* Either end is exact, whatever the other holds. */
GPUF_INLINE float
gpuf_mix_between (float before, float after, float share)
{
  if (share <= 0.0f || before == after)
    return before;

  return share >= 1.0f ? after : (1.0f - share) * before + share * after;
}

GPUF_INLINE void
gpuf_mix_pixel (GpufFormat format, const GpufMixArgs *args, int x, int y)
{
  const int       last  = format.channels - 1;
  const ptrdiff_t first = (ptrdiff_t) x * format.channels;
  float           share = args->opacity;
  float           before[4], after[4];

  GPUF_UNROLL
  for (int c = 0; c < format.channels; c++)
    {
      before[c] = gpuf_get_sample (format.type, gpuf_row (&args->original, y), first + c);
      after[c]  = gpuf_get_sample (format.type, gpuf_row (&args->filtered, y), first + c);
    }

  if (args->takes_color != args->takes_brightness)
    gpuf_mix_take_part (format, args->takes_color, before, after);

  /* Each colour counts for as much as it shows. */
  if (gpuf_has_alpha (format.channels) && before[last] != after[last] && share > 0.0f &&
      share < 1.0f)
    {
      const float of_before = (1.0f - share) * before[last];
      const float of_after  = share * after[last];

      share = of_before <= 0.0f ? 1.0f : of_after / (of_before + of_after);
    }

  GPUF_UNROLL
  for (int c = 0; c < format.channels; c++)
    gpuf_put_sample (format.type, gpuf_row (&args->out, y), first + c,
                     gpuf_mix_between (before[c], after[c],
                                       c == gpuf_colors (format.channels) ? args->opacity : share));
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_mix_cpu, (GpufRun * run, const GpufMixArgs *args));
#endif
