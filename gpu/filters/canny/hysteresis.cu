/* The three sweeps of hysteresis-words.h, by the plain driver: a thread takes a word of 32 pixels.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/canny/hysteresis-words.h"

GPUF_PLAIN_KERNEL (seed, U32, 1, GpufHysteresisArgs, gpuf_seed_word)
GPUF_PLAIN_KERNEL (link, U32, 1, GpufHysteresisArgs, gpuf_link_word)
GPUF_PLAIN_KERNEL (resolve, U32, 1, GpufHysteresisArgs, gpuf_resolve_word)
