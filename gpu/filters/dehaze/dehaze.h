/* Haze draws every colour toward that of the air, and so shrinks contrast: what is left of that
 * shows how much of the scene gets through. Each cell judges this "transmission" by how far the
 * colours around it lie from the air's. An area without texture, such as sky or snow, shows
 * nothing, and is taken to be as clear as the photo's clearest part. A line is then fitted from
 * brightness to transmission, as in the guided filter, so that the result follows the skyline.
 */

#pragma once

#include "gpu/primitives/grid/grid.h"

/* A cell is judged by at most so many pixels along each side. */
#define GPUF_DEHAZE_SAMPLES 12

/* A scene's own shadows are not black, so the transmission is more than their depth. */
#define GPUF_DEHAZE_DEPTH_GAIN 1.3f

/* Colourfulness adds this much more to that, so a blue sky beside a cloud is seen to be clear. */
#define GPUF_DEHAZE_COLOR_GAIN 2.5f

/* A variance that half counts as texture; the share of that which half convinces; and the weight of
 * an area that has none.
 */
#define GPUF_DEHAZE_TEXTURE     0.002f
#define GPUF_DEHAZE_CONVINCING  0.3f
#define GPUF_DEHAZE_FLAT_WEIGHT 0.04f

/* Differences in darkness whose square is well below this do not bend the transmission. */
#define GPUF_DEHAZE_EDGE 0.02f

/* Colours with less darkness than this, such as sky and snow, are more and more left alone. */
#define GPUF_DEHAZE_PALE 0.2f

/* And with less than this, their tint is raised less, since it is mostly the camera's. */
#define GPUF_DEHAZE_TINTED 0.5f

#define GPUF_DEHAZE_LEAST_TRANSMISSION 0.3f

/* A colour this far from the air's tint has come through no haze, whatever lies around it. */
#define GPUF_DEHAZE_VIVID 0.18f

/* The planes of `seen`, each times the share of the cell that is present. */
enum
{
  GPUF_SEEN_SHARE,
  GPUF_SEEN_DARKNESS,
  GPUF_SEEN_DEPTH, /* to the eighth power, so that the deepest count most */
  GPUF_SEEN_TEXTURE,
  GPUF_SEEN_PLANES
};

/* The planes of `judged`: the terms of a weighted least-squares fit. */
enum
{
  GPUF_FIT_WEIGHT,
  GPUF_FIT_DARKNESS,
  GPUF_FIT_TRANSMISSION,
  GPUF_FIT_SQUARE,
  GPUF_FIT_PRODUCT,
  GPUF_FIT_PLANES
};

typedef struct
{
  GpufPlain plain;
  GpufTile  tile;
  GpufGrid  seen;
  GpufGrid  around; /* that, blurred */
  GpufGrid  judged;
  float     air[3];
  float     clearest; /* the highest transmission */
  float     strength; /* the share of the veil to lift */
} GpufDehazeArgs;

/* How far a colour lies below the air's: 0 for that, and 1 for black. */
typedef struct
{
  float darkness; /* in the mean */
  float depth;    /* that, and its colourfulness too, which haze also takes */
} GpufDepth;

GPUF_INLINE GpufDepth
gpuf_dehaze_measure (const float *air, const float *colors)
{
  float     below[3] = { 0.0f }, mean = 0.0f, variance = 0.0f;
  GpufDepth depth;

  GPUF_UNROLL
  for (int c = 0; c < 3; c++)
    {
      below[c] = 1.0f - gpuf_clamp (colors[c], 0.0f, 1.0f) / air[c];
      mean += below[c] * (1.0f / 3.0f);
    }

  GPUF_UNROLL
  for (int c = 0; c < 3; c++)
    variance += (below[c] - mean) * (below[c] - mean) * (1.0f / 3.0f);

  depth.darkness = mean;
  depth.depth    = mean + sqrtf (variance);
  return depth;
}

GPUF_INLINE float
gpuf_eighth_power (float value)
{
  value *= value;
  value *= value;
  return value * value;
}

GPUF_INLINE float
gpuf_eighth_root (float value)
{
  return sqrtf (sqrtf (sqrtf (value)));
}

