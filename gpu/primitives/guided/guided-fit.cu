#include "gpu/primitives/guided/guided-fit.h"
#include "gpu/primitives/window/window.cuh"

GPUF_EACH_INTEGER_FORMAT (WINDOW_SCAN_KERNELS)
GPUF_EACH_INTEGER_FORMAT (WINDOW_LOCAL_KERNEL)
