/* Sobel's gradient of each colour over white: its length, or one component.
 *
 * A thread walks down GPUF_SOBEL_ROWS rows of four neighbouring columns. It keeps three rows in
 * registers, with one more pixel at each side, so it loads and converts a row once for the three
 * results that use it, and needs no shared memory. Each row is loaded one step early, so that the
 * arithmetic overlaps the wait.
 */

#include "gpu/filters/sobel/sobel.h"
#include "gpu/primitives/passes/strip.cuh"

template <GpufType kType, int kChannels>
struct Walk
{
  static constexpr int kColors = kChannels < 3 ? 1 : 3;
  static constexpr int kPixels = 4;

  typedef GpufQuad<kType, kChannels>  Quad;
  typedef GpufPixel<kType, kChannels> Pixel;

  struct Loaded
  {
    Quad  quad;
    Pixel sides[2];
  };

  struct Shades
  {
    float    colors[kColors][kPixels + 2];
    uint32_t alphas[kPixels];
  };

  const GpufSobelArgs              &args;
  const int                         x;
  const int                         sides[2];
  const GpufStrip<kType, kChannels> strip;

  GPUF_DEVICE
  Walk (const GpufSobelArgs &all, int first)
      : args (all), x (first), sides{ gpuf_source_column (&all.tile, x - 1),
                                      gpuf_source_column (&all.tile, x + kPixels) },
        strip (all.tile, x)
  {
  }

  GPUF_DEVICE Loaded load (int y) const
  {
    const Pixel *row = (const Pixel *) gpuf_source_row (&args.tile, y);

    return { strip.load (y), { row[sides[0]], row[sides[1]] } };
  }

  static GPUF_DEVICE Shades shade (const Loaded &loaded)
  {
    const GpufFormat format = { kType, kChannels };
    Shades           shades;

    GPUF_UNROLL
    for (int i = 0; i < kColors * 2; i++)
      {
        const Pixel &side = loaded.sides[i % 2];

        shades.colors[i / 2][i % 2 * (kPixels + 1)] =
            gpuf_shade (format, side.samples[i / 2], side.samples[kChannels - 1]);
      }

    GPUF_UNROLL
    for (int i = 0; i < kPixels; i++)
      {
        shades.alphas[i] = loaded.quad.get (i, kChannels - 1);

        GPUF_UNROLL
        for (int c = 0; c < kColors; c++)
          shades.colors[c][i + 1] = gpuf_shade (format, loaded.quad.get_float (i, c),
                                                loaded.quad.get_float (i, kChannels - 1));
      }

    return shades;
  }

  template <bool kMagnitude>
  GPUF_DEVICE void store (int y, const Shades &above, const Shades &row, const Shades &below) const
  {
    Quad out;

    GPUF_UNROLL
    for (int i = 0; i < kPixels; i++)
      {
        GPUF_UNROLL
        for (int c = 0; c < kColors; c++)
          {
            const GpufGradient gradient = gpuf_gradient (
                &above.colors[c][i + 1], &row.colors[c][i + 1], &below.colors[c][i + 1]);
            const float result =
                gpuf_sobel_result (&args, kType == GPUF_TYPE_FLOAT, kMagnitude, gradient);

            out.set (i, c, gpuf_encode (kType, result));
          }
        if (gpuf_has_alpha (kChannels))
          out.set (i, kChannels - 1, row.alphas[i]);
      }

    out.store (args.tile.dst, x, y);
  }

  template <bool kMagnitude>
  GPUF_DEVICE void run (int top) const
  {
    const int bottom = gpuf_min (top + GPUF_SOBEL_ROWS, args.tile.dst.height);
    Loaded    first = load (top - 1), second = load (top), next = load (top + 1);
    Shades    rows[3] = { shade (first), shade (second) };

    /* `rows` is a ring. Unrolling one lap makes its indices constant, so no row is copied. */
    for (int y = top;;)
      {
        GPUF_UNROLL
        for (int turn = 0; turn < 3; turn++)
          {
            rows[(turn + 2) % 3] = shade (next);
            next                 = load (gpuf_min (y + 2, bottom));
            store<kMagnitude> (y, rows[turn], rows[(turn + 1) % 3], rows[(turn + 2) % 3]);
            if (++y == bottom)
              return;
          }
      }
  }
};

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
sobel (const GpufSobelArgs &args, unsigned item)
{
  constexpr int kPixels = Walk<kType, kChannels>::kPixels;

  const unsigned               across = (unsigned) gpuf_div_up (args.tile.dst.width, kPixels);
  const int                    top    = (int) (item / across) * GPUF_SOBEL_ROWS;
  const Walk<kType, kChannels> walk (args, (int) (item % across) * kPixels);

  if (args.magnitude)
    walk.template run<true> (top);
  else
    walk.template run<false> (top);
}

#define SOBEL(type, channels)                                                                      \
  GPUF_KERNEL (edges_##type##_##channels, GpufSobelArgs, 1,                                        \
               channels == 1   ? 4                                                                 \
               : channels == 2 ? 3                                                                 \
                               : 2,                                                                \
               sobel<GPUF_TYPE_##type, channels>)

GPUF_EACH_FORMAT (SOBEL)
