/* The second part of a sweep (surface-blur-sweep.cuh): a block answers a patch's queries.
 *
 * It takes the list of neighbours a chunk at a time, from dark to light, adding it to a table of
 * every core's moments (surface-blur-table.cuh). Between two chunks, a thread takes each query
 * whose bucket is near:
 *
 *                    |<---- chunk n - 1 --->|<----- chunk n ------>|
 *       dark  | bucket | bucket | bucket | bucket | bucket | bucket | bucket |  light
 *             \-------- in the table -------/         ^ a query's limit
 *
 * It reads the table, and corrects that by the neighbours from there to the query's bucket. Those
 * are few however large the window, and a bit mask tells which of them the query's core holds.
 */

#pragma once

#include "gpu/filters/surface-blur/surface-blur-lists.cuh"
#include "gpu/filters/surface-blur/surface-blur-table.cuh"

constexpr int kStagedRuns = 2 * kChunkRuns;

/* If a run's tones and a centre are this close to one tone, its excesses sum in 32 bits. */
constexpr float kNear = 16.0f;

/* A word for each neighbour in a run. Padded, so that lanes in other runs use other banks. */
template <class Value>
struct __align__ (16) RunOf
{
  Value of[kRun + kQuad];
};

/* Two chunks, as the queries need them. Run n of the list lies at n % kStagedRuns. */
struct Stage
{
  /* For each column and each row of groups, a bit for each neighbour that its cores hold. */
  uint32_t columns[kStagedRuns][kPatch];
  uint32_t rows[kStagedRuns][kPatch];

  RunOf<float> tones[kStagedRuns];
};

struct AlphaStage : Stage
{
  /* The first moment, which fits in 32 bits for a run, and the two others. */
  RunOf<uint32_t> opacities[kStagedRuns];
  uint4           moments[kStagedRuns][kRun + 1];
};

struct OpaqueStage : Stage
{
  /* The low bits of the tones in quanta: negated, and as they are. */
  RunOf<uint32_t> quanta[2][kStagedRuns];

  /* A run's first tone, or infinity if some are not near it. */
  float origins[kStagedRuns];
};

/* The shared memory. With alpha there is no room for the totals beside the differences. */
template <bool kAlpha>
struct Visit
{
  static constexpr int kTables = kAlpha ? 1 : 2;

  Table<kAlpha>                                              tables[kTables];
  typename GpufChoose<kAlpha, AlphaStage, OpaqueStage>::Type stage;
};

/* A neighbour in a thread's hands. */
struct Neighbor
{
  uint32_t position;
  float    tone;
  float    opacity;
};

/* The last neighbour stands in for those beyond it. */
static GPUF_DEVICE uint32_t
fetch_entry (const Work &work, uint32_t index, uint32_t count)
{
  return work.neighbors[index < count ? index : count - 1];
}

template <bool kAlpha>
static GPUF_DEVICE Neighbor
fetch_neighbor (const Work &work, uint32_t entry)
{
  const int x = get_x (entry), y = get_y (entry);

  return { entry, get_tone (work.patch, x, y), kAlpha ? get_opacity (work.patch, x, y) : 1.0f };
}

static GPUF_DEVICE Cores
find_cores (const Work &work, int position)
{
  return { (int) ((unsigned) gpuf_max (position - 2 * work.radius + kGroup - 1, 0) / kGroup),
           gpuf_min ((int) ((unsigned) (position + 1) / kGroup), kPatch) };
}

static GPUF_DEVICE uint32_t
get_mask (Cores cores)
{
  return ~0u << cores.first & ~0u >> (kPatch - cores.end);
}

/* Selectors for __byte_perm (a, b), and the bytes that they give, lowest first. */
constexpr uint32_t kLowerHalves = 0x5410; /* a0 a1 b0 b1 */
constexpr uint32_t kUpperHalves = 0x3276; /* b2 b3 a2 a3 */
constexpr uint32_t kEvenBytes   = 0x6240; /* a0 b0 a2 b2 */
constexpr uint32_t kOddBytes    = 0x3715; /* b1 a1 b3 a3 */

/* Lane n gets bit n of every lane. */
static GPUF_DEVICE uint32_t
transpose_bits (uint32_t bits)
{
  uint32_t lower = 0x0000ffff;

  GPUF_UNROLL
  for (int step = GPUF_WARP / 2; step > 0; step /= 2, lower ^= lower << step)
    {
      const bool     is_upper = gpuf_lane () & step;
      const uint32_t other    = __shfl_xor_sync (GPUF_ALL_LANES, bits, step);

      if (step == 16)
        bits = __byte_perm (bits, other, is_upper ? kUpperHalves : kLowerHalves);
      else if (step == 8)
        bits = __byte_perm (bits, other, is_upper ? kOddBytes : kEvenBytes);
      else
        {
          const uint32_t kept = is_upper ? ~lower : lower;

          bits =
              (bits & kept) | (__funnelshift_r (other, other, is_upper ? step : 32 - step) & ~kept);
        }
    }

  return bits;
}