/* (x, y) is a cell. */
GPUF_INLINE void
gpuf_dehaze_gather (GpufFormat format, const GpufDehazeArgs *args, int x, int y)
{
  const GpufGrid *grid  = &args->seen;
  const int       side  = gpuf_min (grid->step, GPUF_DEHAZE_SAMPLES);
  const float     area  = (float) (side * side);
  float           count = 0.0f, mean = 0.0f, deviations = 0.0f, depths = 0.0f, variance;

  for (int j = 0; j < side; j++)
    for (int i = 0; i < side; i++)
      {
        float samples[4] = { 0.0f }, colors[3] = { 0.0f };

        if (gpuf_read_colors (
                format, &args->tile, grid->x + x * grid->step + gpuf_grid_sample (grid, i, side),
                grid->y + y * grid->step + gpuf_grid_sample (grid, j, side), samples, colors))
          {
            /* Welford's way, which does not cancel. */
            const GpufDepth depth = gpuf_dehaze_measure (args->air, colors);
            const float     gap   = depth.darkness - mean;

            count += 1.0f;
            mean += gap / count;
            deviations += gap * (depth.darkness - mean);
            depths += gpuf_eighth_power (gpuf_clamp (
                gpuf_mix (depth.darkness, depth.depth, GPUF_DEHAZE_COLOR_GAIN), 0.01f, 2.0f));
          }
      }

  variance = count > 0.0f ? deviations / count : 0.0f;

  *gpuf_grid_cell (grid, GPUF_SEEN_SHARE, x, y)    = count / area;
  *gpuf_grid_cell (grid, GPUF_SEEN_DARKNESS, x, y) = count / area * mean;
  *gpuf_grid_cell (grid, GPUF_SEEN_DEPTH, x, y)    = depths / area;
  *gpuf_grid_cell (grid, GPUF_SEEN_TEXTURE, x, y) =
      count / area * variance / (variance + GPUF_DEHAZE_TEXTURE);
}

GPUF_INLINE void
gpuf_dehaze_judge (GPUF_UNUSED GpufFormat format, const GpufDehazeArgs *args, int x, int y)
{
  const float share                  = *gpuf_grid_cell (&args->seen, GPUF_SEEN_SHARE, x, y);
  float       terms[GPUF_FIT_PLANES] = { 0.0f };

  if (share > 0.0f)
    {
      const float present = *gpuf_grid_cell (&args->around, GPUF_SEEN_SHARE, x, y);
      const float depth =
          gpuf_eighth_root (*gpuf_grid_cell (&args->around, GPUF_SEEN_DEPTH, x, y) / present);
      const float texture  = *gpuf_grid_cell (&args->around, GPUF_SEEN_TEXTURE, x, y) / present;
      const float darkness = *gpuf_grid_cell (&args->seen, GPUF_SEEN_DARKNESS, x, y) / share;
      const float shown    = gpuf_clamp (GPUF_DEHAZE_DEPTH_GAIN * depth, 0.0f, args->clearest);

      /* Pale things look hazy, but nothing looks clearer than it is. */
      const float trust = shown * texture * texture /
                          (texture * texture + GPUF_DEHAZE_CONVINCING * GPUF_DEHAZE_CONVINCING);
      const float weight = share * (trust + GPUF_DEHAZE_FLAT_WEIGHT);
      const float judged = share * (trust * shown + GPUF_DEHAZE_FLAT_WEIGHT * args->clearest);

      terms[GPUF_FIT_WEIGHT]       = weight;
      terms[GPUF_FIT_DARKNESS]     = weight * darkness;
      terms[GPUF_FIT_TRANSMISSION] = judged;
      terms[GPUF_FIT_SQUARE]       = weight * darkness * darkness;
      terms[GPUF_FIT_PRODUCT]      = judged * darkness;
    }

  GPUF_UNROLL
  for (int plane = 0; plane < GPUF_FIT_PLANES; plane++)
    *gpuf_grid_cell (&args->judged, plane, x, y) = terms[plane];
}

