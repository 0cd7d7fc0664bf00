/* Lends each block of a sweep a slot of memory. So one launch can take any number of patches, and
 * its blocks need not start and end together.
 *
 * A block draws a ticket. The first tickets are the slots' numbers, and each later one gets the
 * next slot that is given back. Only running blocks hold slots, so a wait always ends.
 */

#pragma once

#include "gpu/core/kernel.cuh"
#include "gpu/filters/surface-blur/surface-blur-layout.h"

/* The queue's head. An entry is 0 until it holds a slot's number plus 1. */
constexpr int kDrawn = 0, kGivenBack = 1;

static GPUF_DEVICE void
clear_queue (const GpufSurfaceSweepArgs &args, unsigned item)
{
  args.queue[item] = 0;
}

static GPUF_DEVICE void
order_memory ()
{
#ifdef __CUDA_ARCH__
  __threadfence ();
#endif
}

/* By the whole block. */
static GPUF_DEVICE unsigned
take_slot (const GpufSurfaceSweepArgs &args, unsigned &shared)
{
  if (threadIdx.x == 0)
    {
      const uint32_t ticket = atomicAdd (&args.queue[kDrawn], 1u);
      uint32_t       entry  = ticket < args.n_slots ? ticket + 1 : 0;

      while (entry == 0)
        entry = atomicAdd (&args.queue[GPUF_SURFACE_QUEUE_HEAD + ticket - args.n_slots], 0u);

      order_memory ();
      shared = entry - 1;
    }
  __syncthreads ();

  return shared;
}

/* Likewise. */
static GPUF_DEVICE void
give_slot_back (const GpufSurfaceSweepArgs &args, unsigned slot)
{
  __syncthreads ();
  if (threadIdx.x == 0)
    {
      order_memory ();
      atomicAdd (&args.queue[GPUF_SURFACE_QUEUE_HEAD + atomicAdd (&args.queue[kGivenBack], 1u)],
                 slot + 1);
    }
}
