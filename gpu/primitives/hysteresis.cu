#include "gpu/device/kernel.cuh"
#include "gpu/primitives/hysteresis-words.h"

template <GpufHysteresisSweep kSweep>
static GPUF_DEVICE void
sweep (const GpufHysteresisArgs &args, unsigned item)
{
  const unsigned width = (unsigned) args.candidates.width;

  gpuf_sweep_word (&args, kSweep, (int) (item % width), (int) (item / width));
}

GPUF_KERNEL (seed, GpufHysteresisArgs, 1, 1, sweep<GPUF_HYSTERESIS_SEED>)
GPUF_KERNEL (link, GpufHysteresisArgs, 1, 1, sweep<GPUF_HYSTERESIS_LINK>)
GPUF_KERNEL (resolve, GpufHysteresisArgs, 1, 1, sweep<GPUF_HYSTERESIS_RESOLVE>)
