/* The median of small windows, by two methods. In both, each lane of a vector has a window of its
 * own, and no branch depends on a key.
 *
 *   gpuf_median_sort     a sorting network of minima and maxima. It makes two rows at a time, and
 *                        sorts the keys that their windows share only once.
 *   gpuf_median_bisect   finds a result from its top bit down, counting the keys below each trial
 *
 * `size` is always that of a key, in bytes.
 */

#include "gpu/filters/median/median-cpu.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define VECTOR ((gint) sizeof (GpufWords))

#define MAX_SIDE 7

#ifdef __SANITIZE_ADDRESS__ /* see GPUF_INLINE */
#define UNROLL_FULLY
#else
#define UNROLL_FULLY _Pragma ("GCC unroll 32")
#endif

typedef guint8  Bytes __attribute__ ((vector_size (VECTOR)));
typedef guint16 Shorts __attribute__ ((vector_size (VECTOR)));
typedef gint8   SignedBytes __attribute__ ((vector_size (VECTOR)));
typedef gint16  SignedShorts __attribute__ ((vector_size (VECTOR)));

GPUF_INLINE GpufWords
load (const guint8 *from)
{
  GpufWords keys;

  memcpy (&keys, from, sizeof keys);
  return keys;
}

GPUF_INLINE void
store (guint8 *to, GpufWords keys)
{
  memcpy (to, &keys, sizeof keys);
}

