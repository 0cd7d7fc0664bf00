/* Holds a result against the oracle, which is too slow to be asked about every pixel. */

#pragma once

#include "tests/bench/bench.h"

/* Checks patches of what the bench's resident layer last made, from the region's corners and its
 * middle. A filter that depends on the whole layer is checked in full, or, when that would take
 * too long, run again on an excerpt. Fills the corner unless it is NULL.
 */
gboolean bench_check (const Bench *bench, const BenchCase *subject, const GpufRect *region,
                      BenchEffort effort, BenchCorner *corner, GError **error);
