/* Surface blur of 8-bit data, from a histogram of each window.
 *
 * A block slides down a strip of one colour, 32 columns wide. Lane n of every warp works for column
 * n. The 32 windows mostly overlap, so the columns that all of them hold are counted once, in a
 * common histogram, and at most 31 others in each lane's own:
 *
 *   column    0         31             2r        2r + 31
 *   lane 0    [-- own --|--- common ---]
 *   lane 15        [own-|--- common ---|-own]
 *   lane 31             [--- common ---|-- own --]
 *
 * For each row the warps split the bins between them to weigh them, then split the pixels that
 * leave and enter the windows. So a step costs two rows of pixels and the bins within a span, not a
 * window's area. A lane's own bins all lie in its own bank of shared memory, where lanes never
 * collide.
 */

#pragma once

#include "gpu/core/kernel.cuh"
#include "gpu/filters/surface-blur/surface-blur-layout.h"

constexpr int kWarps      = GPUF_BLOCK / GPUF_WARP;
constexpr int kOwnColumns = GPUF_WARP - 1;

/* How many pixels of a row a thread loads for its lane's histogram, and for the common one. */
constexpr int kOwnLoads    = GPUF_WARP / kWarps;
constexpr int kCommonLoads = (2 * GPUF_SURFACE_MAX_RADIUS - kOwnColumns) / GPUF_BLOCK + 1;
constexpr int kLoads       = kOwnLoads + kCommonLoads;

struct Histograms
{
  uint32_t own[GPUF_SURFACE_BINS][GPUF_WARP];
  uint32_t common[GPUF_SURFACE_BINS];
};

/* Where in a row a thread's samples lie, or -1 for a load that it does not need. */
struct Loads
{
  int offset[kLoads];
  int to_alpha;
};

/* With alpha, a pixel counts as many times as its alpha says. */
struct Pixels
{
  uint32_t bin[kLoads];
  uint32_t count[kLoads];
};

static GPUF_DEVICE Loads
choose_loads (const GpufSurfaceArgs &blur, int first_column, int color)
{
  const int channels = blur.tile.src.format.channels;
  const int side     = 2 * blur.radius + 1;
  const int n_own    = gpuf_min (side, kOwnColumns);
  Loads     loads;

  GPUF_UNROLL
  for (int i = 0; i < kLoads; i++)
    {
      const bool own = i < kOwnLoads;
      const int  nth = own ? i * kWarps + (int) threadIdx.x / GPUF_WARP
                           : (i - kOwnLoads) * GPUF_BLOCK + (int) threadIdx.x;
      int        x   = nth + (own ? gpuf_lane () : kOwnColumns);

      /* A lane's own columns skip over the common ones. */
      if (own && x >= kOwnColumns)
        x += side - n_own;

      loads.offset[i] =
          nth < (own ? n_own : side - n_own)
              ? gpuf_source_column (&blur.tile, first_column - blur.radius + x) * channels + color
              : -1;
    }

  loads.to_alpha = channels - 1 - color;
  return loads;
}

template <bool kAlpha>
static GPUF_DEVICE Pixels
load_pixels (const Loads &loads, const uint8_t *row)
{
  Pixels pixels = {};

  GPUF_UNROLL
  for (int i = 0; i < kLoads; i++)
    if (loads.offset[i] >= 0)
      {
        const uint8_t *sample = row + (unsigned) loads.offset[i];

        pixels.bin[i]   = __ldg (sample);
        pixels.count[i] = kAlpha ? __ldg (sample + loads.to_alpha) : 1;
      }

  return pixels;
}

/* The sign is 1 for a row that enters the windows, and -1 for one that leaves. */
template <bool kAlpha>
static GPUF_DEVICE void
count_pixels (Histograms &histograms, const Loads &loads, const Pixels &pixels, int sign)
{
  GPUF_UNROLL
  for (int i = 0; i < kLoads; i++)
    if (loads.offset[i] >= 0)
      atomicAdd (i < kOwnLoads ? &histograms.own[pixels.bin[i]][gpuf_lane ()]
                               : &histograms.common[pixels.bin[i]],
                 (uint32_t) sign * (kAlpha ? pixels.count[i] : 1));
}

