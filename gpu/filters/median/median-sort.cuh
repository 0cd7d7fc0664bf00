/* Sorts the samples of a deep patch and cuts them into 256 equal bins, for median-patches.cuh. It
 * leaves each bin's places in order of key, and each pixel's bin.
 *
 * A block takes a patch through a radix sort, a byte at a time from the lowest, in which thread n
 * keeps the counts of digit n. Scattered writes to the card's memory are slow, so each chunk of
 * 2048 items is put in order in shared memory and leaves it in runs. The pixels' bins are collected
 * there too.
 */

#pragma once

#include "gpu/core/kernel.cuh"
#include "gpu/filters/median/median-layout.h"

constexpr int kWarps = GPUF_BLOCK / GPUF_WARP;

constexpr int      kDigitBits = 8;
constexpr uint32_t kDigitMask = (1u << kDigitBits) - 1;

/* Added to a transparent pixel's place, which takes it out of every window. */
constexpr uint32_t kHidden = 1u << 30;

/* The items that a block orders in shared memory at once. */
constexpr int kChunk = GPUF_BLOCK * GPUF_MEDIAN_GROUP;

/* The pixels whose bins it collects there at once. */
constexpr int kBinsAtOnce = 10 * kChunk;

union SortMemory
{
  struct
  {
    uint32_t       counts[kWarps][GPUF_BLOCK];
    uint32_t       shifts[GPUF_BLOCK]; /* for each digit, from `ordered` to the new list */
    GpufMedianItem ordered[kChunk];
  } pass;

  uint16_t bins[kBinsAtOnce];
};

/* Where a sorted patch keeps the place that has this rank in a bin. The bins are interleaved a
 * group at a time, so that lanes which search nearby bins read nearby memory.
 */
static GPUF_DEVICE unsigned
locate_place (unsigned bin, unsigned rank)
{
  return (rank / GPUF_MEDIAN_GROUP * GPUF_MEDIAN_BINS + bin) * GPUF_MEDIAN_GROUP +
         rank % GPUF_MEDIAN_GROUP;
}

static GPUF_DEVICE void
clear_counts (uint32_t (&counts)[kWarps][GPUF_BLOCK])
{
  for (int w = 0; w < kWarps; w++)
    counts[w][threadIdx.x] = 0;
}

/* Turns each warp's count of each digit into where its first such item goes. A thread has one
 * digit, and gets its total.
 */
static GPUF_DEVICE uint32_t
count_to_offsets (uint32_t (&counts)[kWarps][GPUF_BLOCK])
{
  __shared__ uint32_t totals[kWarps];

  const int warp  = (int) threadIdx.x / GPUF_WARP;
  uint32_t  total = 0, sum;

  for (int w = 0; w < kWarps; w++)
    total += counts[w][threadIdx.x];

  sum = gpuf_scan_lanes (total);
  if (gpuf_lane () == GPUF_WARP - 1)
    totals[warp] = sum;
  __syncthreads ();

  sum -= total;
  for (int w = 0; w < warp; w++)
    sum += totals[w];

  for (int w = 0; w < kWarps; w++)
    {
      const uint32_t count = counts[w][threadIdx.x];

      counts[w][threadIdx.x] = sum;
      sum += count;
    }

  return total;
}

/* Gives each lane the next free index for its digit, in the order of the lanes, which keeps the
 * sort stable. Ballots find the lanes with the same digit, and the last of them moves the offset
 * on.
 */
static GPUF_DEVICE uint32_t
take_index (uint32_t *offsets, uint32_t digit)
{
  uint32_t peers = GPUF_ALL_LANES, index;

  GPUF_UNROLL
  for (int b = 0; b < kDigitBits; b++)
    {
      const bool     is_set = digit >> b & 1;
      const uint32_t set    = __ballot_sync (GPUF_ALL_LANES, is_set);

      peers &= is_set ? set : ~set;
    }

  index = offsets[digit] + __popc (peers & ((1u << gpuf_lane ()) - 1));
  __syncwarp ();
  if (peers >> gpuf_lane () == 1)
    offsets[digit] = index + 1;
  __syncwarp ();

  return index;
}

/* Returns where the items with this thread's digit start, once they are sorted. */
static GPUF_DEVICE uint32_t
find_start (SortMemory &memory, const GpufMedianItem *list, unsigned size, int shift)
{
  auto &counts = memory.pass.counts;

  clear_counts (counts);
  __syncthreads ();

  for (unsigned first = threadIdx.x; first < size; first += kChunk)
    {
      uint32_t keys[GPUF_MEDIAN_GROUP];

      GPUF_UNROLL
      for (int i = 0; i < GPUF_MEDIAN_GROUP; i++)
        keys[i] = list[first + i * GPUF_BLOCK].key;

      GPUF_UNROLL
      for (int i = 0; i < GPUF_MEDIAN_GROUP; i++)
        atomicAdd (&counts[threadIdx.x / GPUF_WARP][keys[i] >> shift & kDigitMask], 1u);
    }
  __syncthreads ();

  count_to_offsets (counts);
  return counts[0][threadIdx.x];
}

