/* The two Kinds of cell that window filters give to slide.cuh, which divides the work: means alone,
 * or means with variances. A cell sums up some rows of floats, and two cells merge into one, so
 * that overlapping windows can share their parts.
 */

#pragma once

#include "gpu/primitives/passes/slide.cuh"
#include "gpu/primitives/window/window-maths.h"

/* Each pass scales what it loads, so that its sums are means and stay in range. */
template <int kValues>
struct WindowSums
{
  static constexpr int kFields = kValues;

  struct Cell
  {
    float fields[kFields];
  };

  float per_side;

  static GPUF_DEVICE Cell merge (Cell a, Cell b, float)
  {
    GPUF_UNROLL
    for (int k = 0; k < kValues; k++)
      a.fields[k] += b.fields[k];
    return a;
  }

  GPUF_DEVICE Cell scale (Cell values) const
  {
    GPUF_UNROLL
    for (int k = 0; k < kValues; k++)
      values.fields[k] *= per_side;
    return values;
  }

  GPUF_DEVICE Cell turn (Cell means) const
  {
    return scale (means);
  }

  static GPUF_DEVICE GpufMoments get (Cell cell, int k)
  {
    return { cell.fields[k], 0.0f };
  }
};

/* Means, then variances. Chan's formula merges them without a subtraction that could cancel. */
template <int kValues>
struct WindowMoments
{
  static constexpr int kFields = 2 * kValues;

  struct Cell
  {
    float fields[kFields];
  };

  float per_side;

  static GPUF_DEVICE Cell merge (Cell a, Cell b, float share)
  {
    GPUF_UNROLL
    for (int k = 0; k < kValues; k++)
      {
        const float gap = b.fields[k] - a.fields[k];

        a.fields[k] += share * gap;
        a.fields[kValues + k] = (1.0f - share) * (a.fields[kValues + k] + share * gap * gap) +
                                share * b.fields[kValues + k];
      }
    return a;
  }

  static GPUF_DEVICE Cell scale (Cell values)
  {
    return values;
  }

  static GPUF_DEVICE Cell turn (Cell moments)
  {
    return moments;
  }

  /* A window that holds an infinity has a variance of NaN, whatever the order of merging. */
  static GPUF_DEVICE GpufMoments get (Cell cell, int k)
  {
    return { cell.fields[k], fabsf (cell.fields[k]) < INFINITY ? cell.fields[kValues + k] : NAN };
  }
};

template <int kChannels, bool kMoments, bool kVariances>
using WindowKind =
    typename GpufChoose<kVariances, WindowMoments<GPUF_WINDOW_VALUES (kMoments, kChannels)>,
                        WindowSums<GPUF_WINDOW_VALUES (kMoments, kChannels)>>::Type;

/* As many blocks on a multiprocessor as leave each thread enough registers. */
template <class Kind>
constexpr int kWindowSlideBlocks = gpuf_blocks_that_fit (Kind::kFields <= 3   ? 4
                                                         : Kind::kFields == 4 ? 3
                                                                              : 2,
                                                         sizeof (GpufSlideResults<Kind>));

#define WINDOW_SLIDE_BLOCKS(channels, moments, variances)                                          \
  (kWindowSlideBlocks<WindowKind<channels, moments, variances>>)
