/* A sweep's table (surface-blur-sweep.cuh): the moments that each group's core holds so far.
 *
 * Neighbours are added to differences, so that each joins a whole rectangle of cores by changing at
 * most four cells. For queries, a warp sums each word's differences along the rows and down the
 * columns. With a lane for each row and then each column, that takes few instructions.
 */

#pragma once

#include "gpu/filters/surface-blur/surface-blur-words.cuh"

/* Cells in one 16-byte load. */
constexpr int kQuad = 4;

/* Words lie in halves, since only 32-bit additions to shared memory are atomic in hardware. Most
 * rectangles start in column 0, so each row has an extra quad in front, over which lanes spread
 * their changes to that column.
 */
template <bool kAlpha>
struct __align__ (16) Table
{
  uint32_t halves[Words<kAlpha>::kCount][2][kPatch][kQuad + kPatch];
};

/* Along one axis, the groups whose cores hold a position: first to end - 1. */
struct Cores
{
  int first;
  int end;
};

/* The lower half's carry goes into the upper half. */
template <bool kAlpha>
static GPUF_DEVICE void
add_to_cell (Table<kAlpha> &table, int cell, int row, const Words<kAlpha> &words)
{
  uint32_t before[Words<kAlpha>::kCount];

  GPUF_UNROLL
  for (int w = 0; w < Words<kAlpha>::kCount; w++)
    before[w] = atomicAdd (&table.halves[w][0][row][cell], (uint32_t) words.of[w]);

  GPUF_UNROLL
  for (int w = 0; w < Words<kAlpha>::kCount; w++)
    atomicAdd (&table.halves[w][1][row][cell], (uint32_t) ((words.of[w] + before[w]) >> 32));
}

/* A corner beyond the table affects no core. */
template <bool kAlpha>
static GPUF_DEVICE void
add_to_table (Table<kAlpha> &table, Cores columns, Cores rows, const Words<kAlpha> &words)
{
  const int           first   = columns.first == 0 ? gpuf_lane () % kQuad : kQuad + columns.first;
  const int           end     = kQuad + columns.end;
  const Words<kAlpha> negated = words.negated ();

  add_to_cell (table, first, rows.first, words);
  if (columns.end < kPatch)
    add_to_cell (table, end, rows.first, negated);
  if (rows.end < kPatch)
    add_to_cell (table, first, rows.end, negated);
  if (columns.end < kPatch && rows.end < kPatch)
    add_to_cell (table, end, rows.end, words);
}

static GPUF_DEVICE uint64_t
join_halves (uint32_t low, uint32_t high)
{
  return (uint64_t) high << 32 | low;
}

template <bool kAlpha>
static GPUF_DEVICE uint64_t
get_cell (const Table<kAlpha> &table, int word, int column, int row)
{
  return join_halves (table.halves[word][0][row][kQuad + column],
                      table.halves[word][1][row][kQuad + column]);
}

template <bool kAlpha>
static GPUF_DEVICE void
clear_table (Table<kAlpha> &table)
{
  for (unsigned i = threadIdx.x; i < sizeof table / sizeof (uint4); i += GPUF_BLOCK)
    ((uint4 *) table.halves)[i] = make_uint4 (0, 0, 0, 0);
}

/* Gives a cell's new value, from its old one: a running total, or its inverse. */
template <bool kSum>
struct Scan
{
  uint64_t total;

  GPUF_DEVICE uint64_t operator() (uint64_t cell)
  {
    const uint64_t result = kSum ? total + cell : cell - total;

    total = kSum ? result : cell;
    return result;
  }
};

/* The tables may be the same. Summing leaves the extra quad as it is, and the inverse allows for
 * that. */
template <bool kSum, bool kAlpha>
static GPUF_DEVICE void
scan_rows (const Table<kAlpha> &from, Table<kAlpha> &to, int word)
{
  const uint4 *lows  = (const uint4 *) from.halves[word][0][gpuf_lane ()];
  const uint4 *highs = (const uint4 *) from.halves[word][1][gpuf_lane ()];
  const uint4  low = lows[0], high = highs[0];
  Scan<kSum>   scan = { join_halves (low.x, high.x) + join_halves (low.y, high.y) +
                        join_halves (low.z, high.z) + join_halves (low.w, high.w) };

  GPUF_UNROLL
  for (int quad = 1; quad <= kPatch / kQuad; quad++)
    {
      const uint4    l = lows[quad], h = highs[quad];
      const uint64_t a = scan (join_halves (l.x, h.x));
      const uint64_t b = scan (join_halves (l.y, h.y));
      const uint64_t c = scan (join_halves (l.z, h.z));
      const uint64_t d = scan (join_halves (l.w, h.w));

      ((uint4 *) to.halves[word][0][gpuf_lane ()])[quad] =
          make_uint4 ((uint32_t) a, (uint32_t) b, (uint32_t) c, (uint32_t) d);
      ((uint4 *) to.halves[word][1][gpuf_lane ()])[quad] = make_uint4 (
          (uint32_t) (a >> 32), (uint32_t) (b >> 32), (uint32_t) (c >> 32), (uint32_t) (d >> 32));
    }
}

template <bool kSum, bool kAlpha>
static GPUF_DEVICE void
scan_columns (Table<kAlpha> &table, int word)
{
  Scan<kSum> scan = { 0 };

  GPUF_UNROLL
  for (int row = 0; row < kPatch; row++)
    {
      const uint64_t cell = scan (get_cell (table, word, gpuf_lane (), row));

      table.halves[word][0][row][kQuad + gpuf_lane ()] = (uint32_t) cell;
      table.halves[word][1][row][kQuad + gpuf_lane ()] = (uint32_t) (cell >> 32);
    }
}

/* The last warps do this, as they have the fewest queries. */
static GPUF_DEVICE int
get_word_to_scan ()
{
  return (int) ((GPUF_BLOCK - 1 - threadIdx.x) / GPUF_WARP);
}

template <bool kAlpha>
static GPUF_DEVICE void
sum_table (const Table<kAlpha> &differences, Table<kAlpha> &totals)
{
  if (const int word = get_word_to_scan (); word < Words<kAlpha>::kCount)
    {
      scan_rows<true> (differences, totals, word);
      __syncwarp ();
      scan_columns<true> (totals, word);
    }
}

/* Undoes a sum that was made in place. */
template <bool kAlpha>
static GPUF_DEVICE void
restore_table (Table<kAlpha> &table)
{
  if (const int word = get_word_to_scan (); word < Words<kAlpha>::kCount)
    {
      scan_columns<false> (table, word);
      __syncwarp ();
      scan_rows<false> (table, table, word);
    }
}

template <bool kAlpha>
static GPUF_DEVICE Words<kAlpha>
                   read_table (const Table<kAlpha> &totals, int column, int row)
{
  Words<kAlpha> words;

  GPUF_UNROLL
  for (int w = 0; w < Words<kAlpha>::kCount; w++)
    words.of[w] = get_cell (totals, w, column, row);

  return words;
}
