/* The median of any window, after Weiss's "Fast Isotropic Median Filtering" (2025). A block's
 * samples are sorted once and cut into bins of 64. Each column keeps a pivot bin, and the count of
 * its window's samples below that, which vectors update along the window's edge at each step down.
 * From the pivot it walks to its result's bin, which is usually near, testing which of each bin's
 * samples lie in the window.
 */

#include "gpu/filters/median/median-cpu.h"

#define SIDE     GPUF_MEDIAN_WALK_SIDE
#define BIN_SIZE 64
#define HOLE     G_MAXINT16 /* the bin of a transparent pixel */
#define LANES    (2 * GPUF_LANES)

#define MAX_DIGIT_BITS 11
#define MAX_DIGITS     3

/* A product with this has a word's eight bytes, each 0 or 1, as the bits of its top byte. */
#define GATHER_FLAGS 0x0102040810204080u

typedef gint16  Bins __attribute__ ((vector_size (2 * LANES)));
typedef guint16 Counts __attribute__ ((vector_size (2 * LANES)));

/* x + 256 y, in the block with its halo. */
typedef guint16 Place;

typedef struct
{
  gint16  *bins;   /* by place */
  Place   *places; /* in the order of their keys */
  guint64 *lists[2];
} Sorted;

typedef struct
{
  gint16  pivots[SIDE];
  guint16 below[SIDE];
} Columns;

static gsize
get_bins_bytes (gint side)
{
  return sizeof (gint16) * SIDE * (gsize) (side + 1);
}

static gsize
get_list_length (gint side)
{
  return (gsize) gpuf_round_up (side * side, BIN_SIZE);
}

gsize
GPUF_CPU (gpuf_median_walk_scratch) (gint side_with_halo)
{
  return get_bins_bytes (side_with_halo) +
         get_list_length (side_with_halo) * (sizeof (Place) + 2 * sizeof (guint64));
}

/* Returns how many pixels are visible. */
static gint
mark_holes (const GpufImage *keys, gint16 *bins)
{
  const GpufFormat format = keys->format;
  gint             count  = 0;

  for (gint y = 0; y < keys->height; y++)
    {
      const guint8 *alpha =
          gpuf_row (keys, y) + (gsize) (format.channels - 1) * (gsize) gpuf_type_size (format.type);

      for (gint x = 0; x < keys->width; x++)
        {
          const bool is_visible = gpuf_median_is_visible (
              format.type, gpuf_get_bits (format.type, alpha, (gssize) x * format.channels));

          bins[y * SIDE + x] = is_visible ? 0 : HOLE;
          count += is_visible;
        }
    }

  return count;
}

GPUF_INLINE void
put_sorted (Sorted sorted, bool is_last, guint64 *list, guint32 index, guint64 item)
{
  if (is_last)
    {
      sorted.places[index]      = (Place) item;
      sorted.bins[(Place) item] = (gint16) (index / BIN_SIZE);
    }
  else
    list[index] = item;
}

/* A radix sort of one colour, which the keys point at. Only the type's size matters. */
GPUF_INLINE void
sort_color (GpufType type, bool has_holes, GpufImage keys, Sorted sorted)
{
  const gint    digits   = MIN (gpuf_type_size (type), MAX_DIGITS);
  const gint    bits     = digits == MAX_DIGITS ? MAX_DIGIT_BITS : 8;
  const guint32 mask     = (1u << bits) - 1;
  const gssize  channels = keys.format.channels;
  guint32       next[MAX_DIGITS][1 << MAX_DIGIT_BITS], count = 0;

  for (gint d = 0; d < digits; d++)
    memset (next[d], 0, sizeof (guint32) << bits);

  for (gint y = 0; y < keys.height; y++)
    for (gint x = 0; x < keys.width; x++)
      if (! has_holes || sorted.bins[y * SIDE + x] != HOLE)
        {
          const guint32 key = gpuf_get_bits (type, gpuf_row (&keys, y), x * channels);

          GPUF_UNROLL
          for (gint d = 0; d < digits; d++)
            next[d][key >> d * bits & mask]++;
        }

  for (gint d = 0; d < digits; d++)
    count = gpuf_prefix_sum (next[d], next[d], 1 << bits, 0);

  /* The totals say where each digit ends, so the lists fill from the back. */
  for (gint y = keys.height - 1; y >= 0; y--)
    for (gint x = keys.width - 1; x >= 0; x--)
      if (! has_holes || sorted.bins[y * SIDE + x] != HOLE)
        {
          const guint64 key = gpuf_get_bits (type, gpuf_row (&keys, y), x * channels);

          put_sorted (sorted, digits == 1, sorted.lists[0], --next[0][key & mask],
                      key << 16 | (guint) (y * SIDE + x));
        }

  GPUF_UNROLL
  for (gint d = 1; d < digits; d++)
    for (gssize i = (gssize) count - 1; i >= 0; i--)
      {
        const guint64 item = sorted.lists[d - 1][i];

        put_sorted (sorted, d == digits - 1, sorted.lists[1],
                    --next[d][item >> (16 + d * bits) & mask], item);
      }
}

