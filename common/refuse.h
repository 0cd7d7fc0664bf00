#pragma once

#include <glib.h>

/* Sets the error, and returns FALSE. */
gboolean gpuf_refuse (GError **error, const gchar *format, ...) G_GNUC_PRINTF (2, 3);
