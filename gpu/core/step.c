#include "gpu/core/backend.h"

void
gpuf_run_launch (GpufRun *run, const GpufStep *step)
{
  if (step->passes && run->capabilities.runs_kernels)
    step->passes (run, step->args);
  else if (run->backend->has_code_for (step))
    run->backend->launch (run, step);
  else
    run->is_declined = TRUE;
}

GpufBatch
gpuf_run_get_batch (const GpufRun *run, gsize n_items)
{
  const gsize slots   = MIN (n_items, run->capabilities.resident_blocks);
  const gsize batches = (n_items - 1) / slots + 1;

  return (GpufBatch){ slots, (n_items - 1) / batches + 1 };
}

const gchar *
gpuf_type_get_name (GpufType type)
{
  static const gchar *const names[] = { "U8", "U16", "FLOAT", "HALF", "U32" };

  return names[type];
}
