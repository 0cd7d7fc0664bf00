/* gpu-filters list */

#include <glib/gi18n-lib.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "cli/preset-options.h"
#include "common/values.h"
#include "common/words.h"

static void
print_params (const GpufFilter *filter)
{
  gpuf_say ("%s: %s\n", filter->name, _ (filter->blurb));

  for (guint i = 0; i < gpuf_filter_get_n_params (filter); i++)
    {
      const GpufParam  *param   = gpuf_filter_get_shown_param (filter, i);
      g_autofree gchar *values  = gpuf_describe_values (param);
      g_autofree gchar *initial = gpuf_describe_default (param);
      g_autofree gchar *label   = gpuf_param_get_label (param);
      g_autofree gchar *choices = gpuf_param_describe_choices (param);

      gpuf_say (_ ("  --%s %s (default %s)"), param->name, values, initial);
      gpuf_say ("      %s", _ (param->tooltip));
      if (choices)
        gpuf_say (_ ("      In the dialog: %s (%s)"), label, choices);
      else
        gpuf_say (_ ("      In the dialog: %s"), label);
    }
}

static void
print_filter (const GpufFilter *filter, const GpufPresetFile *file)
{
  g_autofree gchar *heading = g_strconcat ("\n", _ ("  Presets, for --preset NAME:"), NULL);

  print_params (filter);
  gpuf_print_presets (file, filter, heading);
}

/* The supplied presets are still worth listing if the user's are damaged. */
static GpufPresetFile *
open_or_complain (const gchar *path)
{
  g_autoptr (GError) error = NULL;
  GpufPresetFile *file     = gpuf_open_presets (path, &error);

  if (! file)
    gpuf_complain ("%s", error->message);

  return file;
}

void
gpuf_print_filter (const GpufFilter *filter)
{
  g_autoptr (GpufPresetFile) file = open_or_complain (NULL);

  print_filter (filter, file);
}

static gint
list_presets (const gchar *const *paths)
{
  g_autoptr (GpufPresetFile) file = NULL;

  if (paths[0] && paths[1])
    {
      gpuf_complain ("%s", _ ("list --presets takes one file at most."));
      return GPUF_EXIT_USAGE;
    }

  file = open_or_complain (paths[0]);
  for (const GpufFilter *const *filter = gpuf_filters; *filter; filter++)
    gpuf_print_presets (file, *filter, (*filter)->name);

  return file ? GPUF_EXIT_SUCCESS : GPUF_EXIT_FAILURE;
}

gint
gpuf_command_list (const gchar *const *words)
{
  if (! words[0])
    for (const GpufFilter *const *filter = gpuf_filters; *filter; filter++)
      gpuf_say ("%-20s %s", (*filter)->name, _ ((*filter)->blurb));
  else if (g_str_equal (words[0], "--presets"))
    return list_presets (words + 1);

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
