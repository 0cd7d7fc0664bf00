/* A network's layers: each cell's inputs times a matrix, in halves, with sums in floats.
 *
 * A block takes 16 columns and 4 to 32 rows of cells, and copies their inputs to shared memory.
 * Each warp then makes 32 outputs for 16 × 4 cells. In a 3 × 3 layer, a row of inputs that it has
 * loaded serves three rows of results, and a weight serves four, which is what keeps tensor cores
 * fed.
 *
 * Weights come straight from the cache, arranged beforehand in the order in which lanes take them.
 * The arrangement also deals out the outputs so that a lane ends with eight neighbouring channels,
 * which are one store. Cards without tensor cores make the same sums in each lane by plain code.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/primitives/network/convolution.h"

constexpr int kColumns  = GPUF_CONVOLUTION_COLUMNS;
constexpr int kWarpRows = GPUF_CONVOLUTION_WARP_ROWS;

/* A tensor core multiplies 16 cells × 16 inputs by 16 inputs × a "slice" of 8 outputs. Lane 4g + t
 * gets the sums of cells g and g + 8, for outputs 2t and 2t + 1. Eight halves are a "chunk".
 */
constexpr int kStepInputs = 16;
constexpr int kSlice      = 8;
constexpr int kChunk      = 8;

/* A half whose bits are shifted into a float's places is this many times too small. */
constexpr float kShiftedHalfScale = 0x1p112f;

template <GpufConvolutionKind kKind, int kIn, int kOut>
struct Shape
{
  static constexpr GpufConvolutionKind kind = kKind;

  static constexpr int side    = kKind == GPUF_CONVOLUTION_SAME ? 3 : 1;
  static constexpr int outputs = kKind == GPUF_CONVOLUTION_UP ? 4 * kOut : kOut;
  static constexpr int rows    = GPUF_CONVOLUTION_ROWS (outputs);

  /* Going down, the upper pair of cells is staged first, and then the lower. */
  static constexpr int stages = kKind == GPUF_CONVOLUTION_DOWN ? 2 : 1;
  static constexpr int chunks = stages * kIn / kChunk;

  static constexpr int warp_outputs =
      outputs < GPUF_CONVOLUTION_WARP_OUTPUTS ? outputs : GPUF_CONVOLUTION_WARP_OUTPUTS;
  static constexpr int slices = warp_outputs / kSlice;
  static constexpr int groups = outputs / warp_outputs;

  /* Shared memory has a plane of cells for each chunk. The planes are offset so that neither eight
   * cells of one chunk nor eight chunks in their global order share a bank.
   */
  static constexpr int pitch = kColumns + side - 1;
  static constexpr int cells = pitch * (rows + side - 1);
  static constexpr int plane = (cells + 7) / 8 * 8 + (chunks < 8 ? 8 / chunks : 1);

  typedef float Sums[kWarpRows][slices][4];
};

/* Tensor cores take, for each group of outputs, step of inputs, column and row of the window, and
 * pair of slices: eight halves for each lane.
 */
static GPUF_DEVICE void
arrange_for_tensor_cores (const GpufConvolutionArgs &args, int index)
{
  const int side         = args.kind == GPUF_CONVOLUTION_SAME ? 3 : 1;
  const int depth        = args.n_inputs / (side * side);
  const int warp_outputs = gpuf_min (args.n_outputs, GPUF_CONVOLUTION_WARP_OUTPUTS);
  int       rest         = index;

  const auto take = [&rest] (int count) {
    const int digit = rest % count;

    rest /= count;
    return digit;
  };

  const int in_pair = take (2), upper_inputs = take (2), in_slice_pair = take (2);
  const int t = take (4), g = take (8);
  const int slice = 2 * take (warp_outputs / (2 * kSlice)) + in_slice_pair;
  const int dy = take (side), dx = take (side);
  const int step = take (depth / kStepInputs), group = rest;

  const int input  = step * kStepInputs + upper_inputs * kChunk + 2 * t + in_pair;
  const int output = group * warp_outputs + g / 2 * (warp_outputs / 4) + 2 * slice + g % 2;

  ((uint16_t *) args.arranged)[index] =
      args.matrix[((dy * side + dx) * depth + input) * args.n_outputs + output];
}

static GPUF_DEVICE void
arrange (const GpufConvolutionArgs &args, unsigned index)
{
  if (args.on_tensor_cores)
    arrange_for_tensor_cores (args, (int) index);
  else
    ((float *) args.arranged)[index] = gpuf_unpack_half (args.matrix[index], 0) * kShiftedHalfScale;
}

GPUF_KERNEL (arrange, GpufConvolutionArgs, 1, 4, arrange)

/* Where the chunk is not wanted, `from` need only be a valid address. */
static GPUF_DEVICE void
start_copy (uint4 *to, const uint4 *from, bool is_wanted)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(
                   (uint32_t) __cvta_generic_to_shared (to)),
               "l"(from), "r"(is_wanted ? 16 : 0)
               : "memory");
#else
  *to = is_wanted ? __ldg (from) : make_uint4 (0, 0, 0, 0);
#endif
}

