/* The guided filter for what integer sums cannot do: floats, a separate guide, or a window whose
 * weight would overflow. It takes one colour at a time through four passes over the cells of
 * guided-cells.h:
 *
 *   split   makes a cell of each pixel, and merges those down the columns
 *   fit     merges along the rows, and fits a line to each window's moments
 *   blend   merges the lines down the columns
 *   apply   merges along the rows, and takes the mean line's value at the pixel's guide
 *
 * slide-layout.h says how a pass is divided, and how overlapping windows share their merging.
 * Fitting and applying are done as results are stored, so they need no passes of their own.
 */

#include "gpu/primitives/guided/guided-cells.h"
#include "gpu/primitives/passes/slide.cuh"

template <GpufCellKind kKind>
struct Cells
{
  static constexpr int kFields = GPUF_CELL_FIELDS (kKind);

  typedef GpufCell Cell;

  /* Cells carry their own weights, so the share of the rows is not needed. */
  static GPUF_DEVICE Cell merge (Cell a, Cell b, float)
  {
    return gpuf_cell_merge (kKind, a, b);
  }

  static GPUF_DEVICE Cell turn (Cell cell)
  {
    return cell;
  }
};

template <bool kGuided>
using Moments = Cells<kGuided ? GPUF_CELL_GUIDED_MOMENTS : GPUF_CELL_MOMENTS>;

template <bool kGuided>
using Lines = Cells<kGuided ? GPUF_CELL_GUIDED_LINE : GPUF_CELL_LINE>;

/* Loads the word that holds the sample, since a branch on the type would make each load wait. */
static GPUF_DEVICE float
get_sample (const GpufImage &image, int x, int y, int channel)
{
  const int      size         = gpuf_type_size (image.format.type);
  const uint8_t *sample       = gpuf_row (&image, y) + (x * image.format.channels + channel) * size;
  const unsigned misalignment = (unsigned) (size_t) sample % 4;
  const uint32_t word         = __ldg ((const uint32_t *) (sample - misalignment));

  return gpuf_decode (image.format.type, word >> 8 * misalignment & ~0u >> (32 - 8 * size));
}

struct Pixel
{
  float color;
  float alpha;
  float guide;
};

/* At a position in src. */
template <bool kGuided>
static GPUF_DEVICE Pixel
get_pixel (const GpufCellsArgs &args, int x, int y)
{
  const GpufImage &src   = args.tile.src;
  const float      color = get_sample (src, x, y, args.color);
  const float      last  = get_sample (src, x, y, src.format.channels - 1);

  return { color, gpuf_has_alpha (src.format.channels) ? last : 1.0f,
           kGuided ? get_sample (args.guide, x, y, 0) : color };
}

template <bool kGuided>
static GPUF_DEVICE void
split (const GpufCellsArgs &args, unsigned item)
{
  gpuf_slide_down (args.slide, item, Moments<kGuided>{}, [&] (int x, int y) {
    const Pixel pixel = get_pixel<kGuided> (args, x, y);

    return gpuf_cell_of_pixel (pixel.alpha, pixel.color, kGuided ? pixel.guide : 0.0f);
  });
}

template <bool kGuided>
static GPUF_DEVICE void
fit (const GpufCellsArgs &args, unsigned item)
{
  gpuf_slide_across<Moments<kGuided>> (
      args.slide, item,
      [&] (int x, int y) {
        return get_pixel<false> (args, args.tile.x + x, args.tile.y + y).alpha;
      },
      [&] (int x, int y, GpufCell moments, float alpha) {
        gpuf_put_cell<Lines<kGuided>> (
            args.out, 0, x, y,
            gpuf_cell_fit (kGuided ? GPUF_CELL_GUIDED_MOMENTS : GPUF_CELL_MOMENTS, moments,
                           args.epsilon, alpha));
      });
}

template <bool kGuided>
static GPUF_DEVICE void
blend (const GpufCellsArgs &args, unsigned item)
{
  gpuf_slide_down (args.slide, item, Lines<kGuided>{}, [&] (int x, int y) {
    return gpuf_get_cell<Lines<kGuided>> (args.out, 0, x, y);
  });
}

template <bool kGuided>
static GPUF_DEVICE void
apply (const GpufCellsArgs &args, unsigned item)
{
  const GpufTile  &tile   = args.tile;
  const GpufFormat format = tile.dst.format;

  gpuf_slide_across<Lines<kGuided>> (
      args.slide, item,
      [&] (int x, int y) { return get_pixel<kGuided> (args, tile.x + x, tile.y + y); },
      [&] (int x, int y, GpufCell line, Pixel before) {
        uint8_t *pixel = gpuf_pixel (&tile.dst, x, y);

        gpuf_put_sample (format.type, pixel, args.color,
                         gpuf_cell_apply (line, args.sharpen, before.color, before.guide));
        if (gpuf_has_alpha (format.channels) && args.color == 0)
          gpuf_put_sample (format.type, pixel, format.channels - 1, before.alpha);
      });
}

#define KERNELS(pass, Kind, guided_blocks)                                                         \
  GPUF_KERNEL (pass, GpufCellsArgs, GPUF_BLOCK,                                                    \
               gpuf_blocks_that_fit (4, sizeof (GpufSlideResults<Kind<false>>)), pass<false>)      \
  GPUF_KERNEL (pass##_guided, GpufCellsArgs, GPUF_BLOCK,                                           \
               gpuf_blocks_that_fit (guided_blocks, sizeof (GpufSlideResults<Kind<true>>)),        \
               pass<true>)

KERNELS (split, Moments, 3)
KERNELS (fit, Moments, 2)
KERNELS (blend, Lines, 3)
KERNELS (apply, Lines, 3)
