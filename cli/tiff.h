/* The pages of a TIFF or BigTIFF file. */

#pragma once

#include "cli/formats.h"

gboolean gpuf_tiff_inspect (const guint8 *bytes, gsize size, gboolean is_raw, GpufFileFacts *facts,
                            GError **error);

/* GIMP 2.10 puts a thumbnail after the first page, which other programs show as page 2. */
gboolean gpuf_tiff_unlink_thumbnails (const gchar *path, GError **error);
