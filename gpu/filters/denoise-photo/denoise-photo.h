/* What denoise-photo does to each pixel before its network, and after. */

#pragma once

#include "gpu/primitives/network/features.h"
#include "gpu/primitives/pixels/tone.h"

/* The scales of the network's numbers, as tools/denoiser/network.py has them. */
#define GPUF_PHOTO_INPUT_GAIN  2.0f
#define GPUF_PHOTO_OUTPUT_GAIN 0.125f

/* The network's own ripple stays under this, so smaller changes are dropped. */
#define GPUF_PHOTO_LEAST_CHANGE (0.25f / 255.0f)

/* A pixel stays if it equals its four neighbours, and the corners of a square this far out. */
#define GPUF_PHOTO_FLAT_RADIUS 8

typedef struct
{
  GpufPlain    plain;
  GpufTile     tile;
  GpufFeatures cells;
  GpufRect     covered; /* these two as in GpufNetworkTile */
  GpufRect     seen;
  bool         is_linear;
} GpufPhotoArgs;

typedef struct
{
  GpufPlain plain;
  GpufImage original;
  GpufImage denoised;
  GpufImage out;
  float     luminance;
  float     color;
} GpufPhotoBlendArgs;

/* The network sees tones above white as their logarithm, up to this. */
#define GPUF_PHOTO_BRIGHTEST 3.0f

GPUF_INLINE float
gpuf_photo_compress (float tone)
{
  return tone > 1.0f ? fminf (1.0f + logf (tone), GPUF_PHOTO_BRIGHTEST) : tone;
}

/* A change to the compressed tone, as a change to the tone. */
GPUF_INLINE float
gpuf_photo_expand_change (float tone, float change)
{
  const float changed = gpuf_photo_compress (tone) + change;

  if (tone <= 1.0f)
    return changed <= 1.0f ? change : expf (changed - 1.0f) - tone;

  /* As a ratio, which also suits a tone beyond the brightest. */
  return tone *
         ((changed > 1.0f ? expf (change) : changed * expf (1.0f - changed + change)) - 1.0f);
}

/* (x, y) is in the cells. */
GPUF_INLINE void
gpuf_photo_show (GpufFormat format, const GpufPhotoArgs *args, int x, int y)
{
  const int in_dst_x = x + args->covered.x, in_dst_y = y + args->covered.y;
  float     numbers[4] = { 0.0f }, samples[4] = { 0.0f }, colors[3] = { 0.0f };

  if ((unsigned) (in_dst_x - args->seen.x) < (unsigned) args->seen.width &&
      (unsigned) (in_dst_y - args->seen.y) < (unsigned) args->seen.height &&
      gpuf_read_colors (format, &args->tile, in_dst_x, in_dst_y, samples, colors))
    {
      GPUF_UNROLL
      for (int c = 0; c < 3; c++)
        {
          float tone = args->is_linear ? gpuf_light_to_tone (colors[c]) : colors[c];

          if (format.type == GPUF_TYPE_FLOAT)
            tone = tone < -1.0f ? -1.0f : gpuf_photo_compress (tone);
          numbers[c] = (tone - 0.5f) * GPUF_PHOTO_INPUT_GAIN;
        }
      numbers[3] = 1.0f;
    }

  gpuf_cells_put (&args->cells, x, y, numbers);
}

GPUF_INLINE bool
gpuf_photo_is_flat (GpufFormat format, const GpufTile *tile, int x, int y, const float *own)
{
  for (int i = 0; i < 8; i++)
    {
      const int sign = i % 2 * 2 - 1, far = GPUF_PHOTO_FLAT_RADIUS;
      const int dx       = i < 2 ? sign : i < 4 ? 0 : sign * far;
      const int dy       = i < 2 ? 0 : i < 4 ? sign : i < 6 ? -far : far;
      float     other[4] = { 0.0f };
      bool      differs  = false;

      gpuf_read_source (format, tile, x + dx, y + dy, other);

      GPUF_UNROLL
      for (int c = 0; c < gpuf_colors (format.channels); c++)
        differs |= other[c] != own[c];
      if (differs && gpuf_is_present (format, other))
        return false;
    }

  return true;
}

/* Nothing up to the least change, all from twice that, and a straight line between. */
GPUF_INLINE float
gpuf_photo_drop_ripple (float change)
{
  const float size = fabsf (change), ramp = 2.0f * (size - GPUF_PHOTO_LEAST_CHANGE);

  return copysignf (ramp < 0.0f ? 0.0f : ramp < size ? ramp : size, change);
}

/* Only the change passes through the network's precision, and never the pixel itself. */
GPUF_INLINE void
gpuf_photo_correct (GpufFormat format, const GpufPhotoArgs *args, int x, int y)
{
  const float white      = gpuf_white (format.type);
  float       samples[4] = { 0.0f }, numbers[4];

  gpuf_read_source (format, &args->tile, x, y, samples);

  if (gpuf_is_present (format, samples) &&
      ! gpuf_photo_is_flat (format, &args->tile, x, y, samples))
    {
      gpuf_cells_get (&args->cells, x - args->covered.x, y - args->covered.y, numbers);
      if (gpuf_colors (format.channels) == 1)
        numbers[0] = gpuf_luma (numbers);

      GPUF_UNROLL
      for (int c = 0; c < gpuf_colors (format.channels); c++)
        {
          const float value  = samples[c] * (1.0f / white);
          const float tone   = args->is_linear ? gpuf_light_to_tone (value) : value;
          float       change = gpuf_photo_drop_ripple (GPUF_PHOTO_OUTPUT_GAIN * numbers[c]);

          if (format.type == GPUF_TYPE_FLOAT && change != 0.0f)
            change = gpuf_photo_expand_change (tone, change);
          if (args->is_linear && change != 0.0f)
            change = gpuf_tone_to_light (tone + change) - value;
          samples[c] += change * white;
        }
    }

  gpuf_write_result (format, &args->tile, x, y, samples);
}

GPUF_INLINE void
gpuf_photo_blend (GpufFormat format, const GpufPhotoBlendArgs *args, int x, int y)
{
  const ptrdiff_t first      = (ptrdiff_t) x * format.channels;
  float           samples[4] = { 0.0f }, changes[4];

  GPUF_UNROLL
  for (int c = 0; c < format.channels; c++)
    {
      samples[c] = gpuf_get_sample (format.type, gpuf_row (&args->original, y), first + c);
      changes[c] =
          gpuf_get_sample (format.type, gpuf_row (&args->denoised, y), first + c) - samples[c];
    }

  if (gpuf_is_present (format, samples))
    {
      const float brighter = format.channels < 3 ? changes[0] : gpuf_luma (changes);

      GPUF_UNROLL
      for (int c = 0; c < gpuf_colors (format.channels); c++)
        {
          const float change = args->luminance * brighter + args->color * (changes[c] - brighter);

          /* Half of an odd change is a tie, and rounding all of those up would brighten. */
          samples[c] += format.type == GPUF_TYPE_FLOAT ? change : rintf (change);
        }
    }

  GPUF_UNROLL
  for (int c = 0; c < format.channels; c++)
    gpuf_put_sample (format.type, gpuf_row (&args->out, y), first + c, samples[c]);
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_photo_show_cpu, (GpufRun * run, const GpufPhotoArgs *args));
GPUF_CPU_DECLARE (gpuf_photo_correct_cpu, (GpufRun * run, const GpufPhotoArgs *args));
GPUF_CPU_DECLARE (gpuf_photo_blend_cpu, (GpufRun * run, const GpufPhotoBlendArgs *args));
#endif
