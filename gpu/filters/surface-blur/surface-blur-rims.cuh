/* What a sweep leaves out: the rim of each pixel's window (surface-blur-group.cuh), which is three
 * rows and three columns. A block adds those of a patch neighbour by neighbour, a thread for a
 * group at a time. That is nearly all arithmetic, so each instruction of a tap counts.
 */

#pragma once

#include "gpu/filters/surface-blur/surface-blur-group.cuh"

/* The least float. The build flushes it to zero, except in functions named for subnormals. */
constexpr float kLeast = 0x1p-149f;

/* max (0, most - |difference| kLeast) */
static GPUF_DEVICE float
subnormal_closeness (float most, float difference)
{
#ifdef __CUDA_ARCH__
  asm("{ .reg .f32 d; abs.f32 d, %1; fma.rn.sat.f32 %0, d, 0f80000001, %0; }"
      : "+f"(most)
      : "f"(difference));
  return most;
#else
  return __saturatef (fmaf (fabsf (difference), -kLeast, most));
#endif
}

/* A Tally without alpha, in quanta. A weight is made as a subnormal float, whose bits are also the
 * integer, and one instruction adds two integers.
 */
struct QuantaTally
{
  float    centre;
  uint32_t weight;
  float    pull; /* times kLeast */

  static GPUF_DEVICE QuantaTally start (float centre)
  {
    return { centre * GPUF_SURFACE_QUANTA, 0, 0.0f };
  }

  GPUF_DEVICE void add (float span, float tone, float)
  {
    const float most       = __uint_as_float ((uint32_t) (span * GPUF_SURFACE_QUANTA));
    const float difference = fmaf (tone, GPUF_SURFACE_QUANTA, -centre);
    const float closeness  = subnormal_closeness (most, difference);

    weight += __float_as_uint (closeness);
    pull = gpuf_subnormal_fma (closeness, difference, pull);
  }

  GPUF_DEVICE GpufSurfaceSums get_sums () const
  {
    constexpr float kUnit = 1.0f / GPUF_SURFACE_QUANTA / GPUF_SURFACE_QUANTA / kLeast;

    return { (float) weight * (1.0f / GPUF_SURFACE_QUANTA),
             gpuf_subnormal_fma (pull, kUnit, 0.0f) };
  }
};

static_assert ((kGroup - 1) * (2 * GPUF_SURFACE_MAX_RADIUS + 1) * GPUF_SURFACE_QUANTA < 0x1p32f,
               "The weight of a rim's rows, or of its columns, must fit");

/* Without alpha more blocks run, which leaves no registers for a second turn of a loop. */
template <bool kAlpha>
constexpr int kTurns = kAlpha ? 2 : 1;

/* Row `j` above the core serves the group's rows up to j, and that below the core the others. Their
 * middles are taken together, a pair from each, and loaded a turn ahead.
 */
template <bool kAlpha, class Pixel>
static GPUF_DEVICE void
tap_rows (Group<Pixel> &group, const Patch &patch, const GpufSurfaceArgs &blur, size_t at, int j)
{
  const Range     rows[2]    = { { 0, j }, { j + 1, kGroup - 1 } };
  const float    *from[2]    = { patch.tones + at + j * patch.pitch,
                                 patch.tones + at + (2 * blur.radius + 1 + j) * patch.pitch };
  const ptrdiff_t to_opacity = kAlpha ? patch.opacities - patch.tones : 0;
  Pair            tones[2], opacities[2];

  GPUF_UNROLL
  for (int k = 0; k < 2; k++)
    {
      const Ends t = load_ends (from[k], blur.radius);
      const Ends o = kAlpha ? load_ends (from[k] + to_opacity, blur.radius) : Ends{};

      tap_ends (group, blur.span, t, o, rows[k]);
      tones[k]     = { { t.left[kGroup - 1], t.right[0] } };
      opacities[k] = { { o.left[kGroup - 1], o.right[0] } };
      from[k] += kGroup;
    }

#pragma unroll(kTurns <kAlpha>)
  for (int i = 1; i < blur.radius; i++)
    {
      GPUF_UNROLL
      for (int k = 0; k < 2; k++)
        {
          const Pair t = tones[k], o = opacities[k];

          tones[k]     = load_pair (from[k]);
          opacities[k] = kAlpha ? load_pair (from[k] + to_opacity) : Pair{};
          from[k] += 2;
          group.tap (blur.span, t.of[0], o.of[0], { 0, kGroup - 1 }, rows[k]);
          group.tap (blur.span, t.of[1], o.of[1], { 0, kGroup - 1 }, rows[k]);
        }
    }
}

