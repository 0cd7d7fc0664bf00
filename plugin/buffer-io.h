/* Lets the engine read and write GeglBuffers, in the numbers that a filter's encoding asks for.
 * Needs GEGL alone.
 */

#pragma once

#include <gegl.h>

#include "gpu/gpuf.h"

G_BEGIN_DECLS

typedef struct
{
  GeglBuffer *input;   /* borrowed; its extent is the layer */
  GeglBuffer *output;  /* borrowed; in the input's coordinates and format */
  const Babl *stored;  /* what the buffers' bytes mean, whatever format they are labelled with */
  const Babl *working; /* from gpuf_working_format() */
} GpufBufferIo;

/* The format to filter in: the stored one itself unless its tone curve or its type (double) must
 * be converted, and then float. The stored format is grey or RGB, with straight alpha or none.
 */
const Babl *gpuf_working_format (const Babl *stored, GpufEncoding encoding);

/* The same bytes, taken as encoded by the space's own tone curve. */
const Babl *gpuf_format_in_space (const Babl *format, const Babl *space);

/* Sets the job's format, size, source and sink. The io must outlive the job's run. */
void gpuf_buffer_io_connect (GpufBufferIo *io, GpufJob *job);

/* Pulls the tiles that the job will read into GEGL's cache, if they fit. */
void gpuf_buffer_io_prefetch (const GpufBufferIo *io, const GpufJob *job);

G_END_DECLS
