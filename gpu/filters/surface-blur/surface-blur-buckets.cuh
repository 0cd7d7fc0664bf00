/* Divides a patch's tones into buckets of about equal size, whatever the picture. A block sorts a
 * sample of them, and makes a search tree of every few. Poor dividers make a sweep
 * (surface-blur-sweep.cuh) slower, but not wrong.
 */

#pragma once

#include "gpu/filters/surface-blur/surface-blur-patch.cuh"

constexpr int kMaxDepth         = 11;
constexpr int kMaxBuckets       = 1 << kMaxDepth;
constexpr int kBucketSize       = 64; /* the most on average, until the buckets run out */
constexpr int kSamplesPerBucket = 4;

/* The steps of the R2 low-discrepancy sequence: 2^32 / p and 2^32 / p², where p = 1.3247... is the
 * plastic number. Its points cover a rectangle evenly, and do not follow a pattern in the image.
 */
constexpr uint32_t kR2StepX = 3242174889u;
constexpr uint32_t kR2StepY = 2447445413u;

/* Node n has the children 2n and 2n + 1, so the upper levels, which every search reads, share no
 * bank. Node 0 is above all tones.
 */
struct Dividers
{
  float nodes[kMaxBuckets];
};

/* A comparison, as the sign of a difference, is shifted into a word by one instruction. */
static GPUF_DEVICE uint32_t
append_sign (uint32_t bits, float difference)
{
  return __funnelshift_r (__float_as_uint (difference), bits, 31);
}

/* For the first term of such a difference, since -0 less 0 has a sign. */
static GPUF_DEVICE float
without_negative_zero (float tone)
{
  return tone == 0.0f ? 0.0f : tone;
}

/* A bitonic sort by the whole block. The count is a power of two. */
static GPUF_DEVICE void
sort_samples (float *samples, int count)
{
  for (int run = 2; run <= count; run *= 2)
    for (int gap = run / 2; gap > 0; gap /= 2)
      {
        __syncthreads ();
        for (int pair = (int) threadIdx.x; pair < count / 2; pair += GPUF_BLOCK)
          {
            const int   i = 2 * pair - (pair & (gap - 1));
            const float a = samples[i], b = samples[i + gap];

            samples[i]       = i & run ? fmaxf (a, b) : fminf (a, b);
            samples[i + gap] = i & run ? fminf (a, b) : fmaxf (a, b);
          }
      }
  __syncthreads ();
}

/* One coordinate of the sequence's point i, from 0 to size - 1. */
static GPUF_DEVICE int
r2_coordinate (uint32_t i, uint32_t step, int size)
{
  return (int) ((i * step >> 16) * size >> 16);
}

/* There are 2^depth buckets. */
static GPUF_DEVICE int
choose_depth (int n_tones)
{
  int depth = 1;

  while (depth < kMaxDepth && kBucketSize << depth < n_tones)
    depth++;

  return depth;
}

/* By the whole block, for the patch's cores, which cover width x height tones. */
static GPUF_DEVICE void
choose_dividers (Dividers &dividers, float *samples, const Patch &patch, int width, int height,
                 int depth)
{
  const int n_samples = kSamplesPerBucket << depth;

  for (uint32_t i = threadIdx.x; i < (uint32_t) n_samples; i += GPUF_BLOCK)
    samples[i] = get_tone (patch, kGroup - 1 + r2_coordinate (i, kR2StepX, width),
                           kGroup - 1 + r2_coordinate (i, kR2StepY, height));
  sort_samples (samples, n_samples);

#pragma unroll 1
  for (int level = 0; level < depth; level++)
    for (int i = (int) threadIdx.x; i < 1 << level; i += GPUF_BLOCK)
      dividers.nodes[(1 << level) + i] =
          without_negative_zero (samples[(2 * i + 1) * n_samples >> (level + 1)]);
  if (threadIdx.x == 0)
    dividers.nodes[0] = INFINITY;
  __syncthreads ();
}

/* Leaf 2^depth + b is bucket b, which holds the tones that have b dividers below them. */
template <int kCount>
static GPUF_DEVICE void
find_leaves (const Dividers &dividers, int depth, const float (&tones)[kCount],
             uint32_t (&nodes)[kCount])
{
  GPUF_UNROLL
  for (int i = 0; i < kCount; i++)
    nodes[i] = 1;

#pragma unroll 2
  for (int level = 0; level < depth; level++)
    {
      GPUF_UNROLL
      for (int i = 0; i < kCount; i++)
        nodes[i] = append_sign (nodes[i], dividers.nodes[nodes[i]] - tones[i]);
    }
}

/* The divider above a leaf is where the way to it last went left. */
static GPUF_DEVICE float
get_upper_divider (const Dividers &dividers, uint32_t leaf)
{
  return dividers.nodes[leaf >> __popc (leaf ^ (leaf + 1))];
}
