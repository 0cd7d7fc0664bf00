#include "gpu/filters/local-statistics.h"
#include "gpu/primitives/window.cuh"

GPUF_EACH_INTEGER_FORMAT (WINDOW_SCAN_KERNELS)
GPUF_EACH_CHANNELS (WINDOW_FLOAT_KERNEL, FLOAT)
