/* For parameters that only say how much of one costly result to take: the opacity, the blend mode,
 * and all of some filters' own.
 */

#pragma once

#include "gpu/core/run.h"

/* The settings that make the costly result. */
GpufSettings gpuf_settings_before_blend (const GpufSettings *settings);

/* A plan for the result at these settings, over `wanted`. The costly one covers `held`, and both
 * rects are in the layer.
 */
GpufImage gpuf_blend (GpufRun *run, const GpufSettings *settings, const GpufImage *layer,
                      const GpufImage *full, const GpufRect *held, const GpufRect *wanted);
