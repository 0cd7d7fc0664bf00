/* Surface blur of deep data with large windows. For each pixel this finds the totals over its
 * group's core; surface-blur-taps.cuh then adds the rim and stores the result.
 *
 * The totals follow from three queries (surface-blur-moments.h), each for the moments of the core's
 * neighbours below a limit: the centre's tone less a span, that tone, and that tone plus a span. A
 * block answers all the queries of a patch, up to 128 x 128 pixels of one colour:
 *
 *   1. It sorts a sample of the tones, to find dividers between buckets of about equal size.
 *   2. It scatters the neighbours by tone, and the queries by limit, into those buckets.
 *   3. It visits the buckets from dark to light, adding each to a table of every core's moments.
 *
 *       dark  | bucket | bucket | bucket | bucket | bucket | bucket |  light
 *             \------ in the table ------/    ^ a query's limit
 *
 * So a query reads the darker buckets' moments from the table, and compares only the neighbours in
 * its own bucket, however large the window. Moments are integers, so the order in which threads add
 * them does not change the result.
 */

#pragma once

#include "gpu/filters/surface-blur/surface-blur-patch.cuh"

constexpr int kMaxBuckets       = 1024;
constexpr int kBucketSize       = 176; /* neighbours, on average, until the buckets run out */
constexpr int kSamplesPerBucket = 4;
constexpr int kLanesPerQuery    = 4;

/* The steps of the R2 low-discrepancy sequence: 2^32 / p and 2^32 / p², where p = 1.3247... is the
 * plastic number. Its points cover a rectangle evenly, and do not follow a pattern in the image.
 */
constexpr uint32_t kR2StepX = 3242174889u;
constexpr uint32_t kR2StepY = 2447445413u;

/* A query is packed into 16 bits, as its pixel's number times this, plus which limit it is. */
constexpr int kLimitCodes = 4;

/* Added to in halves, since only 32-bit additions to shared memory are atomic in hardware. */
union Cell
{
  uint64_t whole;
  uint32_t halves[2];
};

/* A neighbour in the current bucket. It and its HigherMoments take one 16-byte load each. */
struct __align__ (16) Candidate
{
  uint32_t columns; /* a bit for each column of groups whose cores hold it */
  uint32_t rows;
  float    tone;
  uint32_t count; /* moment 0: its opacity */
};

/* Moments 1 and 2: opacity times tone, and times tone². */
struct __align__ (16) HigherMoments
{
  uint64_t of[2];
};

/* A block's shared memory. */
struct Sweep
{
  /* For each bucket: first its size, then its start in the list, and after scattering its end. */
  uint32_t neighbor_ends[kMaxBuckets];
  uint32_t query_ends[kMaxBuckets];

  union
  {
    struct
    {
      float samples[kMaxBuckets * kSamplesPerBucket];
      float dividers[kMaxBuckets];
    } bucketing;

    /* A core's moments are the sum of the cells up to its row and column. So a neighbour joins a
     * whole rectangle of cores by changing four cells.
     */
    Cell table[3][kPatch][kPatch + 1];
  };

  Candidate     candidates[GPUF_BLOCK];
  HigherMoments higher_moments[GPUF_BLOCK];
};

struct Work
{
  Patch              patch;
  int                radius;
  float              span;
  int                width; /* of the neighbours, which start kGroup - 1 into the planes */
  int                height;
  int                n_buckets;
  uint32_t          *neighbors; /* x + (y << 16), bucket by bucket */
  uint16_t          *queries;
  GpufSurfaceTotals *totals;
};

struct Query
{
  int x;
  int y;
  int limit; /* 0, 1 or 2: a span under the centre, the centre, or a span over it */
};

static GPUF_DEVICE Query
unpack_query (unsigned packed)
{
  return { (int) (packed / kLimitCodes % GPUF_SURFACE_PATCH_PIXELS),
           (int) (packed / kLimitCodes / GPUF_SURFACE_PATCH_PIXELS), (int) (packed % kLimitCodes) };
}

