/* What the taps and the sweep read and write: planes of floats, a patch's place in them, and dst.
 *
 * A thread converts one pixel to a tone for each colour and an opacity. The planes include the
 * halo, with the border applied, so the kernels that read each value many times need no conversion
 * and no test for an edge, and have one version for all sample types.
 */

#pragma once

#include "gpu/core/kernel.cuh"
#include "gpu/filters/surface-blur/surface-blur-layout.h"

constexpr int kGroup  = GPUF_SURFACE_GROUP;
constexpr int kPatch  = GPUF_SURFACE_PATCH;
constexpr int kLimits = GPUF_SURFACE_LIMITS;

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

static GPUF_DEVICE Patch
find_patch (const GpufSurfacePatchArgs &args, unsigned index)
{
  const int      channels = args.blur.tile.src.format.channels;
  const unsigned colors   = (unsigned) gpuf_colors (channels);
  const unsigned across   = (unsigned) gpuf_div_up (args.columns, kPatch);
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
  return __ldg (patch.opacities + y * patch.pitch + x);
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