GPUF_INLINE float
gpuf_dehaze_transmission (const GpufDehazeArgs *args, int x, int y, GpufDepth depth)
{
  const float         vivid  = (depth.depth - depth.darkness) * (1.0f / GPUF_DEHAZE_VIVID);
  const GpufGridPlace place  = gpuf_grid_locate (&args->judged, x, y);
  const float         weight = gpuf_grid_interpolate (&args->judged, GPUF_FIT_WEIGHT, place);
  float               means[GPUF_FIT_PLANES], slope, fitted;

  /* A lone pixel that no cell has sampled. */
  if (weight == 0.0f)
    return args->clearest;

  GPUF_UNROLL
  for (int plane = GPUF_FIT_DARKNESS; plane < GPUF_FIT_PLANES; plane++)
    means[plane] = gpuf_grid_interpolate (&args->judged, plane, place) / weight;

  slope = (means[GPUF_FIT_PRODUCT] - means[GPUF_FIT_DARKNESS] * means[GPUF_FIT_TRANSMISSION]) /
          (means[GPUF_FIT_SQUARE] - means[GPUF_FIT_DARKNESS] * means[GPUF_FIT_DARKNESS] +
           GPUF_DEHAZE_EDGE);

  fitted = means[GPUF_FIT_TRANSMISSION] + slope * (depth.darkness - means[GPUF_FIT_DARKNESS]);

  return gpuf_clamp (fitted > vivid ? fitted : vivid, GPUF_DEHAZE_LEAST_TRANSMISSION,
                     args->clearest);
}

GPUF_INLINE void
gpuf_dehaze_finish (GpufFormat format, const GpufDehazeArgs *args, int x, int y)
{
  float samples[4] = { 0.0f }, colors[3] = { 0.0f };

  if (gpuf_read_colors (format, &args->tile, x, y, samples, colors))
    {
      const GpufDepth depth = gpuf_dehaze_measure (args->air, colors);
      const float veil = args->strength * gpuf_ease (depth.darkness * (1.0f / GPUF_DEHAZE_PALE)) *
                         (1.0f - gpuf_dehaze_transmission (args, x, y, depth));
      const float tinted   = gpuf_ease (depth.darkness * (1.0f / GPUF_DEHAZE_TINTED));
      float       below[3] = { 0.0f }, grey = 0.0f, room = 1.0f, lifted;

      GPUF_UNROLL
      for (int c = 0; c < gpuf_colors (format.channels); c++)
        {
          below[c] = gpuf_clamp (args->air[c] - colors[c], 0.0f, args->air[c]);
          room     = gpuf_clamp (1.0f - below[c] / args->air[c], 0.0f, room);
          grey += below[c] / (float) gpuf_colors (format.channels);
        }

      /* The lesser of the two, smoothly, so that no colour is pushed to black. */
      lifted =
          veil > 1e-5f
              ? veil * room / sqrtf (sqrtf (veil * veil * veil * veil + room * room * room * room))
              : 0.0f;

      GPUF_UNROLL
      for (int c = 0; c < gpuf_colors (format.channels); c++)
        samples[c] -=
            gpuf_mix (grey, below[c], tinted) * lifted / (1.0f - lifted) * gpuf_white (format.type);
    }

  gpuf_write_result (format, &args->tile, x, y, samples);
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"
#include "gpu/core/survey.h"

GPUF_CPU_DECLARE (gpuf_dehaze_gather_cpu, (GpufRun * run, const GpufDehazeArgs *args));
GPUF_CPU_DECLARE (gpuf_dehaze_judge_cpu, (GpufRun * run, const GpufDehazeArgs *args));
GPUF_CPU_DECLARE (gpuf_dehaze_finish_cpu, (GpufRun * run, const GpufDehazeArgs *args));

/* The survey's findings. */
enum
{
  GPUF_DEHAZE_SIDE,
  GPUF_DEHAZE_CLEAREST,
  GPUF_DEHAZE_AIR /* and the next two */
};

void gpuf_dehaze_survey (const GpufSettings *settings, const GpufSurvey *survey,
                         GpufFindings *findings);
#endif
