#pragma once

#include "plugin/apply.h"

/* Edits the settings, and keeps any new paths in the chunk. Returns FALSE if the user cancels. */
gboolean gpuf_dialog_run (const GpufTarget *target, GpufSettings *settings, GStringChunk *paths);
