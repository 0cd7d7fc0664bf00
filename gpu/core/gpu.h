/* The GPU as a whole, beyond what gpuf.h says of it. Its backend implements these. */

#pragma once

#include "gpu/include/gpuf.h"

/* Whether using it would not have to wait for it to start. */
gboolean gpuf_gpu_is_started (void);

/* For good. No run may be left. */
void gpuf_gpu_shut_down (void);
