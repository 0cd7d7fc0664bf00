/* Runs the engine on the chunk that an operation was asked for. */

#pragma once

#include <gegl.h>

#include "gpu/include/gpuf-filter.h"

typedef struct
{
  GpufSettings  settings;
  GeglBuffer   *input;
  GeglBuffer   *output;
  const Babl   *format; /* from gpuf_render_format() */
  GeglRectangle layer;
  GeglRectangle rect;
} GpufChunk;

/* What an operation has computed since it last finished a layer's worth. */
typedef struct
{
  gint64  pixels;
  gdouble seconds;
} GpufTally;

/* The input's own format if it is plain grey or RGB, else the nearest that is. It may be NULL. */
const Babl *gpuf_render_format (const Babl *input);
const Babl *gpuf_render_format_with_alpha (const Babl *format);

/* Falls back to the CPU whatever GPU_FILTERS_DEVICE says. */
gboolean gpuf_render (const GpufChunk *chunk, GpufTally *tally, GError **error);

/* GIMP shows these messages in its window; they go to the terminal elsewhere. */
void gpuf_tell_user (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
