/* Lets threads take shares of something, in the order in which they ask. */

#pragma once

#include <glib.h>

/* Set the capacity of one that is all zeros. */
typedef struct
{
  guint64 capacity;
  guint64 taken;
  guint64 next_ticket;
  guint64 serving;
  GMutex  mutex;
  GCond   changed;
} GpufGate;

/* Whoever wants more than there is waits to be alone. */
void gpuf_gate_enter (GpufGate *gate, guint64 amount);
void gpuf_gate_leave (GpufGate *gate, guint64 amount);
