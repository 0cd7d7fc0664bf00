/* Finds every candidate pixel that a chain of candidates joins to a strong one, however long the
 * chain, in three sweeps over words of 32 pixels.
 *
 * It is a union-find over runs, the stretches of candidates within one word. Node 0 stands for
 * every run with a strong pixel. A root is only ever linked below a smaller node, with an atomic
 * swap, so threads need no other agreement.
 */

#pragma once

#include "gpu/core/plain.h"

#define GPUF_WORD_BITS       32
#define GPUF_RUNS_PER_WORD   16
#define GPUF_RIGHTMOST_PIXEL 0x80000000u

typedef enum
{
  GPUF_HYSTERESIS_SEED,
  GPUF_HYSTERESIS_LINK,
  GPUF_HYSTERESIS_RESOLVE
} GpufHysteresisSweep;

/* The bitmaps' pixels are words, with the leftmost pixel in the lowest bit. */
typedef struct
{
  GpufPlain plain;
  GpufImage candidates; /* the strong ones too */
  GpufImage strong;
  uint32_t *parents;
} GpufHysteresisArgs;

#ifdef __CUDACC__
#define gpuf_count_bits(word)             __popc (word)
#define gpuf_leading_zeros(word)          __clz (word)
#define gpuf_get_parent(slot)             (*(volatile uint32_t *) (slot))
#define gpuf_set_parent(slot, node)       (*(volatile uint32_t *) (slot) = (node))
#define gpuf_swap_parent(slot, old, node) atomicCAS (slot, old, node)
#else
#define gpuf_count_bits(word)             __builtin_popcount (word)
#define gpuf_leading_zeros(word)          __builtin_clz (word)
#define gpuf_get_parent(slot)             __atomic_load_n (slot, __ATOMIC_RELAXED)
#define gpuf_set_parent(slot, node)       __atomic_store_n (slot, node, __ATOMIC_RELAXED)
#define gpuf_swap_parent(slot, old, node) __sync_val_compare_and_swap (slot, old, node)
#endif

typedef struct
{
  uint32_t candidates;
  uint32_t strong;
  uint32_t first_node;
} GpufWord;

typedef struct
{
  uint32_t bits;
  uint32_t node;
} GpufWordRun;

GPUF_INLINE GpufWord
gpuf_get_word (const GpufHysteresisArgs *args, int x, int y)
{
  GpufWord word = { 0, 0, 1 + (uint32_t) y * (uint32_t) args->candidates.width + (uint32_t) x };

  if (x >= 0 && x < args->candidates.width && y >= 0)
    {
      word.candidates = ((const uint32_t *) gpuf_row (&args->candidates, y))[x];
      word.strong     = ((const uint32_t *) gpuf_row (&args->strong, y))[x];
    }

  return word;
}

/* The run that holds the lowest set bit of `some`, a subset of the word's candidates. Few words
 * have many runs, so all the words' first nodes lie together, then their second ones.
 */
GPUF_INLINE GpufWordRun
gpuf_get_run (const GpufHysteresisArgs *args, GpufWord word, uint32_t some)
{
  const uint32_t starts = word.candidates & ~(word.candidates << 1) & (some ^ (some - 1));
  const uint32_t start  = GPUF_RIGHTMOST_PIXEL >> gpuf_leading_zeros (starts);
  const uint32_t words  = (uint32_t) args->candidates.width * (uint32_t) args->candidates.height;
  GpufWordRun    run;

  /* Adding the first bit carries through the run, and so flips all of it. */
  run.bits = ((word.candidates + start) ^ word.candidates) & word.candidates;
  run.node = run.bits & word.strong
                 ? 0
                 : word.first_node + (uint32_t) (gpuf_count_bits (starts) - 1) * words;

  return run;
}

/* Shortens the path as it goes. */
GPUF_INLINE uint32_t
gpuf_find_root (uint32_t *parents, uint32_t node)
{
  uint32_t parent = node ? gpuf_get_parent (&parents[node]) : 0;

  while (parent != node && parent != 0)
    {
      const uint32_t grandparent = gpuf_get_parent (&parents[parent]);

      if (grandparent != parent)
        gpuf_set_parent (&parents[node], grandparent);
      node   = parent;
      parent = grandparent;
    }

  return parent;
}

