#pragma once

#include "gpu/gpuf-filter.h"

/* Edits the settings, and keeps any new paths in the chunk. Returns FALSE if the user cancels. */
gboolean gpuf_dialog_run (GpufSettings *settings, GStringChunk *paths);
