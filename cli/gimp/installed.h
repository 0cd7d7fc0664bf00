/* The copies of GIMP 3 that its installer for Windows has left. Elsewhere there are none. */

#pragma once

#include <glib.h>

/* The console program of each, the latest version first. */
GPtrArray *gpuf_list_installed_gimps (void);

/* Only the console program writes to a pipe, so for a GIMP's folder, or for any program in its bin,
 * this gives that one. Anything else comes back as it is.
 */
gchar *gpuf_find_console_program (const gchar *choice);
