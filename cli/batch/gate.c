#include "cli/batch/gate.h"

void
gpuf_gate_enter (GpufGate *gate, guint64 amount)
{
  guint64 ticket;

  g_mutex_lock (&gate->mutex);
  ticket = gate->next_ticket++;

  while (gate->serving != ticket || (gate->taken > 0 && gate->taken + amount > gate->capacity))
    g_cond_wait (&gate->changed, &gate->mutex);

  gate->taken += amount;
  gate->serving++;
  g_cond_broadcast (&gate->changed);
  g_mutex_unlock (&gate->mutex);
}

void
gpuf_gate_leave (GpufGate *gate, guint64 amount)
{
  g_mutex_lock (&gate->mutex);
  gate->taken -= amount;
  g_cond_broadcast (&gate->changed);
  g_mutex_unlock (&gate->mutex);
}
