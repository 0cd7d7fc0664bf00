/* A network's layer as small matrix products, with vectors that run across the channels.
 *
 * A thread takes a few neighbours in a row at a time, so their inputs and sums stay in its cache.
 * A 3 × 3 layer uses Winograd's F(2×2, 3×3): a "patch" of 4 × 4 cells gives 2 × 2 results with 16
 * products instead of 36. No result, not even its rounding, depends on a cell outside its own 3 ×
 * 3, which is not so of the larger patches that would save more.
 */

#include "gpu/core/simd.h"
#include "gpu/primitives/network/convolution.h"

/* A product keeps ROWS_AT_ONCE × PANEL_VECTORS sums in registers. */
#define ROWS_AT_ONCE  (GPUF_LANES == 16 ? 12 : 6)
#define PANEL_VECTORS 2
#define PANEL         (PANEL_VECTORS * GPUF_LANES)

#define BATCH        12
#define PATCH_CELLS  16
#define MAX_CHANNELS 128

/* Keeps the 16 parts of a batch out of each other's cache sets. */
#define SKEW 16

#define NANOSECONDS_PER_PRODUCT 0.03

static const gfloat zeros[MAX_CHANNELS];

static gint
get_panel (const GpufConvolutionArgs *args)
{
  return MIN (args->n_outputs, PANEL);
}

/* Each product's length: for patches, each of the 16 has one cell's channels. */
static gint
get_depth (const GpufConvolutionArgs *args)
{
  return args->kind == GPUF_CONVOLUTION_SAME ? args->in.channels : args->n_inputs;
}

static gint
count_parts (const GpufConvolutionArgs *args)
{
  return args->kind == GPUF_CONVOLUTION_SAME ? PATCH_CELLS : 1;
}

/* Arranged weights are a panel of outputs after another; in each, part by part and row by row. */
static gfloat *
get_weights (const GpufConvolutionArgs *args, gint output, gint part)
{
  const gsize panel = (gsize) get_panel (args);

  return (gfloat *) args->arranged +
         ((gsize) output / panel * (gsize) count_parts (args) + (gsize) part) *
             (gsize) get_depth (args) * panel +
         (gsize) output % panel;
}

GPUF_INLINE GpufFloats
load_halves (const guint16 *halves)
{
  guint32    bits[GPUF_LANES];
  GpufFloats floats;

  for (gint i = 0; i < GPUF_LANES; i++)
    bits[i] = gpuf_half_to_float_bits (halves[i]);
  memcpy (&floats, bits, sizeof floats);

  return floats;
}

/* Winograd's three transforms, along one axis. They work in place, on every step-th vector. */

GPUF_INLINE void
transform_weights (GpufFloats *v, gsize step)
{
  const GpufFloats ends = v[0] + v[2 * step], middle = v[step];

  v[3 * step] = v[2 * step];
  v[step]     = 0.5f * (ends + middle);
  v[2 * step] = 0.5f * (ends - middle);
}

GPUF_INLINE void
transform_inputs (GpufFloats *v, gsize step)
{
  const GpufFloats second = v[step], third = v[2 * step];

  v[0] -= third;
  v[step]     = second + third;
  v[2 * step] = third - second;
  v[3 * step] = second - v[3 * step];
}

GPUF_INLINE void
transform_sums (GpufFloats *v, gsize step)
{
  v[0]    = v[0] + v[step] + v[2 * step];
  v[step] = v[step] - v[2 * step] - v[3 * step];
}

static void
arrange_vector (const GpufConvolutionArgs *args, gint row, gint output)
{
  const guint16 *first    = args->matrix + (gsize) row * (gsize) args->n_outputs + output;
  const gsize    tap_size = (gsize) args->in.channels * (gsize) args->n_outputs;
  GpufFloats     parts[PATCH_CELLS];

  parts[0] = load_halves (first);
  if (args->kind == GPUF_CONVOLUTION_SAME)
    {
      for (gsize tap = 1; tap < 9; tap++)
        parts[tap / 3 * 4 + tap % 3] = load_halves (first + tap * tap_size);
      for (gsize i = 0; i < 3; i++)
        transform_weights (parts + 4 * i, 1);
      for (gsize i = 0; i < 4; i++)
        transform_weights (parts + i, 4);
    }

  for (gint part = 0; part < count_parts (args); part++)
    gpuf_floats_store (get_weights (args, output, part) + (gsize) row * (gsize) get_panel (args),
                       parts[part]);
}

static void
arrange_block (gconstpointer data, const GpufRect *block, G_GNUC_UNUSED guint8 *scratch)
{
  for (gint row = block->y; row < block->y + block->height; row++)
    for (gint output = 0; output < block->width; output += GPUF_LANES)
      arrange_vector (data, row, output);
}

