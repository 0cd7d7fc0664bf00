#include "plugin/gimp2/saved-settings.h"

#include <glib/gi18n-lib.h>

#include "ui/preferences.h"

gboolean
gpuf_saved_settings_exist (const GpufFilter *filter)
{
  g_autoptr (GKeyFile) preferences = gpuf_preferences_load ();

  return g_key_file_has_group (preferences, filter->name);
}

gboolean
gpuf_saved_settings_save (const GpufSettings *settings, GError **error)
{
  const GpufFilter *filter         = settings->filter;
  g_autoptr (GKeyFile) preferences = gpuf_preferences_load ();

  for (guint i = 0; i < gpuf_filter_get_n_params (filter); i++)
    {
      const GpufParam *param = gpuf_filter_get_param (filter, i);
      const GpufValue *value = &settings->values[i];

      /* A key file holds UTF-8, which a path need not be. */
      g_autofree gchar *uri = value->path ? g_filename_to_uri (value->path, NULL, NULL) : NULL;

      if (param->type == GPUF_PARAM_FILE)
        g_key_file_set_string (preferences, filter->name, param->name, uri ? uri : "");
      else if (param->type != GPUF_PARAM_GUIDE)
        g_key_file_set_double (preferences, filter->name, param->name, value->number);
    }

  return gpuf_preferences_save (preferences, error);
}

gboolean
gpuf_saved_settings_load (GpufSettings *settings, GStringChunk *paths, GError **error)
{
  const GpufFilter *filter         = settings->filter;
  g_autoptr (GKeyFile) preferences = gpuf_preferences_load ();
  GError *failure                  = NULL;

  for (guint i = 0; i < gpuf_filter_get_n_params (filter) && ! failure; i++)
    {
      const GpufParam  *param = gpuf_filter_get_param (filter, i);
      g_autofree gchar *text = g_key_file_get_string (preferences, filter->name, param->name, NULL);
      g_autofree gchar *path = text ? g_filename_from_uri (text, NULL, NULL) : NULL;

      if (param->type == GPUF_PARAM_FILE)
        settings->values[i].path = path ? g_string_chunk_insert (paths, path) : NULL;
      else if (text && param->type != GPUF_PARAM_GUIDE)
        settings->values[i].number =
            g_key_file_get_double (preferences, filter->name, param->name, &failure);
    }

  if (! failure && gpuf_settings_validate (settings, &failure))
    return TRUE;

  g_propagate_prefixed_error (error, failure, "%s ",
                              _ ("The saved settings are damaged; save them again."));
  return FALSE;
}
