/* The light that falls on a page. Mostly the bare paper shows it. Inside a fill or a picture there
 * is none, so a survey marks those on a coarse map, and carries the light across them.
 */

#pragma once

#include "gpu/primitives/grid/grid.h"

typedef struct
{
  GpufImage map;       /* the findings' cells; empty where the page has no fill */
  bool      is_linear; /* the paper is, while the map holds tones */
} GpufPageLight;

/* The two cells whose centres lie around a pixel's, along one axis. */
typedef struct
{
  int   first;
  int   second;
  float share; /* of the second */
} GpufPageCells;

GPUF_INLINE GpufPageCells
gpuf_page_locate (int pixel, int length, int n_cells)
{
  const float place = gpuf_clamp (((float) gpuf_border_index (pixel, length, GPUF_BORDER_WRAP) +
                                   0.5f) * ((float) n_cells / (float) length) -
                                      0.5f,
                                  0.0f, (float) (n_cells - 1));
  const GpufPageCells cells = { (int) place, gpuf_min ((int) place + 1, n_cells - 1),
                                place - floorf (place) };

  return cells;
}

GPUF_INLINE float
gpuf_page_interpolate (const GpufImage *map, GpufPageCells x, GpufPageCells y, int channel)
{
  const uint8_t *above = gpuf_row (map, y.first) + channel,
                *below = gpuf_row (map, y.second) + channel;
  const ptrdiff_t left = 4 * (ptrdiff_t) x.first, right = 4 * (ptrdiff_t) x.second;

  return gpuf_mix (gpuf_mix (above[left], above[right], x.share),
                   gpuf_mix (below[left], below[right], x.share), y.share) *
         (1.0f / 255.0f);
}

/* Turns the paper's colours at a place in dst into the light's. Returns how far that is in a fill.
 */
GPUF_INLINE float
gpuf_page_get_light (const GpufPageLight *light, const GpufTile *tile, int x, int y, float *colors)
{
  GpufPageCells across, down;
  float         fill;

  if (light->map.width == 0)
    return 0.0f;

  across = gpuf_page_locate (tile->x + x - tile->layer.x, tile->layer.width, light->map.width);
  down   = gpuf_page_locate (tile->y + y - tile->layer.y, tile->layer.height, light->map.height);
  fill   = gpuf_page_interpolate (&light->map, across, down, 3);

  GPUF_UNROLL
  for (int c = 0; c < 3; c++)
    if (fill > 0.0f)
      {
        const float tone    = gpuf_page_interpolate (&light->map, across, down, c);
        const float carried = light->is_linear ? gpuf_tone_to_light (tone) : tone;

        colors[c] = carried > colors[c] ? gpuf_mix (colors[c], carried, fill) : colors[c];
      }

  return fill;
}

#ifndef __cplusplus
#include "gpu/core/survey.h"
#include "gpu/primitives/page/fills.h"

/* In tones, with white as 1. A page of light writing is inverted first, and so is its map. */
typedef struct
{
  gboolean is_light_on_dark;
  gboolean has_marks;
  gdouble  ink;   /* the darker marks, as a share of their paper; 0 without marks */
  gdouble  paper; /* its brightest colour */
} GpufPage;

/* Fills in the findings' map: the light's three colours, and 255 in a fill. */
GpufPage gpuf_page_survey (const GpufSurvey *survey, gboolean is_linear, GpufFillsWanted wanted,
                           GpufFindings *findings);

GpufPageLight gpuf_page_fetch_light (GpufRun *run, const GpufFindings *findings,
                                     gboolean is_linear);
#endif
