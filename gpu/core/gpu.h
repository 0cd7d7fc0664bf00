/* The GPU as a whole, beyond what gpuf.h says of it. Its backend implements these. */

#pragma once

#include "gpu/include/gpuf.h"

/* Starts the GPU if need be, and keeps it until gpuf_gpu_unhold(). Returns its name. After a
 * failure it refuses for a while, and until all earlier holders have left.
 */
const gchar *gpuf_gpu_hold (GError **error);
void         gpuf_gpu_unhold (void);

/* Lets the card sleep, unless it is held. The next holder starts it again. */
void gpuf_gpu_let_go (void);

/* For good, once its holders have left. */
void gpuf_gpu_shut_down (void);

/* Whether using it, or being refused, would not have to wait for it to start. */
gboolean gpuf_gpu_is_started (void);

/* Whether it has failed, and waits for its holders to leave. */
gboolean gpuf_gpu_is_lost (void);

/* The card's instructions a nanosecond, by a cautious guess; 0 before its first start. */
gdouble gpuf_gpu_get_rate (void);

/* How many microseconds an unused GPU is kept. The pool of runs implements this one. */
gint64 gpuf_gpu_get_idle_time (void);
