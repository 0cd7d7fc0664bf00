/* Merges each window of rows down an image's columns, as slide-layout.h lays out.
 *
 * A block takes 32 columns, so that a warp reads whole stretches of a row, and each thread makes
 * eight results down one column. Their windows have all but a few rows in common, which the thread
 * merges once, from totals where the window is long; so the cost hardly grows with the window. The
 * results pass through shared memory, to be written as whole stretches once they are turned.
 *
 * The kernels are given a Kind, with:
 *
 *   Cell                 a struct whose `fields` are floats, of which kFields are used
 *   merge (a, b, share)  where b holds that share of the rows
 *   turn (cell)          what the second pass reads in place of the first one's result
 */

#pragma once

#include "gpu/core/kernel.cuh"
#include "gpu/primitives/passes/slide-layout.h"

template <class Kind>
static GPUF_DEVICE typename Kind::Cell
gpuf_get_cell (const GpufImage &planes, int first_plane, int x, int y)
{
  const float        *first = gpuf_locate (&planes, first_plane, x, y);
  typename Kind::Cell cell  = {};

  GPUF_UNROLL
  for (int i = 0; i < Kind::kFields; i++)
    cell.fields[i] = __ldg (first + i * gpuf_plane_pitch (&planes));

  return cell;
}

template <class Kind>
static GPUF_DEVICE void
gpuf_put_cell (const GpufImage &planes, int first_plane, int x, int y, typename Kind::Cell cell)
{
  float *first = gpuf_locate (&planes, first_plane, x, y);

  GPUF_UNROLL
  for (int i = 0; i < Kind::kFields; i++)
    first[i * gpuf_plane_pitch (&planes)] = cell.fields[i];
}

/* A block's results. Rows are shuffled, so that neither a row nor a column meets a bank twice. */
template <class Kind>
struct GpufSlideResults
{
  typedef typename Kind::Cell Cell;

  float fields[Kind::kFields][GPUF_WARP][GPUF_SLIDE_ROWS];

  GPUF_DEVICE void put (int column, int row, Cell cell)
  {
    GPUF_UNROLL
    for (int i = 0; i < Kind::kFields; i++)
      fields[i][column][row ^ column] = cell.fields[i];
  }

  GPUF_DEVICE Cell get (int column, int row) const
  {
    Cell cell = {};

    GPUF_UNROLL
    for (int i = 0; i < Kind::kFields; i++)
      cell.fields[i] = fields[i][column][row ^ column];
    return cell;
  }
};

/* Results that are not turned stay with their thread, in registers. */
template <class Kind>
struct GpufSlideOwnResults
{
  typedef typename Kind::Cell Cell;

  Cell cells[GPUF_SLIDE_GROUP];

  GPUF_DEVICE void put (int, int row, Cell cell)
  {
    cells[(unsigned) row % GPUF_SLIDE_GROUP] = cell;
  }
  GPUF_DEVICE Cell get (int, int row) const
  {
    return cells[(unsigned) row % GPUF_SLIDE_GROUP];
  }
};

/* One thread's group, in one column. */
template <class Kind, class Load>
struct GpufSlider
{
  static constexpr int kGroup = GPUF_SLIDE_GROUP;

  typedef typename Kind::Cell Cell;

  struct Merged
  {
    Cell  cell;
    float rows;

    GPUF_DEVICE void add (Cell other, float other_rows = 1.0f)
    {
      rows += other_rows;
      cell = Kind::merge (cell, other, other_rows / rows);
    }
  };

  const GpufSlide &slide;
  const Load      &load;
  const int        x;
  const int        group;

  /* The rows are found first, so that no branch keeps one load waiting for another. */
  template <int kCount>
  GPUF_DEVICE void fetch (int first, Cell (&cells)[kCount]) const
  {
    int rows[kCount];

    GPUF_UNROLL
    for (int i = 0; i < kCount; i++)
      rows[i] = first + i;

    if (first < 0 || first + kCount > slide.rows)
      {
        GPUF_UNROLL
        for (int i = 0; i < kCount; i++)
          rows[i] = gpuf_border_index (rows[i], slide.rows, slide.border);
      }

    GPUF_UNROLL
    for (int i = 0; i < kCount; i++)
      cells[i] = load (x, rows[i]);
  }

  GPUF_DEVICE Cell get_total (int level, int index) const
  {
    return gpuf_get_cell<Kind> (slide.totals, level * Kind::kFields, x, index);
  }

  GPUF_DEVICE void make_total (int level) const
  {
    Cell cells[kGroup];

    if (level == 0)
      fetch (slide.top + (group + 1) * kGroup, cells);
    else
      {
        GPUF_UNROLL
        for (int i = 0; i < kGroup; i++)
          cells[i] = get_total (level - 1, group + i * gpuf_slide_span (level - 1));
      }

    Merged total = { cells[0], 1.0f };

    GPUF_UNROLL
    for (int i = 1; i < kGroup; i++)
      total.add (cells[i]);
    gpuf_put_cell<Kind> (slide.totals, level * Kind::kFields, x, group, total.cell);
  }

  /* The smallest come first, which loses least to rounding. */
  GPUF_DEVICE void add_totals (Merged &merged) const
  {
    unsigned left = (unsigned) slide.totalled;
    int      done = 0;

    for (int level = 0; level < slide.levels; level++, left /= kGroup)
      {
        const int      span  = gpuf_slide_span (level);
        const unsigned count = level + 1 < slide.levels ? left % kGroup : left;

#pragma unroll 4
        for (unsigned i = 0; i < count; i++, done += span)
          merged.add (get_total (level, group + done), (float) (span * kGroup));
      }
  }

