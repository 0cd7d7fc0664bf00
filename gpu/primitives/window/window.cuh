/* The kernels of the window filter that WINDOW_FILTER describes (see window-maths.h). Each finds
 * the sums over the square around every pixel, and hands them to the filter. window.c chooses among
 * them:
 *
 *   totals, sums   Integers, at any radius: the prefix sum of scan.cuh, with a warp to a tile and
 *                  four columns to a lane. A pixel takes four loads a pass, however big its window.
 *   local          Integers, at a small radius: the same sum, but each warp starts afresh a
 *                  window's width before its own tile. That repeats a margin, and saves the
 *                  passes that carry sums between tiles.
 *   direct         Floats, at a small radius: tap by tap in one pass, by separable.cuh.
 *   pixels, means, variances
 *                  Other floats: the second pass of slide.cuh, after that of window.cu.
 */

#pragma once

#include "gpu/core/quad.cuh"
#include "gpu/primitives/passes/scan.cuh"
#include "gpu/primitives/passes/separable.cuh"
#include "gpu/primitives/window/window-cells.cuh"
#include "gpu/primitives/window/window-terms.h"

/* The Signal (see scan.cuh) whose two-dimensional prefix sum is the window's sum. For a pixel, it
 * is the terms at four places around the window w, with these signs:
 *
 *              leaving       entering
 *     above       +    .   .   -
 *                 .    w   w   w
 *                 .    w   w   w
 *     below       -    w   w   +
 *
 * Pixels from before the start of the sum were never added, so they are not subtracted.
 */
template <GpufType kType, int kChannels>
struct WindowSignal
{
  static constexpr int kPixels     = 4;
  static constexpr int kRowsAtOnce = 1;
  static constexpr int kTerms      = WINDOW_TERMS (kChannels);

  typedef GpufQuad<WINDOW_SRC_TYPE (kType), kChannels> Quad;
  typedef uint64_t                                     Sum;
  typedef
      typename GpufChoose<WINDOW_TERM_BITS (kType, kChannels) <= 16, uint32_t, uint64_t>::Type Row;

  /* As many blocks on a multiprocessor as leave each thread enough registers. */
  static constexpr int kBytes       = kTerms * (int) sizeof (Row);
  static constexpr int kBlocks      = kBytes <= 8 ? 4 : kBytes <= 16 ? 3 : kBytes <= 32 ? 2 : 1;
  static constexpr int kFinalBlocks = kBytes <= 8 ? 3 : kBytes <= 32 ? 2 : 1;

  const WindowArgs     &args;
  const GpufTile       &tile;
  const int             x;
  const int             first_leaving_pixel;
  const int             first_leaving_row;
  const GpufQuadColumns entering;
  const GpufQuadColumns leaving;

  GPUF_DEVICE
  WindowSignal (const WindowArgs &all, int first, int start_x, int start_y)
      : args (all), tile (all.window.tile), x (first),
        first_leaving_pixel (start_x + 2 * all.window.radius + 1 - first),
        first_leaving_row (start_y + 2 * all.window.radius + 1),
        entering (tile.x + x + all.window.radius, tile.src.width, tile.border),
        leaving (tile.x + x - all.window.radius - 1, tile.src.width, tile.border)
  {
  }

  GPUF_DEVICE
  WindowSignal (const WindowArgs &all, int first)
      : WindowSignal (all, first, all.window.scan.x, all.window.scan.y)
  {
  }

  template <bool kSubtract>
  static GPUF_DEVICE void add_pixel (const Quad &quad, int i, bool counts, Row *terms)
  {
    uint32_t pixel[4];

    quad.get_pixel (i, pixel);

    /* Alpha is a factor of every term, so scaling it by 1, -1 or 0 adds, subtracts or skips all. */
    if (WINDOW_WEIGHTED && gpuf_has_alpha (kChannels) && sizeof (Row) == 4)
      {
        pixel[kChannels - 1] *= counts ? (kSubtract ? UINT32_MAX : 1) : 0;

        GPUF_UNROLL
        for (int k = 0; k < kTerms; k++)
          terms[k] += (Row) WINDOW_TERM (gpuf_format (kType, kChannels), pixel, k);
        return;
      }

    GPUF_UNROLL
    for (int k = 0; k < kTerms; k++)
      {
        const Row term = (Row) WINDOW_TERM (gpuf_format (kType, kChannels), pixel, k);

        if (counts)
          terms[k] += kSubtract ? 0 - term : term;
      }
  }

