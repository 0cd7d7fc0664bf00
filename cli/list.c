/* gpu-filters list */

#include <glib/gi18n-lib.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "cli/values.h"

void
gpuf_print_filter (const GpufFilter *filter)
{
  gpuf_say ("%s: %s\n", filter->name, _ (filter->blurb));

  for (guint i = 0; i < gpuf_filter_get_n_params (filter); i++)
    {
      const GpufParam  *param   = gpuf_filter_get_param (filter, i);
      g_autofree gchar *values  = gpuf_describe_values (param);
      g_autofree gchar *initial = gpuf_describe_default (param);

      gpuf_say (_ ("  --%s %s (default %s)"), param->name, values, initial);
      gpuf_say ("      %s", _ (param->tooltip));
    }
}

gint
gpuf_command_list (const gchar *const *words)
{
  if (! words[0])
    for (const GpufFilter *const *filter = gpuf_filters; *filter; filter++)
      gpuf_say ("%-20s %s", (*filter)->name, _ ((*filter)->blurb));

  for (gsize i = 0; words[i]; i++)
    {
      g_autoptr (GError) error = NULL;
      const GpufFilter *filter = gpuf_parse_filter (words[i], &error);

      if (! filter)
        {
          gpuf_complain ("%s", error->message);
          return GPUF_EXIT_USAGE;
        }

      gpuf_print_filter (filter);
    }

  return GPUF_EXIT_SUCCESS;
}
