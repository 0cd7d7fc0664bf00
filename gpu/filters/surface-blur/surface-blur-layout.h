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
} GpufSurfacePatchArgs;

/* The 64-bit words that a sweep packs three moments into. */
#define GPUF_SURFACE_WORDS(alpha) ((alpha) ? 3 : 2)

/* A sweep finds the buckets of this many neighbours at once, and notes them in one word. */
#define GPUF_SURFACE_SEARCHES 4

/* Each of a sweep's steps adds a neighbour for every thread. */
#define GPUF_SURFACE_MAX_SIDE  (GPUF_SURFACE_PATCH_PIXELS + 2 * GPUF_SURFACE_MAX_RADIUS)
#define GPUF_SURFACE_MAX_STEPS (GPUF_SURFACE_MAX_SIDE * GPUF_SURFACE_MAX_SIDE / GPUF_BLOCK + 2)

/* The counters before a queue's entries (surface-blur-slots.cuh). */
#define GPUF_SURFACE_QUEUE_HEAD 2

/* While a block sweeps a patch, it holds a slot in each of these arrays. */
typedef struct
{
  GpufSurfacePatchArgs patches;

  uint32_t *neighbors;
  uint64_t *queries; /* GPUF_SURFACE_LIMITS for each pixel */
  uint64_t *answers; /* GPUF_SURFACE_WORDS for each query; before that, the neighbours' buckets */
  uint64_t *places;  /* for each pixel, where its queries are in their list */
  uint64_t *rims;    /* for each pixel, GpufSurfaceSums */
  uint32_t *ranges;  /* GPUF_SURFACE_MAX_STEPS */
  unsigned  slot_pixels;
  unsigned  slot_neighbors;
  unsigned  slot_answers;

  unsigned  n_slots;
  uint32_t *queue; /* a head, and an entry for each patch */
} GpufSurfaceSweepArgs;
