/* One iteration of the fast bilateral filter (bilateral-fast.h), in two kernels.
 *
 * `cluster` gives each cluster a thread. A cell's threads are neighbours, so they share each load.
 *
 * The other, named for its distance, gives each thread 2×2 pixels and each warp a patch of 16×8.
 * A thread walks the cells in its window, and each cluster that it loads serves its four pixels.
 * A warp's lanes are at a few clusters at most, which come from the L1 cache, so arithmetic is the
 * limit: about 21 instructions for a pixel and a cluster, with no shared memory and no barrier.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/bilateral/bilateral-clusters.h"

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
make_cluster (const GpufBilateralFastArgs &args, unsigned item)
{
  const unsigned cell = item / (unsigned) args.bands;
  const int      band = (int) (item % (unsigned) args.bands);

  gpuf_cell_make_clusters (gpuf_format (kType, kChannels), &args,
                           (int) (cell % (unsigned) args.columns),
                           (int) (cell / (unsigned) args.columns), band, 1, band + 1);
}

#define CLUSTER(type, channels)                                                                    \
  GPUF_KERNEL (cluster_##type##_##channels, GpufBilateralFastArgs, 1, 4,                           \
               make_cluster<GPUF_TYPE_##type, channels>)

GPUF_EACH_FORMAT (CLUSTER)

constexpr int kSide   = 2;
constexpr int kPixels = kSide * kSide;

template <int kColors>
struct alignas (16) Cluster
{
  float floats[GPUF_CLUSTER_FLOATS (kColors)];
};

template <int kColors, bool kManhattan>
struct Pixel
{
  float color[kColors];
  float pulls[kColors] = {}; /* weighted, and times the range */
  float total          = 0.0f;

  GPUF_DEVICE void load (const GpufTile &tile, int x, int y)
  {
    const GpufFormat format = tile.src.format;
    const ptrdiff_t  first  = (ptrdiff_t) gpuf_source_column (&tile, x) * format.channels;

    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      color[c] = gpuf_get_sample (format.type, gpuf_source_row (&tile, y), first + c);
  }

  GPUF_DEVICE void weigh (const float *cluster, float spatial, float per_range)
  {
    const float *matrix   = cluster + GPUF_CLUSTER_MATRIX (kColors);
    float        exponent = cluster[GPUF_CLUSTER_LOG_WEIGHT];
    float        difference[kColors], pull[kColors];

    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      difference[c] = cluster[GPUF_CLUSTER_MEAN + c] - color[c];

    GPUF_UNROLL
    for (int i = 0; i < kColors; i++)
      {
        pull[i] = matrix[gpuf_symmetric_index (i, 0)] * difference[0];
        GPUF_UNROLL
        for (int j = 1; j < kColors; j++)
          pull[i] = fmaf (matrix[gpuf_symmetric_index (i, j)], difference[j], pull[i]);
        exponent = fmaf (difference[i], pull[i], exponent);
      }

    if constexpr (kManhattan)
      {
        const float length  = fabsf (pull[0]) + fabsf (pull[1]) + fabsf (pull[2]);
        const float squared = fmaf (pull[0], pull[0], fmaf (pull[1], pull[1], pull[2] * pull[2]));

        exponent = fmaf (fmaf (length * length, 1.0f / GPUF_BILATERAL_MANHATTAN_RATIO, -squared),
                         per_range, exponent);
      }

    const float weight = spatial * exp2f (exponent);

    total += weight;
    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      pulls[c] = fmaf (weight, pull[c], pulls[c]);
  }

  GPUF_DEVICE void store (const GpufBilateralFastArgs &args, int x, int y) const
  {
    const GpufImage &src = args.tile.src, &dst = args.tile.dst;
    const bool       has_alpha = gpuf_has_alpha (dst.format.channels);
    const uint8_t   *from      = gpuf_pixel (&src, args.tile.x + x, args.tile.y + y);
    uint8_t         *to        = gpuf_pixel (&dst, x, y);

    const float alpha = has_alpha ? gpuf_get_sample (src.format.type, from, kColors) : 1.0f;
    const float mass  = gpuf_bilateral_get_mass (&args, kColors, color, alpha);

    GPUF_UNROLL
    for (int c = 0; c < kColors; c++)
      gpuf_put_sample (dst.format.type, to, c,
                       mass > 0.0f ? color[c] + pulls[c] / (total + mass) / args.range : color[c]);
    if (has_alpha)
      gpuf_put_sample (dst.format.type, to, kColors, alpha);
  }
};

