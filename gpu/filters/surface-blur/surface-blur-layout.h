/* How the GPU's work is cut up. */

#pragma once

#include "gpu/filters/surface-blur/surface-blur-moments.h"

/* A block of the histogram kernel makes a strip a warp wide and `rows` high. */
typedef struct
{
  GpufSurfaceArgs blur;
  int             rows;
} GpufSurfaceStripArgs;

/* Pixels go in square groups, anchored to the layer. What all of a group's windows hold is its
 * core, and the rest of each is its rim. A patch is a square of groups in one colour.
 */
#define GPUF_SURFACE_GROUP        4
#define GPUF_SURFACE_PATCH        32
#define GPUF_SURFACE_PATCH_PIXELS (GPUF_SURFACE_PATCH * GPUF_SURFACE_GROUP)

typedef struct
{
  GpufSurfaceArgs blur;

  /* Tones for each colour, then opacities, one plane under another. They hold the groups' windows,
   * with the border applied.
   */
  GpufImage planes;
  int       plane_height;

  int left; /* where dst lies in the first group */
  int top;
  int columns; /* of groups */
  int rows;

  /* A sweep takes a batch of patches, and each has a slot in these arrays. Without a sweep, totals
   * is NULL.
   */
  unsigned           first_patch;
  GpufSurfaceTotals *totals;
  uint32_t          *neighbors;
  uint16_t          *queries;
  unsigned           slot_pixels;
  unsigned           slot_neighbors;
} GpufSurfacePatchArgs;
