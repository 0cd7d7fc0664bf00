/* The division by the light, by the plain driver. The page's map is small, and stays in the cache.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/clean-scan/clean-scan.h"

#define DIVIDE(type, channels)                                                                     \
  GPUF_PLAIN_KERNEL (divide, type, channels, GpufCleanScanArgs, gpuf_clean_scan_divide)

GPUF_EACH_FORMAT (DIVIDE)
