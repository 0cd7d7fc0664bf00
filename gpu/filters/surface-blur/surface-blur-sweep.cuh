/* A block finds the totals over the cores of a patch.
 *
 * Each pixel asks three questions: what are the moments below this limit? Neighbours and questions
 * are dealt by tone into buckets that hold about equally many neighbours, and the buckets are
 * visited from dark to light. A table has each core's moments over the buckets passed, so a
 * question need only look through its own.
 */

#pragma once

#include "gpu/filters/surface-blur/surface-blur-patch.cuh"

constexpr int kMaxBuckets       = 1024;
constexpr int kBucketSize       = 176;
constexpr int kSamplesPerBucket = 4;
constexpr int kLanesPerQuestion = 4;

/* Only 32-bit additions to shared memory are atomic in hardware. */
union Cell
{
  uint64_t whole;
  uint32_t halves[2];
};

struct __align__ (16) Reach
{
  uint32_t columns; /* a bit for each group whose core holds the neighbour */
  uint32_t rows;
  float    tone;
  uint32_t count;
};

struct __align__ (16) Higher
{
  uint64_t of[2];
};

struct Sweep
{
  /* Once the dealing is done, where each bucket ends in its list. */
  uint32_t neighbor_ends[kMaxBuckets];
  uint32_t question_ends[kMaxBuckets];

  union
  {
    struct
    {
      float samples[kMaxBuckets * kSamplesPerBucket];
      float dividers[kMaxBuckets];
    } dealing;

    /* A core's moments are the sum of the cells above it and to its left. */
    Cell table[3][kPatch][kPatch + 1];
  };

  Reach  reaches[GPUF_BLOCK];
  Higher highers[GPUF_BLOCK];
};

struct Work
{
  Patch              patch;
  int                radius;
  float              span;
  int                width; /* of the neighbours, which start kGroup - 1 into the planes */
  int                height;
  int                n_buckets;
  uint32_t          *neighbors;
  uint16_t          *questions;
  GpufSurfaceTotals *totals;
};

struct Question
{
  int x;
  int y;
  int limit;
};

static GPUF_DEVICE Question
unpack_question (unsigned packed)
{
  return { (int) (packed / 4 % GPUF_SURFACE_PATCH_PIXELS),
           (int) (packed / 4 / GPUF_SURFACE_PATCH_PIXELS), (int) (packed % 4) };
}

/* Rounded up, so that a tone is below it just when it is below the true limit. */
static GPUF_DEVICE float
get_limit (const Work &work, Question question)
{
  const float centre = get_tone (work.patch, question.x + work.radius, question.y + work.radius);
  const float offset = (float) (question.limit - 1) * work.span;
  const float limit  = centre + offset;

  return limit - centre < offset ? nextafterf (limit, INFINITY) : limit;
}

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

/* They decide only how long the sweep takes. */
static GPUF_DEVICE void
choose_dividers (Sweep &sweep, const Work &work)
{
  int n_samples = 1;

  while (n_samples < work.n_buckets * kSamplesPerBucket)
    n_samples *= 2;

  /* Irrational steps fall in with no pattern of the image. */
  for (uint32_t i = threadIdx.x; i < (uint32_t) n_samples; i += GPUF_BLOCK)
    sweep.dealing.samples[i] =
        get_tone (work.patch, kGroup - 1 + (int) ((i * 3242174889u >> 16) * work.width >> 16),
                  kGroup - 1 + (int) ((i * 2447445413u >> 16) * work.height >> 16));
  sort_samples (sweep.dealing.samples, n_samples);

  for (int i = (int) threadIdx.x; i < kMaxBuckets; i += GPUF_BLOCK)
    {
      sweep.dealing.dividers[i] = i + 1 < work.n_buckets
                                      ? sweep.dealing.samples[(i + 1) * n_samples / work.n_buckets]
                                      : INFINITY;
      sweep.neighbor_ends[i]    = 0;
      sweep.question_ends[i]    = 0;
    }
  __syncthreads ();
}

static GPUF_DEVICE int
count_dividers_below (const Sweep &sweep, float tone)
{
  int count = 0;

#pragma unroll
  for (int step = kMaxBuckets / 2; step > 0; step /= 2)
    if (sweep.dealing.dividers[count + step - 1] < tone)
      count += step;

  return count;
}

/* Moves each bucket's end on, and if asked fills the lists on the way. */
static GPUF_DEVICE void
deal (Sweep &sweep, const Work &work, bool fill)
{
  const int warp = (int) threadIdx.x / GPUF_WARP;

  for (int y = kGroup - 1 + warp; y < kGroup - 1 + work.height; y += GPUF_BLOCK / GPUF_WARP)
    for (int x = kGroup - 1 + gpuf_lane (); x < kGroup - 1 + work.width; x += GPUF_WARP)
      if (get_opacity (work.patch, x, y) > 0.0f)
        {
          /* A tone common enough to be two dividers goes between them, where no question does. */
          const float    tone   = get_tone (work.patch, x, y);
          const int      below  = count_dividers_below (sweep, tone);
          const int      bucket = below + (sweep.dealing.dividers[below] == tone);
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
            const uint32_t place  = atomicAdd (&sweep.question_ends[bucket], 1u);

            if (fill)
              work.questions[place] = (uint16_t) ((y * GPUF_SURFACE_PATCH_PIXELS + x) * 4 + limit);
          }
      }
  __syncthreads ();
}

