#include "gpu/core/cpu.h"
#include "gpu/filters/canny/hysteresis-words.h"

/* Words have one format. */
#define AS_IT_IS(format, func, ...) func (format, __VA_ARGS__)

GPUF_PLAIN_CPU (gpuf_seed_cpu, GpufHysteresisArgs, AS_IT_IS, gpuf_seed_word)
GPUF_PLAIN_CPU (gpuf_link_cpu, GpufHysteresisArgs, AS_IT_IS, gpuf_link_word)
GPUF_PLAIN_CPU (gpuf_resolve_cpu, GpufHysteresisArgs, AS_IT_IS, gpuf_resolve_word)
