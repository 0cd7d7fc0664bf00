/* A file that guides a filter. As in GIMP, it lies at the canvas's top left, its edge goes on
 * beyond it, and its alpha is ignored.
 */

#pragma once

#include "cli/picture/encoding.h"
#include "cli/picture/notes.h"

typedef struct
{
  GpufGuide   guide; /* for the engine */
  GpufPage    page;
  GpufRecoder recoder;
  GpufSource  source;
  gint        shift_x;
  gint        shift_y;
} GpufGuideFile;

/* For an upright page. */
GpufGuideFile *gpuf_guide_file_open (const gchar *path, const GpufPage *filtered,
                                     GpufEncoding encoding, GpufNotes *notes, GError **error);
void           gpuf_guide_file_free (GpufGuideFile *file);
