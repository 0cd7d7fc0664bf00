/* The guided filter's first stage for integers, which fits a line in each window: the kernels of
 * window.cuh, for the filter in guided-fit.h.
 */

#include "gpu/primitives/guided/guided-fit.h"

#define WINDOW_FILTER GPUF_GUIDED_FIT_WINDOW
#include "gpu/primitives/window/window.cuh"

GPUF_EACH_INTEGER_FORMAT (WINDOW_SCAN_KERNELS)
GPUF_EACH_INTEGER_FORMAT (WINDOW_LOCAL_KERNEL)