static GPUF_DEVICE void
turn_sizes_into_starts (Sweep &sweep, const Work &work)
{
  if (threadIdx.x < 2)
    {
      uint32_t *ends  = threadIdx.x == 0 ? sweep.neighbor_ends : sweep.question_ends;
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

/* The groups, from first to before end, whose cores hold a row or a column. */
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

/* Questions want the table's rows as running totals, and new neighbours want them as steps. */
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

/* A question as it is put to a bucket's neighbours, and the moments of those that are below. */
struct Tally
{
  float              limit;
  uint32_t           column; /* a bit */
  uint32_t           row;
  uint32_t           count;
  GpufSurfaceMoments below;

  GPUF_DEVICE void consider (Reach reach, Higher higher)
  {
    if ((reach.tone < limit) & ((reach.columns & column) != 0) & ((reach.rows & row) != 0))
      {
        count += reach.count;
        below.of[1] += higher.of[0];
        below.of[2] += higher.of[1];
      }
  }
};

template <class Value>
static GPUF_DEVICE Value
swap_with_partner (Value value)
{
  return __shfl_xor_sync (GPUF_ALL_LANES, value, kLanesPerQuestion);
}

/* Some lanes share a question. Reading shared memory is what takes the time, so each lane also puts
 * its partner's question to the neighbours that it reads. The table counts once, with a bucket's
 * first neighbours.
 */
static GPUF_DEVICE void
answer (const Sweep &sweep, const Work &work, uint32_t index, uint32_t end, int n_neighbors,
        bool with_table)
{
  const int      part     = (int) threadIdx.x % kLanesPerQuestion;
  const Question question = unpack_question (work.questions[index < end ? index : end - 1]);
  const int      column = question.x / kGroup, row = question.y / kGroup;

  Tally own   = { get_limit (work, question), 1u << column, 1u << row, 0, {} };
  Tally other = { swap_with_partner (own.limit),
                  swap_with_partner (own.column),
                  swap_with_partner (own.row),
                  0,
                  {} };

#pragma unroll 2
  for (int i = (int) threadIdx.x % (2 * kLanesPerQuestion); i < n_neighbors;
       i += 2 * kLanesPerQuestion)
    {
      const Reach  reach  = sweep.reaches[i];
      const Higher higher = sweep.highers[i];

      own.consider (reach, higher);
      other.consider (reach, higher);
    }

  GpufSurfaceMoments below = { { own.count + swap_with_partner (other.count),
                                 own.below.of[1] + swap_with_partner (other.below.of[1]),
                                 own.below.of[2] + swap_with_partner (other.below.of[2]) } };

  for (int y = part; with_table && y <= row; y += kLanesPerQuestion)
    {
      GPUF_UNROLL
      for (int m = 0; m < 3; m++)
        below.of[m] += sweep.table[m][y][column].whole;
    }

  GPUF_UNROLL
  for (int m = 0; m < 3; m++)
    for (int step = 1; step < kLanesPerQuestion; step *= 2)
      below.of[m] += __shfl_xor_sync (GPUF_ALL_LANES, below.of[m], step);

  if (index < end && part == 0)
    {
      const GpufSurfaceTotals share = gpuf_surface_share (question.limit, below);
      GpufSurfaceTotals      &totals =
          work.totals[question.y * work.patch.columns * kGroup + question.x];

      GPUF_UNROLL
      for (int m = 0; m < 3; m++)
        {
          if (m < 2 && share.all[m] != 0)
            atomicAdd ((unsigned long long *) &totals.all[m], (unsigned long long) share.all[m]);
          atomicAdd ((unsigned long long *) &totals.sided[m], (unsigned long long) share.sided[m]);
        }
    }
}

static GPUF_DEVICE void
visit_buckets (Sweep &sweep, const Work &work)
{
  const uint32_t n_neighbors = sweep.neighbor_ends[work.n_buckets - 1];
  const uint32_t n_questions = sweep.question_ends[work.n_buckets - 1];
  uint32_t       passed = 0, answered = 0;
  Neighbor       next = fetch_neighbor (work, threadIdx.x, n_neighbors);

  for (int bucket = 0; answered < n_questions; bucket++)
    {
      const uint32_t asked      = sweep.question_ends[bucket];
      bool           with_table = asked > answered;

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

          if (asked > answered)
            {
              __syncthreads ();
              if (is_real)
                {
                  sweep.reaches[threadIdx.x] = { get_mask (columns), get_mask (rows), mine.tone,
                                                 (uint32_t) moments.of[0] };
                  sweep.highers[threadIdx.x] = { { moments.of[1], moments.of[2] } };
                }
              if (with_table)
                convert_rows<true> (sweep);
              __syncthreads ();

              for (uint32_t first = answered + (threadIdx.x - gpuf_lane ()) / kLanesPerQuestion;
                   first < asked; first += GPUF_BLOCK / kLanesPerQuestion)
                answer (sweep, work, first + gpuf_lane () / kLanesPerQuestion, asked, count,
                        with_table);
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

      answered = asked;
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
  work.questions = args.questions + (size_t) slot * args.slot_pixels * GPUF_SURFACE_LIMITS;
  work.totals    = find_totals (args, work.patch, slot, 0, 0);

  for (int i = (int) threadIdx.x; i < work.patch.columns * work.patch.rows * kGroup * kGroup;
       i += GPUF_BLOCK)
    work.totals[i] = {};

  choose_dividers (sweep, work);
  deal (sweep, work, false);
  turn_sizes_into_starts (sweep, work);
  deal (sweep, work, true);

  for (int i = (int) threadIdx.x; i < 3 * kPatch * kPatch; i += GPUF_BLOCK)
    sweep.table[i / (kPatch * kPatch)][i / kPatch % kPatch][i % kPatch].whole = 0;
  __syncthreads ();

  visit_buckets (sweep, work);
}
