#include "plugin/gimp2/saved-settings.h"

#include <glib/gi18n-lib.h>

#include "ui/preferences.h"

gboolean
gpuf_saved_settings_load (GpufSettings *settings, GStringChunk *paths, GError **error)
{
  const GpufFilter *filter         = settings->filter;
  g_autoptr (GKeyFile) preferences = gpuf_preferences_load ();
  GError *failure                  = NULL;

  if (! g_key_file_has_group (preferences, filter->name))
    return FALSE;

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
                              _ ("The saved settings are damaged, and are not listed."));
  return FALSE;
}
