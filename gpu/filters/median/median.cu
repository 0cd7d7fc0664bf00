/* The median, or another percentile, of each colour over a disc or a square, leaving out
 * transparent pixels. All routes rank integer keys (median.h), so all are exact. median.c picks
 * one:
 *
 *   area up to 81    slice, disc_R or square_R, join    median-planes.cuh
 *   radius up to 7   slice, masks, join                 median-masks.cuh
 *   larger, 8 bits   gather, slide                      median-patches.cuh
 *   larger, deeper   gather, sort, slide, pick          median-patches.cuh, median-sort.cuh
 *
 * None sorts a window. The first two find a result bit by bit, 32 rows or samples to a word, and
 * the others slide a histogram, which changes only along the window's edge.
 */

#include "gpu/filters/median/median-masks.cuh"
#include "gpu/filters/median/median-patches.cuh"
#include "gpu/filters/median/median-planes.cuh"

#define ANY_TYPE(type)                                                                             \
  GPUF_KERNEL (slice_##type, GpufMedianPlanesArgs, 1, 3, slice_keys<GPUF_TYPE_##type>)             \
  GPUF_KERNEL (join_##type, GpufMedianPlanesArgs, 1, 2, join_results<GPUF_TYPE_##type>)            \
  GPUF_KERNEL (gather_##type, GpufMedianPatchArgs, 1, 4, gather_keys<GPUF_TYPE_##type>)

#define DEEP_TYPE(type)                                                                            \
  ANY_TYPE (type)                                                                                  \
  GPUF_KERNEL (pick_##type, GpufMedianPatchArgs, 1, 4, pick_result<GPUF_TYPE_##type>)

/* A thread keeps a register for each sample of its window, so fewer blocks fit as that grows. */
#define WINDOW(shape, radius, is_square, area)                                                     \
  GPUF_KERNEL (shape##_##radius, GpufMedianPlanesArgs, 1,                                          \
               area < 16   ? 4                                                                     \
               : area < 64 ? 2                                                                     \
                           : 1,                                                                    \
               select_bits<radius, is_square, area>)

ANY_TYPE (U8)
DEEP_TYPE (U16)
DEEP_TYPE (FLOAT)
DEEP_TYPE (HALF)
DEEP_TYPE (U32)

WINDOW (disc, 1, false, 5)
WINDOW (disc, 2, false, 13)
WINDOW (disc, 3, false, 29)
WINDOW (disc, 4, false, 49)
WINDOW (disc, 5, false, 81)
WINDOW (square, 1, true, 9)
WINDOW (square, 2, true, 25)
WINDOW (square, 3, true, 49)
WINDOW (square, 4, true, 81)

GPUF_KERNEL (masks, GpufMedianPlanesArgs, GPUF_WARP, 2, select_masked)
GPUF_KERNEL (sort, GpufMedianPatchArgs, GPUF_BLOCK, gpuf_blocks_that_fit (4, sizeof (SortMemory)),
             sort_patch)
GPUF_KERNEL (slide, GpufMedianPatchArgs, GPUF_BLOCK, gpuf_blocks_that_fit (4, sizeof (Histograms)),
             slide_strip)
