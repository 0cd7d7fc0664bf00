/* Local contrast, by the plain driver. A thread of `gather` takes a whole cell, and keeps the sums
 * of all its tones in registers, so each pixel is read once. The others take a pixel each.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/local-contrast/local-contrast.h"

#define WITH_PIXELS(type, channels)                                                                \
  GPUF_PLAIN_KERNEL (read, type, channels, GpufContrastArgs, gpuf_contrast_read)                   \
  GPUF_PLAIN_KERNEL (finish, type, channels, GpufContrastArgs, gpuf_contrast_finish)

GPUF_EACH_FORMAT (WITH_PIXELS)
GPUF_PLAIN_KERNEL (gather, FLOAT, 1, GpufContrastArgs, gpuf_contrast_gather)
GPUF_PLAIN_KERNEL (fine, FLOAT, 1, GpufContrastArgs, gpuf_contrast_fine)
