#include "common/presets.h"

#include <glib/gi18n-lib.h>

#include "common/values.h"

/* Where GIMP looks for its own folders, even from inside the Flatpak or the Snap. */
static gchar *
get_config_folder (void)
{
#ifdef G_OS_WIN32
  const gchar *folder = g_getenv ("APPDATA");
#else
  const gboolean in_flatpak = g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS);
  const gchar   *folder     = in_flatpak ? g_getenv ("HOST_XDG_CONFIG_HOME") : NULL;
  const gchar   *home       = in_flatpak ? g_get_home_dir () : g_getenv ("SNAP_REAL_HOME");

  if (! folder && home)
    return g_build_filename (home, ".config", NULL);
#endif

  return g_strdup (folder ? folder : g_get_user_config_dir ());
}

gchar *
gpuf_presets_get_path (void)
{
  const gchar      *named  = g_getenv ("GPU_FILTERS_PRESETS");
  g_autofree gchar *folder = get_config_folder ();

  return named && *named ? g_strdup (named)
                         : g_build_filename (folder, "GIMP", "gpu-filters-presets.ini", NULL);
}

void
gpuf_preset_copy_values (GpufSettings *to, const GpufSettings *from)
{
  for (guint i = 0; i < gpuf_filter_get_n_params (to->filter); i++)
    if (gpuf_preset_keeps (gpuf_filter_get_param (to->filter, i)))
      to->values[i] = from->values[i];
}

gboolean
gpuf_preset_values_match (const GpufSettings *a, const GpufSettings *b)
{
  GpufSettings changed = *a;

  gpuf_preset_copy_values (&changed, b);
  return gpuf_settings_equal (&changed, a);
}

const GpufPreset *
gpuf_presets_find (const GPtrArray *presets, const GpufFilter *filter, const gchar *name)
{
  for (guint i = 0; i < presets->len; i++)
    {
      const GpufPreset *preset = g_ptr_array_index (presets, i);

      if (preset->settings.filter == filter &&
          (gpuf_preset_names_match (preset->name, name) ||
           (preset->english_name && gpuf_preset_names_match (preset->english_name, name))))
        return preset;
    }

  return NULL;
}

static GpufPreset *
copy_preset (const GpufPreset *preset, const gchar *name)
{
  GpufPreset *copy = gpuf_preset_new (preset->settings.filter, name);

  copy->settings = preset->settings;
  for (GpufValue *value = copy->settings.values; value < copy->settings.values + GPUF_MAX_PARAMS;
       value++)
    if (value->path)
      value->path = g_string_chunk_insert (copy->paths, value->path);

  return copy;
}

static gint
compare_names (gconstpointer a, gconstpointer b)
{
  return g_utf8_collate ((*(const GpufPreset *const *) a)->name,
                         (*(const GpufPreset *const *) b)->name);
}

GPtrArray *
gpuf_presets_list (const GpufPresetFile *file, const GpufFilter *filter)
{
  GPtrArray *presets = g_ptr_array_new_with_free_func ((GDestroyNotify) gpuf_preset_free);

  for (guint i = 0; file && i < file->presets->len; i++)
    {
      const GpufPreset *own = g_ptr_array_index (file->presets, i);

      if (own->settings.filter == filter)
        g_ptr_array_add (presets, copy_preset (own, own->name));
    }

  g_ptr_array_sort (presets, compare_names);

  for (const GpufSuppliedPreset *supplied = filter->presets; supplied && supplied->name; supplied++)
    {
      GpufPreset *preset;

      if (gpuf_presets_find (presets, filter, _ (supplied->name)))
        continue;

      preset               = gpuf_preset_new (filter, _ (supplied->name));
      preset->english_name = supplied->name;
      g_warn_if_fail (gpuf_parse_settings (&preset->settings, supplied->values, NULL));
      g_ptr_array_add (presets, preset);
    }

  return presets;
}

static gboolean
add_unless_there (GpufPresetFile *into, const GpufPreset *preset)
{
  for (guint number = 1;; number++)
    {
      g_autofree gchar *name =
          number == 1 ? g_strdup (preset->name) : g_strdup_printf ("%s (%u)", preset->name, number);
      const GpufPreset *there = gpuf_presets_find (into->presets, preset->settings.filter, name);

      if (there && gpuf_preset_values_match (&there->settings, &preset->settings))
        return FALSE;

      if (! there)
        {
          gpuf_preset_file_put (into, name, &preset->settings);
          g_ptr_array_add (into->presets, copy_preset (preset, name));
          return TRUE;
        }
    }
}

guint
gpuf_presets_merge (GpufPresetFile *into, const GpufPresetFile *from)
{
  guint n_added = 0;

  for (guint i = 0; i < from->presets->len; i++)
    n_added += add_unless_there (into, g_ptr_array_index (from->presets, i));

  return n_added;
}
