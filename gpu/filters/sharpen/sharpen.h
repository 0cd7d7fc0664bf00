/* Richardson and Lucy's deconvolution of luminance. A round blurs the guess, compares that with the
 * photo, and corrects the guess by the blurred ratio. Three things make a few rounds enough: each
 * starts from beyond the last one's result, the ratio is blurred less than the photo was, and a
 * little diffusion holds down the noise that those two would raise.
 */

#pragma once

#include "gpu/primitives/pixels/tone.h"

#define GPUF_SHARPEN_MOMENTUM 0.6f

/* Added to the light, so that ratios in the deepest shadows are not all noise. */
#define GPUF_SHARPEN_FLOOR 0.02f

/* In the photo's plane, for a pixel that is left out. */
#define GPUF_SHARPEN_ABSENT (-1.0f)

/* Far from any pixel that is present, a gap is filled with grey. */
#define GPUF_SHARPEN_GREY        0.2f
#define GPUF_SHARPEN_GREY_WEIGHT 1e-4f

/* A background gets no darker than this share of itself, where the mean is that much above it. */
#define GPUF_SHARPEN_UNDERSHOOT 0.9f
#define GPUF_SHARPEN_GLARE      1.0f

/* Each plane covers the tile's src, except in the last step, where dst lies at (tile.x, tile.y). */
typedef struct
{
  GpufPlain plain;
  GpufTile  tile;
  GpufImage photo;
  GpufImage result;   /* of the last round */
  GpufImage guess;    /* that the next one starts from */
  GpufImage blurred;  /* what the step before this one blurred */
  GpufImage spare;    /* what the step after it will */
  GpufImage activity; /* the squared slope of the blurred photo */
  GpufImage least;    /* that a result may be */
  bool      is_linear;
  float     amount;
  float     noise; /* in tones */
  float     diffusion;
  float     quiet; /* the activity at which half of the sharpening is taken */
} GpufSharpenArgs;

GPUF_INLINE float
gpuf_sharpen_light (GpufFormat format, bool is_linear, const float *colors)
{
  float lights[3] = { 0.0f };

  GPUF_UNROLL
  for (int c = 0; c < gpuf_colors (format.channels); c++)
    lights[c] = is_linear ? colors[c] : gpuf_tone_to_light (colors[c]);

  return gpuf_clamp (format.channels < 3 ? lights[0] : gpuf_luminance (lights), 0.0f,
                     GPUF_LARGEST_COLOR) +
         GPUF_SHARPEN_FLOOR;
}

/* (x, y) is in src. Where there can be gaps, the guess and the spare are blurred to fill them. */
GPUF_INLINE void
gpuf_sharpen_start (GpufFormat format, const GpufSharpenArgs *args, int x, int y)
{
  float      samples[4] = { 0.0f }, colors[3] = { 0.0f };
  const bool is_present =
      gpuf_read_colors (format, &args->tile, x - args->tile.x, y - args->tile.y, samples, colors);
  const float light = is_present ? gpuf_sharpen_light (format, args->is_linear, colors) : 0.0f;

  gpuf_floats_at (&args->photo, y)[x]  = is_present ? light : GPUF_SHARPEN_ABSENT;
  gpuf_floats_at (&args->result, y)[x] = light;
  gpuf_floats_at (&args->guess, y)[x]  = light;
  if (gpuf_has_alpha (format.channels) || format.type == GPUF_TYPE_FLOAT)
    gpuf_floats_at (&args->spare, y)[x] = is_present ? 1.0f : 0.0f;
}

/* A gap takes the mean light around it, so that its edge is not sharpened. */
GPUF_INLINE void
gpuf_sharpen_fill (GPUF_UNUSED GpufFormat format, const GpufSharpenArgs *args, int x, int y)
{
  if (gpuf_floats_at (&args->photo, y)[x] == GPUF_SHARPEN_ABSENT)
    gpuf_floats_at (&args->guess, y)[x] = gpuf_floats_at (&args->result, y)[x] =
        (gpuf_floats_at (&args->blurred, y)[x] + GPUF_SHARPEN_GREY_WEIGHT * GPUF_SHARPEN_GREY) /
        (gpuf_floats_at (&args->activity, y)[x] + GPUF_SHARPEN_GREY_WEIGHT);
}

