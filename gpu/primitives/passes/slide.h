/* The plan for slide-layout.h. */

#pragma once

#include "gpu/core/step.h"
#include "gpu/primitives/passes/slide-layout.h"

/* Its memory also serves smaller tiles, and cells of fewer fields. */
GpufSlide gpuf_slide_new (GpufRun *run, const GpufTile *tile, gint radius, gint fields);

/* The steps name the kernels of the two passes, and their cost for a result. The slide is a part
 * of their arguments.
 */
void gpuf_slide (GpufRun *run, GpufSlide *slide, const GpufTile *tile, const GpufStep *down,
                 const GpufStep *across);
