/* A block stages its pixels in shared memory. Each thread makes several results, one below another,
 * and slides down each column of the window, so that one load serves all of them.
 */

#include "gpu/device/kernel.cuh"
#include "gpu/filters/bilateral.h"

static constexpr float kWholeNumbers = 8388608.0f; /* whose last bit is worth 1 */

/* 8-bit pixels, packed in a word with alpha on top: two instructions give a colour distance. */
template <int kChannels, bool kManhattan>
struct Bytes
{
  static constexpr int  kRows    = GPUF_BILATERAL_BYTES_ROWS * GPUF_WARP / GPUF_BLOCK;
  static constexpr int  kSpan    = 2 * GPUF_BILATERAL_BYTES_RADIUS + 1;
  static constexpr int  kColors  = kChannels < 3 ? 1 : 3;
  static constexpr bool kInParts = false;

  typedef uint32_t Staged;

  uint32_t packed;
  float    colors[kColors]; /* premultiplied */
  float    alpha;

  static GPUF_DEVICE Staged stage (GpufType, const uint8_t *row, int x, bool)
  {
    if (kChannels == 4)
      return ((const uint32_t *) row)[x];
    if (kChannels == 3)
      return row[3 * x] | row[3 * x + 1] << 8 | row[3 * x + 2] << 16;
    return kChannels == 2 ? row[2 * x] | (uint32_t) row[2 * x + 1] << 24 : row[x];
  }

  /* The conversion instruction would compete with the exponentials. */
  static GPUF_DEVICE float unpack (uint32_t word, int byte)
  {
    return __uint_as_float (__byte_perm (word, __float_as_uint (kWholeNumbers), 0x7440 + byte)) -
           kWholeNumbers;
  }

  GPUF_DEVICE void take (Staged word)
  {
    packed = gpuf_has_alpha (kChannels) ? word & 0xffffff : word;
    alpha  = gpuf_has_alpha (kChannels) ? unpack (word, 3) : 1.0f;

    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      colors[c] = unpack (word, c) * alpha;
  }

  GPUF_DEVICE void weigh (const Bytes &centre, float range, float spatial, float *sums) const
  {
    float squared;

    if (kColors == 1 && ! gpuf_has_alpha (kChannels))
      squared = (colors[0] - centre.colors[0]) * (colors[0] - centre.colors[0]);
    else if (kManhattan)
      {
        const uint32_t sum = __vsadu4 (packed, centre.packed);

        squared = __uint_as_float (sum * sum + __float_as_uint (kWholeNumbers)) - kWholeNumbers;
      }
    else
      {
        const uint32_t apart = __vabsdiffu4 (packed, centre.packed);

        squared = __uint_as_float (__dp4a (apart, apart, __float_as_uint (kWholeNumbers))) -
                  kWholeNumbers;
      }

    const float weight = exp2f (fmaf (squared, range, spatial));

    sums[kColors] = fmaf (weight, alpha, sums[kColors]);
    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      sums[c] = fmaf (weight, colors[c], sums[c]);
  }

  static GPUF_DEVICE void store (GpufType, uint8_t *pixel, const float *sums, Staged original)
  {
    uint32_t word = original;

    if (! gpuf_has_alpha (kChannels) || sums[kColors] > GPUF_BILATERAL_LEAST_WEIGHT)
      {
        word &= 0xff000000;
        GPUF_UNROLL
        for (int c = 0; c < kColors; c++)
          word |= gpuf_encode (GPUF_TYPE_U8, sums[c] / sums[kColors]) << 8 * c;
      }

    if (kChannels == 4)
      *(uint32_t *) pixel = word;
    else
      {
        GPUF_UNROLL
        for (int c = 0; c < kChannels; c++)
          pixel[c] = (uint8_t) (word >> (c < kColors ? 8 * c : 24));
      }
  }
};

/* Any pixels, as floats, with a large window taken in parts. These sum differences from the centre,
 * which keeps a flat area exactly flat.
 */
template <int kChannels, bool kManhattan>
struct Floats
{
  static constexpr int  kRows    = GPUF_BILATERAL_FLOATS_ROWS * GPUF_WARP / GPUF_BLOCK;
  static constexpr int  kSpan    = kChannels < 3 ? 41 : 23;
  static constexpr int  kColors  = kChannels < 3 ? 1 : 3;
  static constexpr bool kInParts = true;

  struct alignas (kChannels < 3 ? 4 * kChannels : 16) Staged
  {
    float samples[kChannels == 3 ? 4 : kChannels];
  };

  Staged pixel;