GPUF_INLINE float
gpuf_fourth_power (float value)
{
  return (value * value) * (value * value);
}

/* Blurring this lets the darkest neighbours count most. */
GPUF_INLINE void
gpuf_sharpen_invert (GPUF_UNUSED GpufFormat format, const GpufSharpenArgs *args, int x, int y)
{
  gpuf_floats_at (&args->spare, y)[x] =
      1.0f / gpuf_fourth_power (gpuf_floats_at (&args->guess, y)[x]);
}

/* A light would get a black ring. So where the mean is well above the background, nothing may sink
 * below that. Elsewhere a blurred dark line must be free to. The mean comes in `least`.
 */
GPUF_INLINE void
gpuf_sharpen_bound (GPUF_UNUSED GpufFormat format, const GpufSharpenArgs *args, int x, int y)
{
  const float background = 1.0f / sqrtf (sqrtf (gpuf_floats_at (&args->blurred, y)[x]));
  const float glare      = gpuf_floats_at (&args->least, y)[x] / background - 1.0f;

  gpuf_floats_at (&args->least, y)[x] =
      GPUF_SHARPEN_UNDERSHOOT * gpuf_ease (glare * (1.0f / GPUF_SHARPEN_GLARE)) *
      gpuf_clamp (gpuf_floats_at (&args->guess, y)[x], 0.0f, background);
}

GPUF_INLINE void
gpuf_sharpen_compare (GPUF_UNUSED GpufFormat format, const GpufSharpenArgs *args, int x, int y)
{
  const float photo = gpuf_floats_at (&args->photo, y)[x];

  gpuf_floats_at (&args->spare, y)[x] = gpuf_select (photo == GPUF_SHARPEN_ABSENT, 1.0f,
                                                     photo / gpuf_floats_at (&args->blurred, y)[x]);
}

/* Where a pixel's neighbours lie. */
typedef struct
{
  int left;
  int right;
  int above;
  int below;
} GpufAround;

GPUF_INLINE GpufAround
gpuf_sharpen_around (const GpufSharpenArgs *args, int x, int y)
{
  const int        width = args->photo.width, height = args->photo.height;
  const GpufBorder border = args->tile.border;
  const GpufAround around = { gpuf_border_index (x - 1, width, border),
                              gpuf_border_index (x + 1, width, border),
                              gpuf_border_index (y - 1, height, border),
                              gpuf_border_index (y + 1, height, border) };

  return around;
}

/* The root of light is near enough to a tone, in which noise is even. */
GPUF_INLINE float
gpuf_sharpen_root (const GpufImage *plane, int x, int y)
{
  return sqrtf (gpuf_floats_at (plane, y)[x]);
}

GPUF_INLINE void
gpuf_sharpen_measure (const GpufSharpenArgs *args, int x, int y, GpufAround around)
{
  const GpufImage *plane = &args->blurred;
  const float      across =
      gpuf_sharpen_root (plane, around.right, y) - gpuf_sharpen_root (plane, around.left, y);
  const float down =
      gpuf_sharpen_root (plane, x, around.below) - gpuf_sharpen_root (plane, x, around.above);

  gpuf_floats_at (&args->spare, y)[x] = across * across + down * down;
}

/* A difference, up to about the noise's size and no further. */
GPUF_INLINE float
gpuf_sharpen_flow (float difference, float per_noise)
{
  return difference / (1.0f + fabsf (difference) * per_noise);
}

