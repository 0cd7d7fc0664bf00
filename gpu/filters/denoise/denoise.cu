/* Non-local means, as denoise.h defines it.
 *
 * "fill" copies all that is within reach into strips of floats, with the border applied, so that
 * the search has no bounds to check and no types to convert. A thread copies a few rows of one
 * column.
 *
 * In "patchN", for a patch radius of N, a warp makes GPUF_DENOISE_ROWS rows of as many columns as
 * its margins leave. For each offset in the search window:
 *
 *   1. with a column to a lane, it squares the differences and sums them down each patch;
 *   2. with half a row to a lane, it sums those across, turns them into likenesses, and sums
 *      three of those across;
 *   3. with a column to a lane again, it sums three of those down, which is the weight.
 *
 * So neighbouring patches share their sums, and every sum is taken in registers. Shared memory only
 * turns columns into rows and back, within a warp, so there is no barrier across the block.
 */

#include "gpu/core/quad.cuh"
#include "gpu/filters/denoise/denoise.h"

template <int kChannels>
static GPUF_DEVICE float *
find_column (const GpufDenoiseArgs &args, unsigned x, unsigned y)
{
  return args.strips +
         ((size_t) (x / GPUF_WARP) * (unsigned) args.strip_height + y) * (kChannels * GPUF_WARP) +
         x % GPUF_WARP;
}

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
fill (const GpufDenoiseArgs &args, unsigned item)
{
  const int      reach  = gpuf_denoise_reach (args.patch, args.search);
  const unsigned width  = (unsigned) args.n_strips * GPUF_WARP;
  const unsigned x      = item % width;
  const unsigned y      = item / width * GPUF_DENOISE_FILL_ROWS;
  const int      source = gpuf_source_column (&args.tile, (int) x - reach);
  float         *column = find_column<kChannels> (args, x, y);
  float          pixels[GPUF_DENOISE_FILL_ROWS][kChannels];

  GPUF_UNROLL
  for (int i = 0; i < GPUF_DENOISE_FILL_ROWS; i++)
    gpuf_load_floats<kType, kChannels> (gpuf_source_row (&args.tile, (int) y + i - reach), source,
                                        pixels[i]);

  GPUF_UNROLL
  for (int i = 0; i < GPUF_DENOISE_FILL_ROWS; i++)
    {
      const bool visible =
          ! gpuf_has_alpha (kChannels) || pixels[i][kChannels - 1] > GPUF_DENOISE_LEAST_ALPHA;

      GPUF_UNROLL
      for (int c = 0; c < kChannels; c++)
        column[(i * kChannels + c) * GPUF_WARP] = visible ? pixels[i][c] : 0.0f;
    }
}

/* Adds in pairs, so that once unrolled, overlapping windows have subexpressions in common. */
template <int kRadius>
static GPUF_DEVICE float
sum_window (const float *first)
{
  float sum = first[2 * kRadius];

  GPUF_UNROLL
  for (int i = 0; i < kRadius; i++)
    sum += first[2 * i] + first[2 * i + 1];

  return sum;
}

/* One lane's column. It sums weighted differences from its own pixels, so flat areas stay exact. */
template <int kChannels, int kPatch>
struct Column
{
  static constexpr int  kColors       = kChannels < 3 ? 1 : 3;
  static constexpr bool kAlpha        = kChannels > kColors;
  static constexpr int  kRows         = GPUF_DENOISE_ROWS;
  static constexpr int  kMargin       = kPatch + 1;
  static constexpr int  kLikenessRows = kRows + 2;
  static constexpr int  kAllRows      = kRows + 2 * kMargin;

  /* With an odd kHalf and this pitch, the 32 half rows start in different memory banks. */
  static constexpr int kHalf  = GPUF_DENOISE_COLUMNS (kPatch) / 2 | 1;
  static constexpr int kPitch = GPUF_WARP + 2;

  typedef float Table[kLikenessRows][kPitch];

  const GpufDenoiseArgs &args;
  Table                 &table;

  float own[kAllRows][kColors];
  float changes[kRows][kColors] = {};
  float totals[kRows];

  /* A hidden pixel becomes NaN. add_offset() counts its differences as noise, and its mean is NaN,
   * which store() does not write.
   */
  GPUF_DEVICE
  Column (const GpufDenoiseArgs &all, Table &shared, const float *samples)
      : args (all), table (shared)
  {
    GPUF_UNROLL
    for (int i = 0; i < kAllRows; i++)
      {
        const float alpha = kAlpha ? load (samples, i, kColors) : 1.0f;

        GPUF_UNROLL
        for (int c = 0; c < kColors; c++)
          own[i][c] = alpha > 0.0f ? load (samples, i, c) : NAN;
        if (i >= kMargin && i < kMargin + kRows)
          totals[i - kMargin] = alpha;
      }
  }

  static GPUF_DEVICE float load (const float *samples, int row, int channel)
  {
    return __ldg (samples + (row * kChannels + channel) * GPUF_WARP);
  }

  /* Step 2, in place in the table. Adding nearness to the exponent saves multiplying by it. */
  GPUF_DEVICE void sum_across (float nearness) const
  {
    float      *half = &table[gpuf_lane () % kLikenessRows][gpuf_lane () / kLikenessRows * kHalf];
    const float log_nearness = log2f (nearness);
    float       sums[kHalf + 2 * kMargin], likenesses[kHalf + 2];

    __syncwarp ();
    GPUF_UNROLL
    for (int i = 0; i < kHalf + 2 * kMargin; i++)
      sums[i] = half[i];
    __syncwarp ();

    GPUF_UNROLL
    for (int i = 0; i < kHalf + 2; i++)
      likenesses[i] =
          exp2f (fminf (fmaf (sum_window<kPatch> (sums + i), args.slope, args.lift + log_nearness),
                        log_nearness));

    GPUF_UNROLL
    for (int i = 0; i < kHalf; i++)
      half[kMargin + i] = sum_window<1> (likenesses + i);
    __syncwarp ();
  }