  /* A hidden colour gets no weight, but that alone would not hide a NaN. Nor does one whose
   * alpha has overshot below zero. */
  static GPUF_DEVICE Staged stage (GpufType type, const uint8_t *row, int x, bool hide)
  {
    Staged staged = {};

    GPUF_UNROLL
    for (int c = 0; c < kChannels; c++)
      staged.samples[c] = gpuf_get_sample (type, row, x * kChannels + c);

    return hide && gpuf_has_alpha (kChannels) && staged.samples[kChannels - 1] <= 0.0f ? Staged{}
                                                                                       : staged;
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

  static GPUF_DEVICE void store (GpufType type, uint8_t *to, const float *sums, Staged original)
  {
    GPUF_UNROLL
    for (int c = 0; c < kChannels; c++)
      {
        const bool changes = c < kColors && sums[kColors] > GPUF_BILATERAL_LEAST_WEIGHT;

        gpuf_put_sample (type, to, c,
                         changes ? original.samples[c] + sums[c] / sums[kColors]
                                 : original.samples[c]);
      }
  }
};

/* Adds `count` taps of one column. The registers take turns, so that none is ever moved. */
template <class Pixel, int kPitch>
static GPUF_DEVICE void
slide_down (const GpufBilateralArgs &args, const typename Pixel::Staged *column, int dx, int dy,
            int count, const Pixel *centres, float (*sums)[Pixel::kColors + 1])
{
  constexpr int kRows = Pixel::kRows;

  const float of_column = args.spatial * (float) (dx * dx);
  float       offset    = (float) dy;
  Pixel       pixels[kRows];

  GPUF_UNROLL
  for (int i = 0; i < kRows - 1; i++)
    pixels[i].take (column[i * kPitch]);

  for (;; column += kRows * kPitch, count -= kRows)
    {
      GPUF_UNROLL
      for (int turn = 0; turn < kRows; turn++)
        {
          const float spatial = fmaf (offset * offset, args.spatial, of_column);

          pixels[(turn + kRows - 1) % kRows].take (column[(turn + kRows - 1) * kPitch]);

          GPUF_UNROLL
          for (int i = 0; i < kRows; i++)
            pixels[(turn + i) % kRows].weigh (centres[i], args.range, spatial, sums[i]);

          if (count == turn + 1)
            return;
          offset += 1.0f;
        }
    }
}

template <class Pixel>
static GPUF_DEVICE void
filter_block (const GpufBilateralArgs &args, unsigned item)
{
  typedef typename Pixel::Staged Staged;

  constexpr int kRows   = Pixel::kRows;
  constexpr int kWarps  = GPUF_BLOCK / GPUF_WARP;
  constexpr int kHeight = kRows * kWarps;
  constexpr int kPitch  = GPUF_WARP + Pixel::kSpan - 1;
  constexpr int kSums   = Pixel::kColors + 1;

  __shared__ Staged staged[kHeight + Pixel::kSpan - 1][kPitch];

  const GpufTile &tile   = args.tile;
  const GpufType  type   = tile.src.format.type;
  const int       radius = args.radius;
  const unsigned  across = (unsigned) gpuf_div_up (tile.dst.width, GPUF_WARP);
  const int       left   = (int) (item % across) * GPUF_WARP;
  const int       top    = (int) (item / across) * kHeight;
  const int       lane   = gpuf_lane ();
  const int       warp   = (int) threadIdx.x / GPUF_WARP;
  const int       y      = top + warp * kRows;

  Pixel centres[kRows];
  float totals[kRows][kSums] = {};

  const auto get_original = [&] (int i) {
    if (! Pixel::kInParts)
      return staged[warp * kRows + i + radius][lane + radius];
    return Pixel::stage (type, gpuf_row (&tile.src, gpuf_min (tile.y + y + i, tile.src.height - 1)),
                         gpuf_min (tile.x + left + lane, tile.src.width - 1), false);
  };

  int first_y = -radius, first_x = -radius;
  do
    {
      const int last_x             = gpuf_min (first_x + Pixel::kSpan - 1, radius);
      const int last_y             = gpuf_min (first_y + Pixel::kSpan - 1, radius);
      float     sums[kRows][kSums] = {};

      for (int i = lane; i < GPUF_WARP + last_x - first_x; i += GPUF_WARP)
        {
          const int column = gpuf_source_column (&tile, left + first_x + i);

#pragma unroll 4
          for (int j = warp; j < kHeight + last_y - first_y; j += kWarps)
            staged[j][i] =
                Pixel::stage (type, gpuf_source_row (&tile, top + first_y + j), column, true);
        }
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
          const int dy     = gpuf_max (first_y, -extent);
          const int count  = gpuf_min (last_y, extent) - dy + 1;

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
      Pixel::store (tile.dst.format.type, gpuf_pixel (&tile.dst, left + lane, y + i), totals[i],
                    get_original (i));
}

#define KERNELS(distance, manhattan, channels)                                                     \
  GPUF_KERNEL (distance##_U8_##channels, GpufBilateralArgs, GPUF_BLOCK, 2,                         \
               filter_block<Bytes<channels, manhattan>>)                                           \
  GPUF_KERNEL (distance##_FLOAT_##channels, GpufBilateralArgs, GPUF_BLOCK, 2,                      \
               filter_block<Floats<channels, manhattan>>)

KERNELS (euclidean, false, 1)
KERNELS (euclidean, false, 2)
KERNELS (euclidean, false, 3)
KERNELS (euclidean, false, 4)
KERNELS (manhattan, true, 3)
KERNELS (manhattan, true, 4)
