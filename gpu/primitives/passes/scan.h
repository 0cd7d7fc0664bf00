#pragma once

#include "gpu/core/step.h"
#include "gpu/primitives/passes/scan-layout.h"

/* Sums from at least `lead` pixels above and left of an image, with a module's kernels "totals"
 * and "sums" (see scan.cuh). The step names the module, the format, the arguments, of which scan is
 * a part, and the cost of one row.
 */
void gpuf_scan (GpufRun *run, GpufStep step, GpufScan *scan, const GpufImage *image, gint lead,
                gint pixels_per_thread, gint terms, gboolean real);
