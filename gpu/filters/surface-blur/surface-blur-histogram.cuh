/* 8-bit data. A block slides down a strip of one colour, a column to each lane. The part of the
 * windows that all lanes share has one histogram, and the rest of each window has its own.
 */

#pragma once

#include "gpu/core/kernel.cuh"
#include "gpu/filters/surface-blur/surface-blur-layout.h"

constexpr int kWarps      = GPUF_BLOCK / GPUF_WARP;
constexpr int kOwnColumns = GPUF_WARP - 1;

/* Of each row, a thread counts so many pixels into its lane's histogram, and into the common one.
 */
constexpr int kOwnTurns    = GPUF_WARP / kWarps;
constexpr int kCommonTurns = (2 * GPUF_SURFACE_MAX_RADIUS - kOwnColumns) / GPUF_BLOCK + 1;
constexpr int kTurns       = kOwnTurns + kCommonTurns;

struct Histograms
{
  uint32_t own[GPUF_SURFACE_BINS][GPUF_WARP];
  uint32_t common[GPUF_SURFACE_BINS];
};

/* Where in a row a thread's pixels lie, or -1. */
struct Turns
{
  int offset[kTurns];
  int to_alpha;
};

struct Counted
{
  uint32_t bin[kTurns];
  uint32_t count[kTurns];
};

static GPUF_DEVICE Turns
choose_turns (const GpufSurfaceArgs &blur, int first_column, int color)
{
  const int channels = blur.tile.src.format.channels;
  const int side     = 2 * blur.radius + 1;
  const int n_own    = gpuf_min (side, kOwnColumns);
  Turns     turns;

  GPUF_UNROLL
  for (int i = 0; i < kTurns; i++)
    {
      const bool own = i < kOwnTurns;
      const int  nth = own ? i * kWarps + (int) threadIdx.x / GPUF_WARP
                           : (i - kOwnTurns) * GPUF_BLOCK + (int) threadIdx.x;
      int        x   = nth + (own ? gpuf_lane () : kOwnColumns);

      if (own && x >= kOwnColumns)
        x += side - n_own;

      turns.offset[i] =
          nth < (own ? n_own : side - n_own)
              ? gpuf_source_column (&blur.tile, first_column - blur.radius + x) * channels + color
              : -1;
    }

  turns.to_alpha = channels - 1 - color;
  return turns;
}

template <bool kAlpha>
static GPUF_DEVICE Counted
read_turns (const Turns &turns, const uint8_t *row)
{
  Counted pixels = {};

  GPUF_UNROLL
  for (int i = 0; i < kTurns; i++)
    if (turns.offset[i] >= 0)
      {
        const uint8_t *sample = row + (unsigned) turns.offset[i];

        pixels.bin[i]   = __ldg (sample);
        pixels.count[i] = kAlpha ? __ldg (sample + turns.to_alpha) : 1;
      }

  return pixels;
}

template <bool kAlpha>
static GPUF_DEVICE void
count_turns (Histograms &histograms, const Turns &turns, const Counted &pixels, int sign)
{
  GPUF_UNROLL
  for (int i = 0; i < kTurns; i++)
    if (turns.offset[i] >= 0)
      atomicAdd (i < kOwnTurns ? &histograms.own[pixels.bin[i]][gpuf_lane ()]
                               : &histograms.common[pixels.bin[i]],
                 (uint32_t) sign * (kAlpha ? pixels.count[i] : 1));
}

/* This warp's share of the bins within a span of the centre. */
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
  const Turns            turns    = choose_turns (blur, left, color);
  const uint8_t         *original = gpuf_pixel (&tile.src, tile.x + x, tile.y + top) + color;
  uint8_t               *result   = gpuf_pixel (&tile.dst, x, top) + color;

  for (int bin = warp; bin < GPUF_SURFACE_BINS; bin += kWarps)
    histograms.own[bin][gpuf_lane ()] = 0;
  histograms.common[threadIdx.x] = 0;
  __syncthreads ();

  for (int y = top - blur.radius; y <= top + blur.radius; y++)
    count_turns<kAlpha> (histograms, turns, read_turns<kAlpha> (turns, gpuf_source_row (&tile, y)),
                         1);

  for (int y = top; y < bottom; y++, original += tile.src.stride, result += tile.dst.stride)
    {
      const int     centre  = __ldg (original);
      const Counted leaving = read_turns<kAlpha> (turns, gpuf_source_row (&tile, y - blur.radius));
      const Counted entering =
          read_turns<kAlpha> (turns, gpuf_source_row (&tile, y + blur.radius + 1));

      __syncthreads ();
      shares[warp][gpuf_lane ()] = weigh_bins (histograms, blur, centre, extent);
      __syncthreads ();

      count_turns<kAlpha> (histograms, turns, leaving, -1);
      count_turns<kAlpha> (histograms, turns, entering, 1);

      /* The last warp has the fewest pixels to count. */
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
            result[turns.to_alpha] = original[turns.to_alpha];
        }
    }
}
