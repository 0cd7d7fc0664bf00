/* The median of 8-bit squares, after Perreault and Hébert's "Median Filtering in Constant Time"
 * (2007). Each column has a coarse histogram of its samples' high four bits, and for each coarse
 * bin a fine one of the low four. A window's histograms are sums of these, so a step right adds one
 * column and removes another, whatever the radius. All are cumulative and have 16 bins, so a vector
 * comparison searches them.
 */

#include "gpu/filters/median/median-cpu.h"

#define BINS 16

typedef guint8 Column __attribute__ ((vector_size (BINS)));

#if GPUF_LANES > 4
typedef guint16 Window __attribute__ ((vector_size (2 * BINS)));

GPUF_INLINE void
add_column (Window *window, const Column *column, gint sign)
{
  const Window wide = (Window) _mm256_cvtepu8_epi16 ((__m128i) *column);

  *window = sign > 0 ? *window + wide : *window - wide;
}

/* Returns the bin that holds a rank, and changes the rank to that within the bin. */
GPUF_INLINE gint
find_bin (const Window *window, gint *rank)
{
  const guint32 before = (guint32) _mm256_movemask_epi8 ((__m256i) (*window <= (guint16) *rank));
  const gint    bin    = __builtin_popcount (before) / 2;

  *rank -= (*window)[(bin - 1) & (BINS - 1)] & -(bin > 0);
  return bin;
}
#else
/* A product with this has the sum of a word's four 16-bit parts in its top 16 bits. */
#define SUM_PARTS 0x0001000100010001u

typedef guint16 Half __attribute__ ((vector_size (BINS)));

/* The even bins, and the odd ones. */
typedef struct
{
  Half halves[2];
} Window;

GPUF_INLINE void
add_column (Window *window, const Column *column, gint sign)
{
  const Half both = (Half) *column;
  const gint low  = G_BYTE_ORDER == G_BIG_ENDIAN;

  window->halves[low] += sign > 0 ? both & 0xff : -(both & 0xff);
  window->halves[! low] += sign > 0 ? both >> 8 : -(both >> 8);
}

GPUF_INLINE gint
find_bin (const Window *window, gint *rank)
{
  const Half before =
      (Half) (-(window->halves[0] <= (guint16) *rank) - (window->halves[1] <= (guint16) *rank));
  guint64 sums[2];
  gint    bin;

  memcpy (sums, &before, sizeof sums);
  bin = (gint) ((sums[0] + sums[1]) * SUM_PARTS >> 48);

  *rank -= window->halves[(bin - 1) & 1][(bin - 1) / 2] & -(bin > 0);
  return bin;
}
#endif

/* What a sample adds to a cumulative histogram. */
GPUF_INLINE Column
get_step (gint bin)
{
  static const guint8 edge[2 * BINS] __attribute__ ((aligned (2 * BINS))) = {
    [BINS] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
  };
  Column step;

  memcpy (&step, edge + BINS - bin, sizeof step);
  return step;
}

/* Column x has coarse[x], and for a coarse bin fine[bin * width + x]. */
typedef struct
{
  Column *coarse;
  Column *fine;
  gssize  width;
} Columns;

GPUF_INLINE void
add_row (Columns columns, const guint8 *row, gssize channels, gint sign)
{
  for (gssize x = 0; x < columns.width; x++)
    {
      const guint key  = row[x * channels];
      Column     *fine = &columns.fine[key / BINS * columns.width + x];

      columns.coarse[x] += sign > 0 ? get_step (key / BINS) : -get_step (key / BINS);
      *fine += sign > 0 ? get_step (key % BINS) : -get_step (key % BINS);
    }
}

/* A fine histogram is brought up to date only when the result falls in it. */
static void
filter_row (Columns columns, gint side, gint rank, guint8 *to, gssize channels)
{
  Window coarse = { 0 }, fines[BINS];
  gssize fresh_at[BINS];

  for (gint bin = 0; bin < BINS; bin++)
    fresh_at[bin] = -side;
  for (gint x = 0; x < side - 1; x++)
    add_column (&coarse, &columns.coarse[x], 1);

  for (gssize x = 0; x + side <= columns.width; x++)
    {
      gint          left = rank, bin;
      const Column *from;
      Window        sum, fine = { 0 };

      add_column (&coarse, &columns.coarse[x + side - 1], 1);
      sum = coarse;
      add_column (&coarse, &columns.coarse[x], -1);

      bin  = find_bin (&sum, &left);
      from = &columns.fine[bin * columns.width];

      if (2 * (x - fresh_at[bin]) > side)
        for (gssize i = x; i < x + side; i++)
          add_column (&fine, &from[i], 1);
      else
        {
          fine = fines[bin];
          for (gssize i = fresh_at[bin]; i < x; i++)
            {
              add_column (&fine, &from[i + side], 1);
              add_column (&fine, &from[i], -1);
            }
        }

      fines[bin]       = fine;
      fresh_at[bin]    = x;
      to[x * channels] = (guint8) (bin * BINS + find_bin (&fines[bin], &left));
    }
}

void
GPUF_CPU (gpuf_median_tally) (const GpufMedian *median, const GpufMedianBlock *block,
                              guint8 *scratch)
{
  const GpufImage *keys     = &block->keys;
  const gint       channels = keys->format.channels;
  const gint       halo     = 2 * median->radius;
  const gint       rank     = gpuf_median_rank (median, median->area);
  const Columns    columns  = { (Column *) scratch, (Column *) scratch + keys->width, keys->width };

  for (gint c = 0; c < gpuf_colors (channels); c++)
    {
      memset (scratch, 0, GPUF_MEDIAN_TALLY_BYTES * (gsize) keys->width);

      for (gint y = 0; y < keys->height; y++)
        {
          add_row (columns, gpuf_row (keys, y) + c, channels, 1);
          if (y < halo)
            continue;

          filter_row (columns, halo + 1, rank, gpuf_row (&block->found, y - halo) + c, channels);
          add_row (columns, gpuf_row (keys, y - halo) + c, channels, -1);
        }
    }
}
