#include "gpu/filters/surface-blur/surface-blur-histogram.cuh"
#include "gpu/filters/surface-blur/surface-blur-sweep.cuh"
#include "gpu/filters/surface-blur/surface-blur-taps.cuh"

GPUF_KERNEL (histogram, GpufSurfaceStripArgs, GPUF_BLOCK, 4, slide_strip<false>)
GPUF_KERNEL (histogram_alpha, GpufSurfaceStripArgs, GPUF_BLOCK, 4, slide_strip<true>)
GPUF_KERNEL (planes, GpufSurfacePatchArgs, 1, 4, fill_planes)
GPUF_KERNEL (taps, GpufSurfacePatchArgs, 1, 2, tap_group<false>)
GPUF_KERNEL (taps_alpha, GpufSurfacePatchArgs, 1, 2, tap_group<true>)
GPUF_KERNEL (sweep, GpufSurfacePatchArgs, GPUF_BLOCK, 4, sweep_patch)
