/* The input of the taps and the sweep: planes of floats, and a patch's place in them.
 *
 * A thread converts one pixel to a tone for each colour and an opacity. The planes include the
 * halo, with the border applied, so the kernels that read each value many times need no conversion
 * and no test for an edge, and have one version for all sample types.
 */

#pragma once

#include "gpu/core/kernel.cuh"
#include "gpu/filters/surface-blur/surface-blur-layout.h"

constexpr int kGroup = GPUF_SURFACE_GROUP;
constexpr int kPatch = GPUF_SURFACE_PATCH;

static GPUF_DEVICE void
fill_planes (const GpufSurfacePatchArgs &args, unsigned item)
{
  const GpufTile  &tile   = args.blur.tile;
  const GpufFormat format = tile.src.format;
  const int        x      = (int) (item % (unsigned) args.planes.width);
  const int        y      = (int) (item / (unsigned) args.planes.width);
  const uint8_t   *row    = gpuf_source_row (&tile, y - args.top - args.blur.radius);
  const ptrdiff_t  column = gpuf_source_column (&tile, x - args.left - args.blur.radius);

  for (int c = 0; c < format.channels; c++)
    {
      const float sample = gpuf_get_sample (format.type, row, column * format.channels + c);

      ((float *) gpuf_row (&args.planes, c * args.plane_height + y))[x] =
          c < gpuf_colors (format.channels) ? gpuf_surface_tone (sample, args.blur.scale)
                                            : gpuf_surface_opacity (format.type, sample);
    }
}

/* Up to kPatch x kPatch groups of one colour. Its planes start at its first window's corner, so its
 * pixel (x, y) has the window from (x, y) to (x + 2r, y + 2r).
 */
struct Patch
{
  int          color;
  int          x; /* in dst */
  int          y;
  int          columns; /* of groups */
  int          rows;
  size_t       pitch;
  const float *tones;
  const float *opacities; /* NULL without alpha */
};

/* The slot is the patch's number within its batch. */
static GPUF_DEVICE Patch
find_patch (const GpufSurfacePatchArgs &args, unsigned slot)
{
  const int      channels = args.blur.tile.src.format.channels;
  const unsigned colors   = (unsigned) gpuf_colors (channels);
  const unsigned across   = (unsigned) gpuf_div_up (args.columns, kPatch);
  const unsigned index    = args.first_patch + slot;
  const int      column   = (int) (index / colors % across) * kPatch;
  const int      row      = (int) (index / colors / across) * kPatch;
  const float   *corner   = (const float *) gpuf_row (&args.planes, row * kGroup) + column * kGroup;
  Patch          patch;

  patch.color   = (int) (index % colors);
  patch.x       = column * kGroup - args.left;
  patch.y       = row * kGroup - args.top;
  patch.columns = gpuf_min (args.columns - column, kPatch);
  patch.rows    = gpuf_min (args.rows - row, kPatch);
  patch.pitch   = args.planes.stride / sizeof (float);
  patch.tones   = corner + patch.pitch * args.plane_height * patch.color;
  patch.opacities =
      gpuf_has_alpha (channels) ? corner + patch.pitch * args.plane_height * colors : nullptr;

  return patch;
}

static GPUF_DEVICE float
get_tone (const Patch &patch, int x, int y)
{
  return __ldg (patch.tones + y * patch.pitch + x);
}

static GPUF_DEVICE float
get_opacity (const Patch &patch, int x, int y)
{
  return patch.opacities ? __ldg (patch.opacities + y * patch.pitch + x) : 1.0f;
}

static GPUF_DEVICE GpufSurfaceTotals *
find_totals (const GpufSurfacePatchArgs &args, const Patch &patch, unsigned slot, int x, int y)
{
  return args.totals + (size_t) slot * args.slot_pixels + y * patch.columns * kGroup + x;
}
