/* The first part of a sweep (surface-blur-sweep.cuh): a block lists a patch's neighbours by tone,
 * and its queries by limit, bucket by bucket from dark to light.
 *
 * It counts what falls in each bucket, and goes over the patch again to give each entry its place.
 * If entries were stored straight there, hardly any two lanes would share a sector of memory. So
 * each goes to the next free spot of the page that holds its place, where the lanes beside it
 * mostly go too. Each page is then put in order in shared memory.
 */

#pragma once

#include "gpu/filters/surface-blur/surface-blur-buckets.cuh"
#include "gpu/filters/surface-blur/surface-blur-entries.cuh"

/* Searches that a thread makes side by side, so that none waits for its own last step. */
constexpr int kSearches = GPUF_SURFACE_SEARCHES;

/* Until its page is in order, an entry has its place there above its position. */
constexpr int kPage     = 1 << (32 - kPositionBits);
constexpr int kMaxPages = GPUF_SURFACE_MAX_SIDE * GPUF_SURFACE_MAX_SIDE / kPage + 1;

struct Counts
{
  /* Bound b + 1 is first bucket b's size, then its start in the list, and at last its end. */
  uint32_t neighbors[kMaxBuckets + 1];
  uint32_t queries[kMaxBuckets + 1];

  /* Each page's next free spot. */
  uint32_t neighbor_spots[kMaxPages];
  uint32_t query_spots[kMaxPages];
};

/* The shared memory. */
struct Listing
{
  Dividers dividers;

  union
  {
    float  samples[kMaxBuckets * kSamplesPerBucket];
    Counts counts;
    uint2  page[kPage];
  };
};

static GPUF_DEVICE void
clear_counts (Counts &counts, int depth)
{
  for (int i = (int) threadIdx.x; i <= 1 << depth; i += GPUF_BLOCK)
    counts.neighbors[i] = counts.queries[i] = 0;
  if (threadIdx.x < kMaxPages)
    counts.neighbor_spots[threadIdx.x] = counts.query_spots[threadIdx.x] = threadIdx.x * kPage;
}

/* kSearches neighbours, one above another: at first their tones, and then their bounds. */
struct Stack
{
  float    tones[kSearches];
  uint64_t bounds;
};

/* Calls visit (x, y, stack, word) for each stack. It has bounds with kRead, or else tones. A thread
 * gets the same stacks each time, and the last ones may reach into the rim below.
 */
template <bool kRead, class Visit>
static GPUF_DEVICE void
for_each_stack (const Work &work, Visit visit)
{
  const ptrdiff_t pitch = work.patch.pitch;

  for (int top = (int) (threadIdx.x / GPUF_WARP) * kSearches;
       top < work.height && gpuf_lane () < work.width; top += GPUF_BLOCK / GPUF_WARP * kSearches)
    {
      const float *from = work.patch.tones + (kGroup - 1 + top) * pitch + kGroup - 1 + gpuf_lane ();
      uint64_t    *word = work.buckets + top / kSearches * work.width + gpuf_lane ();
      Stack        next = {};

      const auto load = [&] (int ahead) {
        GPUF_UNROLL
        for (int i = 0; i < kSearches && ! kRead; i++)
          next.tones[i] = __ldg (from + i * pitch + ahead);
        if (kRead)
          next.bounds = word[ahead];
      };

      load (0);

#pragma unroll 1
      for (int x = gpuf_lane (); x < work.width;
           x += GPUF_WARP, from += GPUF_WARP, word += GPUF_WARP)
        {
          const Stack stack = next;

          if (x + GPUF_WARP < work.width)
            load (GPUF_WARP);
          visit (kGroup - 1 + x, kGroup - 1 + top, stack, *word);
        }
    }
}

/* Notes for each neighbour the bound that counted it, or 0 if it is to be left out.
 *
 * A tone that equals a divider gets the next bucket. So one so common that two dividers equal it
 * lies between them, where no query lands, and a flat area is not compared pixel by pixel.
 */
