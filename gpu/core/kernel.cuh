/* What every kernel file starts with.
 *
 * A step's work is a range of numbered items, each done by one thread, one warp or one block.
 * GPUF_KERNEL turns a function of one item into a kernel. A launch covers a slice of the items, so
 * the function need not know the grid's size.
 */

#pragma once

#include "gpu/core/sample.h"

#define GPUF_DEVICE    __device__ __forceinline__
#define GPUF_ALL_LANES 0xffffffffu

#ifndef GPUF_ENTRY
#define GPUF_ENTRY(name, Args, blocks)                                                             \
  extern "C" __global__ void __launch_bounds__ (GPUF_BLOCK, blocks)                                \
      name (const Args args, const GpufSlice slice)
#endif

#define GPUF_JOIN(module, name)   module##_##name
#define GPUF_PREFIX(module, name) GPUF_JOIN (module, name)

/* Defines the kernel MODULE_name, which calls the last argument as function (args, item).
 * `item_threads` threads share an item: 1, GPUF_WARP or GPUF_BLOCK. The compiler limits registers
 * so that `blocks` blocks fit on a multiprocessor. The build passes in GPUF_MODULE, the file's
 * name.
 */
#define GPUF_KERNEL(name, Args, item_threads, blocks, ...)                                         \
  GPUF_ENTRY (GPUF_PREFIX (GPUF_MODULE, name), Args, blocks)                                       \
  {                                                                                                \
    const unsigned item =                                                                          \
        slice.first + blockIdx.x * (blockDim.x / (item_threads)) + threadIdx.x / (item_threads);   \
    if (item < slice.end)                                                                          \
      __VA_ARGS__ (args, item);                                                                    \
  }

/* Each calls X (TYPE, channels). */
#define GPUF_EACH_CHANNELS(X, type) X (type, 1) X (type, 2) X (type, 3) X (type, 4)
#define GPUF_EACH_INTEGER_FORMAT(X) GPUF_EACH_CHANNELS (X, U8) GPUF_EACH_CHANNELS (X, U16)
#define GPUF_EACH_FORMAT(X)         GPUF_EACH_INTEGER_FORMAT (X) GPUF_EACH_CHANNELS (X, FLOAT)

static GPUF_DEVICE int
gpuf_lane ()
{
  return (int) (threadIdx.x % GPUF_WARP);
}

/* Every lane gets the total. */
template <class Value>
static GPUF_DEVICE Value
gpuf_sum_lanes (Value value)
{
  GPUF_UNROLL
  for (int step = 1; step < GPUF_WARP; step *= 2)
    value += __shfl_xor_sync (GPUF_ALL_LANES, value, step);

  return value;
}

/* Like std::conditional. */
template <bool kFirst, class First, class Second>
struct GpufChoose
{
  typedef First Type;
};

template <class First, class Second>
struct GpufChoose<false, First, Second>
{
  typedef Second Type;
};