/* Sums this warp's share of the bins that lie within `extent` of the centre. */
static GPUF_DEVICE GpufSurfaceSums
weigh_bins (const Histograms &histograms, const GpufSurfaceArgs &blur, int centre, int extent)
{
  const int       first      = gpuf_max (centre - extent, 0) + (int) threadIdx.x / GPUF_WARP;
  const int       last       = gpuf_min (centre + extent, GPUF_SURFACE_BINS - 1);
  float           difference = (float) (first - centre) * blur.scale;
  GpufSurfaceSums sums       = {};

#pragma unroll 2
  for (int bin = first; bin <= last; bin += kWarps)
    {
      const uint32_t count  = histograms.own[bin][gpuf_lane ()] + histograms.common[bin];
      const float    weight = (blur.span - fabsf (difference)) * (float) count;

      sums.weight += weight;
      sums.pull = fmaf (weight, difference, sums.pull);
      difference += kWarps * blur.scale;
    }

  return sums;
}

template <bool kAlpha>
static GPUF_DEVICE void
slide_strip (const GpufSurfaceStripArgs &args, unsigned item)
{
  __shared__ Histograms      histograms;
  __shared__ GpufSurfaceSums shares[kWarps][GPUF_WARP];

  const GpufSurfaceArgs &blur     = args.blur;
  const GpufTile        &tile     = blur.tile;
  const int              channels = tile.src.format.channels;
  const unsigned         colors   = (unsigned) gpuf_colors (channels);
  const unsigned         across   = (unsigned) gpuf_div_up (tile.dst.width, GPUF_WARP);
  const int              color    = (int) (item % colors);
  const int              left     = (int) (item / colors % across) * GPUF_WARP;
  const int              top      = (int) (item / colors / across) * args.rows;
  const int              bottom   = gpuf_min (top + args.rows, tile.dst.height);
  const int              x        = gpuf_min (left + gpuf_lane (), tile.dst.width - 1);
  const int              warp     = (int) threadIdx.x / GPUF_WARP;
  const int              extent   = (int) gpuf_surface_divide (blur.span, blur.scale);
  const Loads            loads    = choose_loads (blur, left, color);
  const uint8_t         *original = gpuf_pixel (&tile.src, tile.x + x, tile.y + top) + color;
  uint8_t               *result   = gpuf_pixel (&tile.dst, x, top) + color;

  for (int bin = warp; bin < GPUF_SURFACE_BINS; bin += kWarps)
    histograms.own[bin][gpuf_lane ()] = 0;
  histograms.common[threadIdx.x] = 0;
  __syncthreads ();

  for (int y = top - blur.radius; y <= top + blur.radius; y++)
    count_pixels<kAlpha> (histograms, loads,
                          load_pixels<kAlpha> (loads, gpuf_source_row (&tile, y)), 1);

  for (int y = top; y < bottom; y++, original += tile.src.stride, result += tile.dst.stride)
    {
      const int    centre  = __ldg (original);
      const Pixels leaving = load_pixels<kAlpha> (loads, gpuf_source_row (&tile, y - blur.radius));
      const Pixels entering =
          load_pixels<kAlpha> (loads, gpuf_source_row (&tile, y + blur.radius + 1));

      __syncthreads ();
      shares[warp][gpuf_lane ()] = weigh_bins (histograms, blur, centre, extent);
      __syncthreads ();

      count_pixels<kAlpha> (histograms, loads, leaving, -1);
      count_pixels<kAlpha> (histograms, loads, entering, 1);

      /* The last warp adds up the shares, as it has the fewest pixels to count. */
      if (warp == kWarps - 1 && x == left + gpuf_lane ())
        {
          GpufSurfaceSums sums = {};

          GPUF_UNROLL
          for (int i = 0; i < kWarps; i++)
            {
              const GpufSurfaceSums share = shares[i][gpuf_lane ()];

              sums.weight += share.weight;
              sums.pull += share.pull;
            }

          gpuf_put_sample (GPUF_TYPE_U8, result, 0,
                           gpuf_surface_result (&blur, (float) centre, sums));
          if (kAlpha && color == 0)
            result[loads.to_alpha] = original[loads.to_alpha];
        }
    }
}