/* Rounded up, so that a tone is below it just when it is below the true limit. */
static GPUF_DEVICE float
get_limit (const Work &work, Query query)
{
  const float centre = get_tone (work.patch, query.x + work.radius, query.y + work.radius);
  const float offset = (float) (query.limit - 1) * work.span;
  const float limit  = centre + offset;

  return limit - centre < offset ? nextafterf (limit, INFINITY) : limit;
}

/* A bitonic sort by the whole block. The count is a power of two. */
static GPUF_DEVICE void
sort_samples (float *samples, int count)
{
  for (int run = 2; run <= count; run *= 2)
    for (int gap = run / 2; gap > 0; gap /= 2)
      {
        __syncthreads ();
        for (int pair = (int) threadIdx.x; pair < count / 2; pair += GPUF_BLOCK)
          {
            const int   i = 2 * pair - (pair & (gap - 1));
            const float a = samples[i], b = samples[i + gap];

            samples[i]       = i & run ? fmaxf (a, b) : fminf (a, b);
            samples[i + gap] = i & run ? fminf (a, b) : fmaxf (a, b);
          }
      }
  __syncthreads ();
}

/* One coordinate of the sequence's point i, from 0 to size - 1. */
static GPUF_DEVICE int
r2_coordinate (uint32_t i, uint32_t step, int size)
{
  return (int) ((i * step >> 16) * size >> 16);
}

/* Also empties the buckets. Poor dividers make the sweep slower, but not wrong. */
static GPUF_DEVICE void
choose_dividers (Sweep &sweep, const Work &work)
{
  int n_samples = 1;

  while (n_samples < work.n_buckets * kSamplesPerBucket)
    n_samples *= 2;

  for (uint32_t i = threadIdx.x; i < (uint32_t) n_samples; i += GPUF_BLOCK)
    sweep.bucketing.samples[i] =
        get_tone (work.patch, kGroup - 1 + r2_coordinate (i, kR2StepX, work.width),
                  kGroup - 1 + r2_coordinate (i, kR2StepY, work.height));
  sort_samples (sweep.bucketing.samples, n_samples);

  for (int i = (int) threadIdx.x; i < kMaxBuckets; i += GPUF_BLOCK)
    {
      sweep.bucketing.dividers[i] =
          i + 1 < work.n_buckets ? sweep.bucketing.samples[(i + 1) * n_samples / work.n_buckets]
                                 : INFINITY;
      sweep.neighbor_ends[i] = 0;
      sweep.query_ends[i]    = 0;
    }
  __syncthreads ();
}

static GPUF_DEVICE int
count_dividers_below (const Sweep &sweep, float tone)
{
  int count = 0;

#pragma unroll
  for (int step = kMaxBuckets / 2; step > 0; step /= 2)
    if (sweep.bucketing.dividers[count + step - 1] < tone)
      count += step;

  return count;
}

/* A pass of a counting sort: without `fill` it counts each bucket's neighbours and queries, and
 * with it writes them to the lists. Transparent neighbours are left out.
 */
