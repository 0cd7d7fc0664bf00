/* A small Gaussian blur, tap by tap. */

#pragma once

#include "gpu/device/tiler.h"

gint gpuf_gaussian_get_radius (gdouble sigma);

/* Returns the tile with its src replaced by floats: the blurred gpuf_shade() of each colour, as far
 * as `reach` around dst. Sigma is at most 10.
 */
GpufTile gpuf_blur_shades (GpufRun *run, const GpufTile *tile, gdouble sigma, gint reach);
