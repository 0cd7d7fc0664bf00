/* One iteration of the bilateral filter. Each pixel becomes a mean of its window, with the weights
 *
 *   alpha * 2 ^ (spatial * offset² + range * colour difference²)
 *
 * A block makes 32 columns by 32 to 96 rows, from a copy of them and their halo in shared memory. A
 * lane takes a column and a warp kRows rows, so a thread makes kRows pixels, one below another. It
 * slides down each column of the window with kRows neighbours in registers:
 *
 *                  tap 0   tap 1   tap 2
 *   result 0         a       b       c       Each tap loads and unpacks one new neighbour,
 *   result 1         b       c       d       and takes one spatial exponent, for all of
 *   result 2         c       d       e       the thread's results.
 *
 * The loops are written once, for two kinds of pixel: Bytes, for 8 bits up to radius 24, and
 * Floats.
 */

#include "gpu/core/quad.cuh"
#include "gpu/filters/bilateral/bilateral.h"

/* Adds the squares of the bytes of a word whose top byte is zero. */
static GPUF_DEVICE uint32_t
add_squared_bytes (uint32_t bytes, uint32_t sum)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 610
  return sum + (bytes & 0xff) * (bytes & 0xff) + (bytes >> 8 & 0xff) * (bytes >> 8 & 0xff) +
         (bytes >> 16) * (bytes >> 16);
#else
  return __dp4a (bytes, bytes, sum);
#endif
}

/* The bits of the float 2^23, whose last bit is worth 1. Adding an integer n < 2^23 to them gives
 * the float 2^23 + n, with no conversion instruction.
 */
constexpr int kTwoTo23Bits = 0x4b000000;

static GPUF_DEVICE float
top_byte_as_float (uint32_t word)
{
  constexpr uint32_t kTopByteIntoMantissa = 0x7443;

  return __uint_as_float (__byte_perm (word, kTwoTo23Bits, kTopByteIntoMantissa)) -
         __uint_as_float (kTwoTo23Bits);
}

static GPUF_DEVICE uint32_t
get_byte (uint32_t word, int index)
{
  constexpr uint32_t kByteZeroAlone = 0x4440;

  return __byte_perm (word, 0, kByteZeroAlone + index);
}

/* 8-bit pixels, packed in a word with alpha on top. Two instructions give a colour distance, and
 * none converts a colour: the bits of an integer under 2^24, read as a float, are that integer
 * times 2^-149. Weights are made 2^100 too large, so that their products with those keep their
 * precision:
 *
 *   sum of weights            2^100 times the true one
 *   sum of weighted colours   2^100 * 2^-149 = 2^-49 times the true one
 */
template <int kChannels, bool kManhattan, bool kFolded = false>
struct Bytes
{
  static constexpr int  kRows    = GPUF_BILATERAL_BYTES_ROWS (kChannels) * GPUF_WARP / GPUF_BLOCK;
  static constexpr int  kSpan    = 2 * GPUF_BILATERAL_BYTES_RADIUS + 1;
  static constexpr int  kColors  = kChannels < 3 ? 1 : 3;
  static constexpr bool kAlpha   = kChannels % 2 == 0;
  static constexpr bool kInParts = false;

  /* Grey waits on its exponentials, not on the instructions that a table would save. */
  static constexpr bool kTabled = kColors > 1;

  static constexpr float kBoost           = 100.0f; /* added to each weight's exponent */
  static constexpr float kUndoWeightScale = 0x1p-100f;
  static constexpr float kUndoColorScale  = 0x1p49f;

  typedef uint32_t Staged;

  uint32_t packed; /* the colours alone */

  /* Premultiplied. Without alpha, colour c is bytes 0 to c of the word, and store () subtracts the
   * lower bytes' sum.
   */
  uint32_t colors[kColors];
  float    alpha;

