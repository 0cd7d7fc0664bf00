/* The CPU's methods for the median. Each turns a block's keys into the keys of its results. */

#pragma once

#include "gpu/core/simd.h"
#include "gpu/filters/median/median.h"

/* The methods work on whole vectors, so they read and write up to this far beyond a row's end. */
#define GPUF_MEDIAN_OVERRUN 256

/* In the layout of the pixels. */
typedef struct
{
  GpufImage keys;  /* with a halo, and one more row that holds anything */
  GpufImage found; /* with one more row, too */

  /* The pixels of src and dst that are needed next, for a method to prefetch. */
  GpufImage soon[2];
} GpufMedianBlock;

/* Only the last method takes notice of alpha. */

/* For windows up to the default's area. A constant stride leaves the registers to the keys. */
#define GPUF_MEDIAN_NETWORK_AREA   29
#define GPUF_MEDIAN_NETWORK_STRIDE (51 * (gssize) 64)
void GPUF_CPU (gpuf_median_sort) (const GpufMedian *median, const GpufMedianBlock *block);

/* For 8 and 16 bits, and windows whose area fits in a byte. */
void GPUF_CPU (gpuf_median_bisect) (const GpufMedian *median, const GpufMedianBlock *block);

/* For 8 bits and square windows. */
#define GPUF_MEDIAN_TALLY_BYTES (17 * (gsize) 16) /* of scratch memory, for each column of keys */
void GPUF_CPU (gpuf_median_tally) (const GpufMedian *median, const GpufMedianBlock *block,
                                   guint8 *scratch);

/* For any window, in blocks whose sides with their halo are at most this. */
#define GPUF_MEDIAN_WALK_SIDE 256
void  GPUF_CPU (gpuf_median_walk) (const GpufMedian *median, const GpufMedianBlock *block,
                                  gboolean has_holes, guint8 *scratch);
gsize GPUF_CPU (gpuf_median_walk_scratch) (gint side_with_halo);