static GPUF_DEVICE void
scatter (Sweep &sweep, const Work &work, bool fill)
{
  const int warp = (int) threadIdx.x / GPUF_WARP;

  for (int y = kGroup - 1 + warp; y < kGroup - 1 + work.height; y += GPUF_BLOCK / GPUF_WARP)
    for (int x = kGroup - 1 + gpuf_lane (); x < kGroup - 1 + work.width; x += GPUF_WARP)
      if (get_opacity (work.patch, x, y) > 0.0f)
        {
          /* A tone so common that two dividers equal it gets the bucket between them. No query
           * lands there, so a flat area is not compared pixel by pixel.
           */
          const float    tone   = get_tone (work.patch, x, y);
          const int      below  = count_dividers_below (sweep, tone);
          const int      bucket = below + (sweep.bucketing.dividers[below] == tone);
          const uint32_t place  = atomicAdd (&sweep.neighbor_ends[bucket], 1u);

          if (fill)
            work.neighbors[place] = (uint32_t) (y << 16 | x);
        }

  for (int y = warp; y < work.patch.rows * kGroup; y += GPUF_BLOCK / GPUF_WARP)
    for (int x = gpuf_lane (); x < work.patch.columns * kGroup; x += GPUF_WARP)
      {
        GPUF_UNROLL
        for (int limit = 0; limit < GPUF_SURFACE_LIMITS; limit++)
          {
            const int      bucket = count_dividers_below (sweep, get_limit (work, { x, y, limit }));
            const uint32_t place  = atomicAdd (&sweep.query_ends[bucket], 1u);

            if (fill)
              work.queries[place] =
                  (uint16_t) ((y * GPUF_SURFACE_PATCH_PIXELS + x) * kLimitCodes + limit);
          }
      }
  __syncthreads ();
}

static GPUF_DEVICE void
turn_sizes_into_starts (Sweep &sweep, const Work &work)
{
  if (threadIdx.x < 2)
    {
      uint32_t *ends  = threadIdx.x == 0 ? sweep.neighbor_ends : sweep.query_ends;
      uint32_t  start = 0;

      for (int i = 0; i < work.n_buckets; i++)
        {
          const uint32_t size = ends[i];

          ends[i] = start;
          start += size;
        }
    }
  __syncthreads ();
}

/* Along one axis, the groups whose cores hold a position: first to end - 1. */
struct Cores
{
  int first;
  int end;
};

static GPUF_DEVICE Cores
find_cores (const Work &work, int position)
{
  return { gpuf_div_up (gpuf_max (position - 2 * work.radius, 0), kGroup),
           gpuf_min ((position + 1) / kGroup, kPatch) };
}

static GPUF_DEVICE uint32_t
get_mask (Cores cores)
{
  return ~0u << cores.first & ~0u >> (kPatch - cores.end);
}

struct Neighbor
{
  uint32_t position;
  float    tone;
  float    opacity;
};

static GPUF_DEVICE Neighbor
fetch_neighbor (const Work &work, uint32_t index, uint32_t end)
{
  if (index >= end)
    return {};

  const uint32_t position = work.neighbors[index];
  const int      x = (int) (position & 0xffff), y = (int) (position >> 16);

  return { position, get_tone (work.patch, x, y), get_opacity (work.patch, x, y) };
}

/* A corner beyond the table affects no core. The lower half's carry goes into the upper half. */
static GPUF_DEVICE void
add_to_cell (Sweep &sweep, int column, int row, const GpufSurfaceMoments &moments, bool negate)
{
  if (column == kPatch || row == kPatch)
    return;

  GPUF_UNROLL
  for (int m = 0; m < 3; m++)
    {
      uint32_t      *halves = sweep.table[m][row][column].halves;
      const uint64_t amount = negate ? 0 - moments.of[m] : moments.of[m];
      const uint64_t before = atomicAdd (&halves[0], (uint32_t) amount);
      const uint32_t high   = (uint32_t) ((before + amount) >> 32);

      if (high != 0)
        atomicAdd (&halves[1], high);
    }
}

/* Turns the table's rows into running totals, so that a query need only sum a column; or back into
 * differences, so that neighbours can be added.
 */
template <bool kTotals>
static GPUF_DEVICE void
convert_rows (Sweep &sweep)
{
  if (threadIdx.x < 3 * kPatch)
    {
      Cell    *row   = sweep.table[threadIdx.x / kPatch][threadIdx.x % kPatch];
      uint64_t total = 0;

#pragma unroll
      for (int i = 0; i < kPatch; i++)
        {
          const uint64_t cell = row[i].whole;

          row[i].whole = kTotals ? total + cell : cell - total;
          total        = kTotals ? total + cell : cell;
        }
    }
}