  /* A thread keeps to four columns, so that it applies their border once. */
  template <int kPitch>
  static GPUF_DEVICE void stage (const GpufTile &tile, const GpufRect &rect,
                                 Staged (*staged)[kPitch])
  {
    const int quads = gpuf_div_up (rect.width, 4);
    const int rows  = GPUF_BLOCK / quads;
    const int first = (int) threadIdx.x / quads;
    const int x     = (int) threadIdx.x % quads * 4;

    const GpufQuadColumns columns (tile.x + rect.x + x, tile.src.width, tile.border);

    for (int y = first < rows ? first : rect.height; y < rect.height; y += rows)
      {
        const GpufQuad<GPUF_TYPE_U8, kChannels> quad (gpuf_source_row (&tile, rect.y + y), columns);

        const auto pack = [&] (int k) {
          if (kChannels == 3)
            return __funnelshift_r (quad.words[3 * k / 4 % kChannels],
                                    quad.words[(3 * k / 4 + 1) % kChannels], 24 * k) &
                   0xffffff;
          return kChannels == 4
                     ? quad.words[k % kChannels]
                     : quad.get (k, 0) | (kAlpha ? quad.get (k, kChannels - 1) << 24 : 0);
        };

        *(uint4 *) &staged[y][x] = make_uint4 (pack (0), pack (1), pack (2), pack (3));
      }
  }

  static GPUF_DEVICE Staged get_original (const GpufTile &, int, int, const Staged *staged)
  {
    return *staged;
  }

  GPUF_DEVICE void take (Staged word)
  {
    packed = kAlpha ? word & 0xffffff : word;
    alpha  = kAlpha ? top_byte_as_float (word) : 1.0f;

    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      if (kAlpha)
        colors[c] = get_byte (word, c) * (word >> 24);
      else
        colors[c] = c == kColors - 1 ? word : word & 0xffffff >> 8 * (2 - c);
  }

  /* A distance arrives as the float 2^23 + distance. Folding the 2^23 into the spatial exponent
   * saves one instruction of a tap's nine, but rounds that exponent: see
   * GPUF_BILATERAL_FOLDED_SIGMA.
   */
  static GPUF_DEVICE float prepare (float spatial, float range)
  {
    return kFolded ? fmaf (-range, __uint_as_float (kTwoTo23Bits), spatial) : spatial;
  }

  GPUF_DEVICE void weigh (const Bytes &centre, float range, float spatial, float *sums) const
  {
    uint32_t squared;

    if (kManhattan || kColors == 1)
      {
        const uint32_t apart =
            kManhattan ? __vsadu4 (packed, centre.packed) : packed - centre.packed;

        squared = apart * apart + kTwoTo23Bits;
      }
    else
      {
        const uint32_t apart = __vabsdiffu4 (packed, centre.packed);

        squared = add_squared_bytes (apart, kTwoTo23Bits);
      }

    const float distance = kFolded ? __uint_as_float (squared)
                                   : __uint_as_float (squared) - __uint_as_float (kTwoTo23Bits);
    const float weight   = exp2f (fmaf (distance, range, spatial));

    /* Colour is quicker with a multiplication by 1 than without, and plain grey slower. */
    sums[kColors] = kChannels == 1 ? sums[kColors] + weight : fmaf (weight, alpha, sums[kColors]);
    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      sums[c] = gpuf_subnormal_fma (weight, __uint_as_float (colors[c]), sums[c]);
  }

  static GPUF_DEVICE void store (const GpufImage &dst, int x, int y, const float *sums,
                                 Staged original)
  {
    const float total   = sums[kColors] * kUndoWeightScale;
    const float scale   = kUndoColorScale / total;
    const bool  changes = ! kAlpha || total > GPUF_BILATERAL_LEAST_WEIGHT;

    GpufPixel<GPUF_TYPE_U8, kChannels> pixel;

    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      {
        const float sum =
            kAlpha || c == 0 ? sums[c] : (sums[c] - sums[c - 1]) / (float) (1 << 8 * c);

        pixel.samples[c] =
            (uint8_t) (changes ? gpuf_encode (GPUF_TYPE_U8, sum * scale) : original >> 8 * c);
      }
    if (kAlpha)
      pixel.samples[kChannels - 1] = (uint8_t) (original >> 24);

    ((GpufPixel<GPUF_TYPE_U8, kChannels> *) gpuf_row (&dst, y))[x] = pixel;
  }
};

