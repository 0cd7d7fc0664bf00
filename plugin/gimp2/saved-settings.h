/* The one set for each filter that Save Settings kept, before there were presets. */

#pragma once

#include "gpu/include/gpuf-filter.h"

/* Fills initialised settings. Returns FALSE, without an error, if none were saved. */
gboolean gpuf_saved_settings_load (GpufSettings *settings, GStringChunk *paths, GError **error);