/* A query in progress, with the moments of the candidates found in its core and below its limit. */
struct Tally
{
  float              limit;
  uint32_t           column; /* its group's, as a single bit */
  uint32_t           row;
  uint32_t           count;
  GpufSurfaceMoments below;

  GPUF_DEVICE void consider (Candidate candidate, HigherMoments higher)
  {
    if ((candidate.tone < limit) & ((candidate.columns & column) != 0) &
        ((candidate.rows & row) != 0))
      {
        count += candidate.count;
        below.of[1] += higher.of[0];
        below.of[2] += higher.of[1];
      }
  }
};

template <class Value>
static GPUF_DEVICE Value
swap_with_partner (Value value)
{
  return __shfl_xor_sync (GPUF_ALL_LANES, value, kLanesPerQuery);
}

/* Adds to a pixel's totals the staged candidates that meet its query, and if asked the table's
 * moments. Four lanes share a query, and each has a partner among the four of the adjacent query. A
 * lane tests the candidates that it reads against both queries, which halves the reads of shared
 * memory.
 */
static GPUF_DEVICE void
answer_query (const Sweep &sweep, const Work &work, uint32_t index, uint32_t end, int n_neighbors,
              bool with_table)
{
  const int   part   = (int) threadIdx.x % kLanesPerQuery;
  const Query query  = unpack_query (work.queries[index < end ? index : end - 1]);
  const int   column = query.x / kGroup, row = query.y / kGroup;

  Tally own   = { get_limit (work, query), 1u << column, 1u << row, 0, {} };
  Tally other = { swap_with_partner (own.limit),
                  swap_with_partner (own.column),
                  swap_with_partner (own.row),
                  0,
                  {} };

#pragma unroll 2
  for (int i = (int) threadIdx.x % (2 * kLanesPerQuery); i < n_neighbors; i += 2 * kLanesPerQuery)
    {
      const Candidate     candidate = sweep.candidates[i];
      const HigherMoments higher    = sweep.higher_moments[i];

      own.consider (candidate, higher);
      other.consider (candidate, higher);
    }

  GpufSurfaceMoments below = { { own.count + swap_with_partner (other.count),
                                 own.below.of[1] + swap_with_partner (other.below.of[1]),
                                 own.below.of[2] + swap_with_partner (other.below.of[2]) } };

  for (int y = part; with_table && y <= row; y += kLanesPerQuery)
    {
      GPUF_UNROLL
      for (int m = 0; m < 3; m++)
        below.of[m] += sweep.table[m][y][column].whole;
    }

  GPUF_UNROLL
  for (int m = 0; m < 3; m++)
    for (int step = 1; step < kLanesPerQuery; step *= 2)
      below.of[m] += __shfl_xor_sync (GPUF_ALL_LANES, below.of[m], step);

  if (index < end && part == 0)
    {
      const GpufSurfaceTotals share  = gpuf_surface_share (query.limit, below);
      GpufSurfaceTotals      &totals = work.totals[query.y * work.patch.columns * kGroup + query.x];

      GPUF_UNROLL
      for (int m = 0; m < 3; m++)
        {
          if (m < 2 && share.all[m] != 0)
            atomicAdd ((unsigned long long *) &totals.all[m], (unsigned long long) share.all[m]);
          atomicAdd ((unsigned long long *) &totals.sided[m], (unsigned long long) share.sided[m]);
        }
    }
}

/* Takes each bucket's neighbours a block's worth at a time: stages them, answers the bucket's
 * queries, and adds them to the table. Queries read the table only in a bucket's first round, when
 * it holds just the darker buckets.
 */
