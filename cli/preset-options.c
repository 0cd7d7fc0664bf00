#include "cli/preset-options.h"

#include <glib/gi18n-lib.h>

#include "cli/output.h"
#include "common/values.h"

GpufPresetFile *
gpuf_open_presets (const gchar *path, GError **error)
{
  g_autofree gchar *own = gpuf_presets_get_path ();

  return gpuf_preset_file_open (path ? path : own, path == NULL, error);
}

static gboolean
refuse_name (const GPtrArray *presets, const GpufFilter *filter, const gchar *name, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < presets->len; i++)
    g_string_append_printf (names, "%s“%s”", i > 0 ? ", " : "",
                            ((const GpufPreset *) g_ptr_array_index (presets, i))->name);

  return gpuf_refuse (error, _ ("%s has no preset “%s”. It has: %s."), filter->name, name,
                      presets->len > 0 ? names->str : _ ("none"));
}

gboolean
gpuf_use_preset (GpufSettings *step, const GpufPresetFile *file, const gchar *name, guint given,
                 GStringChunk *texts, GError **error)
{
  g_autoptr (GPtrArray) presets  = gpuf_presets_list (file, step->filter);
  g_autoptr (GPtrArray) supplied = gpuf_presets_list (NULL, step->filter);
  const GpufPreset *preset       = gpuf_presets_find (presets, step->filter, name);

  /* A script's English name still works where the user's preset hides the translated one. */
  if (! preset)
    preset = gpuf_presets_find (supplied, step->filter, name);

  if (! preset)
    return refuse_name (presets, step->filter, name, error);

  for (guint i = 0; i < gpuf_filter_get_n_params (step->filter); i++)
    {
      const GpufParam  *param = gpuf_filter_get_param (step->filter, i);
      g_autofree gchar *usual = gpuf_describe_default (param);

      if (given >> i & 1 || ! gpuf_preset_keeps (param))
        continue;

      /* Each picture needs files of its own, so a preset only says which to write. */
      step->values[i] = preset->settings.values[i];
      if (step->values[i].path)
        step->values[i].path = g_string_chunk_insert (texts, usual);
    }

  return TRUE;
}

void
gpuf_print_presets (const GpufPresetFile *file, const GpufFilter *filter, const gchar *heading)
{
  g_autoptr (GPtrArray) presets = gpuf_presets_list (file, filter);

  if (presets->len > 0)
    gpuf_say ("%s", heading);

  for (guint i = 0; i < presets->len; i++)
    {
      const GpufPreset *preset  = g_ptr_array_index (presets, i);
      g_autofree gchar *options = gpuf_describe_options (&preset->settings);

      gpuf_say ("    %s:%s", preset->name, options);
    }
}
