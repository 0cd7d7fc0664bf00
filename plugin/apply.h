/* Runs a filter on drawables, in either version of GIMP. */

#pragma once

#include "gpu/include/gpuf.h"
#include "plugin/compat.h"

typedef struct
{
  GpufImage           image;
  const GpufDrawable *drawables;
  gsize               n_drawables;
} GpufTarget;

/* Comes first, before any thread starts. In a script's call, GEGL has no operations. */
void gpuf_init_gegl (GimpRunMode run_mode);

/* Whether the filter can take these drawables: ask before showing a dialog. */
gboolean gpuf_target_check (const GpufTarget *target, const GpufFilter *filter, GError **error);

/* What to filter a drawable's pixels as: masks and channels hold no colours to convert. */
GpufEncoding gpuf_drawable_get_encoding (GpufDrawable drawable, const GpufSettings *settings);

/* Checks, then filters every drawable as one undo step, or fails and changes none. It must be the
 * process's last use of the engine.
 */
gboolean gpuf_apply (const GpufTarget *target, const GpufSettings *settings, GError **error);

GimpPDBStatusType gpuf_status_from_error (const GError *error);