/* The next guess goes to the spare. */
GPUF_INLINE void
gpuf_sharpen_correct (const GpufSharpenArgs *args, int x, int y, GpufAround around)
{
  const GpufImage *guess     = &args->guess;
  const float      per_noise = 1.0f / args->noise;
  const float      own       = gpuf_sharpen_root (guess, x, y);
  const float      flow =
      gpuf_sharpen_flow (gpuf_sharpen_root (guess, around.left, y) - own, per_noise) +
      gpuf_sharpen_flow (gpuf_sharpen_root (guess, around.right, y) - own, per_noise) +
      gpuf_sharpen_flow (gpuf_sharpen_root (guess, x, around.above) - own, per_noise) +
      gpuf_sharpen_flow (gpuf_sharpen_root (guess, x, around.below) - own, per_noise);
  const float root   = own + args->diffusion * flow;
  const float wanted = root * root * gpuf_floats_at (&args->blurred, y)[x];
  const float least  = gpuf_floats_at (&args->least, y)[x];
  const float result = wanted > least ? wanted : least;
  const float beyond =
      result + GPUF_SHARPEN_MOMENTUM * (result - gpuf_floats_at (&args->result, y)[x]);

  gpuf_floats_at (&args->result, y)[x] = result;
  gpuf_floats_at (&args->spare, y)[x]  = beyond > 0.5f * result ? beyond : 0.5f * result;
}

/* Every colour moves by the same tone, so no edge gets a coloured fringe. */
GPUF_INLINE void
gpuf_sharpen_finish (GpufFormat format, const GpufSharpenArgs *args, int x, int y)
{
  const int   at_x = args->tile.x + x, at_y = args->tile.y + y;
  const float photo      = gpuf_floats_at (&args->photo, at_y)[at_x];
  const float result     = gpuf_settle (gpuf_floats_at (&args->result, at_y)[at_x], photo);
  const float activity   = gpuf_floats_at (&args->activity, at_y)[at_x] / args->quiet;
  float       samples[4] = { 0.0f }, colors[3] = { 0.0f };

  if (gpuf_read_colors (format, &args->tile, x, y, samples, colors) && result != photo)
    {
      const float light = result > GPUF_SHARPEN_FLOOR ? result - GPUF_SHARPEN_FLOOR : 0.0f;
      const float change =
          args->amount * (1.0f - 1.0f / (1.0f + activity * activity)) *
          (gpuf_light_to_tone (light) - gpuf_light_to_tone (photo - GPUF_SHARPEN_FLOOR));

      GPUF_UNROLL
      for (int c = 0; c < gpuf_colors (format.channels); c++)
        {
          const float least = colors[c] < 0.0f ? colors[c] : 0.0f;
          const float moved = args->is_linear
                                  ? gpuf_tone_to_light (gpuf_light_to_tone (colors[c]) + change)
                                  : colors[c] + change;

          if (change != 0.0f)
            samples[c] = (moved > least ? moved : least) * gpuf_white (format.type);
        }
    }

  gpuf_write_result (format, &args->tile, x, y, samples);
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"
#include "gpu/core/survey.h"

GPUF_CPU_DECLARE (gpuf_sharpen_start_cpu, (GpufRun * run, const GpufSharpenArgs *args));
GPUF_CPU_DECLARE (gpuf_sharpen_fill_cpu, (GpufRun * run, const GpufSharpenArgs *args));
GPUF_CPU_DECLARE (gpuf_sharpen_invert_cpu, (GpufRun * run, const GpufSharpenArgs *args));
GPUF_CPU_DECLARE (gpuf_sharpen_bound_cpu, (GpufRun * run, const GpufSharpenArgs *args));
GPUF_CPU_DECLARE (gpuf_sharpen_compare_cpu, (GpufRun * run, const GpufSharpenArgs *args));
GPUF_CPU_DECLARE (gpuf_sharpen_measure_cpu, (GpufRun * run, const GpufSharpenArgs *args));
GPUF_CPU_DECLARE (gpuf_sharpen_correct_cpu, (GpufRun * run, const GpufSharpenArgs *args));
GPUF_CPU_DECLARE (gpuf_sharpen_finish_cpu, (GpufRun * run, const GpufSharpenArgs *args));

/* The survey's findings: the blur's sigma in pixels, and the noise's in tones. */
enum
{
  GPUF_SHARPEN_BLUR,
  GPUF_SHARPEN_NOISE
};

void gpuf_sharpen_survey (const GpufSettings *settings, const GpufSurvey *survey,
                          GpufFindings *findings);
#endif
