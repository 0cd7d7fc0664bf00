/* From a file that a codec reads, through the filters, to a file that a codec writes. */

#pragma once

#include "cli/batch/work.h"
#include "cli/codecs/codec.h"

typedef struct
{
  const GpufCodec *codec; /* NULL if only tables are wanted */
  const gchar     *path;
  gboolean         is_scratch; /* GIMP will turn it into the result */
  gboolean         keeps_form; /* the result is in the input's own format */
} GpufTarget;

gboolean gpuf_transcode (const GpufWork *work, GpufReader *reader, const GpufTarget *target,
                         const GpufWatch *watch, GError **error);
