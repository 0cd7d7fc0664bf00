/* The method "document". The page is divided by its light. A stroke's edge then lies where the
 * slope is steepest, so the threshold is the mean tone of the steep places nearby. Stains and
 * show-through have gentle slopes, and count for little. Far from any edge, only what is solidly
 * dark is ink.
 */

#pragma once

#include "gpu/primitives/page/page.h"
#include "gpu/primitives/page/paper.h"

/* Added to a tone and to its light, so that deep shadows are not all noise. */
#define GPUF_DOCUMENT_FLOOR (8.0f / 255.0f)

/* An edge weighs the fourth power of its slope, levelling off at this. The solid threshold
 * weighs 1. */
#define GPUF_DOCUMENT_HEAVIEST_EDGE 500.0f

/* Edges further off keep a broad stroke from being hollow. They are gathered in cells of this side.
 */
#define GPUF_DOCUMENT_FAR_WEIGHT 0.13f
#define GPUF_DOCUMENT_CELL       4

/* The threshold lies this share of the way from the edges' tone to the paper's. */
#define GPUF_DOCUMENT_BOLDNESS 0.16f

/* The share of the unsmoothed tone in what is judged, for thin lines. */
#define GPUF_DOCUMENT_CRISPNESS 0.45f

/* Ink is at least this much darker than the paper. */
#define GPUF_DOCUMENT_FAINTEST 0.04f

typedef struct
{
  GpufPlain     plain;
  GpufTile      tile; /* each step's own */
  GpufPaper     paper;
  GpufPageLight light;

  /* Planes over all that the result depends on. */
  GpufImage shares; /* of the light */
  GpufImage smooth;
  GpufImage weights;
  GpufImage tones; /* times those */
  GpufGrid  far;   /* the same two */

  bool  is_linear;
  bool  is_light_on_dark;
  bool  invert;
  float per_slope; /* a difference across two pixels, times this, is 1 at an edge of weight 1 */
  float bare;      /* the paper's usual share */
  float solid;
} GpufDocumentArgs;

/* From luma to 16-bit tones, with dark writing. */
GPUF_INLINE void
gpuf_document_show (GpufFormat format, const GpufDocumentArgs *args, int x, int y)
{
  const float luma = gpuf_clamp (gpuf_get_sample (format.type, gpuf_row (&args->tile.src, y), x) *
                                     (1.0f / gpuf_white (format.type)),
                                 0.0f, 1.0f);
  const float tone = args->is_linear ? gpuf_light_to_tone (luma) : luma;

  gpuf_put_sample (GPUF_TYPE_U16, gpuf_row (&args->tile.dst, y), x,
                   gpuf_white (GPUF_TYPE_U16) * (args->is_light_on_dark ? 1.0f - tone : tone));
}

GPUF_INLINE void
gpuf_document_divide (GPUF_UNUSED GpufFormat format, const GpufDocumentArgs *args, int x, int y)
{
  const GpufFormat shown = gpuf_format (GPUF_TYPE_U16, 1);
  float            tone  = 0.0f, light[3];

  gpuf_read_source (shown, &args->tile, x, y, &tone);
  gpuf_paper_read (shown, &args->paper, x, y, light);
  gpuf_page_get_light (&args->light, &args->tile, x, y, light);

  gpuf_floats_at (&args->shares, y)[x] = gpuf_clamp (
      (tone / gpuf_white (shown.type) + GPUF_DOCUMENT_FLOOR) / (light[0] + GPUF_DOCUMENT_FLOOR),
      0.0f, 1.0f);
}

GPUF_INLINE float
gpuf_document_at (const GpufDocumentArgs *args, const GpufImage *plane, int x, int y)
{
  return gpuf_floats_at (
      plane, gpuf_border_index (
                 y, plane->height,
                 args->tile.border))[gpuf_border_index (x, plane->width, args->tile.border)];
}

