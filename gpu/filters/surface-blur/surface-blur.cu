/* Surface blur: each sample becomes a mean of the square around it, in which a neighbour's weight
 * falls linearly with its difference from the centre. surface-blur.c picks one of three routes:
 *
 *   small windows  planes, taps         a thread for 4 x 4 pixels     surface-blur-taps.cuh
 *   large, 8 bits  histogram            a block for 32 columns        surface-blur-histogram.cuh
 *   large, deeper  planes, sweep        a block for 128 x 128 pixels  surface-blur-sweep.cuh
 *
 * Taps alone visit a window's whole area for each pixel. The other routes share most of that work
 * between pixels whose windows overlap.
 */

#include "gpu/filters/surface-blur/surface-blur-histogram.cuh"
#include "gpu/filters/surface-blur/surface-blur-sweep.cuh"
#include "gpu/filters/surface-blur/surface-blur-taps.cuh"

/* With alpha, the rims need more registers. */
constexpr int kSweepBlocks      = gpuf_blocks_that_fit (4, sizeof (Sweep<false>));
constexpr int kAlphaSweepBlocks = gpuf_blocks_that_fit (3, sizeof (Sweep<true>));
constexpr int kStripBlocks =
    gpuf_blocks_that_fit (4, sizeof (Histograms) + GPUF_BLOCK * sizeof (GpufSurfaceSums));

GPUF_KERNEL (histogram, GpufSurfaceStripArgs, GPUF_BLOCK, kStripBlocks, slide_strip<false>)
GPUF_KERNEL (histogram_alpha, GpufSurfaceStripArgs, GPUF_BLOCK, kStripBlocks, slide_strip<true>)
GPUF_KERNEL (planes, GpufSurfacePatchArgs, 1, 4, fill_planes)
GPUF_KERNEL (taps, GpufSurfacePatchArgs, 1, 2, tap_group<false>)
GPUF_KERNEL (taps_alpha, GpufSurfacePatchArgs, 1, 2, tap_group<true>)
GPUF_KERNEL (queue, GpufSurfaceSweepArgs, 1, 4, clear_queue)
GPUF_KERNEL (sweep, GpufSurfaceSweepArgs, GPUF_BLOCK, kSweepBlocks, sweep_patch<false>)
GPUF_KERNEL (sweep_alpha, GpufSurfaceSweepArgs, GPUF_BLOCK, kAlphaSweepBlocks, sweep_patch<true>)
