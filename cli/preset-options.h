/* Presets, as the command finds and names them. */

#pragma once

#include "common/presets.h"

/* The file that --preset-file names, or with NULL the user's own. */
GpufPresetFile *gpuf_open_presets (const gchar *path, GError **error);

/* Gives the step the preset's values, but for those whose bit is set in `given`. */
gboolean gpuf_use_preset (GpufSettings *step, const GpufPresetFile *file, const gchar *name,
                          guint given, GStringChunk *texts, GError **error);

/* With no presets there is no heading either. The file may be NULL. */
void gpuf_print_presets (const GpufPresetFile *file, const GpufFilter *filter,
                         const gchar *heading);
