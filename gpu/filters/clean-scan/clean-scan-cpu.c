#include "gpu/filters/clean-scan/clean-scan.h"

GPUF_PLAIN_CPU (gpuf_clean_scan_divide_cpu, GpufCleanScanArgs, GPUF_SPECIALIZE,
                gpuf_clean_scan_divide)
