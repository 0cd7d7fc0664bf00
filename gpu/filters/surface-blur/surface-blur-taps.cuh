/* Surface blur with small windows, neighbour by neighbour. A thread makes a group of pixels
 * (surface-blur-group.cuh), and goes along each row of the square that their windows cover.
 */

#pragma once

#include "gpu/filters/surface-blur/surface-blur-group.cuh"

/* The middle of a row serves all of the group's columns. Its length is even. */
template <bool kAlpha>
static GPUF_DEVICE void
tap_row (Group<Tally<kAlpha>> &group, const Patch &patch, const GpufSurfaceArgs &blur, size_t at,
         Range rows)
{
  const Ends tones     = load_ends (patch.tones + at, blur.radius);
  const Ends opacities = kAlpha ? load_ends (patch.opacities + at, blur.radius) : Ends{};
  float      tone = tones.left[kGroup - 1], opacity = opacities.left[kGroup - 1];

  tap_ends (group, blur.span, tones, opacities, rows);

#pragma unroll 2
  for (int i = kGroup; i <= 2 * blur.radius; i += 2)
    {
      const Pair next_tones     = load_pair (patch.tones + at + i);
      const Pair next_opacities = kAlpha ? load_pair (patch.opacities + at + i) : Pair{};

      group.tap (blur.span, tone, opacity, { 0, kGroup - 1 }, rows);
      group.tap (blur.span, next_tones.of[0], next_opacities.of[0], { 0, kGroup - 1 }, rows);
      tone    = next_tones.of[1];
      opacity = next_opacities.of[1];
    }
}

template <bool kAlpha>
static GPUF_DEVICE void
tap_group (const GpufSurfacePatchArgs &args, unsigned item)
{
  const GpufSurfaceArgs &blur  = args.blur;
  const Patch            patch = find_patch (args, item / (kPatch * kPatch));
  const int              left  = (int) (item % kPatch) * kGroup;
  const int              top   = (int) (item / kPatch % kPatch) * kGroup;
  const size_t           at    = top * patch.pitch + left;

  if (left >= patch.columns * kGroup || top >= patch.rows * kGroup)
    return;

  Group<Tally<kAlpha>> group (patch, blur.radius, left, top);

  GPUF_UNROLL
  for (int j = 0; j < kGroup - 1; j++)
    {
      tap_row (group, patch, blur, at + j * patch.pitch, { 0, j });
      tap_row (group, patch, blur, at + (2 * blur.radius + 1 + j) * patch.pitch,
               { j + 1, kGroup - 1 });
    }

#pragma unroll 1
  for (int j = kGroup - 1; j <= 2 * blur.radius; j++)
    tap_row (group, patch, blur, at + j * patch.pitch, { 0, kGroup - 1 });

    /* Registers cannot be indexed, so each pass stores row 0 and moves the other rows up. */
#pragma unroll 1
  for (int j = 0; j < kGroup; j++)
    {
      GPUF_UNROLL
      for (int i = 0; i < kGroup; i++)
        {
          const int x = patch.x + left + i;
          const int y = patch.y + top + j;

          if (x >= 0 && x < blur.tile.dst.width && y >= 0 && y < blur.tile.dst.height)
            put_result (blur, x, y, patch.color, group.pixels[0][i].sums);

          GPUF_UNROLL
          for (int k = 1; k < kGroup; k++)
            group.pixels[k - 1][i] = group.pixels[k][i];
        }
    }
}
