/* Loads for a thread that walks down four columns of a tile's source. Where those lie together and
 * aligned, as nearly all of a whole layer's do, a row costs one multiplication and the widest loads
 * there are. Nothing then waits for the pixels until they are used, so a kernel can load a row
 * ahead.
 */

#pragma once

#include "gpu/core/quad.cuh"

template <GpufType kType, int kChannels>
struct GpufStrip
{
  typedef GpufQuad<kType, kChannels> Quad;

  /* An aligned quad moves in parts of this type. */
  typedef typename GpufChoose<
      Quad::kPixelSize % 4 == 0, uint4,
      typename GpufChoose<Quad::kPixelSize % 2 == 0, uint2, uint32_t>::Type>::Type Part;

  static constexpr int kParts = sizeof (Quad) / sizeof (Part);

  const GpufTile       &tile;
  const GpufQuadColumns columns;
  const uint8_t *const  first;
  const bool            is_aligned;

  /* Positions are in dst, and may lie beyond any edge. */
  GPUF_DEVICE
  GpufStrip (const GpufTile &of, int x)
      : tile (of), columns (of.x + x, of.src.width, of.border),
        first (of.src.pixels + columns.x[0] * Quad::kPixelSize),
        is_aligned (columns.contiguous && (size_t) first % sizeof (Part) == 0)
  {
  }

  GPUF_DEVICE Quad load (int y) const
  {
    return load_row (gpuf_border_index (tile.y + y, tile.src.height, tile.border));
  }

  /* The row is one of src's own. */
  GPUF_DEVICE Quad load_row (int row) const
  {
    const size_t offset = (size_t) (uint32_t) row * (uint32_t) tile.src.stride;
    Part         parts[kParts];
    Quad         quad;

    if (! is_aligned)
      {
        const uint8_t *pixels = tile.src.pixels + offset;

#ifdef __CUDACC__
        /* Or the compiler keeps an address for each column, in eight registers. */
        asm("" : "+l"(pixels));
        __builtin_assume (__isGlobal (pixels));
#endif
        return Quad (pixels, columns);
      }

    GPUF_UNROLL
    for (int i = 0; i < kParts; i++)
      parts[i] = __ldg ((const Part *) (first + offset) + i);
    memcpy (quad.words, parts, sizeof parts);
    return quad;
  }
};
