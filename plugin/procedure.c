#include "plugin/procedure.h"

#include <string.h>

#include <libgimp/gimp.h>

#define PREFIX "plug-in-gpu-"

gchar *
gpuf_procedure_name (const GpufFilter *filter)
{
  return g_strconcat (PREFIX, filter->name, NULL);
}

const GpufFilter *
gpuf_procedure_find_filter (const gchar *procedure_name)
{
  if (! g_str_has_prefix (procedure_name, PREFIX))
    return NULL;

  return gpuf_filter_find (procedure_name + strlen (PREFIX));
}

gchar *
gpuf_find_locale_folder (void)
{
  g_autofree gchar *home   = g_path_get_dirname (gimp_get_progname ());
  g_autofree gchar *folder = g_build_filename (home, "locale", NULL);

  return g_file_test (folder, G_FILE_TEST_IS_DIR) ? g_steal_pointer (&folder) : NULL;
}
