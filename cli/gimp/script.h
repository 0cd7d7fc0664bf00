/* Writing Script-Fu. */

#pragma once

#include "gpu/include/gpuf.h"

void gpuf_script_add_string (GString *script, const gchar *text);

/* A call of the filter on the variables `image` and `layer`. */
void gpuf_script_add_call (GString *script, const GpufSettings *settings, gboolean for_gimp_3);
