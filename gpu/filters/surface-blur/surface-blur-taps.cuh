/* Surface blur, neighbour by neighbour.
 *
 * A thread makes a group of 4 x 4 pixels of one colour and keeps their sums in registers, so that
 * one load serves up to 16 pixels. The group's windows together cover a square of side 2r + 4:
 *
 *        3     2r - 2     3
 *     +-----+----------+-----+
 *     |         rim          |   rim: in some of the windows; which ones is known at
 *     |     +----------+     |        compile time, so no tap is tested at run time
 *     |     |   core   |     |   core: in all 16 windows
 *     |     +----------+     |
 *     |                      |
 *     +----------------------+
 *
 * After a sweep (surface-blur-sweep.cuh) the core's sums are known, and only the rim is visited.
 */

#pragma once

#include "gpu/filters/surface-blur/surface-blur-patch.cuh"

struct Group
{
  float           centre[kGroup][kGroup];
  GpufSurfaceSums sums[kGroup][kGroup];
};

/* The rows or columns of a group, first to last, whose windows hold a neighbour. */
struct Range
{
  int first;
  int last;
};

/* Adds one neighbour to those pixels. The span is at most 1, so saturating only clamps at 0. */
template <bool kAlpha>
static GPUF_DEVICE void
tap (Group &group, const Patch &patch, float span, size_t at, Range columns, Range rows)
{
  const float tone    = __ldg (patch.tones + at);
  const float opacity = kAlpha ? __ldg (patch.opacities + at) : 1.0f;

  GPUF_UNROLL
  for (int j = 0; j < kGroup; j++)
    {
      GPUF_UNROLL
      for (int i = 0; i < kGroup; i++)
        if (j >= rows.first && j <= rows.last && i >= columns.first && i <= columns.last)
          {
            GpufSurfaceSums &sums       = group.sums[j][i];
            const float      difference = tone - group.centre[j][i];
            const float      closeness  = __saturatef (span - fabsf (difference));
            const float      weight     = kAlpha ? closeness * opacity : closeness;

            sums.weight += weight;
            sums.pull = fmaf (weight, difference, sums.pull);
          }
    }
}

/* Adds a row of neighbours: its ends, which serve some of the group's columns, and if asked its
 * middle, which serves them all. The middle's length is even.
 */
template <bool kAlpha>
static GPUF_DEVICE void
tap_row (Group &group, const Patch &patch, const GpufSurfaceArgs &blur, size_t at, Range rows,
         bool with_middle)
{
  GPUF_UNROLL
  for (int i = 0; i < kGroup - 1; i++)
    {
      tap<kAlpha> (group, patch, blur.span, at + i, { 0, i }, rows);
      tap<kAlpha> (group, patch, blur.span, at + 2 * blur.radius + 1 + i, { i + 1, kGroup - 1 },
                   rows);
    }

  if (! with_middle)
    return;

#pragma unroll 1
  for (int i = kGroup - 1; i < 2 * blur.radius; i += 2)
    {
      tap<kAlpha> (group, patch, blur.span, at + i, { 0, kGroup - 1 }, rows);
      tap<kAlpha> (group, patch, blur.span, at + i + 1, { 0, kGroup - 1 }, rows);
    }
}

/* The first colour copies alpha too. */
static GPUF_DEVICE void
put_result (const GpufSurfaceArgs &blur, int x, int y, int color, GpufSurfaceSums sums)
{
  const GpufTile  &tile     = blur.tile;
  const GpufFormat format   = tile.src.format;
  const int        last     = format.channels - 1;
  const uint8_t   *original = gpuf_pixel (&tile.src, tile.x + x, tile.y + y);
  uint8_t         *result   = gpuf_pixel (&tile.dst, x, y);

  gpuf_put_sample (
      format.type, result, color,
      gpuf_surface_result (&blur, gpuf_get_sample (format.type, original, color), sums));
  if (gpuf_has_alpha (format.channels) && color == 0)
    gpuf_put_bits (format.type, result, last, gpuf_get_bits (format.type, original, last));
}

template <bool kAlpha>
static GPUF_DEVICE void
tap_group (const GpufSurfacePatchArgs &args, unsigned item)
{
  const GpufSurfaceArgs &blur  = args.blur;
  const unsigned         slot  = item / (kPatch * kPatch);
  const Patch            patch = find_patch (args, slot);
  const int              left  = (int) (item % kPatch) * kGroup;
  const int              top   = (int) (item / kPatch % kPatch) * kGroup;
  const size_t           at    = top * patch.pitch + left;
  Group                  group = {};

  if (left >= patch.columns * kGroup || top >= patch.rows * kGroup)
    return;

  GPUF_UNROLL
  for (int j = 0; j < kGroup; j++)
    {
      GPUF_UNROLL
      for (int i = 0; i < kGroup; i++)
        group.centre[j][i] = get_tone (patch, left + blur.radius + i, top + blur.radius + j);
    }

  GPUF_UNROLL
  for (int j = 0; j < kGroup - 1; j++)
    {
      tap_row<kAlpha> (group, patch, blur, at + j * patch.pitch, { 0, j }, true);
      tap_row<kAlpha> (group, patch, blur, at + (2 * blur.radius + 1 + j) * patch.pitch,
                       { j + 1, kGroup - 1 }, true);
    }

#pragma unroll 1
  for (int j = kGroup - 1; j <= 2 * blur.radius; j++)
    tap_row<kAlpha> (group, patch, blur, at + j * patch.pitch, { 0, kGroup - 1 }, ! args.totals);

    /* Registers cannot be indexed, so each pass stores row 0 and moves the other rows up. */
#pragma unroll 1
  for (int j = 0; j < kGroup; j++)
    {
      GPUF_UNROLL
      for (int i = 0; i < kGroup; i++)
        {
          const int       x    = patch.x + left + i;
          const int       y    = patch.y + top + j;
          GpufSurfaceSums sums = group.sums[0][i];

          if (args.totals)
            {
              const GpufSurfaceSums core = gpuf_surface_sums (
                  find_totals (args, patch, slot, left + i, top + j),
                  get_tone (patch, left + blur.radius + i, top + blur.radius + j), blur.span);

              sums.weight += core.weight;
              sums.pull += core.pull;
            }

          if (x >= 0 && x < blur.tile.dst.width && y >= 0 && y < blur.tile.dst.height)
            put_result (blur, x, y, patch.color, sums);

          GPUF_UNROLL
          for (int k = 1; k < kGroup; k++)
            group.sums[k - 1][i] = group.sums[k][i];
        }
    }
}