  GPUF_DEVICE void add_rows (Merged &merged, int first, int end) const
  {
#pragma unroll 1
    for (int y = first; y < end; y += kGroup / 2)
      {
        Cell cells[kGroup / 2];

        fetch (y, cells);

        GPUF_UNROLL
        for (int i = 0; i < kGroup / 2; i++)
          if (y + i < end)
            merged.add (cells[i]);
      }
  }

  /* Makes so many of the group's results, whose windows must have a row in common. */
  template <int kCount, class Results>
  GPUF_DEVICE void make_results (int first, Results &results) const
  {
    const int top = slide.top + group * kGroup + first;
    const int row = (int) threadIdx.x / GPUF_WARP * kGroup + first;
    Cell      above[kCount], below[kCount - 1];

    fetch (top, above);

    Merged upper = { above[kCount - 1], 1.0f };

    add_rows (upper, top + kCount + slide.totalled * kGroup, top + slide.side);
    if (kCount == kGroup)
      add_totals (upper);

    GPUF_UNROLL
    for (int i = kCount - 1; i > 0; i--)
      {
        results.put (gpuf_lane (), row + i, upper.cell);
        upper.add (above[i - 1]);
      }
    results.put (gpuf_lane (), row, upper.cell);

    fetch (top + slide.side, below);

    Merged lower = { below[0], 1.0f };

    GPUF_UNROLL
    for (int i = 1; i < kCount; i++)
      {
        results.put (
            gpuf_lane (), row + i,
            Kind::merge (results.get (gpuf_lane (), row + i), lower.cell, lower.rows / upper.rows));
        if (i < kCount - 1)
          lower.add (below[i]);
      }
  }
};

/* load (x, y) gives a cell to merge. store (x, y, cell, extra) takes a result, with what peek (x,
 * y) loaded for it. With kTurns those two see rows and columns swapped.
 */
template <class Kind, bool kTurns = true, class Load, class Peek, class Store>
static GPUF_DEVICE void
gpuf_slide_block (const GpufSlide &slide, unsigned item, Load load, Peek peek, Store store)
{
  constexpr int kGroup = GPUF_SLIDE_GROUP, kWarps = GPUF_BLOCK / GPUF_WARP;
  constexpr int kRuns = GPUF_SLIDE_ROWS / GPUF_WARP;

  __shared__ GpufSlideResults<Kind> results;

  const unsigned across = (unsigned) gpuf_div_up (slide.columns, GPUF_WARP);
  const int      left   = (int) (item % across) * GPUF_WARP;
  const int      band   = (int) (item / across);
  const int      warp   = (int) threadIdx.x / GPUF_WARP;
  const int      first  = slide.base + band * GPUF_SLIDE_ROWS;

  const GpufSlider<Kind, Load> slider = { slide, load,
                                          gpuf_min (left + gpuf_lane (), slide.columns - 1),
                                          band * kWarps + warp };

  if (slide.making < slide.levels)
    {
      if (left + gpuf_lane () < slide.columns &&
          slider.group < gpuf_slide_count_totals (&slide, slide.making))
        slider.make_total (slide.making);
      return;
    }

  const bool is_wanted = first + warp * kGroup < slide.end;

  if (! kTurns)
    {
      GpufSlideOwnResults<Kind> own;

      if (! is_wanted || left + gpuf_lane () >= slide.columns)
        return;

      if (slide.side >= kGroup)
        slider.template make_results<kGroup> (0, own);
      else
        {
          GPUF_UNROLL
          for (int i = 0; i < kGroup; i += 2)
            slider.template make_results<2> (i, own);
        }

      GPUF_UNROLL
      for (int i = 0; i < kGroup; i++)
        {
          const int y = first + warp * kGroup + i;

          if (y >= slide.start && y < slide.end)
            store (slider.x, y, own.cells[i], peek (slider.x, y));
        }
      return;
    }

  if (is_wanted && slide.side >= kGroup)
    slider.template make_results<kGroup> (0, results);

#pragma unroll 1
  for (int i = 0; i < kGroup && is_wanted && slide.side < kGroup; i += 2)
    slider.template make_results<2> (i, results);

  const auto             get_column = [&] (int i) { return warp + i / kRuns * kWarps; };
  const auto             get_row    = [&] (int i) { return gpuf_lane () + i % kRuns * GPUF_WARP; };
  decltype (peek (0, 0)) extras[kGroup];

  GPUF_UNROLL
  for (int i = 0; i < kGroup; i++)
    extras[i] = peek (gpuf_max (gpuf_min (first + get_row (i), slide.end - 1), slide.start),
                      gpuf_min (left + get_column (i), slide.columns - 1));
  __syncthreads ();

  GPUF_UNROLL
  for (int i = 0; i < kGroup; i++)
    {
      const int x = first + get_row (i), y = left + get_column (i);

      if (x >= slide.start && x < slide.end && y < slide.columns)
        store (x, y, results.get (get_column (i), get_row (i)), extras[i]);
    }
}

/* The first pass. It loads at positions in src. */
template <class Kind, class Load>
static GPUF_DEVICE void
gpuf_slide_down (const GpufSlide &slide, unsigned item, const Kind &kind, Load load)
{
  gpuf_slide_block<Kind> (
      slide, item, load, [] (int, int) { return 0; },
      [&] (int x, int y, typename Kind::Cell cell, int) {
        gpuf_put_cell<Kind> (slide.turned, 0, x, y, kind.turn (cell));
      });
}

/* The second. It peeks and stores at positions in dst. */
template <class Kind, class Peek, class Store>
static GPUF_DEVICE void
gpuf_slide_across (const GpufSlide &slide, unsigned item, Peek peek, Store store)
{
  gpuf_slide_block<Kind> (
      slide, item, [&] (int x, int y) { return gpuf_get_cell<Kind> (slide.turned, 0, x, y); }, peek,
      store);
}