GPUF_INLINE void
sort_any_type (bool has_holes, GpufImage keys, Sorted sorted)
{
  if (gpuf_type_size (keys.format.type) == 1)
    sort_color (GPUF_TYPE_U8, has_holes, keys, sorted);
  else if (gpuf_type_size (keys.format.type) == 2)
    sort_color (GPUF_TYPE_U16, has_holes, keys, sorted);
  else
    sort_color (GPUF_TYPE_U32, has_holes, keys, sorted);
}

/* -1 in the lanes whose bin is below their pivot. */
GPUF_INLINE Counts
is_below (const gint16 *from, Bins pivots)
{
  Bins bins;

  memcpy (&bins, from, sizeof bins);
  return (Counts) (bins < pivots);
}

/* Moves the windows down to a row, or for row 0 counts them afresh. */
static void
slide (const GpufMedian *median, const gint16 *bins, gint width, gint y, Columns *columns)
{
  const gint radius = median->radius;

  for (gint x = 0; x < width; x += LANES)
    {
      const gint16 *middle  = bins + (gssize) (y + radius) * SIDE + x;
      Counts        entered = { 0 }, left = { 0 }, below = { 0 };
      Bins          pivots;

      memcpy (&pivots, &columns->pivots[x], sizeof pivots);

      if (y == 0)
        {
          for (gssize row = -radius; row <= radius; row++)
            for (gint i = -median->extent[radius + row]; i <= median->extent[radius + row]; i++)
              entered -= is_below (middle + row * SIDE + radius + i, pivots);
        }
      else
        {
          memcpy (&below, &columns->below[x], sizeof below);

          for (gint i = 0; i <= 2 * radius; i++)
            {
              const gssize away = (gssize) median->extent[i] * SIDE;

              entered -= is_below (middle + i + away, pivots);
              left -= is_below (middle + i - away - SIDE, pivots);
            }
        }

      below += entered - left;
      memcpy (&columns->below[x], &below, sizeof below);
    }
}

/* A bit for each sample of a bin that lies in the window whose square starts at a place. The
 * offsets wrap around as bytes, which in a block of this size brings none into the window.
 */
GPUF_INLINE guint64
find_inside (bool square, gint radius, const Place *bin, Place corner)
{
  const Place centre = (Place) (corner + radius * (SIDE + 1));
  guint64     inside = 0;

#if GPUF_LANES > 4
  const __m256i origin = _mm256_set1_epi16 ((gint16) (square ? corner : centre));

  GPUF_UNROLL
  for (gssize half = 0; half < 2; half++)
    {
      __m256i excess[2];

      GPUF_UNROLL
      for (gssize i = 0; i < 2; i++)
        {
          const __m256i offsets =
              _mm256_sub_epi8 (_mm256_loadu_si256 ((const __m256i *) bin + 2 * half + i), origin);
          const __m256i sizes = _mm256_abs_epi8 (offsets);

          excess[i] = square ? _mm256_subs_epu8 (offsets, _mm256_set1_epi8 ((gchar) (2 * radius)))
                             : _mm256_subs_epu16 (_mm256_maddubs_epi16 (sizes, sizes),
                                                  _mm256_set1_epi16 ((gint16) (radius * radius)));
        }

      /* Packing interleaves the two vectors' halves, which this puts back in order. */
      excess[0] = _mm256_permute4x64_epi64 (_mm256_packs_epi16 (excess[0], excess[1]),
                                            _MM_SHUFFLE (3, 1, 2, 0));
      inside |= (guint64) (guint32) _mm256_movemask_epi8 (
                    _mm256_cmpeq_epi8 (excess[0], _mm256_setzero_si256 ()))
                << 32 * half;
    }
#else
  guint8 flags[BIN_SIZE];

  for (gint i = 0; i < BIN_SIZE; i++)
    {
      const gint16 dx = (gint16) (bin[i] % SIDE - centre % SIDE);
      const gint16 dy = (gint16) (bin[i] / SIDE - centre / SIDE);

      flags[i] = square ? ((guint16) (dx + radius) <= (guint16) (2 * radius)) &
                              ((guint16) (dy + radius) <= (guint16) (2 * radius))
                        : (guint16) (dx * dx + dy * dy) <= (guint16) (radius * radius);
    }

  GPUF_UNROLL
  for (gint i = 0; i < BIN_SIZE; i += 8)
    {
      guint64 eight;

      memcpy (&eight, flags + i, sizeof eight);
      inside |= GUINT64_FROM_LE (eight) * GATHER_FLAGS >> 56 << i;
    }
#endif

  return inside;
}

/* The position of the set bit that has so many below it. */
GPUF_INLINE gint
find_set_bit (guint64 bits, gint rank)
{
#if GPUF_LANES > 4
  return __builtin_ctzll (_pdep_u64 ((guint64) 1 << rank, bits));
#else
  for (; rank > 0; rank--)
    bits &= bits - 1;
  return __builtin_ctzll (bits);
#endif
}

