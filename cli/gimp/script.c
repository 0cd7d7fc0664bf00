#include "cli/gimp/script.h"

void
gpuf_script_add_string (GString *script, const gchar *text)
{
  g_string_append (script, " \"");
  for (; *text; text++)
    {
      if (*text == '"' || *text == '\\')
        g_string_append_c (script, '\\');
      g_string_append_c (script, *text);
    }
  g_string_append_c (script, '"');
}

static void
add_value (GString *script, const GpufParam *param, const GpufValue *value, gboolean for_gimp_3)
{
  gchar digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (param->type == GPUF_PARAM_GUIDE)
    g_string_append (script, " -1");
  else if (param->type == GPUF_PARAM_FILE)
    gpuf_script_add_string (script, value->path ? value->path : "");
  else if (param->type == GPUF_PARAM_CHOICE && for_gimp_3)
    gpuf_script_add_string (script, param->choices[(gsize) value->number].nick);
  else if (param->type == GPUF_PARAM_DOUBLE)
    g_string_append_printf (script, " %s",
                            g_ascii_formatd (digits, sizeof digits, "%.20f", value->number));
  else
    g_string_append_printf (script, " %d", (gint) value->number);
}

void
gpuf_script_add_call (GString *script, const GpufSettings *settings, gboolean for_gimp_3)
{
  g_string_append_printf (script, " (plug-in-gpu-%s %s", settings->filter->name,
                          for_gimp_3 ? "#:run-mode 1 #:image image #:drawables (vector layer)"
                                     : "1 image layer");

  for (guint i = 0; i < gpuf_filter_get_n_params (settings->filter); i++)
    {
      const GpufParam *param = gpuf_filter_get_param (settings->filter, i);

      if (for_gimp_3 ? param->type == GPUF_PARAM_GUIDE : param->is_late)
        continue;

      if (for_gimp_3)
        g_string_append_printf (script, " #:%s", param->name);
      add_value (script, param, &settings->values[i], for_gimp_3);
    }

  g_string_append_c (script, ')');
}
