/* A page's pixels in the numbers that a filter's encoding asks for, by the procedures' rules. */

#pragma once

#include "cli/picture/profile.h"

typedef struct
{
  const GpufPage *page;
  GpufSpace       space;
  GpufCurve       curve;     /* of the working numbers */
  gboolean        is_needed; /* if not, the engine can have the page's own bytes */
  GpufFormat      format;    /* what the engine gets */
  guint8         *result;    /* where a sink writes, laid out as the page's pixels */

  /* For 8 and 16-bit pages: each channel's working number for every half of a level. */
  gfloat *table;
  gsize   table_size;
} GpufRecoder;

/* The page need not have its pixels yet. */
void gpuf_recoder_init (GpufRecoder *recoder, const GpufPage *page, GpufEncoding encoding);
void gpuf_recoder_clear (GpufRecoder *recoder);

/* What to tell the engine that the working numbers are. */
GpufEncoding gpuf_recoder_get_encoding (const GpufRecoder *recoder);

/* These borrow the recoder. A sample that the filter leaves alone keeps its bytes. */
GpufSource gpuf_recoder_get_source (GpufRecoder *recoder);
GpufSink   gpuf_recoder_get_sink (GpufRecoder *recoder, guint8 *result);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GpufRecoder, gpuf_recoder_clear)
