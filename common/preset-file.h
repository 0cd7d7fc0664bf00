/* The file of presets: a key file with a group for each, such as [median: Remove dust].
 * docs/presets.md has its format.
 */

#pragma once

#include "gpu/include/gpuf-filter.h"

typedef struct
{
  gchar        *name;
  const gchar  *english_name; /* of a supplied one; otherwise NULL */
  GpufSettings  settings;     /* at their defaults where a preset keeps nothing */
  GStringChunk *paths;
} GpufPreset;

GpufPreset *gpuf_preset_new (const GpufFilter *filter, const gchar *name);
void        gpuf_preset_free (GpufPreset *preset);

/* A device belongs to one computer, and a guide to one image. */
gboolean gpuf_preset_keeps (const GpufParam *param);

/* Capitals do not count, and a hyphen is as good as a space. */
gboolean gpuf_preset_names_match (const gchar *a, const gchar *b);

typedef struct
{
  gchar     *path;
  GKeyFile  *keys;
  GPtrArray *presets; /* of GpufPreset, for every filter; putting and removing leave it as it is */
} GpufPresetFile;

/* An empty one, which has not been written yet. */
GpufPresetFile *gpuf_preset_file_new (const gchar *path);

/* Fails unless all of it makes sense, so that nothing is ever written over a damaged one. */
GpufPresetFile *gpuf_preset_file_open (const gchar *path, gboolean may_be_missing, GError **error);
void            gpuf_preset_file_free (GpufPresetFile *file);

/* Each acts on the preset whose name matches. */
void gpuf_preset_file_put (GpufPresetFile *file, const gchar *name, const GpufSettings *settings);
void gpuf_preset_file_remove (GpufPresetFile *file, const GpufFilter *filter, const gchar *name);

/* It is replaced whole, or not at all. */
gboolean gpuf_preset_file_write (const GpufPresetFile *file, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufPresetFile, gpuf_preset_file_free)