GPUF_INLINE void
gpuf_document_weigh (GPUF_UNUSED GpufFormat format, const GpufDocumentArgs *args, int x, int y)
{
  const GpufImage *smooth = &args->smooth;
  const float      across = args->per_slope * (gpuf_document_at (args, smooth, x + 1, y) -
                                          gpuf_document_at (args, smooth, x - 1, y));
  const float      down   = args->per_slope * (gpuf_document_at (args, smooth, x, y + 1) -
                                        gpuf_document_at (args, smooth, x, y - 1));
  const float      power  = (across * across + down * down) * (across * across + down * down);
  const float      weight = power / (1.0f + power * (1.0f / GPUF_DOCUMENT_HEAVIEST_EDGE));

  gpuf_floats_at (&args->weights, y)[x] = weight;
  gpuf_floats_at (&args->tones, y)[x]   = weight * gpuf_floats_at (smooth, y)[x];
}

/* (x, y) is a cell. */
GPUF_INLINE void
gpuf_document_gather (GPUF_UNUSED GpufFormat format, const GpufDocumentArgs *args, int x, int y)
{
  const int   left    = args->tile.x + args->far.x + x * GPUF_DOCUMENT_CELL;
  const int   top     = args->tile.y + args->far.y + y * GPUF_DOCUMENT_CELL;
  const float each    = GPUF_DOCUMENT_FAR_WEIGHT / (GPUF_DOCUMENT_CELL * GPUF_DOCUMENT_CELL);
  float       weights = 0.0f, tones = 0.0f;

  for (int j = 0; j < GPUF_DOCUMENT_CELL; j++)
    for (int i = 0; i < GPUF_DOCUMENT_CELL; i++)
      {
        weights += gpuf_document_at (args, &args->weights, left + i, top + j);
        tones += gpuf_document_at (args, &args->tones, left + i, top + j);
      }

  *gpuf_grid_cell (&args->far, 0, x, y) = each * weights;
  *gpuf_grid_cell (&args->far, 1, x, y) = each * tones;
}

GPUF_INLINE void
gpuf_document_decide (GpufFormat format, const GpufDocumentArgs *args, int x, int y)
{
  const int           at_x = args->tile.x + x, at_y = args->tile.y + y;
  const GpufGridPlace place = gpuf_grid_locate (&args->far, x, y);
  const float         weight =
      gpuf_floats_at (&args->weights, at_y)[at_x] + gpuf_grid_interpolate (&args->far, 0, place);
  const float tones =
      gpuf_floats_at (&args->tones, at_y)[at_x] + gpuf_grid_interpolate (&args->far, 1, place);
  const float threshold =
      (gpuf_mix (tones, weight * args->bare, GPUF_DOCUMENT_BOLDNESS) + args->solid) /
      (weight + 1.0f);
  const float own    = gpuf_mix (gpuf_floats_at (&args->smooth, at_y)[at_x],
                                 gpuf_floats_at (&args->shares, at_y)[at_x], GPUF_DOCUMENT_CRISPNESS);
  const bool  is_ink = own < threshold && own < args->bare - GPUF_DOCUMENT_FAINTEST;

  gpuf_put_sample (format.type, gpuf_row (&args->tile.dst, y), x,
                   is_ink == args->invert ? gpuf_white (format.type) : 0.0f);
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_document_show_cpu, (GpufRun * run, const GpufDocumentArgs *args));
GPUF_CPU_DECLARE (gpuf_document_divide_cpu, (GpufRun * run, const GpufDocumentArgs *args));
GPUF_CPU_DECLARE (gpuf_document_weigh_cpu, (GpufRun * run, const GpufDocumentArgs *args));
GPUF_CPU_DECLARE (gpuf_document_gather_cpu, (GpufRun * run, const GpufDocumentArgs *args));
GPUF_CPU_DECLARE (gpuf_document_decide_cpu, (GpufRun * run, const GpufDocumentArgs *args));

/* The survey's findings. */
enum
{
  GPUF_DOCUMENT_IS_LIGHT_ON_DARK,
  GPUF_DOCUMENT_RADIUS, /* of the widest mark */
  GPUF_DOCUMENT_BARE,
  GPUF_DOCUMENT_SOLID,
  GPUF_DOCUMENT_SLOPE, /* of an edge that weighs 1 */
  GPUF_DOCUMENT_EDGE_WIDTH
};

void gpuf_document_survey (const GpufSettings *settings, const GpufSurvey *survey,
                           GpufFindings *findings);
gint gpuf_document_get_reach (const GpufSettings *settings);

/* For a tile of luma. */
void gpuf_document_apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile,
                          gboolean invert);
#endif
