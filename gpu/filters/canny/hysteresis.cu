/* The three sweeps of the union-find in hysteresis-words.h, as plain code (see plain.h). A thread
 * takes a word of 32 pixels and works on whole runs of them, so an empty word costs little more
 * than its load. Three sweeps are enough however long an edge is.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/canny/hysteresis-words.h"

GPUF_PLAIN_KERNEL (seed, U32, 1, GpufHysteresisArgs, gpuf_seed_word)
GPUF_PLAIN_KERNEL (link, U32, 1, GpufHysteresisArgs, gpuf_link_word)
GPUF_PLAIN_KERNEL (resolve, U32, 1, GpufHysteresisArgs, gpuf_resolve_word)
