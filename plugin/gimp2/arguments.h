/* A filter's parameters as the arguments of a GIMP 2.10 procedure, and as its last values. */

#pragma once

#include <libgimp/gimp.h>

#include "gpu/include/gpuf-filter.h"

/* The run mode, the image and the drawable come first. */
#define GPUF_N_STANDARD_ARGUMENTS 3

/* An array of GimpParamDef, whose texts live as long as the chunk. */
GArray *gpuf_arguments_define (const GpufFilter *filter, GStringChunk *texts);

/* Fills initialised settings, which then borrow their paths from the arguments. */
gboolean gpuf_arguments_read (const GimpParam *arguments, gint n_arguments, GpufSettings *settings,
                              GError **error);

/* GIMP keeps these until it quits. Loading changes nothing if there are none. */
void gpuf_last_values_save (const GpufSettings *settings);
void gpuf_last_values_load (GpufSettings *settings, GStringChunk *paths);
