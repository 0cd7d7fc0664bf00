#include "gpu/gpuf-filter.h"

#define FILTERS(X)                                                                                 \
  X (bilateral)                                                                                    \
  X (box_blur)                                                                                     \
  X (sobel)                                                                                        \
  X (canny)                                                                                        \
  X (integral_image)                                                                               \
  X (local_statistics)                                                                             \
  X (adaptive_threshold)                                                                           \
  X (gaussian_blur)                                                                                \
  X (unsharp_mask)                                                                                 \
  X (surface_blur)                                                                                 \
  X (guided)                                                                                       \
  X (median)                                                                                       \
  X (denoise)                                                                                      \
  X (clean_scan)

#define DECLARE(name)  extern const GpufFilter gpuf_##name##_filter;
#define POINT_TO(name) &gpuf_##name##_filter,

FILTERS (DECLARE)

const GpufFilter *const gpuf_filters[] = { FILTERS (POINT_TO) NULL };
