/* Lets the engine read and write GeglBuffers, in the numbers that a filter's encoding asks for.
 * Needs GEGL alone.
 */

#pragma once

#include <gegl.h>

#include "common/curve.h"
#include "gpu/include/gpuf.h"

G_BEGIN_DECLS

typedef struct
{
  GeglBuffer   *input;   /* borrowed */
  GeglBuffer   *output;  /* borrowed; in the input's coordinates */
  GeglRectangle layer;   /* all zero for the input's extent */
  const Babl   *access;  /* the format to get and set pixels in; NULL for the buffers' own */
  const Babl   *stored;  /* what those bytes mean, whatever they are labelled */
  const Babl   *working; /* from gpuf_working_format() */

  /* Microseconds so far. */
  gint64 reading_time;
  gint64 writing_time;
} GpufBufferIo;

/* Whether it is grey or RGB of one type, with straight alpha or none. */
gboolean gpuf_format_is_plain (const Babl *format);

GpufCurve gpuf_format_get_curve (const Babl *format);

/* The format to filter in: the stored one itself unless its tone curve or its type (double) must
 * be converted, and then float. The stored format must be plain.
 */
const Babl *gpuf_working_format (const Babl *stored, GpufEncoding encoding);

/* The same bytes, taken as encoded by the space's own tone curve. */
const Babl *gpuf_format_in_space (const Babl *format, const Babl *space);

/* Sets the job's format, size, source and sink, and its encoding to what the working numbers are.
 * The io must outlive the job's run. Tiles are copied on GEGL's threads, but only while the job's
 * own thread waits for them.
 */
void gpuf_buffer_io_connect (GpufBufferIo *io, GpufJob *job);

G_END_DECLS