template <class S>
static GPUF_DEVICE void
stage_inputs (const GpufFeatures &in, int left, int top, int stage, uint4 *staged)
{
  const uint4 *chunks = (const uint4 *) in.values;

#pragma unroll 4
  for (unsigned i = threadIdx.x; i < S::cells * S::chunks; i += GPUF_BLOCK)
    {
      const unsigned cell = i / S::chunks, chunk = i % S::chunks;
      const int      x  = (left + (int) (cell % S::pitch) - S::side / 2) * S::stages;
      const int      y  = (top + (int) (cell / S::pitch) - S::side / 2) * S::stages + stage;
      const bool inside = (unsigned) x < (unsigned) in.width && (unsigned) y < (unsigned) in.height;
      const size_t first = inside ? (size_t) y * (unsigned) in.width + (unsigned) x : 0;

      start_copy (&staged[chunk * S::plane + cell],
                  chunks + first * (S::chunks / S::stages) + chunk, inside);
    }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads ();
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 750
#define HAVE_TENSOR_CORES

/* Lanes 0 to 15 point at their cells' first chunk, and the others at the second. */
static GPUF_DEVICE uint4
load_cells (const uint4 *chunk)
{
  uint4 cells;

  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(cells.x), "=r"(cells.y), "=r"(cells.z), "=r"(cells.w)
               : "r"((uint32_t) __cvta_generic_to_shared (chunk)));
  return cells;
}

static GPUF_DEVICE void
add_product (float (&sums)[4], uint4 cells, uint32_t lower_weights, uint32_t upper_weights)
{
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
#else
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
      " {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
      " {%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, %2, %3};"
#endif
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(cells.x), "r"(cells.y), "r"(cells.z), "r"(cells.w), "r"(lower_weights),
        "r"(upper_weights));
}

/* `staged` is at the warp's first row. */
template <class S>
static GPUF_DEVICE void
multiply_on_tensor_cores (const uint4 *staged, const uint8_t *arranged, int group, int stage,
                          typename S::Sums &sums)
{
  constexpr int kSteps = S::chunks / 2, kPairs = S::slices / 2;
  constexpr int kColumnSize = S::side * kPairs * GPUF_WARP;

  const uint4 *cells = staged + gpuf_lane () / kColumns * S::plane + gpuf_lane () % kColumns;
  const uint4 *next  = (const uint4 *) arranged + gpuf_lane () +
                      (group * S::stages + stage) * kSteps * S::side * kColumnSize;

#pragma unroll 2
  for (int step = 0; step < kSteps; step++, cells += 2 * S::plane)
    {
      GPUF_UNROLL
      for (int dx = 0; dx < S::side; dx++, next += kColumnSize)
        {
          uint4 weights[S::side * kPairs];

          GPUF_UNROLL
          for (int i = 0; i < S::side * kPairs; i++)
            weights[i] = __ldg (next + i * GPUF_WARP);

          GPUF_UNROLL
          for (int y = 0; y < kWarpRows + S::side - 1; y++)
            {
              const uint4 inputs = load_cells (cells + y * S::pitch + dx);

              GPUF_UNROLL
              for (int i = 0; i < S::side * kPairs; i++)
                {
                  const int row = y - i / kPairs, slice = i % kPairs * 2;

                  if (row < 0 || row >= kWarpRows)
                    continue;
                  add_product (sums[row][slice], inputs, weights[i].x, weights[i].y);
                  add_product (sums[row][slice + 1], inputs, weights[i].z, weights[i].w);
                }
            }
        }
    }
}
#endif

/* The true conversion is slow on the very cards that lack tensor cores. */
static GPUF_DEVICE float
shift_half (uint32_t pair, int which)
{
  constexpr uint32_t kSignAndHalf = 0x80000000u | GPUF_HALF_MAGNITUDE << GPUF_HALF_DROPPED_BITS;

  return gpuf_bits_float ((uint32_t) ((int32_t) (which ? pair : pair << 16) >> 3) & kSignAndHalf);
}

/* Two inputs of one of the window's cells. */
template <class S>
static GPUF_DEVICE void
add_pair (const uint4 *cells, int pair, const float *weights, typename S::Sums &sums)
{
  GPUF_UNROLL
  for (int i = 0; i < 2 * kWarpRows; i++)
    {
      const uint32_t inputs =
          ((const uint32_t *) &cells[i / 2 * S::pitch + i % 2 * kColumns / 2])[pair];

      GPUF_UNROLL
      for (int k = 0; k < 2; k++)
        {
          const float input = shift_half (inputs, k);

          GPUF_UNROLL
          for (int j = 0; j < S::slices / 2; j++)
            {
              const float4 four  = __ldg ((const float4 *) (weights + k * S::outputs) + j);
              float       *first = sums[i / 2][2 * j] + i % 2 * 2;
              float       *other = sums[i / 2][2 * j + 1] + i % 2 * 2;

              first[0] += input * four.x;
              first[1] += input * four.y;
              other[0] += input * four.z;
              other[1] += input * four.w;
            }
        }
    }
}

