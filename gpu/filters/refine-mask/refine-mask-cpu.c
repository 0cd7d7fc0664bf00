#include "gpu/filters/refine-mask/refine-mask.h"

GPUF_PLAIN_CPU (gpuf_refine_gather_cpu, GpufRefineArgs, GPUF_SPECIALIZE, gpuf_refine_gather)
GPUF_PLAIN_CPU (gpuf_refine_judge_cpu, GpufRefineArgs, GPUF_SPECIALIZE_NONE, gpuf_refine_judge)
GPUF_PLAIN_CPU (gpuf_refine_finish_cpu, GpufRefineArgs, GPUF_SPECIALIZE, gpuf_refine_finish)
