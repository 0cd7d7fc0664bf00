#include "tests/oracle/oracle-settings.h"

GStrv
oracle_arguments_from_settings (const GpufSettings *settings)
{
  const guint n_params  = gpuf_filter_get_n_params (settings->filter);
  GStrv       arguments = g_new0 (gchar *, n_params + 1);

  for (guint i = 0; i < n_params; i++)
    {
      const GpufParam *param = gpuf_filter_get_param (settings->filter, i);
      const GpufValue *value = &settings->values[i];
      gchar            number[G_ASCII_DTOSTR_BUF_SIZE];
      const gchar     *text;

      if (param->type == GPUF_PARAM_CHOICE)
        text = param->choices[(gint) value->number].nick;
      else if (param->type == GPUF_PARAM_FILE)
        text = value->path ? value->path : "";
      else
        text = g_ascii_dtostr (number, sizeof number, value->number);

      arguments[i] = g_strconcat (param->name, "=", text, NULL);
    }

  return arguments;
}