  template <bool kSubtract>
  GPUF_DEVICE void add_row (const Quad &right, const Quad &left,
                            Row (&terms)[kPixels][kTerms]) const
  {
    GPUF_UNROLL
    for (int i = 0; i < kPixels; i++)
      {
        add_pixel<kSubtract> (right, i, true, terms[i]);
        add_pixel<! kSubtract> (left, i, i >= first_leaving_pixel, terms[i]);
      }
  }

  GPUF_DEVICE void add (int y, Row (&terms)[kPixels][kTerms]) const
  {
    const uint8_t *below = gpuf_source_row (&tile, y + args.window.radius);
    const uint8_t *above = gpuf_source_row (&tile, y - args.window.radius - 1);

    if (y < first_leaving_row)
      {
        add_row<false> (Quad (below, entering), Quad (below, leaving), terms);
        return;
      }

    const Quad corners[] = { Quad (below, entering), Quad (below, leaving), Quad (above, entering),
                             Quad (above, leaving) };

    add_row<false> (corners[0], corners[1], terms);
    add_row<true> (corners[2], corners[3], terms);
  }

  template <class Total>
  GPUF_DEVICE void finish (int y, const Total (&sums)[kPixels][kTerms]) const
  {
    const uint8_t *row = gpuf_row (&args.window.originals, tile.y + y);
    GpufQuad<WINDOW_DST_TYPE (kType), kChannels> quad;

    GPUF_UNROLL
    for (int i = 0; i < kPixels; i++)
      {
        const int column = gpuf_min (tile.x + x + i, tile.src.width - 1);
        uint64_t  own[kTerms];
        uint32_t  result[4];

        GPUF_UNROLL
        for (int k = 0; k < kTerms; k++)
          own[k] = sums[i][k];

        WINDOW_FINISH (gpuf_format (kType, kChannels), sizeof (Total) == 8, &args, own,
                       row + column * GpufQuad<kType, kChannels>::kPixelSize, result);
        quad.set_pixel (i, result);
      }

    quad.store (tile.dst, x, y);
  }
};

template <GpufType kType, int kChannels, bool kFinal>
static GPUF_DEVICE void
window_scan (const WindowArgs &args, unsigned item)
{
  gpuf_scan_tile<WindowSignal<kType, kChannels>, kFinal> (args, args.window.scan, item);
}

/* A lane keeps running sums down its four columns, and the warp sums those along each row. */
template <GpufType kType, int kChannels>
static GPUF_DEVICE void
window_local (const WindowArgs &args, unsigned item)
{
  typedef WindowSignal<kType, kChannels> Signal;
  typedef typename Signal::Row           Row;

  const GpufImage &dst     = args.window.tile.dst;
  const int        radius  = args.window.radius;
  const int        width   = gpuf_window_local_width (radius);
  const int        height  = gpuf_window_local_height (radius);
  const unsigned   strips  = (unsigned) gpuf_div_up (dst.width, width);
  const int        left    = (int) (item % strips) * width;
  const int        top     = (int) (item / strips) * height;
  const int        bottom  = gpuf_min (top + height, dst.height);
  const int        start_x = left + width - 4 * GPUF_WARP;
  const int        x       = start_x + 4 * gpuf_lane ();
  const Signal     signal (args, x, start_x, top - 2 * radius);

  Row columns[4][Signal::kTerms] = {};

  for (int y = top - 2 * radius; y < bottom; y++)
    {
      Row sums[4][Signal::kTerms];

      signal.add (y, columns);
      if (y < top)
        continue;

      memcpy (sums, columns, sizeof sums);
      gpuf_scan_row (sums);
      if (x >= left && x < dst.width)
        signal.finish (y, sums);
    }
}

