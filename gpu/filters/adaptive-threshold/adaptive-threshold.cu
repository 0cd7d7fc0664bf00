/* Black or white, by a window's mean and deviation: the kernels of window.cuh, for the filter in
 * adaptive-threshold.h. It only sees luma, so one channel is enough.
 */

#include "gpu/filters/adaptive-threshold/adaptive-threshold.h"

#define WINDOW_FILTER GPUF_ADAPTIVE_THRESHOLD_WINDOW
#include "gpu/primitives/window/window.cuh"

WINDOW_SCAN_KERNELS (U8, 1)
WINDOW_SCAN_KERNELS (U16, 1)
WINDOW_VARIANCES_KERNEL (FLOAT, 1)