GPUF_INLINE void
multiply_rows (gsize vectors, const gfloat *inputs, const gfloat *weights, gsize depth,
               gfloat *sums)
{
  GpufFloats totals[ROWS_AT_ONCE][PANEL_VECTORS] = { 0 };

  for (gsize k = 0; k < depth; k++)
    {
      const gfloat    *row   = weights + k * vectors * GPUF_LANES;
      const GpufFloats left  = gpuf_floats_load (row);
      const GpufFloats right = gpuf_floats_load (row + (vectors - 1) * GPUF_LANES);

#pragma GCC unroll 12
      for (gsize i = 0; i < ROWS_AT_ONCE; i++)
        {
          const GpufFloats input = gpuf_floats (inputs[i * depth + k]);

          totals[i][0] = gpuf_floats_fma (input, left, totals[i][0]);
          if (vectors > 1)
            totals[i][1] = gpuf_floats_fma (input, right, totals[i][1]);
        }
    }

#pragma GCC unroll 12
  for (gsize i = 0; i < ROWS_AT_ONCE; i++)
    for (gsize j = 0; j < vectors; j++)
      gpuf_floats_store (sums + i * (gsize) PANEL + j * GPUF_LANES, totals[i][j]);
}

/* BATCH rows of inputs times a panel. A constant depth puts the rows at constant offsets. */
static void
multiply (const GpufConvolutionArgs *args, const gfloat *inputs, const gfloat *weights,
          gfloat *sums)
{
  const gsize depth = (gsize) get_depth (args);

  for (gsize i = 0; i < BATCH; i += ROWS_AT_ONCE)
    {
      const gfloat *rows = inputs + i * depth;
      gfloat       *to   = sums + i * (gsize) PANEL;

      if (get_panel (args) < PANEL)
        multiply_rows (1, rows, weights, depth, to);
      else if (depth == 32)
        multiply_rows (PANEL_VECTORS, rows, weights, 32, to);
      else if (depth == 64)
        multiply_rows (PANEL_VECTORS, rows, weights, 64, to);
      else if (depth == 128)
        multiply_rows (PANEL_VECTORS, rows, weights, 128, to);
      else
        multiply_rows (PANEL_VECTORS, rows, weights, depth, to);
    }
}

GPUF_INLINE gfloat *
get_cell (const GpufFeatures *features, gint x, gint y)
{
  return (gfloat *) features->values + gpuf_cell_offset (features, x, y);
}

GPUF_INLINE const gfloat *
get_cell_or_zeros (const GpufFeatures *features, gint x, gint y)
{
  return x >= 0 && y >= 0 && x < features->width && y < features->height ? get_cell (features, x, y)
                                                                         : zeros;
}

GPUF_INLINE void
put_result (const GpufConvolutionArgs *args, gfloat *to, GpufFloats sum)
{
  if (args->rectifies)
    sum = (GpufFloats) ((GpufWords) sum & (GpufWords) (sum > 0.0f));
  gpuf_floats_store (to, args->adds ? sum + gpuf_floats_load (to) : sum);
}

/* Where each of a batch's 16 parts starts, in floats. */
GPUF_INLINE gsize
get_part_size (gint row_size)
{
  return (gsize) BATCH * (gsize) row_size + SKEW;
}

/* (x, y) is the patch's first result. */
GPUF_INLINE void
gather_patch (const GpufFeatures *in, gint x, gint y, gfloat *inputs)
{
  const gfloat *cells[PATCH_CELLS];

  for (gint i = 0; i < PATCH_CELLS; i++)
    cells[i] = get_cell_or_zeros (in, x - 1 + i % 4, y - 1 + i / 4);

  for (gint c = 0; c < in->channels; c += GPUF_LANES)
    {
      GpufFloats v[PATCH_CELLS];

      GPUF_UNROLL
      for (gsize i = 0; i < 4; i++)
        {
          GPUF_UNROLL
          for (gsize j = 4 * i; j < 4 * i + 4; j++)
            v[j] = gpuf_floats_load (cells[j] + c);
          transform_inputs (v + 4 * i, 1);
        }

      GPUF_UNROLL
      for (gsize i = 0; i < 4; i++)
        {
          transform_inputs (v + i, 4);
          GPUF_UNROLL
          for (gsize j = i; j < PATCH_CELLS; j += 4)
            gpuf_floats_store (inputs + j * get_part_size (in->channels) + c, v[j]);
        }
    }
}

GPUF_INLINE void
finish_patch (const GpufConvolutionArgs *args, gint x, gint y, gint channel, const gfloat *sums)
{
  GpufFloats v[PATCH_CELLS];

  GPUF_UNROLL
  for (gsize i = 0; i < 4; i++)
    {
      GPUF_UNROLL
      for (gsize j = 4 * i; j < 4 * i + 4; j++)
        v[j] = gpuf_floats_load (sums + j * get_part_size (PANEL));
      transform_sums (v + 4 * i, 1);
    }
  transform_sums (v, 4);
  transform_sums (v + 1, 4);

  GPUF_UNROLL
  for (gint i = 0; i < 4; i++)
    if (x + i % 2 < args->out.width && y + i / 2 < args->out.height)
      put_result (args, get_cell (&args->out, x + i % 2, y + i / 2) + channel,
                  v[i / 2 * 4 + i % 2]);
}