template <bool kAlpha>
static GPUF_DEVICE void
count_neighbors (Listing &listing, const Work &work)
{
  for_each_stack<false> (work, [&] (int x, int y, const Stack &stack, uint64_t &word) {
    uint32_t leaves[kSearches];
    bool     counts[kSearches];
    uint64_t bounds = 0;

    GPUF_UNROLL
    for (int i = 0; i < kSearches; i++)
      counts[i] = (y + i < kGroup - 1 + work.height) &
                  (! kAlpha || get_opacity (work.patch, x, y + i) > 0.0f);

    find_leaves (listing.dividers, work.depth, stack.tones, leaves);

    GPUF_UNROLL
    for (int i = 0; i < kSearches; i++)
      {
        const bool     is_tied = get_upper_divider (listing.dividers, leaves[i]) == stack.tones[i];
        const uint32_t bound   = counts[i] ? leaves[i] - (1 << work.depth) + is_tied + 1 : 0;

        atomicAdd (&listing.counts.neighbors[bound], 1u);
        bounds |= (uint64_t) bound << kPlaceBits * i;
      }

    word = bounds;
  });
}

static GPUF_DEVICE void
list_neighbors (Counts &counts, const Work &work)
{
  for_each_stack<true> (work, [&] (int x, int y, const Stack &stack, uint64_t &) {
    uint32_t bounds[kSearches], places[kSearches] = {}, spots[kSearches] = {};

    GPUF_UNROLL
    for (int i = 0; i < kSearches; i++)
      if ((bounds[i] = (uint16_t) (stack.bounds >> kPlaceBits * i)) != 0)
        places[i] = atomicAdd (&counts.neighbors[bounds[i]], 1u);

    GPUF_UNROLL
    for (int i = 0; i < kSearches; i++)
      if (bounds[i] != 0)
        spots[i] = atomicAdd (&counts.neighbor_spots[places[i] / kPage], 1u);

    GPUF_UNROLL
    for (int i = 0; i < kSearches; i++)
      if (bounds[i] != 0)
        work.neighbors[spots[i]] = pack_position (x, y + i) + (places[i] << kPositionBits);
  });
}

/* Notes the queries' buckets where their places will be. */
static GPUF_DEVICE void
count_queries (Listing &listing, const Work &work)
{
  for_each_pixel<false> (work, [&] (int x, int y, float centre, uint64_t) {
    float    limits[kLimits];
    uint32_t leaves[kLimits];
    uint64_t buckets = 0;

    GPUF_UNROLL
    for (int i = 0; i < kLimits; i++)
      limits[i] = get_limit (centre, i, work.span);

    find_leaves (listing.dividers, work.depth, limits, leaves);

    GPUF_UNROLL
    for (int i = 0; i < kLimits; i++)
      {
        const uint32_t bucket = leaves[i] - (1 << work.depth);

        atomicAdd (&listing.counts.queries[bucket + 1], 1u);
        buckets |= (uint64_t) bucket << kPlaceBits * i;
      }

    work.places[y * work.patch.columns * kGroup + x] = buckets;
  });
}

/* Once the neighbours are listed. */
static GPUF_DEVICE Runs
get_runs (const Counts &counts, int bucket)
{
  return { (int) (counts.neighbors[bucket] / kRun),
           (int) ((counts.neighbors[bucket + 1] + kRun - 1) / kRun) };
}

/* Likewise. For now the centre's position stands in for its tone. */
static GPUF_DEVICE void
list_queries (Counts &counts, const Work &work)
{
  for_each_pixel<true> (work, [&] (int x, int y, float, uint64_t buckets) {
    const uint32_t position = pack_position (x + work.radius, y + work.radius);
    uint64_t       places   = 0;

    GPUF_UNROLL
    for (int i = 0; i < kLimits; i++)
      {
        const int      bucket = (uint16_t) (buckets >> kPlaceBits * i);
        const uint32_t rest   = pack_query (x / kGroup, y / kGroup, i, get_runs (counts, bucket));
        const uint32_t place  = atomicAdd (&counts.queries[bucket + 1], 1u);

        work.queries[atomicAdd (&counts.query_spots[place / kPage], 1u)] =
            make_uint2 (position + (place << kPositionBits), rest);
        places |= (uint64_t) place << kPlaceBits * i;
      }

    work.places[y * work.patch.columns * kGroup + x] = places;
  });
}

