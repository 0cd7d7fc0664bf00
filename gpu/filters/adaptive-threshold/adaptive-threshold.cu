#include "gpu/filters/adaptive-threshold/adaptive-threshold.h"

#define WINDOW_FILTER GPUF_ADAPTIVE_THRESHOLD_WINDOW
#include "gpu/primitives/window/window.cuh"

WINDOW_SCAN_KERNELS (U8, 1)
WINDOW_SCAN_KERNELS (U16, 1)
WINDOW_VARIANCES_KERNEL (FLOAT, 1)