template <int kColors, bool kManhattan>
static GPUF_DEVICE void
gather (const GpufBilateralFastArgs &args, unsigned patch)
{
  constexpr int kAcross = GPUF_PATCH_WIDTH / kSide;

  const GpufImage &dst = args.tile.dst;
  const unsigned   patches =
      (unsigned) gpuf_bilateral_count_patches (args.x, dst.width, GPUF_PATCH_WIDTH);

  /* In the cells' pixels. Patches are aligned there, so that most lanes share their cells. */
  const int left = (args.x / GPUF_PATCH_WIDTH + (int) (patch % patches)) * GPUF_PATCH_WIDTH +
                   gpuf_lane () % kAcross * kSide;
  const int top = (args.y / GPUF_PATCH_HEIGHT + (int) (patch / patches)) * GPUF_PATCH_HEIGHT +
                  gpuf_lane () / kAcross * kSide;

  const int first_column = gpuf_max (left - args.radius, 0) / args.side;
  const int first_row    = gpuf_max (top - args.radius, 0) / args.side;
  const int last_column = gpuf_min ((left + kSide - 1 + args.radius) / args.side, args.columns - 1);
  const int last_row    = gpuf_min ((top + kSide - 1 + args.radius) / args.side, args.rows - 1);
  const float per_range = 1.0f / args.range;

  Pixel<kColors, kManhattan> pixels[kPixels];

  GPUF_UNROLL
  for (int i = 0; i < kPixels; i++)
    pixels[i].load (args.tile, left - args.x + i % kSide, top - args.y + i / kSide);

  for (int row = first_row; row <= last_row; row++)
    for (int column = first_column; column <= last_column; column++)
      {
        const float *cell  = gpuf_bilateral_get_cell (&args, kColors, column, row);
        const int    count = (int) cell[GPUF_CLUSTER_COUNT];
        float        spatial[kPixels], any = 0.0f;

        GPUF_UNROLL
        for (int i = 0; i < kPixels; i++)
          {
            const float dx = gpuf_bilateral_get_offset (&args, left, column) - (float) (i % kSide);
            const float dy = gpuf_bilateral_get_offset (&args, top, row) - (float) (i / kSide);

            spatial[i] = gpuf_bilateral_get_coverage (&args, dx, dy) *
                         exp2f (args.spatial * (dx * dx + dy * dy));
            any += spatial[i];
          }

        for (int k = 0; k < (any > 0.0f ? count : 0); k++)
          {
            const Cluster<kColors> cluster = ((const Cluster<kColors> *) cell)[k];

            GPUF_UNROLL
            for (int i = 0; i < kPixels; i++)
              pixels[i].weigh (cluster.floats, spatial[i], per_range);
          }
      }

  GPUF_UNROLL
  for (int i = 0; i < kPixels; i++)
    {
      const int x = left - args.x + i % kSide, y = top - args.y + i / kSide;

      if (x >= 0 && x < dst.width && y >= 0 && y < dst.height)
        pixels[i].store (args, x, y);
    }
}

GPUF_KERNEL (grey, GpufBilateralFastArgs, GPUF_WARP, 4, gather<1, false>)
GPUF_KERNEL (euclidean, GpufBilateralFastArgs, GPUF_WARP, 3, gather<3, false>)
GPUF_KERNEL (manhattan, GpufBilateralFastArgs, GPUF_WARP, 3, gather<3, true>)
