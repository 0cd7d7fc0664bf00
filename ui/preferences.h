/* What the dialogs keep between sessions, in one key file in GIMP's folder. */

#pragma once

#include <glib.h>

/* Empty if the file is missing or broken. */
GKeyFile *gpuf_preferences_load (void);
gboolean  gpuf_preferences_save (GKeyFile *preferences, GError **error);
