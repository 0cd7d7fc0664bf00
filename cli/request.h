/* The words after `gpu-filters apply`. */

#pragma once

#include "gpu/gpuf.h"

typedef struct
{
  GArray       *steps; /* of GpufSettings; a path is a name in the output folder, with {} */
  GPtrArray    *inputs;
  const gchar  *output_dir;
  const gchar  *format; /* an extension, or NULL for each file's own */
  const gchar  *gimp;
  gint          quality;
  GpufDevice    device;
  gboolean      overwrite;
  gboolean      quiet;
  gboolean      wants_help; /* the rest may then be incomplete */
  GStringChunk *texts;
} GpufRequest;

/* Borrows the words. Clear the request even after a failure. */
gboolean gpuf_request_parse (GpufRequest *request, const gchar *const *words, GError **error);
void     gpuf_request_clear (GpufRequest *request);

gboolean gpuf_request_changes_pixels (const GpufRequest *request);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GpufRequest, gpuf_request_clear)
