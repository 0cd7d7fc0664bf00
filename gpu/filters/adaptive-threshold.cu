#include "gpu/filters/adaptive-threshold.h"
#include "gpu/primitives/window.cuh"

WINDOW_SCAN_KERNELS (U8, 1)
WINDOW_SCAN_KERNELS (U16, 1)
WINDOW_FLOAT_KERNEL (FLOAT, 1)