static GPUF_DEVICE void
visit_buckets (Sweep &sweep, const Work &work)
{
  const uint32_t n_neighbors = sweep.neighbor_ends[work.n_buckets - 1];
  const uint32_t n_queries   = sweep.query_ends[work.n_buckets - 1];
  uint32_t       passed = 0, answered = 0;
  Neighbor       next = fetch_neighbor (work, threadIdx.x, n_neighbors);

  for (int bucket = 0; answered < n_queries; bucket++)
    {
      const uint32_t queries_end = sweep.query_ends[bucket];
      bool           with_table  = queries_end > answered;

      while (with_table || passed < sweep.neighbor_ends[bucket])
        {
          const int count     = gpuf_min ((int) (sweep.neighbor_ends[bucket] - passed), GPUF_BLOCK);
          const Neighbor mine = next;
          const Cores    columns = find_cores (work, (int) (mine.position & 0xffff));
          const Cores    rows    = find_cores (work, (int) (mine.position >> 16));
          const bool     is_real = (int) threadIdx.x < count;

          const GpufSurfaceMoments moments = gpuf_surface_moments (mine.tone, mine.opacity);

          passed += count;
          next = fetch_neighbor (work, passed + threadIdx.x, n_neighbors);

          if (queries_end > answered)
            {
              __syncthreads ();
              if (is_real)
                {
                  sweep.candidates[threadIdx.x] = { get_mask (columns), get_mask (rows), mine.tone,
                                                    (uint32_t) moments.of[0] };
                  sweep.higher_moments[threadIdx.x] = { { moments.of[1], moments.of[2] } };
                }
              if (with_table)
                convert_rows<true> (sweep);
              __syncthreads ();

              for (uint32_t first = answered + (threadIdx.x - gpuf_lane ()) / kLanesPerQuery;
                   first < queries_end; first += GPUF_BLOCK / kLanesPerQuery)
                answer_query (sweep, work, first + gpuf_lane () / kLanesPerQuery, queries_end,
                              count, with_table);
            }

          if (with_table)
            {
              __syncthreads ();
              convert_rows<false> (sweep);
              __syncthreads ();
              with_table = false;
            }

          if (is_real)
            {
              add_to_cell (sweep, columns.first, rows.first, moments, false);
              add_to_cell (sweep, columns.end, rows.first, moments, true);
              add_to_cell (sweep, columns.first, rows.end, moments, true);
              add_to_cell (sweep, columns.end, rows.end, moments, false);
            }
        }

      answered = queries_end;
    }
}

static GPUF_DEVICE void
sweep_patch (const GpufSurfacePatchArgs &args, unsigned slot)
{
  __shared__ Sweep sweep;
  Work             work;

  work.patch     = find_patch (args, slot);
  work.radius    = args.blur.radius;
  work.span      = args.blur.span;
  work.width     = (work.patch.columns - 2) * kGroup + 2 * work.radius + 2;
  work.height    = (work.patch.rows - 2) * kGroup + 2 * work.radius + 2;
  work.n_buckets = gpuf_min (gpuf_div_up (work.width * work.height, kBucketSize), kMaxBuckets);
  work.neighbors = args.neighbors + (size_t) slot * args.slot_neighbors;
  work.queries   = args.queries + (size_t) slot * args.slot_pixels * GPUF_SURFACE_LIMITS;
  work.totals    = find_totals (args, work.patch, slot, 0, 0);

  for (int i = (int) threadIdx.x; i < work.patch.columns * work.patch.rows * kGroup * kGroup;
       i += GPUF_BLOCK)
    work.totals[i] = {};

  choose_dividers (sweep, work);
  scatter (sweep, work, false);
  turn_sizes_into_starts (sweep, work);
  scatter (sweep, work, true);

  for (int i = (int) threadIdx.x; i < 3 * kPatch * kPatch; i += GPUF_BLOCK)
    sweep.table[i / (kPatch * kPatch)][i / kPatch % kPatch][i % kPatch].whole = 0;
  __syncthreads ();

  visit_buckets (sweep, work);
}