/* Any pixels, as floats. A window wider than kSpan does not fit in shared memory, and is taken in
 * square parts. The sums are of differences from the centre, which keeps a flat area exactly flat.
 */
template <int kChannels, bool kManhattan>
struct Floats
{
  static constexpr int   kRows    = GPUF_BILATERAL_FLOATS_ROWS * GPUF_WARP / GPUF_BLOCK;
  static constexpr int   kSpan    = kChannels < 3 ? 41 : 23;
  static constexpr int   kColors  = kChannels < 3 ? 1 : 3;
  static constexpr bool  kInParts = true;
  static constexpr bool  kTabled  = false;
  static constexpr float kBoost   = 0.0f;

  struct alignas (kChannels < 3 ? 4 * kChannels : 16) Staged
  {
    float samples[kChannels == 3 ? 4 : kChannels];
  };

  Staged pixel;

  static GPUF_DEVICE Staged load (GpufType type, const uint8_t *row, int x)
  {
    Staged staged = {};

    if (type == GPUF_TYPE_U8)
      gpuf_load_floats<GPUF_TYPE_U8, kChannels> (row, x, staged.samples);
    else if (type == GPUF_TYPE_U16)
      gpuf_load_floats<GPUF_TYPE_U16, kChannels> (row, x, staged.samples);
    else
      gpuf_load_floats<GPUF_TYPE_FLOAT, kChannels> (row, x, staged.samples);

    return staged;
  }

  template <int kPitch>
  static GPUF_DEVICE void stage (const GpufTile &tile, const GpufRect &rect,
                                 Staged (*staged)[kPitch])
  {
    for (int x = gpuf_lane (); x < rect.width; x += GPUF_WARP)
      {
        const int column = gpuf_source_column (&tile, rect.x + x);

        for (int y = (int) threadIdx.x / GPUF_WARP; y < rect.height; y += GPUF_BLOCK / GPUF_WARP)
          {
            const Staged own =
                load (tile.src.format.type, gpuf_source_row (&tile, rect.y + y), column);

            /* Clear a hidden pixel, as a NaN times zero is still NaN. Alpha may be negative. */
            staged[y][x] =
                gpuf_has_alpha (kChannels) && own.samples[kChannels - 1] <= 0.0f ? Staged{} : own;
          }
      }
  }

  static GPUF_DEVICE Staged get_original (const GpufTile &tile, int x, int y, const Staged *)
  {
    return load (tile.src.format.type,
                 gpuf_row (&tile.src, gpuf_min (tile.y + y, tile.src.height - 1)),
                 gpuf_min (tile.x + x, tile.src.width - 1));
  }

  GPUF_DEVICE void take (Staged staged)
  {
    pixel = staged;
  }

  GPUF_DEVICE void weigh (const Floats &centre, float range, float spatial, float *sums) const
  {
    float difference[kColors], distance = 0.0f;

    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      {
        difference[c] = pixel.samples[c] - centre.pixel.samples[c];
        if (kManhattan)
          distance = c ? distance + fabsf (difference[c]) : fabsf (difference[c]);
        else
          distance =
              c ? fmaf (difference[c], difference[c], distance) : difference[c] * difference[c];
      }

    float weight = exp2f (fmaf (kManhattan ? distance * distance : distance, range, spatial));

    if (gpuf_has_alpha (kChannels))
      weight *= pixel.samples[kChannels - 1];

    sums[kColors] += weight;
    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      sums[c] = fmaf (weight, difference[c], sums[c]);
  }

