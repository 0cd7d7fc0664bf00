#pragma once

#include <glib.h>

/* From here on, Ctrl-C and its like are only noted, as the main context is iterated. A closed pipe
 * or too large a file makes a write fail, rather than end the process.
 */
void gpuf_catch_stop_signals (void);

/* The signal that asked the command to stop, or 0. */
gint gpuf_get_stop_signal (void);
