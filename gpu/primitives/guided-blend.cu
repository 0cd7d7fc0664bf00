#include "gpu/primitives/guided-blend.h"
#include "gpu/primitives/window.cuh"

GPUF_EACH_INTEGER_FORMAT (WINDOW_SCAN_KERNELS)
GPUF_EACH_INTEGER_FORMAT (WINDOW_LOCAL_KERNEL)
