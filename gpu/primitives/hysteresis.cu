#include "gpu/device/kernel.cuh"
#include "gpu/primitives/hysteresis-words.h"

template <GpufHysteresisSweep kSweep>
static GPUF_DEVICE void
sweep (const GpufHysteresisArgs &args, unsigned item)
{
  const unsigned width = (unsigned) args.candidates.width;

  gpuf_sweep_word (&args, kSweep, (int) (item % width), (int) (item / width));
}

GPUF_KERNEL (seed_U32_1, GpufHysteresisArgs, 1, 1, sweep<GPUF_HYSTERESIS_SEED>)
GPUF_KERNEL (link_U32_1, GpufHysteresisArgs, 1, 1, sweep<GPUF_HYSTERESIS_LINK>)
GPUF_KERNEL (resolve_U32_1, GpufHysteresisArgs, 1, 1, sweep<GPUF_HYSTERESIS_RESOLVE>)