/* By the whole block. settle (entry) gives an entry's place in its page, and may change it. */
template <class Entry, class Settle>
static GPUF_DEVICE void
order_pages (Entry *page, Entry *list, uint32_t count, Settle settle)
{
  constexpr int kLoads = kPage / GPUF_BLOCK;

#pragma unroll 1
  for (uint32_t first = 0; first < count; first += kPage, list += kPage)
    {
      const uint32_t last = count - first - 1;
      Entry          entries[kLoads];
      uint32_t       places[kLoads];

      GPUF_UNROLL
      for (uint32_t i = 0, at = threadIdx.x; i < kLoads; i++, at += GPUF_BLOCK)
        entries[i] = list[at < last ? at : last];

      GPUF_UNROLL
      for (int i = 0; i < kLoads; i++)
        places[i] = settle (entries[i]);

      __syncthreads ();
      GPUF_UNROLL
      for (uint32_t i = 0, at = threadIdx.x; i < kLoads; i++, at += GPUF_BLOCK)
        if (at <= last)
          page[places[i]] = entries[i];
      __syncthreads ();

      GPUF_UNROLL
      for (uint32_t i = 0, at = threadIdx.x; i < kLoads; i++, at += GPUF_BLOCK)
        if (at <= last)
          list[at] = page[at];
    }
}

/* By one warp. */
static GPUF_DEVICE void
turn_sizes_into_starts (uint32_t *sizes, int count)
{
  uint32_t start = 0;

  for (int i = gpuf_lane (); i - gpuf_lane () < count; i += GPUF_WARP)
    {
      const uint32_t size = i < count ? sizes[i] : 0;
      const uint32_t end  = gpuf_scan_lanes (size);

      if (i < count)
        sizes[i] = start + end - size;
      start += __shfl_sync (GPUF_ALL_LANES, end, GPUF_WARP - 1);
    }
}

/* The queries in the buckets that pass a test, which must be the first ones. */
template <class Test>
static GPUF_DEVICE uint32_t
count_queries_where (const Counts &counts, int depth, Test test)
{
  int count = 0;

  for (int stride = 1 << depth; stride > 0; stride /= 2)
    if (count + stride <= 1 << depth && test (get_runs (counts, count + stride - 1)))
      count += stride;

  return counts.queries[count];
}

struct Lists
{
  uint32_t n_neighbors;
  uint32_t n_queries;
  int      n_steps;
};

static GPUF_DEVICE Lists
plan_steps (const Counts &counts, const Work &work)
{
  const int   n_buckets = 1 << work.depth;
  const Lists lists     = { counts.neighbors[n_buckets], counts.queries[n_buckets],
                            get_last_step (get_runs (counts, n_buckets - 1)) + 1 };

  for (int step = (int) threadIdx.x; step < lists.n_steps; step += GPUF_BLOCK)
    {
      const uint32_t done = count_queries_where (
          counts, work.depth, [=] (Runs runs) { return get_last_step (runs) < step; });
      const uint32_t begun = count_queries_where (
          counts, work.depth, [=] (Runs runs) { return get_first_step (runs) <= step; });

      work.ranges[step] = done | begun << kPlaceBits;
    }

  return lists;
}

/* Makes both lists, and each step's range of queries. */
template <bool kAlpha>
static GPUF_DEVICE Lists
make_lists (Listing &listing, const Work &work)
{
  const int warp   = (int) (threadIdx.x / GPUF_WARP);
  Counts   &counts = listing.counts;

  choose_dividers (listing.dividers, listing.samples, work.patch, work.width, work.height,
                   work.depth);
  clear_counts (counts, work.depth);
  __syncthreads ();

  count_neighbors<kAlpha> (listing, work);
  count_queries (listing, work);
  __syncthreads ();

  if (threadIdx.x == 0)
    counts.neighbors[0] = 0;
  if (warp < 2)
    turn_sizes_into_starts ((warp == 0 ? counts.neighbors : counts.queries) + 1, 1 << work.depth);
  __syncthreads ();

  list_neighbors (counts, work);
  __syncthreads ();
  list_queries (counts, work);
  __syncthreads ();

  const Lists lists = plan_steps (counts, work);

  order_pages (listing.page, work.queries, lists.n_queries, [&] (uint2 &entry) {
    const uint32_t position = entry.x;

    entry.x = __float_as_uint (get_tone (work.patch, get_x (position), get_y (position)));
    return position >> kPositionBits;
  });
  order_pages ((uint32_t *) listing.page, work.neighbors, lists.n_neighbors,
               [] (uint32_t entry) { return entry >> kPositionBits; });
  __syncthreads ();

  return lists;
}
