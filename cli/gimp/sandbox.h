/* What GIMP's Flatpak and Snap look like from outside. */

#pragma once

#include <glib.h>

#define GPUF_FLATPAK_ID   "org.gimp.GIMP"
#define GPUF_EXTENSION_ID GPUF_FLATPAK_ID ".Plugin.GpuFilters"

/* Inside the Flatpak. */
#define GPUF_EXTENSIONS_FOLDER "/extensions/plug-ins"
#define GPUF_EXTENSION_PLUG_IN "/app" GPUF_EXTENSIONS_FOLDER "/gpu-filters/gpu-filters"

gboolean gpuf_flatpak_is_installed (void);
gboolean gpuf_snap_is_installed (void);

/* Whether this very command runs in the sandbox. */
gboolean gpuf_flatpak_is_around (void);

/* Where a file in the Flatpak's profile lies for other programs. */
gchar *gpuf_flatpak_locate (const gchar *path);

/* The option of `flatpak run` that lets GIMP into the folder for temporary files. */
gchar *gpuf_flatpak_share_temporary_folder (void);

/* The Snap has a /tmp of its own, so this sets TMPDIR to a folder that both can reach. */
void gpuf_snap_share_temporary_folder (void);
