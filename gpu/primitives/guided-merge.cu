#include "gpu/device/kernel.cuh"
#include "gpu/primitives/guided-cells.h"

struct Place
{
  int x;
  int y;

  GPUF_DEVICE
  Place (const GpufCellsArgs &args, unsigned item)
      : x ((int) (item % (unsigned) args.out.width)), y ((int) (item / (unsigned) args.out.width))
  {
  }
};

static GPUF_DEVICE GpufCell
load (GpufCellKind kind, const GpufImage &planes, int x, int y)
{
  return gpuf_cell_load (kind, gpuf_locate (&planes, 0, x, y), gpuf_cell_pitch (&planes));
}

static GPUF_DEVICE void
store (GpufCellKind kind, const GpufImage &planes, int x, int y, GpufCell cell)
{
  gpuf_cell_store (kind, gpuf_locate (&planes, 0, x, y), gpuf_cell_pitch (&planes), cell);
}

static GPUF_DEVICE float
get_sample (const GpufImage &image, int x, int y, int channel)
{
  return gpuf_get_sample (image.format.type, gpuf_pixel (&image, x, y), channel);
}

static GPUF_DEVICE void
split (const GpufCellsArgs &args, unsigned item)
{
  const Place at (args, item);
  const float guide =
      gpuf_cell_is_guided (args.kind) ? get_sample (args.guide, at.x, at.y, 0) : 0.0f;

  store (args.kind, args.out, at.x, at.y,
         gpuf_cell_of_pixel (gpuf_cells_get_alpha (&args, at.x, at.y),
                             get_sample (args.tile.src, at.x, at.y, args.color), guide));
}

/* A thread takes the results, in one column, whose windows hold one anchor. It loads the next cell
 * before it merges this one.
 */
template <GpufCellKind kKind>
static GPUF_DEVICE void
march_column (const GpufCellsArgs &args, Place at)
{
  const int radius = args.radius;
  const int anchor = gpuf_find_anchor (0, args.origin, radius) + at.y * (2 * radius + 1);
  const int first  = gpuf_max (anchor - radius, 0);
  const int last   = gpuf_min (anchor + radius, args.count - 1);

  const auto input = [&] (int y) {
    return load (kKind, args.in, at.x,
                 gpuf_border_index (args.first + y, args.in.height, args.tile.border));
  };
  GpufCell merged = {}, next;

  if (first > last)
    return;

  next = input (anchor - 1);
  for (int y = anchor + radius; y >= first; y--)
    {
      const GpufCell cell = next;

      next = input (y - radius - 2);
      if (y <= last)
        store (kKind, args.out, at.x, args.start + y, merged);
      merged = gpuf_cell_merge (kKind, merged, cell);
    }

  merged = {};
  next   = input (anchor);
  for (int y = anchor - radius; y <= last; y++)
    {
      const GpufCell cell  = next;
      const GpufCell above = load (kKind, args.out, at.x, args.start + gpuf_max (y, first));

      next   = input (y + radius + 1);
      merged = gpuf_cell_merge (kKind, merged, cell);
      if (y >= first)
        store (kKind, args.out, at.x, args.start + y, gpuf_cell_merge (kKind, above, merged));
    }
}

static GPUF_DEVICE void
march (const GpufCellsArgs &args, unsigned item)
{
  const Place at (args, item);

  if (args.kind == GPUF_CELL_MOMENTS)
    march_column<GPUF_CELL_MOMENTS> (args, at);
  else if (args.kind == GPUF_CELL_LINE)
    march_column<GPUF_CELL_LINE> (args, at);
  else if (args.kind == GPUF_CELL_GUIDED_MOMENTS)
    march_column<GPUF_CELL_GUIDED_MOMENTS> (args, at);
  else
    march_column<GPUF_CELL_GUIDED_LINE> (args, at);
}

static GPUF_DEVICE void
fit (const GpufCellsArgs &args, unsigned item)
{
  const Place    at (args, item);
  const float    weight  = gpuf_cells_get_alpha (&args, args.tile.x + at.y, args.tile.y + at.x);
  const GpufCell moments = load (args.kind, args.out, at.x, at.y);

  store (gpuf_cell_line_kind (args.kind), args.out, at.x, at.y,
         gpuf_cell_is_guided (args.kind)
             ? gpuf_cell_fit (GPUF_CELL_GUIDED_MOMENTS, moments, args.epsilon, weight)
             : gpuf_cell_fit (GPUF_CELL_MOMENTS, moments, args.epsilon, weight));
}

static GPUF_DEVICE void
apply (const GpufCellsArgs &args, unsigned item)
{
  const Place      at (args, item);
  const GpufTile  &tile   = args.tile;
  const GpufFormat format = tile.dst.format;
  const int        x = tile.x + at.x, y = tile.y + at.y;
  const float      before = get_sample (tile.src, x, y, args.color);
  const float guide = gpuf_cell_is_guided (args.kind) ? get_sample (args.guide, x, y, 0) : before;
  uint8_t    *pixel = gpuf_pixel (&tile.dst, at.x, at.y);

  gpuf_put_sample (
      format.type, pixel, args.color,
      gpuf_cell_apply (load (args.kind, args.out, at.x, at.y), args.sharpen, before, guide));
  if (gpuf_has_alpha (format.channels) && args.color == 0)
    gpuf_put_sample (format.type, pixel, format.channels - 1, gpuf_cells_get_alpha (&args, x, y));
}

GPUF_KERNEL (split, GpufCellsArgs, 1, 1, split)
GPUF_KERNEL (march, GpufCellsArgs, 1, 1, march)
GPUF_KERNEL (fit, GpufCellsArgs, 1, 1, fit)
GPUF_KERNEL (apply, GpufCellsArgs, 1, 1, apply)