  static GPUF_DEVICE void store (const GpufImage &dst, int x, int y, const float *sums,
                                 Staged original)
  {
    const float all      = kColors == 1 ? sums[0] : sums[0] + sums[1] + sums[kColors - 1];
    const bool  is_valid = sums[kColors] > GPUF_BILATERAL_LEAST_WEIGHT && fabsf (all) < INFINITY;

    GPUF_UNROLL
    for (int c = 0; c < kChannels; c++)
      {
        const bool changes = c < kColors && is_valid;

        gpuf_put_sample (dst.format.type, gpuf_row (&dst, y), x * kChannels + c,
                         changes ? original.samples[c] + sums[c] / sums[kColors]
                                 : original.samples[c]);
      }
  }
};

/* The spatial exponents of a column's taps, from row dy down. The warp works out two to a lane, so
 * that a tap only loads its own.
 */
template <class Pixel>
static GPUF_DEVICE const float *
tabulate_column (const GpufBilateralArgs &args, float of_column, int dy)
{
  static_assert (Pixel::kSpan <= 2 * GPUF_WARP, "A column must fit in the table");

  __shared__ __align__ (16) float tables[GPUF_BLOCK / GPUF_WARP][2 * GPUF_WARP];

  float *table = tables[threadIdx.x / GPUF_WARP];

  __syncwarp ();
  GPUF_UNROLL
  for (int i = 0; i < 2; i++)
    {
      const int   tap    = 2 * gpuf_lane () + i;
      const float offset = (float) (dy + tap);

      table[tap] = Pixel::prepare (fmaf (offset * offset, args.spatial, of_column), args.range);
    }
  __syncwarp ();

  return table;
}

/* Adds `count` taps of the window's column dx, from row dy down. `pixels` is a ring, and the loop
 * is unrolled by its length, so that no register is ever moved.
 */
template <class Pixel, int kPitch>
static GPUF_DEVICE void
slide_down (const GpufBilateralArgs &args, const typename Pixel::Staged *column, int dx, int dy,
            int count, const Pixel *centres, float (*sums)[Pixel::kColors + 1])
{
  constexpr int kRows = Pixel::kRows;

  /* The spatial exponent is of_column - offset², where offset is a tap's dy times unit. */
  const float  of_column = fmaf (args.spatial, (float) (dx * dx), Pixel::kBoost);
  const float  unit      = sqrtf (-args.spatial);
  float        offset    = (float) dy * unit;
  const float *table     = nullptr;
  Pixel        pixels[kRows];

  if constexpr (Pixel::kTabled)
    table = tabulate_column<Pixel> (args, of_column, dy);

  GPUF_UNROLL
  for (int i = 0; i < kRows - 1; i++)
    pixels[i].take (column[i * kPitch]);

  for (;; column += kRows * kPitch, table += Pixel::kTabled ? kRows : 0, count -= kRows)
    {
      GPUF_UNROLL
      for (int turn = 0; turn < kRows; turn++)
        {
          const float spatial = Pixel::kTabled ? table[turn] : fmaf (-offset, offset, of_column);

          pixels[(turn + kRows - 1) % kRows].take (column[(turn + kRows - 1) * kPitch]);

          GPUF_UNROLL
          for (int i = 0; i < kRows; i++)
            pixels[(turn + i) % kRows].weigh (centres[i], args.range, spatial, sums[i]);

          /* A whole column has an odd number of taps, so it can only end on an even turn. */
          if ((Pixel::kInParts || turn % 2 == 0) && count == turn + 1)
            return;
          offset += unit;
        }
    }
}

/* A block's pixels, with their halo. */
template <class Pixel>
using Stage = typename Pixel::Staged[Pixel::kRows * (GPUF_BLOCK / GPUF_WARP) + Pixel::kSpan - 1]
                                    [GPUF_WARP + Pixel::kSpan - 1];