/* Both are done by a warp. */
static GPUF_DEVICE void
stage_moments (AlphaStage &stage, int run, float, const Words<true> &words)
{
  stage.opacities[run].of[gpuf_lane ()] = (uint32_t) words.of[0];
  stage.moments[run][gpuf_lane ()] =
      make_uint4 ((uint32_t) words.of[1], (uint32_t) (words.of[1] >> 32), (uint32_t) words.of[2],
                  (uint32_t) (words.of[2] >> 32));
}

static GPUF_DEVICE void
stage_moments (OpaqueStage &stage, int run, float tone, const Words<false> &words)
{
  const float    origin  = __shfl_sync (GPUF_ALL_LANES, tone, 0);
  const uint32_t are_far = __ballot_sync (GPUF_ALL_LANES, fabsf (tone - origin) >= kNear);
  const uint32_t quanta  = (uint32_t) (words.of[0] >> kCountBits);

  stage.quanta[0][run].of[gpuf_lane ()] = 0 - quanta;
  stage.quanta[1][run].of[gpuf_lane ()] = quanta;
  if (gpuf_lane () == 0)
    stage.origins[run] = are_far ? INFINITY : origin;
}

/* Which of a run's neighbours are below a limit. */
static GPUF_DEVICE uint32_t
compare_run (const RunOf<float> &tones, float limit)
{
  uint32_t below = 0;

  GPUF_UNROLL
  for (int i = kRun - kQuad; i >= 0; i -= kQuad)
    {
      const float4 four = *(const float4 *) (tones.of + i);

      below = append_sign (below, four.w - limit);
      below = append_sign (below, four.z - limit);
      below = append_sign (below, four.y - limit);
      below = append_sign (below, four.x - limit);
    }

  return below;
}

static GPUF_DEVICE int
lowest_bit (uint32_t bits)
{
  return __popc (~bits & (bits - 1));
}

/* Corrects a query's moments by some runs. Those before `middle` are in the table, so their
 * neighbours from the limit on must go, and the others' below the limit are missing.
 */
static GPUF_DEVICE void
correct (Words<true> &words, const AlphaStage &stage, const Query &query, float span, Runs runs,
         int middle)
{
  const float limit = get_limit (query.centre, query.limit, span);
  Words<true> sum   = {};

#pragma unroll 1
  for (int run = runs.first; run < runs.end; run++)
    {
      const unsigned at    = (unsigned) run % kStagedRuns;
      const uint32_t below = compare_run (stage.tones[at], limit);
      uint32_t       wrong = stage.columns[at][query.column] & stage.rows[at][query.row] &
                       (run < middle ? ~below : below);

      uint32_t count = 0;

      for (; wrong != 0; wrong &= wrong - 1)
        {
          const int   i       = lowest_bit (wrong);
          const uint4 moments = stage.moments[at][i];

          count += stage.opacities[at].of[i];
          sum.of[1] += join_halves (moments.x, moments.y);
          sum.of[2] += join_halves (moments.z, moments.w);
        }

      sum.of[0] += count;
      if (run + 1 == middle)
        sum = sum.negated ();
    }

  words.add (sum);
}

/* Sums how far the held neighbours lie beyond a limit, which is their quanta plus `offset` where
 * that is positive. Adds the squares of that too.
 */
static GPUF_DEVICE uint32_t
sum_excess (const RunOf<uint32_t> &quanta, uint32_t offset, uint32_t held, uint64_t &squares)
{
  uint32_t sum = 0;

  GPUF_UNROLL
  for (int i = 0; i < kRun; i += kQuad)
    {
      const uint4    four    = *(const uint4 *) (quanta.of + i);
      const uint32_t each[4] = { four.x, four.y, four.z, four.w };

      GPUF_UNROLL
      for (int k = 0; k < kQuad; k++)
        {
          uint32_t excess = 0;

          /* Left to itself, the compiler takes nearly twice as many instructions. */
          if (held & 1u << (i + k))
#ifdef __CUDA_ARCH__
            asm volatile("max.s32 %0, %1, 0;" : "=r"(excess) : "r"(each[k] + offset));
#else
            excess = (uint32_t) gpuf_max ((int32_t) (each[k] + offset), 0);
#endif

          sum += excess;
          squares += (uint64_t) excess * excess;
        }
    }

  return sum;
}

/* Likewise. A neighbour exactly on a limit may count as below it or not, to the same result. So one
 * that must go is only moved onto the limit, and one that is missing is moved from there. That
 * needs no moments for each neighbour.
 */
