/* One set of values for each filter, kept on request, less any guide. GIMP 3 does this itself. */

#pragma once

#include "gpu/include/gpuf-filter.h"

gboolean gpuf_saved_settings_exist (const GpufFilter *filter);
gboolean gpuf_saved_settings_save (const GpufSettings *settings, GError **error);

/* Fills initialised settings, and keeps their paths in the chunk. */
gboolean gpuf_saved_settings_load (GpufSettings *settings, GStringChunk *paths, GError **error);
