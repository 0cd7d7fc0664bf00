/* He, Sun and Tang's guided filter. In each window a line is fitted from the guide to the colour;
 * a pixel then takes the mean of the lines around it. Both stages weight pixels by their alpha.
 */

#pragma once

#include "gpu/core/tiler.h"
#include "gpu/primitives/pixels/sharpen.h"

typedef struct
{
  gint             radius;     /* its reach is twice this */
  gdouble          smoothness; /* in levels */
  const GpufGuide *guide;      /* NULL where each colour guides itself */
  GpufSharpen      sharpen;
} GpufGuided;

void gpuf_guided_blur (GpufRun *run, const GpufTile *tile, const GpufGuided *guided);
