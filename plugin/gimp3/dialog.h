/* What GIMP 3 adds to the dialog: Keep editable, and a config that holds the last values. */

#pragma once

#include "plugin/apply.h"

/* Declares what the dialog keeps with the last values, and scripts do not see. */
void gpuf_dialog_add_options (GimpProcedure *procedure);

/* Edits the settings, and the config to match. Returns FALSE if the user cancels. */
gboolean gpuf_dialog_run (GimpProcedureConfig *config, const GpufTarget *target,
                          GpufSettings *settings, GStringChunk *paths, gboolean *adds_effect);

/* For a Repeat: whether the user last asked for a layer effect, and can have one. */
gboolean gpuf_dialog_wants_effect (GimpProcedureConfig *config, const GpufTarget *target,
                                   const GpufSettings *settings);
