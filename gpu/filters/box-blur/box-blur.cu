/* The mean of a square window: the kernels of window.cuh, for the filter in box-blur.h. They take
 * floats, and the windows of integers that running.cu leaves.
 */

#include "gpu/filters/box-blur/box-blur.h"

#define WINDOW_FILTER GPUF_BOX_BLUR_WINDOW
#include "gpu/primitives/window/window.cuh"

GPUF_EACH_INTEGER_FORMAT (WINDOW_SCAN_KERNELS)
WINDOW_LOCAL_KERNEL (U16, 4)
GPUF_EACH_CHANNELS (WINDOW_PIXELS_KERNEL, FLOAT)
GPUF_EACH_CHANNELS (WINDOW_DIRECT_KERNEL, FLOAT)
