/* File formats, and what a file holds that GIMP would drop without a word. */

#pragma once

#include <glib.h>

typedef enum
{
  GPUF_LAYERS_NONE,
  GPUF_LAYERS_PAGES,   /* separate pictures */
  GPUF_LAYERS_DOCUMENT /* parts of one picture */
} GpufLayers;

typedef struct
{
  const gchar *name; /* as the .scm files know it */
  const gchar *extensions[5];
  gint         bits; /* the most that it keeps of a sample; 0 if only reading it back tells */
  GpufLayers   layers;
  gboolean     opaque;
  gboolean     palette_only;
} GpufFileFormat;

typedef struct
{
  const GpufFileFormat *format;
  guint                 n_pages; /* 0 if only GIMP can tell */
  gboolean              is_grey;
  gboolean              has_extra_pictures; /* a phone's depth or gain map */
  gboolean              is_whole;           /* FALSE if it does not end as its format should */
} GpufFileFacts;

/* Never NULL: GIMP may know an extension that is not listed here. */
const GpufFileFormat *gpuf_format_from_extension (const gchar *extension);

/* What follows the last dot of the file's name, or "". */
const gchar *gpuf_get_extension (const gchar *path);

/* Fails, with the cause and the cure, for a file that cannot be filtered without loss. */
gboolean gpuf_file_inspect (const gchar *path, GpufFileFacts *facts, GError **error);

gboolean gpuf_refuse_damaged (GError **error);
gboolean gpuf_refuse_color_model (GError **error);
