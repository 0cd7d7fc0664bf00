/* A window's mean, variance or deviation: the kernels of window.cuh, for the filter in
 * local-statistics.h.
 */

#include "gpu/filters/local-statistics/local-statistics.h"

#define WINDOW_FILTER GPUF_LOCAL_STATISTICS_WINDOW
#include "gpu/primitives/window/window.cuh"

GPUF_EACH_INTEGER_FORMAT (WINDOW_SCAN_KERNELS)
GPUF_EACH_CHANNELS (WINDOW_MEANS_KERNEL, FLOAT)
GPUF_EACH_CHANNELS (WINDOW_VARIANCES_KERNEL, FLOAT)
