/* Plans for the window filters of window-maths.h. */

#pragma once

#include "gpu/device/cpu.h"
#include "gpu/primitives/window-maths.h"

GpufWindow gpuf_window (const GpufTile *tile, gint radius, gboolean moments, gboolean variances);

/* The window is the start of the filter's arguments. */
void gpuf_window_cuda (GpufRun *run, const gchar *module, GpufWindow *window);

static inline gint
gpuf_window_get_values (const GpufWindow *window)
{
  return GPUF_WINDOW_VALUES (window->moments, window->tile.src.format.channels);
}

static inline gint
gpuf_window_get_planes (const GpufWindow *window)
{
  return gpuf_window_get_values (window) * (window->variances ? 2 : 1);
}
