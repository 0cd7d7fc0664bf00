#pragma once

#include "plugin/apply.h"

/* Declares what the dialog keeps with the last values, and scripts do not see. */
void gpuf_dialog_add_options (GimpProcedure *procedure);

/* Edits the config. Returns FALSE if the user cancels. */
gboolean gpuf_dialog_run (GimpProcedure *procedure, GimpProcedureConfig *config,
                          const GpufTarget *target, const GpufFilter *filter);

/* Whether the user asked for a layer effect, and can have one. */
gboolean gpuf_dialog_wants_effect (GimpProcedureConfig *config, const GpufTarget *target,
                                   const GpufSettings *settings);
