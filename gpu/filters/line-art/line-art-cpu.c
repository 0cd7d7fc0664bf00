#include "gpu/filters/line-art/line-art.h"

GPUF_PLAIN_CPU (gpuf_line_gather_cpu, GpufLineArgs, GPUF_SPECIALIZE, gpuf_line_gather)
GPUF_PLAIN_CPU (gpuf_line_differ_cpu, GpufLineArgs, GPUF_SPECIALIZE_NONE, gpuf_line_differ)
GPUF_PLAIN_CPU (gpuf_line_comb_cpu, GpufLineArgs, GPUF_SPECIALIZE_NONE, gpuf_line_comb)
GPUF_PLAIN_CPU (gpuf_line_finish_cpu, GpufLineArgs, GPUF_SPECIALIZE, gpuf_line_finish)