/* Moves each pending column one bin towards its result, and lists it again if it has not arrived,
 * so that no branch depends on how far a single column has to go.
 */
GPUF_INLINE void
walk_row (bool square, gint radius, const Place *places, gint y, const guint16 *ranks,
          guint8 *pending, gint count, Columns *columns, guint64 *insides)
{
  while (count > 0)
    {
      gint again = 0;

      for (gint i = 0; i < count; i++)
        {
          const gint    x     = pending[i];
          const gint    rank  = ranks[x];
          gint          below = columns->below[x];
          const gint    down  = -(rank < below);
          const gssize  bin   = columns->pivots[x] + down;
          const guint64 inside =
              find_inside (square, radius, places + bin * BIN_SIZE, (Place) (y * SIDE + x));
          const gint found = __builtin_popcountll (inside);
          const gint up    = -(rank >= below + found);

          below += (found & up) - (found & down);
          columns->below[x]  = (guint16) below;
          columns->pivots[x] = (gint16) (bin - up);
          insides[x]         = inside;
          pending[again]     = (guint8) x;
          again += (up | (rank - below)) < 0;
        }
      count = again;
    }
}

/* Both images point at the colour. */
GPUF_INLINE void
copy_keys (GpufType type, GpufImage keys, const Place *places, GpufImage found, gint y)
{
  const gssize channels = keys.format.channels;

  for (gint x = 0; x < found.width; x++)
    gpuf_put_bits (
        type, gpuf_row (&found, y), x * channels,
        gpuf_get_bits (type, gpuf_row (&keys, places[x] / SIDE), places[x] % SIDE * channels));
}

static void
walk_color (const GpufMedian *median, const GpufMedianBlock *block, Sorted sorted, gint n_visible)
{
  const gint     radius    = median->radius;
  const gint     width     = block->found.width;
  const gint     size      = gpuf_type_size (block->keys.format.type);
  const gboolean has_holes = n_visible < block->keys.width * block->keys.height;
  Columns        columns, visible;
  guint16        ranks[SIDE];

  if (has_holes)
    sort_any_type (true, block->keys, sorted);
  else
    sort_any_type (false, block->keys, sorted);

  for (gint x = 0; x < SIDE; x++)
    {
      columns.pivots[x] = (gint16) (gpuf_median_rank (median, MAX (n_visible, 1)) / BIN_SIZE);
      visible.pivots[x] = HOLE;
      ranks[x]          = (guint16) gpuf_median_rank (median, median->area);
    }

  for (gint y = 0; y < block->found.height; y++)
    {
      guint8  pending[SIDE];
      guint64 insides[SIDE];
      Place   results[SIDE];
      gint    count = 0;

      slide (median, sorted.bins, width, y, &columns);

      if (has_holes)
        {
          slide (median, sorted.bins, width, y, &visible);

          for (gint x = 0; x < width; x++)
            if (visible.below[x] > 0)
              {
                ranks[x]         = (guint16) gpuf_median_rank (median, visible.below[x]);
                pending[count++] = (guint8) x;
              }
        }
      else
        for (; count < width; count++)
          pending[count] = (guint8) count;

      if (median->square)
        walk_row (true, radius, sorted.places, y, ranks, pending, count, &columns, insides);
      else
        walk_row (false, radius, sorted.places, y, ranks, pending, count, &columns, insides);

      /* A pixel whose whole window is transparent is its own result. */
      for (gint x = 0; x < width; x++)
        results[x] = has_holes && visible.below[x] == 0
                         ? (Place) ((y + radius) * SIDE + x + radius)
                         : sorted.places[columns.pivots[x] * BIN_SIZE +
                                         find_set_bit (insides[x], ranks[x] - columns.below[x])];

      if (size == 1)
        copy_keys (GPUF_TYPE_U8, block->keys, results, block->found, y);
      else if (size == 2)
        copy_keys (GPUF_TYPE_U16, block->keys, results, block->found, y);
      else
        copy_keys (GPUF_TYPE_U32, block->keys, results, block->found, y);
    }
}

void
GPUF_CPU (gpuf_median_walk) (const GpufMedian *median, const GpufMedianBlock *block,
                             gboolean has_holes, guint8 *scratch)
{
  const GpufImage *keys   = &block->keys;
  const gint       side   = MAX (keys->width, keys->height);
  const gsize      length = get_list_length (side);
  Place           *places = (Place *) (scratch + get_bins_bytes (side));
  guint64         *lists  = (guint64 *) (places + length);
  const Sorted     sorted = { (gint16 *) scratch, places, { lists, lists + length } };
  const gint n_visible    = has_holes ? mark_holes (keys, sorted.bins) : keys->width * keys->height;
  GpufMedianBlock color   = *block;

  for (gint c = 0; c < gpuf_colors (keys->format.channels); c++)
    {
      walk_color (median, &color, sorted, n_visible);
      color.keys.pixels += gpuf_type_size (keys->format.type);
      color.found.pixels += gpuf_type_size (keys->format.type);
    }
}
