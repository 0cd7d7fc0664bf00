/* What the two lists of a sweep (surface-blur-sweep.cuh) hold, and how they are cut into steps. */

#pragma once

#include "gpu/filters/surface-blur/surface-blur-patch.cuh"

/* The list of neighbours is taken in chunks, which are runs of one neighbour for each lane. */
constexpr int kRun       = GPUF_WARP;
constexpr int kChunkRuns = GPUF_BLOCK / kRun;

/* A query's place in its list, or a bucket's number, takes this much of a word. */
constexpr int kPlaceBits = 16;

static_assert (GPUF_SURFACE_PATCH_PIXELS * GPUF_SURFACE_PATCH_PIXELS * kLimits < 1 << kPlaceBits,
               "A query's place must fit");

/* A block's patch, and its slot's memory. */
struct Work
{
  Patch     patch;
  int       radius;
  float     span;
  int       width; /* of the neighbours, which start kGroup - 1 into the planes */
  int       height;
  int       depth;     /* there are 2^depth buckets */
  uint64_t *buckets;   /* the neighbours', between the two passes over them */
  uint32_t *neighbors; /* positions */
  uint2    *queries;   /* a centre's tone, and the rest of a Query */
  uint64_t *places;
  uint32_t *ranges; /* for each step, its first query, and above that the end of its queries */
};

/* First to end - 1. */
struct Runs
{
  int first;
  int end;
};

/* Step n of the sweep has chunks n - 1 and n at hand. A bucket's queries start in the step whose
 * table is nearest to it, unless the bucket's start would be out of reach by then.
 */
static GPUF_DEVICE int
get_first_step (Runs bucket)
{
  return gpuf_min ((int) ((unsigned) (bucket.first + bucket.end + kChunkRuns) / (2 * kChunkRuns)),
                   (int) ((unsigned) bucket.first / kChunkRuns) + 1);
}

static GPUF_DEVICE int
get_last_step (Runs bucket)
{
  return gpuf_max (get_first_step (bucket), (bucket.end - 1) / kChunkRuns);
}

struct Query
{
  float centre;
  int   column; /* of its group */
  int   row;
  int   limit; /* 0, 1 or 2: a span under the centre, the centre, or a span over it */

  /* The runs that its bucket lies in. kManyRuns stands for all the rest. */
  int n_runs;
  int first_run;
};

/* Where the fields after the column start. */
constexpr int kRowShift = 5, kLimitShift = 10, kRunsShift = 12, kFirstShift = 18;
constexpr int kManyRuns = (1 << (kFirstShift - kRunsShift)) - 1;

static_assert (kPatch == 1 << kRowShift &&
                   GPUF_SURFACE_MAX_STEPS * kChunkRuns <= 1 << (32 - kFirstShift),
               "A query must fit");

/* All but the centre. */
static GPUF_DEVICE uint32_t
pack_query (int column, int row, int limit, Runs bucket)
{
  const int n_runs = gpuf_min (bucket.end - bucket.first, kManyRuns);

  return (uint32_t) (column + (row << kRowShift) + (limit << kLimitShift) +
                     (n_runs << kRunsShift)) +
         ((uint32_t) bucket.first << kFirstShift);
}

static GPUF_DEVICE int
get_field (uint32_t bits, int first, int end)
{
  return (int) (bits >> first & ~0u >> (32 - end + first));
}

static GPUF_DEVICE Query
unpack_query (uint2 entry)
{
  return { __uint_as_float (entry.x),
           get_field (entry.y, 0, kRowShift),
           get_field (entry.y, kRowShift, kLimitShift),
           get_field (entry.y, kLimitShift, kRunsShift),
           get_field (entry.y, kRunsShift, kFirstShift),
           get_field (entry.y, kFirstShift, 32) };
}

/* Rounded up, so that a tone is below it just when it is below the true limit. */
static GPUF_DEVICE float
get_limit (float centre, int which, float span)
{
  const float offset = (float) (which - 1) * span;
  const float limit  = centre + offset;

  return limit - centre < offset ? nextafterf (limit, INFINITY) : limit;
}

/* A position in the patch's planes. The bits above it are free. */
constexpr int kCoordinateBits = 10, kPositionBits = 2 * kCoordinateBits;

static_assert (GPUF_SURFACE_MAX_SIDE <= 1 << kCoordinateBits, "A position must fit");

static GPUF_DEVICE uint32_t
pack_position (int x, int y)
{
  return (uint32_t) (x + (y << kCoordinateBits));
}

static GPUF_DEVICE int
get_x (uint32_t position)
{
  return get_field (position, 0, kCoordinateBits);
}

static GPUF_DEVICE int
get_y (uint32_t position)
{
  return get_field (position, kCoordinateBits, kPositionBits);
}

/* Calls visit (x, y, centre, word) for each of the patch's pixels, with its word of `places`, which
 * is read only with kRead. A thread gets the same pixels each time.
 */
template <bool kRead, class Visit>
static GPUF_DEVICE void
for_each_pixel (const Work &work, Visit visit)
{
  constexpr int kRows = GPUF_BLOCK / GPUF_SURFACE_PATCH_PIXELS;

  const int width = work.patch.columns * kGroup, height = work.patch.rows * kGroup;
  const int x = (int) (threadIdx.x % GPUF_SURFACE_PATCH_PIXELS);
  int       y = (int) (threadIdx.x / GPUF_SURFACE_PATCH_PIXELS);

  if (x >= width)
    return;

  const float    *from  = work.patch.tones + (y + work.radius) * work.patch.pitch + x + work.radius;
  const uint64_t *words = work.places + y * width + x;
  float           next_centre = __ldg (from);
  uint64_t        next_word   = kRead ? *words : 0;

#pragma unroll 1
  for (; y < height; y += kRows)
    {
      const float    centre = next_centre;
      const uint64_t word   = next_word;

      if (y + kRows < height)
        {
          next_centre = __ldg (from += kRows * work.patch.pitch);
          next_word   = kRead ? *(words += kRows * width) : 0;
        }
      visit (x, y, centre, word);
    }
}
