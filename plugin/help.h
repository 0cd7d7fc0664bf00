/* The manual, which is installed beside the executable as web pages. */

#pragma once

#include <glib.h>

/* A GimpHelpFunc that opens a filter's page in the user's browser, or says why it cannot. HELP_ID
 * is the procedure's name, and HELP_DATA the dialog's GtkWindow or NULL. */
void gpuf_help_show (const gchar *help_id, gpointer help_data);

/* Sends GIMP's own requests, such as F1 over a menu item, to those pages. Call it while GIMP asks
 * for the procedures. */
void gpuf_help_register (void);