template <class Pixel>
static GPUF_DEVICE void
filter_block (const GpufBilateralArgs &args, unsigned item)
{
  constexpr int kRows   = Pixel::kRows;
  constexpr int kWarps  = GPUF_BLOCK / GPUF_WARP;
  constexpr int kHeight = kRows * kWarps;
  constexpr int kPitch  = GPUF_WARP + Pixel::kSpan - 1;
  constexpr int kSums   = Pixel::kColors + 1;

  __shared__ __align__ (16) Stage<Pixel> staged;

  const GpufTile &tile = args.tile;

  const int      radius = args.radius;
  const unsigned across = (unsigned) gpuf_div_up (tile.dst.width, GPUF_WARP);
  const int      left   = (int) (item % across) * GPUF_WARP;
  const int      top    = (int) (item / across) * kHeight;
  const int      lane   = gpuf_lane ();
  const int      warp   = (int) threadIdx.x / GPUF_WARP;
  const int      y      = top + warp * kRows;

  Pixel centres[kRows];
  float totals[kRows][kSums] = {};

  const auto get_original = [&] (int i) {
    const int inset = Pixel::kInParts ? 0 : radius;

    return Pixel::get_original (tile, left + lane, y + i,
                                &staged[warp * kRows + i + inset][lane + inset]);
  };

  /* Once for each part of the window; Bytes has only one. */
  int first_y = -radius, first_x = -radius;
  do
    {
      const int last_x = Pixel::kInParts ? gpuf_min (first_x + Pixel::kSpan - 1, radius) : radius;
      const int last_y = Pixel::kInParts ? gpuf_min (first_y + Pixel::kSpan - 1, radius) : radius;
      float     sums[kRows][kSums] = {};

      Pixel::stage (tile,
                    GpufRect{ left + first_x, top + first_y, GPUF_WARP + last_x - first_x,
                              kHeight + last_y - first_y },
                    staged);
      __syncthreads ();

      if (first_x == -radius && first_y == -radius)
        {
          GPUF_UNROLL
          for (int i = 0; i < kRows; i++)
            centres[i].take (get_original (i));
        }

      for (int dx = first_x; dx <= last_x && y < tile.dst.height; dx++)
        {
          const int extent = args.extent[abs (dx)];
          const int dy     = Pixel::kInParts ? gpuf_max (first_y, -extent) : -extent;
          const int count  = (Pixel::kInParts ? gpuf_min (last_y, extent) : extent) - dy + 1;

          if (count > 0)
            slide_down<Pixel, kPitch> (args,
                                       &staged[warp * kRows + dy - first_y][lane + dx - first_x],
                                       dx, dy, count, centres, sums);
        }

      /* Each part is summed on its own, so that a large window's small weights are not lost. */
      GPUF_UNROLL
      for (int i = 0; i < kRows * kSums; i++)
        totals[i / kSums][i % kSums] =
            Pixel::kInParts ? totals[i / kSums][i % kSums] + sums[i / kSums][i % kSums]
                            : sums[i / kSums][i % kSums];

      if (Pixel::kInParts)
        __syncthreads ();
      first_x = last_x < radius ? last_x + 1 : -radius;
      first_y = last_x < radius ? first_y : last_y + 1;
    }
  while (Pixel::kInParts && first_y <= radius);

  GPUF_UNROLL
  for (int i = 0; i < kRows; i++)
    if (left + lane < tile.dst.width && y + i < tile.dst.height)
      Pixel::store (tile.dst, left + lane, y + i, totals[i], get_original (i));
}

#define KERNEL(name, ...)                                                                          \
  GPUF_KERNEL (name, GpufBilateralArgs, GPUF_BLOCK,                                                \
               gpuf_blocks_that_fit (2, sizeof (Stage<__VA_ARGS__>)), filter_block<__VA_ARGS__>)

#define KERNELS(distance, manhattan, channels)                                                     \
  KERNEL (distance##_U8_##channels, Bytes<channels, manhattan>)                                    \
  KERNEL (distance##_FLOAT_##channels, Floats<channels, manhattan>)

KERNELS (euclidean, false, 1)
KERNELS (euclidean, false, 2)
KERNELS (euclidean, false, 3)
KERNELS (euclidean, false, 4)
KERNELS (manhattan, true, 3)
KERNELS (manhattan, true, 4)

KERNEL (folded_U8_3, Bytes<3, false, true>)
KERNEL (folded_U8_4, Bytes<4, false, true>)
