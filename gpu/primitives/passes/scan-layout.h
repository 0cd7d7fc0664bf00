/* A two-dimensional prefix sum on the GPU. The image is cut into bands of rows and strips of
 * columns, and a warp takes the tile where one band crosses one strip:
 *
 *   1. "totals" (scan.cuh) sums each tile on its own, and keeps only the sums at its edges;
 *   2. "across" and "down" (scan.cu) turn those into what each tile inherits from its left and
 *      from above;
 *   3. "sums" (scan.cuh) sums each tile again, starting from what it inherits.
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
