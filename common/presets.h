/* Named settings: those that come with a filter, and the user's own. */

#pragma once

#include "common/preset-file.h"

/* The user's file, which every version and packaging of GIMP and the command share. */
gchar *gpuf_presets_get_path (void);

/* Of GpufPreset: the file's for that filter, by name, and then the supplied ones that those do not
 * hide. The file may be NULL.
 */
GPtrArray *gpuf_presets_list (const GpufPresetFile *file, const GpufFilter *filter);

/* A supplied preset answers to its English name too. */
const GpufPreset *gpuf_presets_find (const GPtrArray *presets, const GpufFilter *filter,
                                     const gchar *name);

/* These look only at what a preset keeps. The paths are borrowed. */
void     gpuf_preset_copy_values (GpufSettings *to, const GpufSettings *from);
gboolean gpuf_preset_values_match (const GpufSettings *a, const GpufSettings *b);

/* Replaces none: another preset of a name that is taken gets a number. Returns how many are new. */
guint gpuf_presets_merge (GpufPresetFile *into, const GpufPresetFile *from);
