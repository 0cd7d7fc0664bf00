/* A page is divided by the light that falls on it, which leaves what is printed there. */

#pragma once

#include "gpu/primitives/page/page.h"
#include "gpu/primitives/page/paper.h"

/* All numbers have white as 1. */
typedef struct
{
  GpufPlain     plain;
  GpufTile      tile;
  GpufPaper     paper;
  GpufPageLight light;

  bool  is_page; /* otherwise it is not divided */
  bool  keep_color;
  float least_light;
  float dim_light; /* a colour with less is mostly noise, so the result is grey by half of this */
  float white;
  float black;
  float ink_black; /* outside fills */
} GpufCleanScanArgs;

GPUF_INLINE void
gpuf_clean_scan_divide (GpufFormat format, const GpufCleanScanArgs *args, int x, int y)
{
  float samples[4] = { 0.0f }, colors[3], light[3] = { 1.0f, 1.0f, 1.0f };
  float black = args->black, dimmest = args->dim_light, grey, colorful;

  gpuf_read_source (format, &args->tile, x, y, samples);
  gpuf_get_colors (format, samples, colors);

  if (args->is_page)
    {
      gpuf_paper_read (format, &args->paper, x, y, light);
      black = gpuf_mix (args->ink_black, black,
                        gpuf_page_get_light (&args->light, &args->tile, x, y, light));
    }

  GPUF_UNROLL
  for (int c = 0; c < 3; c++)
    {
      light[c] = light[c] > args->least_light ? light[c] : args->least_light;
      dimmest  = light[c] < dimmest ? light[c] : dimmest;
    }

  grey     = format.channels < 3 ? colors[0] / light[0] : gpuf_luma (colors) / gpuf_luma (light);
  colorful = args->keep_color ? gpuf_ease (2.0f * dimmest / args->dim_light - 1.0f) : 0.0f;

  GPUF_UNROLL
  for (int c = 0; c < gpuf_colors (format.channels); c++)
    if (! gpuf_has_alpha (format.channels) || samples[format.channels - 1] > 0.0f)
      {
        const float own = colors[c] / light[c];

        samples[c] = ((colorful < 1.0f ? gpuf_mix (grey, own, colorful) : own) - black) *
                     (gpuf_white (format.type) / (args->white - black));
      }

  gpuf_write_result (format, &args->tile, x, y, samples);
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_clean_scan_divide_cpu, (GpufRun * run, const GpufCleanScanArgs *args));
#endif
