/* Compiles one kernel file, KERNEL_FILE, for the CPU, with CUDA's built-ins written out. */

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tests/driver/stand-in.h"

#define __device__
#define __forceinline__ inline
#define __shared__      static
#define __align__(n)    __attribute__ ((aligned (n)))
#define __syncthreads   stand_in_sync_block

#define GPUF_ENTRY(name, Args, blocks)                                                             \
  static void                               name (const Args &args, const GpufSlice &slice);       \
  __attribute__ ((constructor)) static void G_PASTE (name, _register) ()                           \
  {                                                                                                \
    stand_in_register (G_STRINGIFY (name), [] (gpointer *parameters) {                             \
      name (*(const Args *) parameters[0], *(const GpufSlice *) parameters[1]);                    \
    });                                                                                            \
  }                                                                                                \
  static void name (const Args &args, const GpufSlice &slice)

/* Kernel files use the same names for different things. */
namespace
{

struct alignas (8) uint2
{
  uint32_t x, y;
};

struct alignas (16) uint4
{
  uint32_t x, y, z, w;
};

struct alignas (16) float4
{
  float x, y, z, w;
};

#define make_uint2(...)  (uint2{ __VA_ARGS__ })
#define make_uint4(...)  (uint4{ __VA_ARGS__ })
#define make_float4(...) (float4{ __VA_ARGS__ })

template <class To, class From>
To
same_bits (From from)
{
  To to = 0;

  memcpy (&to, &from, MIN (sizeof from, sizeof to));
  return to;
}

#define __uint_as_float same_bits<float, uint32_t>
#define __float_as_uint same_bits<uint32_t, float>

template <class Value>
Value
__ldg (const Value *address)
{
  if ((uintptr_t) address % alignof (Value) != 0)
    g_error ("Misaligned load");
  return *address;
}

inline uint32_t
__byte_perm (uint32_t low, uint32_t high, uint32_t selector)
{
  const uint64_t bytes  = low | (uint64_t) high << 32;
  uint32_t       result = 0;

  for (int i = 0; i < 4; i++)
    result |= (uint32_t) (bytes >> (selector >> 4 * i & 7) * 8 & 0xff) << 8 * i;
  return result;
}

inline uint32_t
__funnelshift_r (uint32_t low, uint32_t high, uint32_t shift)
{
  return (uint32_t) ((low | (uint64_t) high << 32) >> shift % 32);
}

inline uint32_t
__funnelshift_l (uint32_t low, uint32_t high, uint32_t shift)
{
  return (uint32_t) ((low | (uint64_t) high << 32) << shift % 32 >> 32);
}

inline uint32_t
__vabsdiffu4 (uint32_t a, uint32_t b)
{
  uint32_t result = 0;

  for (int i = 0; i < 32; i += 8)
    result |= (uint32_t) abs ((int) (a >> i & 0xff) - (int) (b >> i & 0xff)) << i;
  return result;
}

inline uint32_t
__dp4a (uint32_t a, uint32_t b, uint32_t sum)
{
  for (int i = 0; i < 32; i += 8)
    sum += (a >> i & 0xff) * (b >> i & 0xff);
  return sum;
}

inline uint32_t
__vsadu4 (uint32_t a, uint32_t b)
{
  return __dp4a (__vabsdiffu4 (a, b), 0x01010101, 0);
}

template <int kBits, bool kGreater>
uint32_t
take_extremes (uint32_t a, uint32_t b)
{
  uint32_t result = 0;

  for (uint32_t mask = (1u << kBits) - 1; mask; mask <<= kBits)
    result |= kGreater ? MAX (a & mask, b & mask) : MIN (a & mask, b & mask);
  return result;
}

#define __vmaxu4 take_extremes<8, true>
#define __vminu4 take_extremes<8, false>
#define __vmaxu2 take_extremes<16, true>
#define __vminu2 take_extremes<16, false>

inline void
__syncwarp ()
{
  stand_in_exchange (0);
}

template <class Value>
Value
__shfl_sync (uint32_t, Value value, int lane)
{
  return same_bits<Value> (stand_in_exchange (same_bits<uint64_t> (value))[lane]);
}

template <class Value>
Value
__shfl_up_sync (uint32_t mask, Value value, int step)
{
  const int lane = (int) threadIdx.x % 32;

  return __shfl_sync (mask, value, lane >= step ? lane - step : lane);
}

template <class Value>
Value
__shfl_down_sync (uint32_t mask, Value value, int step)
{
  const int lane = (int) threadIdx.x % 32;

  return __shfl_sync (mask, value, lane + step < 32 ? lane + step : lane);
}

template <class Value>
Value
__shfl_xor_sync (uint32_t mask, Value value, int bits)
{
  return __shfl_sync (mask, value, (int) threadIdx.x % 32 ^ bits);
}

inline uint32_t
__ballot_sync (uint32_t, bool vote)
{
  const guint64 *votes  = stand_in_exchange (vote);
  uint32_t       result = 0;

  for (int i = 0; i < 32; i++)
    result |= (uint32_t) votes[i] << i;
  return result;
}

#define __popc __builtin_popcount

inline uint64_t
__brevll (uint64_t bits)
{
  uint64_t result = 0;

  for (; bits; bits &= bits - 1)
    result |= (uint64_t) 1 << (63 - __builtin_ctzll (bits));
  return result;
}

/* Threads change over only at barriers. */
template <class Value>
Value
atomicAdd (Value *address, Value change)
{
  const Value before = *address;

  *address += change;
  return before;
}

inline float
__saturatef (float value)
{
  return fminf (fmaxf (value, 0.0f), 1.0f);
}

#include KERNEL_FILE

}
