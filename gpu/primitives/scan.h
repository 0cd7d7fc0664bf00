#pragma once

#include "gpu/device/cuda.h"
#include "gpu/primitives/scan-layout.h"

/* Sums from at least `lead` pixels above and left of an image, with a module's kernels "totals"
 * and "sums" (see scan.cuh). The step names the module, the format, the arguments, of which scan is
 * a part, and the cost of one row.
 */
void gpuf_scan (GpufRun *run, GpufCudaStep step, GpufScan *scan, const GpufImage *image, gint lead,
                gint pixels_per_thread, gint terms, gboolean real);
