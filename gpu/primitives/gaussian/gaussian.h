/* The Gaussian blur. */

#pragma once

#include "gpu/core/tiler.h"
#include "gpu/primitives/pixels/sharpen.h"

gint gpuf_gaussian_get_radius (gdouble sigma);

/* Returns the tile with its src replaced by floats: the blurred gpuf_shade() of each colour, as far
 * as `reach` around dst. Sigma is at most 10.
 */
GpufTile gpuf_blur_shades (GpufRun *run, const GpufTile *tile, gdouble sigma, gint reach);

/* Between two images of one size, and one float for each pixel. Sigma is at most 10. */
void gpuf_blur_plane (GpufRun *run, const GpufImage *from, const GpufImage *to, gdouble sigma,
                      GpufBorder border);

/* Premultiplied, from src to dst, for a sigma of up to 500. */
void gpuf_gaussian_blur (GpufRun *run, const GpufTile *tile, gdouble sigma, GpufSharpen sharpen);
gint gpuf_gaussian_blur_get_reach (gdouble sigma);
