#include "gpu/filters/dehaze/dehaze.h"

GPUF_PLAIN_CPU (gpuf_dehaze_gather_cpu, GpufDehazeArgs, GPUF_SPECIALIZE, gpuf_dehaze_gather)
GPUF_PLAIN_CPU (gpuf_dehaze_judge_cpu, GpufDehazeArgs, GPUF_SPECIALIZE_NONE, gpuf_dehaze_judge)
GPUF_PLAIN_CPU (gpuf_dehaze_finish_cpu, GpufDehazeArgs, GPUF_SPECIALIZE, gpuf_dehaze_finish)
