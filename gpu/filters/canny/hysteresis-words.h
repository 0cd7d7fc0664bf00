/* Finds every candidate pixel that a chain of candidates joins to a strong one, however long the
 * chain, in three sweeps over words of 32 pixels:
 *
 *   seed      leaves only the weak pixels among the candidates, and gives each run of them a node;
 *   link      unites the nodes of runs that touch;
 *   resolve   adds the runs that were united with a strong pixel to the strong ones.
 *
 * It is a union-find over runs, the stretches of weak pixels within one word. Node 0 stands for
 * every strong pixel. A root is only ever linked below a smaller node, with an atomic swap, so
 * threads need no other agreement.
 */

#pragma once

#include "gpu/core/plain.h"

#define GPUF_WORD_BITS       32
#define GPUF_RUNS_PER_WORD   16
#define GPUF_RIGHTMOST_PIXEL 0x80000000u

/* On a GPU, a warp seeds a patch of so many words by so many rows, and a block links or resolves an
 * area.
 */
#define GPUF_PATCH_WORDS 2
#define GPUF_PATCH_ROWS  64
#define GPUF_AREA_WORDS  8
#define GPUF_AREA_ROWS   (GPUF_BLOCK / GPUF_AREA_WORDS)

/* The bitmaps' pixels are words, with the leftmost pixel in the lowest bit. */
typedef struct
{
  GpufPlain plain;      /* for the CPU */
  GpufImage candidates; /* the strong ones too, until they are seeded */
  GpufImage strong;
  uint32_t *parents;
} GpufHysteresisArgs;

/* Nodes' parents. On a GPU they may be a block's own, in shared memory, where every access is
 * atomic.
 */
typedef struct
{
  uint32_t *parents;
  bool      is_shared;
} GpufForest;

#ifdef __CUDACC__
#define gpuf_count_bits(word) __popc (word)
#define gpuf_get_parent(forest, node)                                                              \
  ((forest).is_shared ? atomicOr (&(forest).parents[node], 0)                                      \
                      : (uint32_t) ((volatile uint32_t *) (forest).parents)[node])
#define gpuf_set_parent(forest, node, parent)                                                      \
  ((forest).is_shared ? (void) atomicExch (&(forest).parents[node], parent)                        \
                      : (void) (((volatile uint32_t *) (forest).parents)[node] = (parent)))
#define gpuf_link_root(forest, node, parent) atomicCAS (&(forest).parents[node], node, parent)
#else
#define gpuf_count_bits(word)         __builtin_popcount (word)
#define gpuf_get_parent(forest, node) __atomic_load_n (&(forest).parents[node], __ATOMIC_RELAXED)
#define gpuf_set_parent(forest, node, parent)                                                      \
  __atomic_store_n (&(forest).parents[node], parent, __ATOMIC_RELAXED)
#define gpuf_link_root(forest, node, parent)                                                       \
  __sync_val_compare_and_swap (&(forest).parents[node], node, parent)
#endif

/* The index-th run of the word at x and y. */
typedef struct
{
  int x;
  int y;
  int index;
} GpufRunPlace;

/* As an index: all the strong pixels. */
#define GPUF_STRONG_RUN (-1)

GPUF_INLINE uint32_t *
gpuf_bitmap_word (const GpufImage *bitmap, int x, int y)
{
  return (uint32_t *) gpuf_row (bitmap, y) + x;
}

/* There are no pixels beyond the edges. */
GPUF_INLINE uint32_t
gpuf_bitmap_get (const GpufImage *bitmap, int x, int y)
{
  return (unsigned) x < (unsigned) bitmap->width && (unsigned) y < (unsigned) bitmap->height
             ? *gpuf_bitmap_word (bitmap, x, y)
             : 0;
}

GPUF_INLINE uint32_t
gpuf_get_run_starts (uint32_t weak)
{
  return weak & ~(weak << 1);
}

/* The index of the run that holds the lowest set bit of `some`, a subset of the weak pixels. */
GPUF_INLINE int
gpuf_get_run_index (uint32_t weak, uint32_t some)
{
  return gpuf_count_bits (gpuf_get_run_starts (weak) & (some ^ (some - 1))) - 1;
}

/* That run's pixels from that bit on. Adding the bit carries through them, and so flips them. */
GPUF_INLINE uint32_t
gpuf_get_run_bits (uint32_t weak, uint32_t some)
{
  return ((weak + (some & (0 - some))) ^ weak) & weak;
}

/* Few words have many runs, so all the words' first nodes lie together, then their second ones. */
GPUF_INLINE uint32_t
gpuf_number_run (GpufRunPlace run, int width, int height)
{
  return run.index == GPUF_STRONG_RUN
             ? 0
             : 1 +
                   ((uint32_t) run.index * (uint32_t) height + (uint32_t) run.y) *
                       (uint32_t) width +
                   (uint32_t) run.x;
}

GPUF_INLINE uint32_t
gpuf_get_node (const GpufHysteresisArgs *args, GpufRunPlace run)
{
  return gpuf_number_run (run, args->candidates.width, args->candidates.height);
}

GPUF_INLINE GpufForest
gpuf_get_forest (const GpufHysteresisArgs *args)
{
  const GpufForest forest = { args->parents, false };

  return forest;
}

