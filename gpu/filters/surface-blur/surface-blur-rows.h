/* What the CPU's taps and its sweep both read. */

#pragma once

#include "gpu/primitives/pixels/rows.h"

#include "gpu/filters/surface-blur/surface-blur.h"

/* Like gpuf_load_row(), but as tones and opacities. */
static inline void
gpuf_surface_load_row (const GpufSurfaceArgs *args, gint x, gint y, gint count, GpufPlanes planes)
{
  const GpufFormat format = args->tile.src.format;
  const gfloat     scale  = args->scale;

  GPUF_CPU (gpuf_load_row) (&args->tile, GPUF_ROW_STORED, x, y, count, planes);

  for (gint c = 0; c < format.channels; c++)
    {
      gfloat *samples = gpuf_plane (planes, c);

      if (c < gpuf_colors (format.channels))
        for (gint i = 0; i < count; i++)
          samples[i] = gpuf_surface_tone (samples[i], scale);
      else
        for (gint i = 0; i < count; i++)
          samples[i] = gpuf_surface_opacity (format.type, samples[i]);
    }
}
