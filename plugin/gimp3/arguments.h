/* A filter's parameters as the arguments of a GIMP 3 procedure. */

#pragma once

#include <libgimp/gimp.h>

#include "gpu/include/gpuf-filter.h"

/* A caller's config drops a choice or a file that its declaration rejects, and the procedure would
 * run with the default instead. So callers are told that any string or file will do, and the
 * running plug-in, which declares them strictly, refuses the wrong ones.
 */
typedef enum
{
  GPUF_ARGUMENTS_FOR_CALLERS,
  GPUF_ARGUMENTS_STRICT
} GpufArgumentsKind;

void gpuf_arguments_add (GimpProcedure *procedure, const GpufFilter *filter,
                         GpufArgumentsKind kind);

/* Fills initialised settings. */
gboolean gpuf_arguments_read (GimpProcedureConfig *config, GpufSettings *settings,
                              GStringChunk *paths, GError **error);
void     gpuf_arguments_write (GimpProcedureConfig *config, const GpufSettings *settings);
