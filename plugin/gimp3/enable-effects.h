/* The step that gives a Flatpak its layer effects. GEGL does not search GIMP's extensions, so there
 * the module waits beside the plug-in, for a link from the user's own folder of operations.
 */

#pragma once

#include <libgimp/gimp.h>

#define GPUF_ENABLE_EFFECTS_PROCEDURE "gpu-filters-enable-layer-effects"

/* Whether a module lies beside this plug-in. */
gboolean gpuf_enable_effects_is_offered (void);

GimpProcedure *gpuf_enable_effects_create_procedure (GimpPlugIn *plug_in, const gchar *menu);