template <class S>
static GPUF_DEVICE void
multiply_plainly (const uint4 *staged, const uint8_t *arranged, int group, int stage,
                  typename S::Sums &sums)
{
  constexpr unsigned kPairs = kChunk / 2;

  const float *weights = (const float *) arranged + stage * S::chunks * kChunk * S::outputs +
                         group * S::warp_outputs + gpuf_lane () % 4 * 2 * S::slices;

#pragma unroll 1
  for (int tap = 0; tap < S::side * S::side; tap++)
    {
      const uint4 *cells = staged + tap / S::side * S::pitch + tap % S::side + gpuf_lane () / 4;

#pragma unroll 1
      for (unsigned i = 0; i < S::chunks * kPairs; i++, weights += 2 * S::outputs)
        add_pair<S> (cells + i / kPairs * S::plane, (int) (i % kPairs), weights, sums);
    }
}

/* A lane's channels of one cell. */
template <int kSlices>
struct __align__ (4 * kSlices) Pairs
{
  uint32_t pairs[kSlices];
};

template <class S, int kOut>
static GPUF_DEVICE void
store_sums (const GpufConvolutionArgs &args, int left, int top, int group,
            const typename S::Sums &sums)
{
  typedef Pairs<S::slices> Halves;
  constexpr int            kSide = S::kind == GPUF_CONVOLUTION_UP ? 2 : 1;

  const int  output = group * S::warp_outputs + gpuf_lane () % 4 * 2 * S::slices;
  const int  corner = output / kOut;
  const int  x      = left + gpuf_lane () / 4;
  const auto is_due = [&] (int i) {
    return x + i % 2 * kColumns / 2 < args.area.x + args.area.width &&
           top + i / 2 < args.area.y + args.area.height;
  };

  uint16_t *first = (uint16_t *) args.out.values + output % kOut +
                    gpuf_cell_offset (&args.out, x * kSide + corner % 2, top * kSide + corner / 2);
  const auto place = [&] (int i) {
    return (Halves *) (first +
                       ((size_t) (i / 2) * args.out.width + i % 2 * kColumns / 2) * kSide * kOut);
  };

  /* All loads come first, so that they are under way together. */
  Halves earlier[2 * kWarpRows] = {};

  GPUF_UNROLL
  for (int i = 0; i < 2 * kWarpRows; i++)
    if (args.adds && is_due (i))
      earlier[i] = *place (i);

  GPUF_UNROLL
  for (int i = 0; i < 2 * kWarpRows; i++)
    {
      Halves result;

      GPUF_UNROLL
      for (int slice = 0; slice < S::slices; slice++)
        {
          const float *two    = sums[i / 2][slice] + i % 2 * 2;
          const auto   finish = [&] (int which) {
            return args.rectifies ? fmaxf (two[which], 0.0f)
                                    : two[which] + gpuf_unpack_half (earlier[i].pairs[slice], which);
          };

          result.pairs[slice] = gpuf_pack_halves (finish (0), finish (1));
        }

      if (is_due (i))
        *place (i) = result;
    }
}

template <GpufConvolutionKind kKind, int kIn, int kOut>
static GPUF_DEVICE void
convolve (const GpufConvolutionArgs &args, unsigned block)
{
  typedef Shape<kKind, kIn, kOut> S;
  __shared__ uint4                staged[S::chunks * S::plane];

  const unsigned   across = (unsigned) gpuf_div_up (args.area.width, kColumns);
  const int        left   = args.area.x + (int) (block % across) * kColumns;
  const int        top    = args.area.y + (int) (block / across) * S::rows;
  const int        warp   = (int) (threadIdx.x / GPUF_WARP);
  const int        group  = warp % S::groups;
  const int        row    = warp / S::groups * kWarpRows;
  const bool       is_due = top + row < args.area.y + args.area.height;
  typename S::Sums sums   = {};

  GPUF_UNROLL
  for (int stage = 0; stage < S::stages; stage++)
    {
      if (stage > 0)
        __syncthreads ();
      stage_inputs<S> (args.in, left, top, stage, staged);

      if (! is_due)
        continue;
#ifdef HAVE_TENSOR_CORES
      if (args.on_tensor_cores)
        multiply_on_tensor_cores<S> (staged + row * S::pitch, args.arranged, group, stage, sums);
      else
#endif
        multiply_plainly<S> (staged + row * S::pitch, args.arranged, group, stage, sums);
    }

  store_sums<S, kOut> (args, left, top + row, group, sums);
}

#define LAYER(kind, in, out)                                                                       \
  GPUF_KERNEL (kind##_##in##_##out, GpufConvolutionArgs, GPUF_BLOCK,                               \
               gpuf_blocks_that_fit (2, 48 << 10), convolve<GPUF_CONVOLUTION_##kind, in, out>)

LAYER (SAME, 16, 32)
LAYER (SAME, 32, 32)
LAYER (SAME, 64, 64)
LAYER (SAME, 128, 128)
LAYER (SAME, 32, 16)
LAYER (DOWN, 32, 64)
LAYER (DOWN, 64, 128)
LAYER (UP, 128, 64)
LAYER (UP, 64, 32)
