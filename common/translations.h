/* Finding the catalogues from wherever the command or the module has been put. */

#pragma once

#include <glib.h>

/* The first of the places below that is there, or NULL. HERE is the folder that the program or
 * module is really in, through any links.
 *
 *   HERE/../plug-in/locale                  an unpacked Linux archive
 *   HERE/../plug-ins/gpu-filters/locale     the Flatpak extension, and the command on Windows
 *   HERE/../locale                          the module in the Flatpak extension
 *   USER'S DATA FOLDER/gpu-filters/locale   the copy that an installer leaves
 */
gchar *gpuf_find_translations (void);

void gpuf_bind_translations (const gchar *folder);
