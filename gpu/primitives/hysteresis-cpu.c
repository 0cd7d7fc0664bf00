#include "gpu/device/cpu.h"
#include "gpu/primitives/hysteresis-words.h"

GPUF_INLINE void
sweep_rows (const GpufHysteresisArgs *args, GpufHysteresisSweep sweep, const GpufRect *block)
{
  for (gint y = block->y; y < block->y + block->height; y++)
    for (gint x = 0; x < block->width; x++)
      gpuf_sweep_word (args, sweep, x, y);
}

static void
sweep_block (gconstpointer data, const GpufRect *block, G_GNUC_UNUSED guint8 *scratch)
{
  const GpufHysteresisArgs args = *(const GpufHysteresisArgs *) data;

  if (args.sweep == GPUF_HYSTERESIS_SEED)
    sweep_rows (&args, GPUF_HYSTERESIS_SEED, block);
  else if (args.sweep == GPUF_HYSTERESIS_LINK)
    sweep_rows (&args, GPUF_HYSTERESIS_LINK, block);
  else
    sweep_rows (&args, GPUF_HYSTERESIS_RESOLVE, block);
}

void
GPUF_CPU (gpuf_hysteresis_cpu) (GpufRun *run, const GpufHysteresisArgs *args)
{
  const GpufCpuStep step = gpuf_cpu_rows (sweep_block, args, &args->candidates, 20.0);

  gpuf_cpu_run (run, &step);
}
