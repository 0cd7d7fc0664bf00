#include "gpu/filters/local-statistics/local-statistics.h"
#include "gpu/primitives/window/window.cuh"

GPUF_EACH_INTEGER_FORMAT (WINDOW_SCAN_KERNELS)
GPUF_EACH_CHANNELS (WINDOW_MEANS_KERNEL, FLOAT)
GPUF_EACH_CHANNELS (WINDOW_VARIANCES_KERNEL, FLOAT)
