/* A two-dimensional prefix sum on the GPU. Warps take tiles of one band by one strip: they sum
 * them once to find their totals, which two small kernels turn into what each tile inherits from
 * its left and from above, and then once more, starting from that.
 */

#pragma once

#include "gpu/core/image.h"

#define GPUF_SCAN_BAND 32

typedef struct
{
  int x; /* where the sum starts; zero or negative, and a whole number of strips and bands */
  int y;
  int width; /* where it ends */
  int height;
  int strip; /* pixels in a strip */
  int strips;
  int bands;
  int terms; /* sums for each pixel */

  /* Of 64-bit integers or doubles. */
  uint8_t *left;   /* [strip][term][row] */
  uint8_t *top;    /* [band][term][column] */
  uint8_t *corner; /* [band][term][strip] */
} GpufScan;
