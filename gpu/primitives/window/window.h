/* Plans for the window filters of window-maths.h. */

#pragma once

#include "gpu/core/cpu.h"
#include "gpu/primitives/window/window-maths.h"

GpufWindow gpuf_window (const GpufTile *tile, gint radius, gboolean moments, gboolean variances);

/* The window is the start of the filter's arguments, which the step has. */
void gpuf_window_run (GpufRun *run, const gchar *module, GpufWindow *window,
                      const GpufStep *on_cpu);

#define GPUF_WINDOW_RUN(run, module, function, arguments)                                          \
  gpuf_window_run (run, module, &(arguments)->window,                                              \
                   &(const GpufStep){ GPUF_ARGS (function, arguments) })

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
