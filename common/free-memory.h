#pragma once

#include <glib.h>

/* The bytes that this process can take without swapping, or G_MAXINT64 if the system does not say.
 * GPU_FILTERS_MEMORY, in megabytes, lowers it.
 */
guint64 gpuf_get_free_memory (void);
