/* The steps around the network, a thread to a pixel. Its own layers are in convolution.cu. */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/denoise-photo/denoise-photo.h"

#define STEPS(type, channels)                                                                      \
  GPUF_PLAIN_KERNEL (show, type, channels, GpufPhotoArgs, gpuf_photo_show)                         \
  GPUF_PLAIN_KERNEL (correct, type, channels, GpufPhotoArgs, gpuf_photo_correct)                   \
  GPUF_PLAIN_KERNEL (blend, type, channels, GpufPhotoBlendArgs, gpuf_photo_blend)

GPUF_EACH_FORMAT (STEPS)