GPUF_INLINE void
gpuf_unite (uint32_t *parents, uint32_t a, uint32_t b)
{
  for (;;)
    {
      const uint32_t root_a = gpuf_find_root (parents, a);
      const uint32_t root_b = gpuf_find_root (parents, b);

      a = root_a > root_b ? root_a : root_b;
      b = root_a > root_b ? root_b : root_a;
      if (a == b || gpuf_swap_parent (&parents[a], a, b) == a)
        return;
    }
}

/* Unites a node with every run of a word that has one of the touched pixels. */
GPUF_INLINE void
gpuf_unite_touching (const GpufHysteresisArgs *args, uint32_t node, GpufWord word, uint32_t touched)
{
  for (touched &= word.candidates; touched;)
    {
      const GpufWordRun other = gpuf_get_run (args, word, touched);

      gpuf_unite (args->parents, node, other.node);
      touched &= ~other.bits;
    }
}

GPUF_INLINE void
gpuf_link_run (const GpufHysteresisArgs *args, GpufWordRun run, GpufWord above, int x, int y)
{
  gpuf_unite_touching (args, run.node, above, run.bits | run.bits << 1 | run.bits >> 1);

  if (run.bits & 1)
    {
      gpuf_unite_touching (args, run.node, gpuf_get_word (args, x - 1, y), GPUF_RIGHTMOST_PIXEL);
      gpuf_unite_touching (args, run.node, gpuf_get_word (args, x - 1, y - 1),
                           GPUF_RIGHTMOST_PIXEL);
    }
  if (run.bits >> 31)
    gpuf_unite_touching (args, run.node, gpuf_get_word (args, x + 1, y - 1), 1);
}

/* The last sweep replaces the strong pixels with the result. */
GPUF_INLINE void
gpuf_sweep_word (const GpufHysteresisArgs *args, GpufHysteresisSweep sweep, int x, int y)
{
  const GpufWord word  = gpuf_get_word (args, x, y);
  const GpufWord above = gpuf_get_word (args, x, sweep == GPUF_HYSTERESIS_LINK ? y - 1 : -1);
  uint32_t       found = 0;

  for (uint32_t rest = word.candidates; rest;)
    {
      const GpufWordRun run = gpuf_get_run (args, word, rest);

      if (sweep == GPUF_HYSTERESIS_SEED && run.node)
        args->parents[run.node] = run.node;
      else if (sweep == GPUF_HYSTERESIS_LINK)
        gpuf_link_run (args, run, above, x, y);
      else if (sweep == GPUF_HYSTERESIS_RESOLVE && gpuf_find_root (args->parents, run.node) == 0)
        found |= run.bits;

      rest &= ~run.bits;
    }

  if (sweep == GPUF_HYSTERESIS_RESOLVE)
    ((uint32_t *) gpuf_row (&args->strong, y))[x] = found;
}

GPUF_INLINE void
gpuf_seed_word (GpufFormat format, const GpufHysteresisArgs *args, int x, int y)
{
  (void) format;
  gpuf_sweep_word (args, GPUF_HYSTERESIS_SEED, x, y);
}

GPUF_INLINE void
gpuf_link_word (GpufFormat format, const GpufHysteresisArgs *args, int x, int y)
{
  (void) format;
  gpuf_sweep_word (args, GPUF_HYSTERESIS_LINK, x, y);
}

GPUF_INLINE void
gpuf_resolve_word (GpufFormat format, const GpufHysteresisArgs *args, int x, int y)
{
  (void) format;
  gpuf_sweep_word (args, GPUF_HYSTERESIS_RESOLVE, x, y);
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_seed_cpu, (GpufRun * run, const GpufHysteresisArgs *args));
GPUF_CPU_DECLARE (gpuf_link_cpu, (GpufRun * run, const GpufHysteresisArgs *args));
GPUF_CPU_DECLARE (gpuf_resolve_cpu, (GpufRun * run, const GpufHysteresisArgs *args));
#endif