#define BY_SIZE(size, Vector, name, a, b)                                                          \
  (GpufWords) ((size) == 1   ? name##8((Vector) (a), (Vector) (b))                                 \
               : (size) == 2 ? name##16((Vector) (a), (Vector) (b))                                \
                             : name##32((Vector) (a), (Vector) (b)))

/* Puts the lesser of each lane in the first. */
GPUF_INLINE void
order (gint size, GpufWords *first, GpufWords *second)
{
  const GpufWords a = *first, b = *second;

#if GPUF_LANES == 16
  *first  = BY_SIZE (size, __m512i, _mm512_min_epu, a, b);
  *second = BY_SIZE (size, __m512i, _mm512_max_epu, a, b);
#elif GPUF_LANES == 8
  *first  = BY_SIZE (size, __m256i, _mm256_min_epu, a, b);
  *second = BY_SIZE (size, __m256i, _mm256_max_epu, a, b);
#else
  const GpufWords swap = size == 1   ? (GpufWords) ((Bytes) a > (Bytes) b)
                         : size == 2 ? (GpufWords) ((Shorts) a > (Shorts) b)
                                     : (GpufWords) (a > b);

  *first  = a ^ ((a ^ b) & swap);
  *second = b ^ ((a ^ b) & swap);
#ifdef __SSE2__
  if (size == 1)
    {
      *first  = (GpufWords) _mm_min_epu8 ((__m128i) a, (__m128i) b);
      *second = (GpufWords) _mm_max_epu8 ((__m128i) a, (__m128i) b);
    }
#endif
#endif
}

/* Orders the pairs a distance apart whose first index has a given value in one bit. */
GPUF_INLINE void
exchange (gint size, GpufWords *keys, gint count, gint bit, gint value, gint distance)
{
  UNROLL_FULLY
  for (gint i = 0; i < count - distance; i++)
    if ((i & bit) == value)
      order (size, &keys[i], &keys[i + distance]);
}

/* A round of Batcher's merge exchange, for up to 32. With a constant count, no loop is left. */
GPUF_INLINE void
merge (gint size, GpufWords *keys, gint count, gint bit)
{
  exchange (size, keys, count, bit, 0, bit);

  UNROLL_FULLY
  for (gint span = 16; span > bit; span /= 2)
    exchange (size, keys, count, bit, bit, span - bit);
}

/* For up to 16. */
GPUF_INLINE void
sort (gint size, GpufWords *keys, gint count)
{
  merge (size, keys, count, 8);
  merge (size, keys, count, 4);
  merge (size, keys, count, 2);
  merge (size, keys, count, 1);
}

GPUF_INLINE gint
get_extent (gint radius, bool square, gint x)
{
  const gint room = radius * radius - x * x;

  return square ? radius : (room >= 1) + (room >= 4) + (room >= 9);
}

/* Finds the result from the sorted keys that two windows share, and this window's own, one in each
 * column. `shared` points at the wanted rank. Taking rank + 1 keys from the fronts of the two
 * sorted lists, in any split, gives a greatest key no less than the result, and the least of those
 * is the result.
 */
GPUF_INLINE GpufWords
pick (gint size, gint radius, bool square, const guint8 *middle, gssize pixel, gssize stride,
      const GpufWords *shared)
{
  GpufWords result = shared[0], own[MAX_SIDE];

  UNROLL_FULLY
  for (gint x = -radius; x <= radius; x++)
    own[x + radius] = load (middle + x * pixel + get_extent (radius, square, x) * stride);
  sort (size, own, 2 * radius + 1);

  UNROLL_FULLY
  for (gint i = 0; i <= 2 * radius; i++)
    {
      GpufWords other = shared[-1 - i];

      order (size, &other, &own[i]);
      order (size, &result, &own[i]);
    }

  return result;
}

/* The keys that two rows' windows share are symmetric about the line between them. This sorts
 * those on one side, which the registers can hold, into every other place of a list.
 */
GPUF_INLINE void
sort_half (gint size, gint radius, bool square, const guint8 *middle, gssize pixel, gssize stride,
           GpufWords *list)
{
  GpufWords half[GPUF_MEDIAN_NETWORK_AREA / 2];
  gint      count = 0;

  UNROLL_FULLY
  for (gint x = -radius; x <= radius; x++)
    {
      UNROLL_FULLY
      for (gint row = 0; row < radius; row++)
        if (row < get_extent (radius, square, x))
          half[count++] = load (middle + x * pixel + row * stride);
    }
  sort (size, half, count);

  UNROLL_FULLY
  for (gssize i = 0; i < count; i++)
    list[2 * i] = half[i];
}

/* The windows of two rows share all but one key of each column, and those are sorted once. */
GPUF_INLINE void
sort_block (gint size, gint radius, bool square, gint area, gint rank, const GpufMedianBlock *block)
{
  const gint       side   = 2 * radius + 1;
  const gssize     pixel  = gpuf_format_size (block->keys.format);
  const gssize     stride = GPUF_MEDIAN_NETWORK_STRIDE;
  const gssize     length = block->found.width * pixel;
  GpufWords        padded[MAX_SIDE + GPUF_MEDIAN_NETWORK_AREA];
  const GpufWords *at_rank = padded + MAX_SIDE + rank;

  /* The least keys before the list and the greatest after it let pick () read past its ends. */
  memset (padded, 0xff, sizeof padded);
  memset (padded, 0, MAX_SIDE * sizeof *padded);

  for (gint y = 0; y < block->found.height; y += 2)
    {
      const guint8 *upper = gpuf_pixel (&block->keys, radius, y + radius);
      guint8       *to    = gpuf_row (&block->found, y);
      const guint8 *soon[4];

      for (gint k = 0; k < 4; k++)
        soon[k] = gpuf_row (&block->soon[k / 2], MIN (y + k % 2, block->soon[k / 2].height - 1));

      for (gssize i = 0; i < length; i += VECTOR, upper += VECTOR)
        {
          GpufWords shared[GPUF_MEDIAN_NETWORK_AREA];

          GPUF_UNROLL
          for (gint k = 0; k < 4; k++)
            __builtin_prefetch (soon[k] + i, 0, 2);

          sort_half (size, radius, square, upper, pixel, -stride, shared);
          sort_half (size, radius, square, upper + stride, pixel, stride, shared + 1);
          merge (size, shared, area - side, 1);

          UNROLL_FULLY
          for (gint k = 0; k < area - side; k++)
            padded[MAX_SIDE + k] = shared[k];

          store (to + i, pick (size, radius, square, upper, pixel, -stride, at_rank));
          store (to + i + stride,
                 pick (size, radius, square, upper + stride, pixel, stride, at_rank));
        }
    }
}

/* For the 8-bit median the rank is a constant, so the compiler drops the comparisons that it does
 * not need.
 */
GPUF_INLINE void
sort_any_rank (gint size, gint radius, bool square, gint area, const GpufMedian *median,
               const GpufMedianBlock *block)
{
  const gint rank = gpuf_median_rank (median, area);

  if (GPUF_LANES > 4 && size == 1 && radius > 1 && rank == area / 2)
    sort_block (size, radius, square, area, area / 2, block);
  else
    sort_block (size, radius, square, area, rank, block);
}

GPUF_INLINE void
sort_any_window (gint size, const GpufMedian *median, const GpufMedianBlock *block)
{
  if (median->area == 5)
    sort_any_rank (size, 1, false, 5, median, block);
  else if (median->area == 9)
    sort_any_rank (size, 1, true, 9, median, block);
  else if (median->area == 13)
    sort_any_rank (size, 2, false, 13, median, block);
  else if (median->area == 25)
    sort_any_rank (size, 2, true, 25, median, block);
  else
    sort_any_rank (size, 3, false, 29, median, block);
}

void
GPUF_CPU (gpuf_median_sort) (const GpufMedian *median, const GpufMedianBlock *block)
{
  const gint size = gpuf_type_size (block->keys.format.type);

  if (size == 1)
    sort_any_window (1, median, block);
  else if (size == 2)
    sort_any_window (2, median, block);
  else
    sort_any_window (4, median, block);
}

/* The vectors that are bisected at once, which share the loop's overhead. */
#define TOGETHER 4

G_STATIC_ASSERT (TOGETHER *VECTOR <= GPUF_MEDIAN_OVERRUN);

/* A result takes each bit, from the top, unless that puts too many keys below it. The keys' top
 * bits are flipped, as processors compare signed numbers.
 */
GPUF_INLINE void
bisect (gint size, const guint8 *corner, const gint *offsets, gint area, gint rank, guint8 *to)
{
  const guint32 ones              = size == 1 ? 0x01010101 : 0x00010001;
  const guint32 top               = ones << (8 * size - 1);
  GpufWords     results[TOGETHER] = { 0 };

  for (guint32 bit = top; bit >= ones; bit >>= 1)
    {
      GpufWords trials[TOGETHER];
      Bytes     below[TOGETHER] = { 0 };

      GPUF_UNROLL
      for (gint v = 0; v < TOGETHER; v++)
        trials[v] = (results[v] | bit) ^ top;

      /* Both bytes of a wide lane count alike. */
      for (gint i = 0; i < area; i++)
        {
          GPUF_UNROLL
          for (gssize v = 0; v < TOGETHER; v++)
            {
              const GpufWords keys = load (corner + offsets[i] + v * VECTOR);

              below[v] -= size == 1 ? (Bytes) ((SignedBytes) keys < (SignedBytes) trials[v])
                                    : (Bytes) ((SignedShorts) keys < (SignedShorts) trials[v]);
            }
        }

      GPUF_UNROLL
      for (gint v = 0; v < TOGETHER; v++)
        results[v] |= (GpufWords) (below[v] <= (guint8) rank) & bit;
    }

  memcpy (to, results, sizeof results);
}

void
GPUF_CPU (gpuf_median_bisect) (const GpufMedian *median, const GpufMedianBlock *block)
{
  const GpufImage *keys   = &block->keys;
  const gint       size   = gpuf_type_size (keys->format.type);
  const gint       pixel  = gpuf_format_size (keys->format);
  const gint       radius = median->radius;
  const gint       rank   = gpuf_median_rank (median, median->area);
  gint             offsets[G_MAXUINT8], area = 0;

  for (gint y = 0; y <= 2 * radius; y++)
    for (gint x = radius - median->extent[y]; x <= radius + median->extent[y]; x++)
      offsets[area++] = y * (gint) keys->stride + x * pixel;

  for (gint y = 0; y < keys->height; y++)
    for (guint8 *at = gpuf_row (keys, y), *end = gpuf_pixel (keys, keys->width, y); at < end;
         at += VECTOR)
      store (at, load (at) ^ (size == 1 ? 0x80808080 : 0x80008000));

  for (gint y = 0; y < block->found.height; y++)
    for (gint i = 0; i < block->found.width * pixel; i += TOGETHER * VECTOR)
      if (size == 1)
        bisect (1, gpuf_row (keys, y) + i, offsets, area, rank, gpuf_row (&block->found, y) + i);
      else
        bisect (2, gpuf_row (keys, y) + i, offsets, area, rank, gpuf_row (&block->found, y) + i);
}
