/* Merges a drawable's shadow buffer into it, to the bit. */

#pragma once

#include "plugin/compat.h"

/* One bit for each of a pixel's samples that the alpha lock or the Channels dialog protects. */
guint gpuf_drawable_get_locked_samples (GpufDrawable drawable);

/* NULL where no selection limits the drawable. */
GeglBuffer *gpuf_drawable_get_selection (GpufDrawable drawable);

/* The region is the part of the drawable within the selection's bounds. Call this on the filtered
 * shadow before it is flushed; it changes nothing but the shadow.
 */
void gpuf_merge_prepare (GpufDrawable drawable, const GeglRectangle *region, GeglBuffer *original,
                         GeglBuffer *shadow);

/* Pushes one undo step. */
gboolean gpuf_merge (GpufDrawable drawable, const GeglRectangle *region, GError **error);
