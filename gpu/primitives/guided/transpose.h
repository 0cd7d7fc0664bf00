#pragma once

#include "gpu/core/cpu.h"
#include "gpu/primitives/pixels/float-planes.h"

/* Swaps the rows and columns of each plane. */
GPUF_CPU_DECLARE (gpuf_transpose_cpu,
                  (GpufRun * run, const GpufImage *in, const GpufImage *out, gint planes));