/* The ends of the rows beside the core. The row after those is loaded, but not used. */
template <bool kAlpha, class Pixel>
static GPUF_DEVICE void
tap_columns (Group<Pixel> &group, const Patch &patch, const GpufSurfaceArgs &blur, size_t at)
{
  const float    *from       = patch.tones + at + (kGroup - 1) * patch.pitch;
  const ptrdiff_t to_opacity = kAlpha ? patch.opacities - patch.tones : 0;
  Ends            tones      = load_ends (from, blur.radius);
  Ends            opacities  = kAlpha ? load_ends (from + to_opacity, blur.radius) : Ends{};

#pragma unroll(kTurns <kAlpha>)
  for (int j = 0; j < 2 * (blur.radius - 1); j++)
    {
      const Ends t = tones, o = opacities;

      from += patch.pitch;
      tones     = load_ends (from, blur.radius);
      opacities = kAlpha ? load_ends (from + to_opacity, blur.radius) : Ends{};
      tap_ends (group, blur.span, t, o, { 0, kGroup - 1 });
    }
}

/* Stores a group's sums, or with kAdd adds them to what is there. */
template <bool kAdd, class Pixel>
static GPUF_DEVICE void
put_sums (const Group<Pixel> &group, GpufSurfaceSums *sums, int width)
{
  GPUF_UNROLL
  for (int i = 0; i < kGroup * kGroup; i += 2)
    {
      float4               &both   = *(float4 *) (sums + i / kGroup * width + i % kGroup);
      const float4          before = kAdd ? both : float4{};
      const GpufSurfaceSums a      = group.pixels[i / kGroup][i % kGroup].get_sums ();
      const GpufSurfaceSums b      = group.pixels[i / kGroup][i % kGroup + 1].get_sums ();

      both = make_float4 (before.x + a.weight, before.y + a.pull, before.z + b.weight,
                          before.w + b.pull);
    }
}

/* Gives the sums of each of the patch's pixels. Rows and columns are apart, so that weights fit. */
template <bool kAlpha>
static GPUF_DEVICE void
sum_rims (const Patch &patch, const GpufSurfaceArgs &blur, GpufSurfaceSums *sums)
{
  typedef typename GpufChoose<kAlpha, Tally<true>, QuantaTally>::Type Pixel;

  const int width = patch.columns * kGroup;
  const int left  = gpuf_lane () * kGroup;

  for (int top = (int) (threadIdx.x / GPUF_WARP) * kGroup;
       top < patch.rows * kGroup && left < width; top += GPUF_BLOCK / GPUF_WARP * kGroup)
    {
      Group<Pixel> group (patch, blur.radius, left, top);

      GPUF_UNROLL
      for (int j = 0; j < kGroup - 1; j++)
        tap_rows<kAlpha> (group, patch, blur, top * patch.pitch + left, j);
      put_sums<false> (group, sums + top * width + left, width);
    }

  for (int top = (int) (threadIdx.x / GPUF_WARP) * kGroup;
       top < patch.rows * kGroup && left < width; top += GPUF_BLOCK / GPUF_WARP * kGroup)
    {
      Group<Pixel> group (patch, blur.radius, left, top);

      tap_columns<kAlpha> (group, patch, blur, top * patch.pitch + left);
      put_sums<true> (group, sums + top * width + left, width);
    }
}
