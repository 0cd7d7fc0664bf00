/* The guided filter's second stage for integers, which applies the mean of the lines around each
 * pixel: the kernels of window.cuh, for the filter in guided-blend.h.
 */

#include "gpu/primitives/guided/guided-blend.h"

#define WINDOW_FILTER GPUF_GUIDED_BLEND_WINDOW
#include "gpu/primitives/window/window.cuh"

GPUF_EACH_INTEGER_FORMAT (WINDOW_SCAN_KERNELS)
GPUF_EACH_INTEGER_FORMAT (WINDOW_LOCAL_KERNEL)