/* One pass of a radix sort. put (index, item) is called for runs of consecutive indices. */
template <class Put>
static GPUF_DEVICE void
sort_by_byte (SortMemory &memory, const GpufMedianItem *list, unsigned size, int shift, Put put)
{
  auto     &pass  = memory.pass;
  const int warp  = (int) threadIdx.x / GPUF_WARP;
  uint32_t  start = find_start (memory, list, size, shift);

  for (unsigned first = 0; first < size; first += kChunk)
    {
      GpufMedianItem items[GPUF_MEDIAN_GROUP];
      uint32_t       ranks[GPUF_MEDIAN_GROUP];

      GPUF_UNROLL
      for (int i = 0; i < GPUF_MEDIAN_GROUP; i++)
        items[i] = list[first + (warp * GPUF_MEDIAN_GROUP + i) * GPUF_WARP + gpuf_lane ()];

      clear_counts (pass.counts);
      __syncthreads ();

      GPUF_UNROLL
      for (int i = 0; i < GPUF_MEDIAN_GROUP; i++)
        ranks[i] = take_index (pass.counts[warp], items[i].key >> shift & kDigitMask);
      __syncthreads ();

      const uint32_t total = count_to_offsets (pass.counts);

      pass.shifts[threadIdx.x] = start - pass.counts[0][threadIdx.x];
      start += total;
      __syncthreads ();

      GPUF_UNROLL
      for (int i = 0; i < GPUF_MEDIAN_GROUP; i++)
        pass.ordered[pass.counts[warp][items[i].key >> shift & kDigitMask] + ranks[i]] = items[i];
      __syncthreads ();

      GPUF_UNROLL
      for (int i = 0; i < GPUF_MEDIAN_GROUP; i++)
        {
          const unsigned       at   = threadIdx.x + i * GPUF_BLOCK;
          const GpufMedianItem item = pass.ordered[at];

          put (at + pass.shifts[item.key >> shift & kDigitMask], item);
        }
    }
  __syncthreads ();
}

/* Turns the sorted places into each pixel's bin, for one stretch of the patch at a time. */
static GPUF_DEVICE void
write_bins (SortMemory &memory, const uint32_t *places, unsigned size, unsigned pitch,
            uint16_t *bins)
{
  for (unsigned first = 0; first < size; first += kBinsAtOnce)
    {
      const unsigned count = size - first < kBinsAtOnce ? size - first : kBinsAtOnce;

#pragma unroll 4
      for (unsigned i = threadIdx.x; i < size / 4; i += GPUF_BLOCK)
        {
          const uint4    four     = ((const uint4 *) places)[i];
          const uint32_t group[4] = { four.x, four.y, four.z, four.w };
          const unsigned bin      = 4 * i / GPUF_MEDIAN_GROUP % GPUF_MEDIAN_BINS;

          GPUF_UNROLL
          for (int k = 0; k < 4; k++)
            {
              const unsigned at =
                  ((group[k] & ~kHidden) >> 16) * pitch + (group[k] & 0xffff) - first;

              if (at < count)
                memory.bins[at] = (uint16_t) (group[k] & kHidden ? GPUF_MEDIAN_BINS : bin);
            }
        }
      __syncthreads ();

      for (unsigned i = threadIdx.x; i < count / 8; i += GPUF_BLOCK)
        ((uint4 *) (bins + first))[i] = ((const uint4 *) memory.bins)[i];
      __syncthreads ();
    }
}

/* Passes alternate between the patch's two lists. Their number is even, so the last reads the
 * second list, and writes just the places over the first.
 */
static GPUF_DEVICE void
sort_patch (const GpufMedianPatchArgs &args, unsigned slot)
{
  __shared__ __align__ (16) SortMemory memory;

  const int       bits   = 8 * gpuf_type_size (args.median.tile.src.format.type);
  const unsigned  size   = (unsigned) args.size;
  GpufMedianItem *lists  = args.items + 2 * slot * args.size;
  uint32_t       *places = (uint32_t *) lists;

  for (int shift = 0; shift < bits - kDigitBits; shift += kDigitBits)
    {
      GpufMedianItem *to = shift % (2 * kDigitBits) == 0 ? lists + size : lists;

      sort_by_byte (memory, shift % (2 * kDigitBits) == 0 ? lists : lists + size, size, shift,
                    [&] (unsigned index, GpufMedianItem item) { to[index] = item; });
    }

  sort_by_byte (memory, lists + size, size, bits - kDigitBits,
                [&] (unsigned index, GpufMedianItem item) {
                  const unsigned bin = index / (unsigned) args.bin_size;

                  places[locate_place (bin, index - bin * args.bin_size)] = item.place;
                });

  write_bins (memory, places, size, (unsigned) (args.width + 2 * args.median.radius),
              args.bins + slot * args.size);
}
