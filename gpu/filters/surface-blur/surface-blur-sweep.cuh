/* Surface blur of deep data with large windows. A block makes a patch, up to 128 x 128 pixels of
 * one colour, in three parts:
 *
 *   lists  A pixel has three queries (surface-blur-moments.h), each for the moments of the
 *          neighbours below a limit: the centre's tone less a span, that tone, and that tone plus a
 *          span. Neighbours and queries are listed from dark to light (surface-blur-lists.cuh).
 *   cores  One pass over both lists answers each query, for the core of its pixel's group
 *          (surface-blur-cores.cuh). Moments are integers, so neither the order in which threads
 *          add them nor the tile changes a result.
 *   rims   The rest of each window is added neighbour by neighbour (surface-blur-rims.cuh).
 *
 * The lists wait for global memory, the cores for shared memory and barriers, and the rims for
 * arithmetic. So one kernel does all three: blocks drift into different parts, and none waits for
 * the slowest of a batch.
 */

#pragma once

#include "gpu/filters/surface-blur/surface-blur-cores.cuh"
#include "gpu/filters/surface-blur/surface-blur-rims.cuh"
#include "gpu/filters/surface-blur/surface-blur-slots.cuh"

/* A block's shared memory. */
template <bool kAlpha>
struct Sweep
{
  unsigned slot;

  union
  {
    Listing       listing;
    Visit<kAlpha> visit;
  };
};

static GPUF_DEVICE Work
lay_out_work (const GpufSurfaceSweepArgs &args, const Patch &patch, size_t slot)
{
  Work work;

  work.patch     = patch;
  work.radius    = args.patches.blur.radius;
  work.span      = args.patches.blur.span;
  work.width     = (patch.columns - 2) * kGroup + 2 * work.radius + 2;
  work.height    = (patch.rows - 2) * kGroup + 2 * work.radius + 2;
  work.depth     = choose_depth (work.width * work.height);
  work.buckets   = args.answers + slot * args.slot_answers;
  work.neighbors = args.neighbors + slot * args.slot_neighbors;
  work.queries   = (uint2 *) args.queries + slot * args.slot_pixels * kLimits;
  work.places    = args.places + slot * args.slot_pixels;
  work.ranges    = args.ranges + slot * GPUF_SURFACE_MAX_STEPS;

  return work;
}

template <bool kAlpha>
static GPUF_DEVICE void
sweep_cores (Sweep<kAlpha> &sweep, const Work &work, Words<kAlpha> *answers)
{
  const Lists lists = make_lists<kAlpha> (sweep.listing, work);

  if (lists.n_neighbors > 0)
    answer_queries (sweep.visit, work, lists, answers);
  else
    for (uint32_t i = threadIdx.x; i < lists.n_queries; i += GPUF_BLOCK)
      answers[i] = {};
}

/* Adds each pixel's core to its rim. */
template <bool kAlpha>
static GPUF_DEVICE void
put_results (const GpufSurfaceArgs &blur, const Work &work, const Words<kAlpha> *answers,
             const GpufSurfaceSums *rims)
{
  const Patch &patch = work.patch;

  for_each_pixel<true> (work, [&] (int x, int y, float centre, uint64_t places) {
    const GpufSurfaceSums rim = rims[y * patch.columns * kGroup + x];
    Words<kAlpha>         below[kLimits];

    GPUF_UNROLL
    for (int limit = 0; limit < kLimits; limit++)
      below[limit] = answers[(uint16_t) (places >> kPlaceBits * limit)];

    const GpufSurfaceSums core = get_sums (below, centre, blur.span);

    x += patch.x;
    y += patch.y;
    if (x >= 0 && x < blur.tile.dst.width && y >= 0 && y < blur.tile.dst.height)
      put_result (blur, x, y, patch.color, { rim.weight + core.weight, rim.pull + core.pull });
  });
}

template <bool kAlpha>
static GPUF_DEVICE void
sweep_patch (const GpufSurfaceSweepArgs &args, unsigned item)
{
  __shared__ Sweep<kAlpha> sweep;

  const GpufSurfaceArgs &blur    = args.patches.blur;
  const size_t           slot    = take_slot (args, sweep.slot);
  const Patch            patch   = find_patch (args.patches, item);
  Words<kAlpha>         *answers = (Words<kAlpha> *) (args.answers + slot * args.slot_answers);
  GpufSurfaceSums       *rims    = (GpufSurfaceSums *) args.rims + slot * args.slot_pixels;

  /* Blocks that start together should not be in the same part, so half begin with the rims. */
#pragma unroll 1
  for (int part = 0; part < 2; part++)
    if (part == __popc (item) % 2)
      sum_rims<kAlpha> (patch, blur, rims);
    else
      sweep_cores (sweep, lay_out_work (args, patch, slot), answers);
  __syncthreads ();

  put_results (blur, lay_out_work (args, patch, slot), answers, rims);
  give_slot_back (args, (unsigned) slot);
}
