#include "gpu/device/kernel.cuh"
#include "gpu/primitives/transpose-layout.h"

static GPUF_DEVICE void
transpose_square (const GpufTransposeArgs &args, unsigned item)
{
  constexpr int kSide = GPUF_TRANSPOSE_SIDE;

  __shared__ float square[kSide][kSide + 1];

  const unsigned across = (unsigned) gpuf_div_up (args.in.width, kSide);
  const int      x      = (int) (item % across) * kSide;
  const int      y      = (int) (item / across) * kSide;
  const int      lane   = gpuf_lane ();
  const int      warp   = (int) threadIdx.x / GPUF_WARP;

  /* Beyond the planes it repeats their edge, which keeps the loads free of branches. */
  for (int plane = 0; plane < args.planes; plane++)
    {
      GPUF_UNROLL
      for (int step = 0; step < kSide; step += GPUF_BLOCK / GPUF_WARP)
        square[warp + step][lane] =
            __ldg (gpuf_locate (&args.in, plane, gpuf_min (x + lane, args.in.width - 1),
                                gpuf_min (y + warp + step, args.in.height - 1)));
      __syncthreads ();

      GPUF_UNROLL
      for (int step = 0; step < kSide; step += GPUF_BLOCK / GPUF_WARP)
        if (y + lane < args.in.height && x + warp + step < args.in.width)
          *gpuf_locate (&args.out, plane, y + lane, x + warp + step) = square[lane][warp + step];
      __syncthreads ();
    }
}

GPUF_KERNEL (squares, GpufTransposeArgs, GPUF_BLOCK, 1, transpose_square)
