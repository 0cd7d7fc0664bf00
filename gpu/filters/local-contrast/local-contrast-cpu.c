#include "gpu/filters/local-contrast/local-contrast.h"

GPUF_PLAIN_CPU (gpuf_contrast_read_cpu, GpufContrastArgs, GPUF_SPECIALIZE, gpuf_contrast_read)
GPUF_PLAIN_CPU (gpuf_contrast_gather_cpu, GpufContrastArgs, GPUF_SPECIALIZE_NONE,
                gpuf_contrast_gather)
GPUF_PLAIN_CPU (gpuf_contrast_fine_cpu, GpufContrastArgs, GPUF_SPECIALIZE_NONE, gpuf_contrast_fine)
GPUF_PLAIN_CPU (gpuf_contrast_finish_cpu, GpufContrastArgs, GPUF_SPECIALIZE, gpuf_contrast_finish)
