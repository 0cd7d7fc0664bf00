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
 * so that `blocks` blocks fit on a multiprocessor: 4 at most, for Turing's 1024 threads. The build
 * passes in GPUF_MODULE, the file's name.
 */
#define GPUF_KERNEL(name, Args, item_threads, blocks, ...)                                         \
  GPUF_ENTRY (GPUF_PREFIX (GPUF_MODULE, name), Args, blocks)                                       \
  {                                                                                                \
    const unsigned item =                                                                          \
        slice.first + blockIdx.x * (blockDim.x / (item_threads)) + threadIdx.x / (item_threads);   \
    if (item < slice.end)                                                                          \
      __VA_ARGS__ (args, item);                                                                    \
  }

/* A multiprocessor's shared memory, and what the driver adds to each block's. The A100 has more
 * than other 8.x cards, but code compiled as for it serves them too.
 */
#if ! defined(__CUDA_ARCH__) || (__CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1200)
constexpr size_t kGpufSharedBytes = 228 << 10, kGpufSharedReserve = 1 << 10;
#elif __CUDA_ARCH__ >= 800
constexpr size_t kGpufSharedBytes = 100 << 10, kGpufSharedReserve = 1 << 10;
#elif __CUDA_ARCH__ == 610 || __CUDA_ARCH__ == 700
constexpr size_t kGpufSharedBytes = 96 << 10, kGpufSharedReserve = 0;
#else
constexpr size_t kGpufSharedBytes = 64 << 10, kGpufSharedReserve = 0;
#endif

/* The `blocks` of a kernel that takes much shared memory. To ask for more than fit would ration its
 * registers for nothing.
 */
static constexpr int
gpuf_blocks_that_fit (int wanted, size_t shared_bytes)
{
  const int room = (int) (kGpufSharedBytes / (shared_bytes + kGpufSharedReserve));

  return wanted < room ? wanted : room;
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

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
static GPUF_DEVICE uint32_t
gpuf_sum_lanes (uint32_t value)
{
  return __reduce_add_sync (GPUF_ALL_LANES, value);
}
#endif

/* Every lane gets the total of its own value and those of the lanes before it. */
template <class Value>
static GPUF_DEVICE Value
gpuf_scan_lanes (Value value)
{
  GPUF_UNROLL
  for (int step = 1; step < GPUF_WARP; step *= 2)
    {
      const Value before = __shfl_up_sync (GPUF_ALL_LANES, value, step);

      if (gpuf_lane () >= step)
        value += before;
    }

  return value;
}

/* A multiply-add that keeps subnormal numbers, which the build otherwise flushes to zero. A GPU
 * handles them at full speed.
 */
static GPUF_DEVICE float
gpuf_subnormal_fma (float a, float b, float c)
{
#ifdef __CUDA_ARCH__
  asm("fma.rn.f32 %0, %1, %2, %0;" : "+f"(c) : "f"(a), "f"(b));
  return c;
#else
  return fmaf (a, b, c);
#endif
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
