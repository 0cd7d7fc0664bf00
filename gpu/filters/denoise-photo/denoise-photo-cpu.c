#include "gpu/filters/denoise-photo/denoise-photo.h"

GPUF_PLAIN_CPU (gpuf_photo_show_cpu, GpufPhotoArgs, GPUF_SPECIALIZE, gpuf_photo_show)
GPUF_PLAIN_CPU (gpuf_photo_correct_cpu, GpufPhotoArgs, GPUF_SPECIALIZE, gpuf_photo_correct)
GPUF_PLAIN_CPU (gpuf_photo_blend_cpu, GpufPhotoBlendArgs, GPUF_SPECIALIZE, gpuf_photo_blend)
