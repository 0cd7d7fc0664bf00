/* How a layer's pixels pass between the plug-in and the command, so that the command can filter
 * what only GIMP reads. The file is this header, a colour profile and the rows, in the machine's
 * byte order. It lasts for one layer, and is never kept.
 */

#pragma once

#include <glib.h>

/* Each takes a run mode, an image, a layer and the file's path. */
#define GPUF_EXPORT_LAYER_PROCEDURE "gpu-filters-export-layer"
#define GPUF_IMPORT_LAYER_PROCEDURE "gpu-filters-import-layer"

#define GPUF_LAYER_FILE_MAGIC "GPUF layer 1"

typedef struct
{
  gchar   magic[16];
  gchar   type[8]; /* as babl names it */
  gint32  x;       /* on the canvas */
  gint32  y;
  gint32  width;
  gint32  height;
  gint32  channels;
  gint32  curve; /* a GpufCurve */
  guint32 profile_size;
} GpufLayerHeader;