static GPUF_DEVICE void
correct (Words<false> &words, const OpaqueStage &stage, const Query &query, float span, Runs runs,
         int middle)
{
  const uint64_t limit = (uint64_t) (gpuf_surface_quanta (query.centre) +
                                     (query.limit - 1) * (int32_t) (span * GPUF_SURFACE_QUANTA));
  uint64_t       sum = 0, squares = 0;

#pragma unroll 1
  for (int run = runs.first; run < runs.end; run++)
    {
      const unsigned at       = (unsigned) run % kStagedRuns;
      const bool     in_table = run < middle;
      uint32_t       held     = stage.columns[at][query.column] & stage.rows[at][query.row];

      if (fabsf (query.centre - stage.origins[at]) < kNear)
        sum += sum_excess (stage.quanta[in_table][at], (uint32_t) (in_table ? 0 - limit : limit),
                           held, squares);
      else
#pragma unroll 1
        for (; held != 0; held &= held - 1)
          {
            const int64_t above =
                gpuf_surface_quanta (stage.tones[at].of[lowest_bit (held)]) - (int64_t) limit;
            const uint64_t excess = (uint64_t) ((above > 0) != in_table ? 0
                                                : in_table              ? above
                                                                        : -above);

            sum += excess;
            squares += excess * excess;
          }

      if (run + 1 == middle)
        squares = 0 - squares;
    }

  words.of[0] -= sum << kCountBits;
  words.of[1] += squares - 2 * limit * sum;
}

/* A large bucket goes on into later steps, where its queries add to their answers. */
template <bool kAlpha>
static GPUF_DEVICE void
answer_query (const Visit<kAlpha> &visit, const Query &query, float span, int step,
              Words<kAlpha> *answer)
{
  const int  middle = step * kChunkRuns;
  const Runs bucket = { query.first_run, query.n_runs == kManyRuns
                                             ? GPUF_SURFACE_MAX_STEPS * kChunkRuns
                                             : query.first_run + query.n_runs };
  const bool is_new = get_first_step (bucket) == step;
  const Runs runs   = { is_new ? gpuf_min (bucket.first, middle) : middle,
                      gpuf_min (gpuf_max (bucket.end, middle), middle + kChunkRuns) };

  Words<kAlpha> words =
      is_new ? read_table (visit.tables[visit.kTables - 1], query.column, query.row) : *answer;

  correct (words, visit.stage, query, span, runs, middle);
  *answer = words;
}

static GPUF_DEVICE bool
is_empty (uint32_t range)
{
  return (uint16_t) range == range >> kPlaceBits;
}

/* What comes from global memory is asked for a step before it is needed. */
template <bool kAlpha>
static GPUF_DEVICE void
answer_queries (Visit<kAlpha> &visit, const Work &work, Lists lists, Words<kAlpha> *answers)
{
  const int      warp        = (int) (threadIdx.x / GPUF_WARP);
  Table<kAlpha> &differences = visit.tables[0];
  Neighbor next = fetch_neighbor<kAlpha> (work, fetch_entry (work, threadIdx.x, lists.n_neighbors));
  uint32_t next_entry = fetch_entry (work, threadIdx.x + GPUF_BLOCK, lists.n_neighbors);
  uint32_t range = work.ranges[0], next_range = lists.n_steps > 1 ? work.ranges[1] : 0;

  clear_table (differences);
  __syncthreads ();

#pragma unroll 1
  for (int step = 0; step < lists.n_steps; step++)
    {
      const uint32_t      index       = step * GPUF_BLOCK + threadIdx.x;
      const uint32_t      later_range = step + 2 < lists.n_steps ? work.ranges[step + 2] : 0;
      const uint32_t      end         = range >> kPlaceBits;
      const bool          is_real     = index < lists.n_neighbors;
      const float         tone        = next.tone;
      const Cores         columns     = find_cores (work, get_x (next.position));
      const Cores         rows        = find_cores (work, get_y (next.position));
      const Words<kAlpha> words       = get_words<kAlpha> (tone, next.opacity);
      uint32_t            place       = (uint16_t) range + threadIdx.x;
      uint2               query       = place < end ? work.queries[place] : make_uint2 (0, 0);

      next       = fetch_neighbor<kAlpha> (work, next_entry);
      next_entry = fetch_entry (work, index + 2 * GPUF_BLOCK, lists.n_neighbors);

      if (! is_empty (range) || ! is_empty (next_range))
        {
          const int run = step % 2 * kChunkRuns + warp;

          __syncthreads ();
          if (! is_empty (range))
            sum_table (differences, visit.tables[visit.kTables - 1]);

          visit.stage.columns[run][gpuf_lane ()] =
              transpose_bits (is_real ? get_mask (columns) : 0);
          visit.stage.rows[run][gpuf_lane ()]     = transpose_bits (get_mask (rows));
          visit.stage.tones[run].of[gpuf_lane ()] = without_negative_zero (tone);
          stage_moments (visit.stage, run, tone, words);
        }

      if (! is_empty (range))
        __syncthreads ();
      if (visit.kTables > 1 && is_real)
        add_to_table (differences, columns, rows, words);

      for (; place < end; place += GPUF_BLOCK)
        {
          const Query mine = unpack_query (query);

          query = work.queries[place + GPUF_BLOCK < end ? place + GPUF_BLOCK : place];
          answer_query (visit, mine, work.span, step, answers + place);
        }

      if (visit.kTables == 1 && ! is_empty (range))
        {
          __syncthreads ();
          restore_table (differences);
          __syncthreads ();
        }
      if (visit.kTables == 1 && is_real)
        add_to_table (differences, columns, rows, words);

      range      = next_range;
      next_range = later_range;
    }
}
