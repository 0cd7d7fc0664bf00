#pragma once

#include <libgimp/gimp.h>

#include "gpu/gpuf-filter.h"

/* Edits the config. Returns FALSE if the user cancels. */
gboolean gpuf_dialog_run (GimpProcedure *procedure, GimpProcedureConfig *config,
                          const GpufFilter *filter);
