/* A wide Gaussian blur, at a cost that does not grow with sigma.
 *
 * A cubic B-spline shrinks the picture to one sample in every `step` pixels, counted from the
 * layer's corner. A small Gaussian blurs those, and the same spline enlarges them again. No weight
 * is negative, and together they stay within 3e-4 of white of the true blur.
 */

#pragma once

#include "gpu/core/tiler.h"
#include "gpu/primitives/pixels/sharpen.h"

/* Below this the blur is quicker tap by tap. */
#define GPUF_PYRAMID_LEAST_SIGMA 6.6

/* At most 6 sigma. */
gint gpuf_pyramid_get_reach (gdouble sigma);

void gpuf_pyramid_blur (GpufRun *run, const GpufTile *tile, gdouble sigma, GpufSharpen sharpen);
