/* How a filter appears as a procedure, in either version of GIMP. */

#pragma once

#include "gpu/include/gpuf-filter.h"

#define GPUF_PLUG_IN_NAME "gpu-filters"
#define GPUF_AUTHORS      "The GPU Filters project"
#define GPUF_YEAR         "2026"
#define GPUF_IMAGE_TYPES  "RGB*, GRAY*"
#define GPUF_MENU_PARENT  "<Image>/Filters"
#define GPUF_MENU_NAME    N_ ("GPU Filters")

/* GIMP 2.10 refuses a call that leaves out an argument, so late ones go through this, by name. */
#define GPUF_APPLY_PROCEDURE "gpu-filters-apply"

gchar            *gpuf_procedure_name (const GpufFilter *filter);
const GpufFilter *gpuf_procedure_find_filter (const gchar *procedure_name);

/* The folder of translations beside the executable, or NULL if it has none. */
gchar *gpuf_find_locale_folder (void);
