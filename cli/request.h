/* The words after `gpu-filters apply`. */

#pragma once

#include "gpu/include/gpuf.h"

typedef struct
{
  /* Of GpufSettings. A file's path is a name in the output folder, and a guide's is the file to
   * read; in both, {} stands for the input's stem.
   */
  GArray       *steps;
  GArray       *wishes;      /* the parser's own, for each step */
  const gchar  *preset_file; /* or NULL for the user's own */
  GPtrArray    *inputs;
  const gchar  *output_dir;
  const gchar  *output_file; /* or NULL; it lies in output_dir */
  const gchar  *format;      /* an extension, or NULL for each file's own */
  const gchar  *gimp;
  gint          quality;
  gboolean      has_quality;
  gint          depth; /* 0 for each file's own */
  gint          jobs;  /* 0 to choose */
  GpufDevice    device;
  gboolean      recursive;
  gboolean      skip_existing;
  gboolean      overwrite;
  gboolean      quiet;
  gboolean      wants_help; /* the rest may then be incomplete */
  GStringChunk *texts;
} GpufRequest;

/* Borrows the words. Clear the request even after a failure. */
gboolean gpuf_request_parse (GpufRequest *request, const gchar *const *words, GError **error);
void     gpuf_request_clear (GpufRequest *request);

gboolean gpuf_request_changes_pixels (const GpufRequest *request);
gboolean gpuf_request_writes_tables (const GpufRequest *request);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GpufRequest, gpuf_request_clear)
