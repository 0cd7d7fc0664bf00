#include "gpu/device/quad.cuh"
#include "gpu/filters/sobel.h"

/* A quad's colours, with a neighbour on each side. */
template <GpufType kType, int kChannels>
struct Shades
{
  static constexpr int kColors = kChannels < 3 ? 1 : 3;

  GpufQuad<kType, kChannels> quad;
  float                      colors[kColors][6];

  GPUF_DEVICE
  Shades (const uint8_t *row, const GpufQuadColumns &columns, int left, int right)
      : quad (row, columns)
  {
    const GpufFormat format = { kType, kChannels };

    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      {
        colors[c][0] = gpuf_get_shade (format, row, left, c);
        colors[c][5] = gpuf_get_shade (format, row, right, c);

        GPUF_UNROLL
        for (int i = 0; i < 4; i++)
          colors[c][i + 1] =
              gpuf_shade (format, quad.get_float (i, c), quad.get_float (i, kChannels - 1));
      }
  }
};

template <GpufType kType, int kChannels, bool kMagnitude>
static GPUF_DEVICE void
walk_down (const GpufSobelArgs &args, unsigned item)
{
  typedef Shades<kType, kChannels> Row;

  const GpufTile       &tile   = args.tile;
  const unsigned        quads  = (unsigned) gpuf_div_up (tile.dst.width, 4);
  const int             x      = (int) (item % quads) * 4;
  const int             top    = (int) (item / quads) * GPUF_SOBEL_ROWS;
  const int             bottom = gpuf_min (top + GPUF_SOBEL_ROWS, tile.dst.height);
  const int             left   = gpuf_source_column (&tile, x - 1);
  const int             right  = gpuf_source_column (&tile, x + 4);
  const GpufQuadColumns columns (tile.x + x, tile.src.width, tile.border);

  Row above (gpuf_source_row (&tile, top - 1), columns, left, right);
  Row row (gpuf_source_row (&tile, top), columns, left, right);

  for (int y = top; y < bottom; y++)
    {
      const Row                  below (gpuf_source_row (&tile, y + 1), columns, left, right);
      GpufQuad<kType, kChannels> out;

      GPUF_UNROLL
      for (int i = 0; i < 4; i++)
        {
          GPUF_UNROLL
          for (int c = 0; c < Row::kColors; c++)
            {
              const GpufGradient gradient = gpuf_gradient (
                  &above.colors[c][i + 1], &row.colors[c][i + 1], &below.colors[c][i + 1]);

              out.set (i, c,
                       gpuf_encode (kType, gpuf_sobel_result (&args, kType == GPUF_TYPE_FLOAT,
                                                              kMagnitude, gradient)));
            }
          if (gpuf_has_alpha (kChannels))
            out.set (i, kChannels - 1, row.quad.get (i, kChannels - 1));
        }

      out.store (tile.dst, x, y);
      above = row;
      row   = below;
    }
}

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
sobel (const GpufSobelArgs &args, unsigned item)
{
  if (args.magnitude)
    walk_down<kType, kChannels, true> (args, item);
  else
    walk_down<kType, kChannels, false> (args, item);
}

#define SOBEL(type, channels)                                                                      \
  GPUF_KERNEL (edges_##type##_##channels, GpufSobelArgs, 1, 1, sobel<GPUF_TYPE_##type, channels>)

GPUF_EACH_FORMAT (SOBEL)