/* Both of these take a batch that starts at a cell, and of which only `count` are kept. */

static void
convolve_patches (const GpufConvolutionArgs *args, gint x, gint y, gint count, gfloat *inputs,
                  gfloat *sums)
{
  const gint depth = args->in.channels;

  for (gint i = 0; i < BATCH; i++)
    gather_patch (&args->in, x + 2 * i, y, inputs + (gsize) i * (gsize) depth);

  for (gint output = 0; output < args->n_outputs; output += PANEL)
    {
      for (gint part = 0; part < PATCH_CELLS; part++)
        multiply (args, inputs + (gsize) part * get_part_size (depth),
                  get_weights (args, output, part), sums + (gsize) part * get_part_size (PANEL));

      for (gint i = 0; i < count; i++)
        for (gint c = 0; c < get_panel (args); c += GPUF_LANES)
          finish_patch (args, x + 2 * i, y, output + c, sums + (gsize) i * (gsize) PANEL + c);
    }
}

static void
convolve_cells (const GpufConvolutionArgs *args, gint x, gint y, gint count, gfloat *inputs,
                gfloat *sums)
{
  const gint side_in  = args->kind == GPUF_CONVOLUTION_DOWN ? 2 : 1;
  const gint side_out = args->kind == GPUF_CONVOLUTION_UP ? 2 : 1;
  gfloat    *next     = inputs;

  for (gint i = 0; i < BATCH; i++)
    for (gint j = 0; j < side_in * side_in; j++, next += args->in.channels)
      memcpy (next, get_cell_or_zeros (&args->in, (x + i) * side_in + j % 2, y * side_in + j / 2),
              (gsize) args->in.channels * sizeof (gfloat));

  for (gint output = 0; output < args->n_outputs; output += PANEL)
    {
      const gint j = output / args->out.channels, channel = output % args->out.channels;

      multiply (args, inputs, get_weights (args, output, 0), sums);

      for (gint i = 0; i < count; i++)
        for (gint c = 0; c < PANEL; c += GPUF_LANES)
          put_result (args,
                      get_cell (&args->out, (x + i) * side_out + j % 2, y * side_out + j / 2) +
                          channel + c,
                      gpuf_floats_load (sums + (gsize) i * (gsize) PANEL + c));
    }
}

/* The area in patches, which start at even cells, or else in cells. */
static GpufRect
get_items (const GpufConvolutionArgs *args)
{
  const GpufRect *area = &args->area;

  if (args->kind != GPUF_CONVOLUTION_SAME)
    return *area;

  return (GpufRect){ area->x / 2, area->y / 2, gpuf_div_up (area->x % 2 + area->width, 2),
                     gpuf_div_up (area->y % 2 + area->height, 2) };
}

static void
convolve_block (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const GpufConvolutionArgs args   = *(const GpufConvolutionArgs *) data;
  const GpufRect            items  = get_items (&args);
  const gint                end    = items.x + block->x + block->width;
  gfloat                   *sums   = (gfloat *) scratch;
  gfloat                   *inputs = sums + (gsize) count_parts (&args) * get_part_size (PANEL);

  for (gint y = items.y + block->y; y < items.y + block->y + block->height; y++)
    for (gint x = items.x + block->x; x < end; x += BATCH)
      if (args.kind == GPUF_CONVOLUTION_SAME)
        convolve_patches (&args, 2 * x, 2 * y, MIN (BATCH, end - x), inputs, sums);
      else
        convolve_cells (&args, x, y, MIN (BATCH, end - x), inputs, sums);
}

void
GPUF_CPU (gpuf_convolution_cpu) (GpufRun *run, const GpufConvolutionArgs *args)
{
  const GpufRect items = get_items (args);
  const gint     depth = get_depth (args);
  const gint     parts = count_parts (args);

  const GpufCpuStep arrange = {
    .func         = arrange_block,
    .args         = args,
    .width        = args->n_outputs,
    .height       = depth,
    .block_width  = args->n_outputs,
    .block_height = 8,
    .cost         = 0.5 * parts,
  };
  const GpufCpuStep convolve = {
    .func         = convolve_block,
    .args         = args,
    .width        = items.width,
    .height       = items.height,
    .block_width  = 4 * BATCH,
    .block_height = 4,
    .scratch = (gsize) parts * (get_part_size (PANEL) + get_part_size (depth)) * sizeof (gfloat),
    .cost    = NANOSECONDS_PER_PRODUCT * parts * depth * args->n_outputs,
  };

  gpuf_cpu_run (run, &arrange);
  gpuf_cpu_run (run, &convolve);
}
