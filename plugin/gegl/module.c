/* The GEGL module: one operation for each filter that changes pixels. */

#include <gegl-plugin.h>

#include "plugin/gegl/operation.h"
#include "common/operation-name.h"

G_MODULE_EXPORT const GeglModuleInfo *
gegl_module_query (G_GNUC_UNUSED GTypeModule *module)
{
  static const GeglModuleInfo info = { GEGL_MODULE_ABI_VERSION };

  return &info;
}

G_MODULE_EXPORT gboolean
gegl_module_register (GTypeModule *module)
{
  for (const GpufFilter *const *filter = gpuf_filters; *filter; filter++)
    if (gpuf_filter_has_operation (*filter))
      gpuf_operation_register (module, *filter);

  return TRUE;
}