/* Shortens the path as it goes. */
GPUF_INLINE uint32_t
gpuf_find_root (GpufForest forest, uint32_t node)
{
  uint32_t parent = node ? gpuf_get_parent (forest, node) : 0;

  while (parent != node && parent != 0)
    {
      const uint32_t grandparent = gpuf_get_parent (forest, parent);

      if (grandparent != parent)
        gpuf_set_parent (forest, node, grandparent);
      node   = parent;
      parent = grandparent;
    }

  return parent;
}

/* Most nodes are still roots when they are first united, so it tries that before any search. */
GPUF_INLINE void
gpuf_unite (GpufForest forest, uint32_t a, uint32_t b)
{
  while (a != b)
    {
      const uint32_t larger = a > b ? a : b, smaller = a > b ? b : a;
      const uint32_t parent = gpuf_link_root (forest, larger, smaller);

      if (parent == larger || parent == smaller)
        return;

      a = gpuf_find_root (forest, parent);
      b = gpuf_find_root (forest, smaller);
    }
}

/* Makes a root of each run of these pixels. */
GPUF_INLINE void
gpuf_seed_runs (const GpufHysteresisArgs *args, uint32_t weak, int x, int y)
{
  for (GpufRunPlace run = { x, y, gpuf_count_bits (gpuf_get_run_starts (weak)) }; run.index-- > 0;)
    args->parents[gpuf_get_node (args, run)] = gpuf_get_node (args, run);
}

/* What a run touches and has yet to be united with: strong pixels, and the runs above it and to its
 * left. Those below it and to its right see to their own unions.
 */
typedef struct
{
  bool     strong;
  uint32_t left; /* a word whose last pixel is touched, or 0 */
  int      left_y;
  bool     above_right;
  uint32_t above; /* a word, and its pixels that are touched */
  uint32_t touched;
} GpufTouches;

/* The columns of a word that have a strong pixel in this row or the next on either side. */
GPUF_INLINE uint32_t
gpuf_get_strong_columns (const GpufHysteresisArgs *args, int x, int y)
{
  return gpuf_bitmap_get (&args->strong, x, y - 1) | gpuf_bitmap_get (&args->strong, x, y) |
         gpuf_bitmap_get (&args->strong, x, y + 1);
}

GPUF_INLINE GpufTouches
gpuf_get_touches (const GpufHysteresisArgs *args, uint32_t bits, int x, int y)
{
  /* The words on either side matter only to a run that reaches them. */
  const int      nowhere    = -1;
  const int      before     = bits & 1 ? x - 1 : nowhere;
  const int      after      = bits & GPUF_RIGHTMOST_PIXEL ? x + 1 : nowhere;
  const uint32_t reach      = bits | bits << 1 | bits >> 1;
  const uint32_t left       = gpuf_bitmap_get (&args->candidates, before, y);
  const uint32_t above_left = gpuf_bitmap_get (&args->candidates, before, y - 1);
  GpufTouches    touches;

  touches.strong = (gpuf_get_strong_columns (args, x, y) & reach) |
                   (gpuf_get_strong_columns (args, before, y) & GPUF_RIGHTMOST_PIXEL) |
                   (gpuf_get_strong_columns (args, after, y) & 1);

  /* A neighbour on the left is itself united with the one above it. */
  touches.left_y      = left & GPUF_RIGHTMOST_PIXEL ? y : y - 1;
  touches.left        = left & GPUF_RIGHTMOST_PIXEL         ? left
                        : above_left & GPUF_RIGHTMOST_PIXEL ? above_left
                                                            : 0;
  touches.above_right = gpuf_bitmap_get (&args->candidates, after, y - 1) & 1;
  touches.above       = gpuf_bitmap_get (&args->candidates, x, y - 1);
  touches.touched     = touches.above & reach;

  return touches;
}

/* Takes one of them, of whatever kind, so that a warp's lanes can make their unions together.
 * Returns false when there are no more.
 */
GPUF_INLINE bool
gpuf_take_touch (GpufTouches *touches, int x, int y, GpufRunPlace *other)
{
  other->x = x;
  other->y = y - 1;

  if (touches->strong)
    {
      other->index    = GPUF_STRONG_RUN;
      touches->strong = false;
    }
  else if (touches->left)
    {
      other->x      = x - 1;
      other->y      = touches->left_y;
      other->index  = gpuf_get_run_index (touches->left, GPUF_RIGHTMOST_PIXEL);
      touches->left = 0;
    }
  else if (touches->above_right)
    {
      other->x             = x + 1;
      other->index         = 0;
      touches->above_right = false;
    }
  else if (touches->touched)
    {
      other->index = gpuf_get_run_index (touches->above, touches->touched);
      touches->touched &= ~gpuf_get_run_bits (touches->above, touches->touched);
    }
  else
    return false;

  return true;
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_seed_cpu, (GpufRun * run, const GpufHysteresisArgs *args));
GPUF_CPU_DECLARE (gpuf_link_cpu, (GpufRun * run, const GpufHysteresisArgs *args));
GPUF_CPU_DECLARE (gpuf_resolve_cpu, (GpufRun * run, const GpufHysteresisArgs *args));
#endif