#ifdef WINDOW_FINISH_FLOAT
template <int kChannels>
static GPUF_DEVICE void
window_direct (const WindowArgs &args, unsigned item)
{
  const GpufTile &tile = args.window.tile;

  const auto convert = [] (const float *samples, float *values) {
    GPUF_UNROLL
    for (int k = 0; k < kChannels; k++)
      values[k] =
          gpuf_window_float_value (false, false, kChannels, samples[k], samples[kChannels - 1], k);
  };
  const auto weight = [&] (int) { return args.window.per_side; };
  const auto store  = [&] (int x, int y, const float *means) {
    GpufMoments moments[kChannels];
    float       original[4], result[4];

    GPUF_UNROLL
    for (int k = 0; k < kChannels; k++)
      moments[k] = { means[k], 0.0f };

    gpuf_load_floats<GPUF_TYPE_FLOAT, kChannels> (gpuf_row (&tile.src, tile.y + y), tile.x + x,
                                                  original);
    WINDOW_FINISH_FLOAT (kChannels, &args, moments, original, result);
    gpuf_store_floats<kChannels> (gpuf_row (&tile.dst, y), x, result);
  };

  gpuf_convolve<GPUF_TYPE_FLOAT, kChannels, kChannels> (tile, args.window.radius, item, convert,
                                                        weight, store);
}

template <int kChannels, bool kVariances>
static GPUF_DEVICE void
window_floats (const WindowArgs &args, unsigned item)
{
  typedef WindowKind<kChannels, WINDOW_MOMENTS, kVariances> Kind;
  typedef GpufPixel<GPUF_TYPE_FLOAT, kChannels>             Pixel;

  const GpufTile &tile = args.window.tile;

  gpuf_slide_across<Kind> (
      args.window.slide, item,
      [&] (int x, int y) { return ((const Pixel *) gpuf_row (&tile.src, tile.y + y))[tile.x + x]; },
      [&] (int x, int y, typename Kind::Cell cell, Pixel original) {
        GpufMoments moments[4];
        float       result[4];

        GPUF_UNROLL
        for (int k = 0; k < GPUF_WINDOW_VALUES (WINDOW_MOMENTS, kChannels); k++)
          moments[k] = Kind::get (cell, k);

        WINDOW_FINISH_FLOAT (kChannels, &args, moments, original.samples, result);
        gpuf_store_floats<kChannels> (gpuf_row (&tile.dst, y), x, result);
      });
}
#endif

#define WINDOW_SCAN_KERNELS(type, channels)                                                        \
  GPUF_KERNEL (totals_##type##_##channels, WindowArgs, GPUF_WARP,                                  \
               (WindowSignal<GPUF_TYPE_##type, channels>::kBlocks),                                \
               window_scan<GPUF_TYPE_##type, channels, false>)                                     \
  GPUF_KERNEL (sums_##type##_##channels, WindowArgs, GPUF_WARP,                                    \
               (WindowSignal<GPUF_TYPE_##type, channels>::kFinalBlocks),                           \
               window_scan<GPUF_TYPE_##type, channels, true>)

#define WINDOW_FLOAT_KERNEL(name, channels, variances)                                             \
  GPUF_KERNEL (name##_FLOAT_##channels, WindowArgs, GPUF_BLOCK,                                    \
               WINDOW_SLIDE_BLOCKS (channels, WINDOW_MOMENTS, variances),                          \
               window_floats<channels, variances>)

/* For floats in a filter with moments. */
#define WINDOW_MEANS_KERNEL(type, channels)     WINDOW_FLOAT_KERNEL (means, channels, false)
#define WINDOW_VARIANCES_KERNEL(type, channels) WINDOW_FLOAT_KERNEL (variances, channels, true)

/* For a filter without moments. */
#define WINDOW_PIXELS_KERNEL(type, channels) WINDOW_FLOAT_KERNEL (pixels, channels, false)

#define WINDOW_LOCAL_KERNEL(type, channels)                                                        \
  GPUF_KERNEL (local_##type##_##channels, WindowArgs, GPUF_WARP,                                   \
               (WindowSignal<GPUF_TYPE_##type, channels>::kBlocks),                                \
               window_local<GPUF_TYPE_##type, channels>)

#define WINDOW_DIRECT_KERNEL(type, channels)                                                       \
  GPUF_KERNEL (direct_##type##_##channels, WindowArgs, GPUF_BLOCK,                                 \
               gpuf_convolve_blocks (channels), window_direct<channels>)
