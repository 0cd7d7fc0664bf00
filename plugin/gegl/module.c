/* The GEGL module: one operation for each filter that changes pixels. */

#include <gegl-plugin.h>
#include <libintl.h>

#include "plugin/gegl/operation.h"
#include "common/operation-name.h"
#include "common/translations.h"

/* The plug-in loads this module too, and has by then found the translations beside itself. */
static void
init_translations (void)
{
  const gchar      *bound   = bindtextdomain (GETTEXT_PACKAGE, NULL);
  const gchar      *unbound = bindtextdomain (GETTEXT_PACKAGE "-unbound", NULL);
  g_autofree gchar *found   = NULL;

  if (g_strcmp0 (bound, unbound) != 0)
    {
      bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
      return;
    }

  found = gpuf_find_translations ();
  gpuf_bind_translations (found ? found : GPUF_LOCALE_FOLDER);
}

G_MODULE_EXPORT const GeglModuleInfo *
gegl_module_query (G_GNUC_UNUSED GTypeModule *module)
{
  static const GeglModuleInfo info = { GEGL_MODULE_ABI_VERSION };

  return &info;
}

G_MODULE_EXPORT gboolean
gegl_module_register (GTypeModule *module)
{
  init_translations ();

  for (const GpufFilter *const *filter = gpuf_filters; *filter; filter++)
    if (gpuf_filter_has_operation (*filter))
      gpuf_operation_register (module, *filter);

  return TRUE;
}
