/* The working memory of the median's kernels. */

#pragma once

#include "gpu/filters/median/median.h"

/* Windows up to this area are ranked in bit planes: discs to radius 5, and squares to 4. */
#define GPUF_MEDIAN_PLANES_AREA 81

/* So are larger ones, by masks, while two of their columns fit in a word. */
#define GPUF_MEDIAN_MASK_RADIUS 7
#define GPUF_MEDIAN_MASK_WORDS  (GPUF_MEDIAN_MASK_RADIUS + 1)

/* A thread makes this many pixels at once, with all their masks in registers. */
#define GPUF_MEDIAN_MASK_PIXELS 8

/* A word of a bit plane holds one bit of a sample in each row of a band. */
#define GPUF_MEDIAN_BAND 32

/* Bit b of sample s is in words[(band * bits + b) * samples + s]. */
typedef struct
{
  uint32_t *words;
  int       samples;
  int       bands;
} GpufMedianPlanes;

typedef struct
{
  GpufMedian       median;
  GpufMedianPlanes keys;   /* from a radius above dst; bit 0 of alpha says if it is visible */
  GpufMedianPlanes found;  /* under dst */
  int              margin; /* the pixels of keys that lie left of dst */

  /* The rows of a window's columns, when it starts in a word's lower half and in its upper. */
  uint32_t masks[2][GPUF_MEDIAN_MASK_WORDS];
} GpufMedianPlanesArgs;

/* Larger windows slide a histogram over each sample's bin. The bin after the last is for
 * transparent pixels.
 */
#define GPUF_MEDIAN_BINS 256

/* The columns that a block slides down. */
#define GPUF_MEDIAN_STRIP (2 * GPUF_WARP)

/* A bin's size is a multiple of this. */
#define GPUF_MEDIAN_GROUP 8

/* A warp picks results from a rect this high, as they tend to lie in fewer bins than a row's. */
#define GPUF_MEDIAN_PICK_HEIGHT 4

typedef struct
{
  uint32_t key;
  uint32_t place; /* in its patch: x + (y << 16) */
} __attribute__ ((aligned (8))) GpufMedianItem;

/* A patch is one colour of a rect of dst, with its halo. 8-bit samples are their own bins, and one
 * patch covers dst. Deeper ones are sorted, and each bin takes an equal run of them.
 */
typedef struct
{
  GpufMedian median;
  int        width; /* without the halo; whole strips */
  int        height;
  int        run;   /* the rows that a block slides down */
  unsigned   first; /* the patch that the memory starts with */
  int        bin_size;
  size_t     size; /* of a patch with its halo, rounded up to whole bins */

  uint16_t       *bins;
  GpufMedianItem *items; /* two lists for each patch; NULL for 8 bits */
  uint32_t       *found; /* for each pixel, its rank in a bin + (the bin << 16) */
} GpufMedianPatchArgs;
