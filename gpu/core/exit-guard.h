/* Keeps the engine's own threads out of the driver while an exiting process shuts that down. */

#pragma once

#include <glib.h>

/* Before such a thread calls the driver. Returns FALSE, and needs no leave, once exit has begun. */
gboolean gpuf_exit_guard_enter (void);
void     gpuf_exit_guard_leave (void);

/* At each of these the driver adds exit handlers. */
typedef enum
{
  GPUF_DRIVER_INITIALIZED,
  GPUF_DRIVER_HAS_CONTEXT,
  GPUF_N_DRIVER_STAGES
} GpufDriverStage;

/* Exit handlers run last to first, and ours must precede the driver's. */
void gpuf_exit_guard_follow_driver (GpufDriverStage stage);