  GPUF_DEVICE void add_offset (const float *samples, float nearness)
  {
    float differences[kAllRows][kColors], alphas[kAllRows], squares[kAllRows];
    float likenesses[kLikenessRows];

    GPUF_UNROLL
    for (int i = 0; i < kAllRows; i++)
      {
        alphas[i]  = kAlpha ? load (samples, i, kColors) : 1.0f;
        squares[i] = 0.0f;

        GPUF_UNROLL
        for (int c = 0; c < kColors; c++)
          {
            differences[i][c] = load (samples, i, c) - own[i][c];
            squares[i]        = fmaf (differences[i][c], differences[i][c], squares[i]);
          }

        if (kAlpha)
          squares[i] =
              gpuf_select ((alphas[i] > 0.0f) & (squares[i] >= 0.0f), squares[i], args.noise);
      }

    GPUF_UNROLL
    for (int i = 0; i < kLikenessRows; i++)
      table[i][gpuf_lane ()] = sum_window<kPatch> (squares + i);

    sum_across (nearness);

    GPUF_UNROLL
    for (int i = 0; i < kLikenessRows; i++)
      likenesses[i] = table[i][gpuf_lane ()];

    GPUF_UNROLL
    for (int i = 0; i < kRows; i++)
      {
        const float weight = sum_window<1> (likenesses + i), alpha = alphas[kMargin + i];

        totals[i] = fmaf (weight, alpha, totals[i]);

        GPUF_UNROLL
        for (int c = 0; c < kColors; c++)
          changes[i][c] = fmaf (weight * alpha, differences[kMargin + i][c], changes[i][c]);
      }
  }

  GPUF_DEVICE void get_means (float (&means)[kRows][kColors]) const
  {
    GPUF_UNROLL
    for (int i = 0; i < kRows * kColors; i++)
      means[i / kColors][i % kColors] =
          fmaf (changes[i / kColors][i % kColors], 1.0f / totals[i / kColors],
                own[kMargin + i / kColors][i % kColors]);
  }
};

/* This runs only once for a pixel, so it branches on the type, and one kernel serves all types. */
template <int kChannels>
static GPUF_DEVICE void
store (const GpufTile &tile, int x, int y, const float *means)
{
  constexpr int kColors = kChannels < 3 ? 1 : 3;

  const GpufFormat format = { tile.dst.format.type, kChannels };
  uint32_t         pixel[kChannels];
  bool             finite = true;

  gpuf_get_pixel (format, gpuf_row (&tile.src, tile.y + y), tile.x + x, pixel);

  GPUF_UNROLL
  for (int c = 0; c < kColors; c++)
    finite &= fabsf (means[c]) < INFINITY;

  GPUF_UNROLL
  for (int c = 0; c < kColors; c++)
    pixel[c] = finite ? gpuf_encode (format.type, means[c]) : pixel[c];

  gpuf_put_pixel (format, gpuf_row (&tile.dst, y), x, pixel);
}

template <int kChannels, int kPatch>
static GPUF_DEVICE void
average (const GpufDenoiseArgs &args, unsigned item)
{
  typedef Column<kChannels, kPatch> LaneColumn;

  constexpr int kColumns = GPUF_DENOISE_COLUMNS (kPatch);

  __shared__ typename LaneColumn::Table tables[GPUF_BLOCK / GPUF_WARP];

  const unsigned across = (unsigned) gpuf_div_up (args.tile.dst.width, kColumns);
  const int      left   = (int) (item % across) * kColumns;
  const int      top    = (int) (item / across) * LaneColumn::kRows;
  const int      search = args.search;
  const int      x      = left + gpuf_lane () - LaneColumn::kMargin;

  const auto at = [&] (int dx, int dy) {
    return find_column<kChannels> (args, left + gpuf_lane () + search + dx, top + search + dy);
  };

  LaneColumn column (args, tables[threadIdx.x / GPUF_WARP], at (0, 0));
  float      means[LaneColumn::kRows][LaneColumn::kColors];

#pragma unroll 1
  for (int dy = -search; dy <= search; dy++)
    {
#pragma unroll 1
      for (int dx = -search; dx <= search; dx++)
        if (dx != 0 || dy != 0)
          column.add_offset (at (dx, dy), gpuf_denoise_nearness (dx, dy));
    }

  if (x < left || x >= gpuf_min (left + kColumns, args.tile.dst.width))
    return;

  column.get_means (means);

#pragma unroll 1
  for (int i = 0; i < gpuf_min (LaneColumn::kRows, args.tile.dst.height - top); i++)
    store<kChannels> (args.tile, x, top + i, means[i]);
}

#define FILL(type, channels)                                                                       \
  GPUF_KERNEL (fill_##type##_##channels, GpufDenoiseArgs, 1, 4, fill<GPUF_TYPE_##type, channels>)

#define AVERAGE(radius, channels)                                                                  \
  GPUF_KERNEL (patch##radius##_FLOAT_##channels, GpufDenoiseArgs, GPUF_WARP, channels < 3 ? 2 : 1, \
               average<channels, radius>)

GPUF_EACH_FORMAT (FILL)
GPUF_EACH_CHANNELS (AVERAGE, 1)
GPUF_EACH_CHANNELS (AVERAGE, 2)
GPUF_EACH_CHANNELS (AVERAGE, 3)
GPUF_EACH_CHANNELS (AVERAGE, 4)
GPUF_EACH_CHANNELS (AVERAGE, 5)
