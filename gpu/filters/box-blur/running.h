/* The GPU's way with integer pixels and all but the largest windows: see running.cu. */

#pragma once

#include "gpu/primitives/window/window-maths.h"

/* Up to the first radius a warp takes a patch. Up to the second, where sums of 16-bit terms still
 * fit in 32 bits, a block does.
 */
#define GPUF_RUNNING_WARP_RADIUS  3
#define GPUF_RUNNING_BLOCK_RADIUS 127

/* As many blocks on a multiprocessor as leave each thread enough registers. */
#define GPUF_RUNNING_BLOCKS(type, channels)                                                        \
  ((type) == GPUF_TYPE_U8 ? ((channels) <= 2 ? 4 : 3) : (channels) == 1 ? 4 : 2)

typedef struct
{
  GpufTile tile;
  int      radius;
  uint32_t area;
  float    per_area; /* by gpuf_underestimate() */
  int      width;    /* of a patch's results; a multiple of four */
  int      height;
  int      margin; /* the columns that it loads on either side of them; likewise */

  /* For a block: the slots just before, and at the end of, the windows of a thread's four pixels.
   */
  int starts[4];
  int ends[4];
} GpufRunningArgs;

/* Where in shared memory a column lies, both counted from a thread's first. Every fourth column
 * lies together, so that a warp always touches neighbours.
 */
GPUF_INLINE int
gpuf_running_slot (int column)
{
  const int threads = gpuf_div_down (column, 4);

  return (column - 4 * threads) * GPUF_BLOCK + threads;
}

#ifndef __cplusplus
#include "gpu/core/step.h"

gboolean gpuf_running_suits (const GpufRun *run, const GpufWindow *window);
void     gpuf_running_blur (GpufRun *run, const GpufWindow *window);
#endif
