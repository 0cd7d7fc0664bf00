#include "gpu/primitives/guided-merge.h"
#include "gpu/device/cpu.h"
#include "gpu/device/cuda.h"
#include "gpu/primitives/guided-cells.h"
#include "gpu/primitives/map.h"
#include "gpu/primitives/transpose.h"

/* Floats, so that rows stay aligned. */
#define ROW_STEP 16

static void
run_pass (GpufRun *run, GpufCellsPass pass, const GpufCellsArgs *args)
{
  static const gchar *const kernels[] = { "split", "march", "fit", "apply" };

  const gint side = pass == GPUF_CELLS_MARCH ? 2 * args->radius + 1 : 1;
  const gint rows =
      pass == GPUF_CELLS_MARCH ? gpuf_div_up (args->count - 1, side) + 1 : args->out.height;

  const GpufCudaStep step = {
    .module       = "guided-merge",
    .kernel       = kernels[pass],
    .args         = args,
    .n_items      = (gsize) args->out.width * (gsize) rows,
    .item_threads = 1,
    .cost         = 60.0 * gpuf_cell_fields (args->kind) * side,
  };

  if (gpuf_run_is_gpu (run))
    gpuf_cuda_run (run, &step);
  else
    GPUF_CPU_BEST (gpuf_cells_cpu) (run, pass, args);
}

/* The last pass's out becomes in, and the other buffer takes planes of this size. */
static void
swap_buffers (GpufCellsArgs *args, gint width, gint height)
{
  const GpufImage spare = { args->in.pixels,
                            sizeof (gfloat) * (gsize) gpuf_round_up (width, ROW_STEP), width,
                            height, gpuf_format (GPUF_TYPE_FLOAT, 1) };

  args->in  = args->out;
  args->out = spare;
}

/* Under `wrap` a tile may run over the layer's edge. Anchors start afresh there, so that each pixel
 * rounds as it does in its own place.
 */
static void
march (GpufRun *run, GpufCellsArgs *args, gint first, gint count, gint origin, gint layer_length)
{
  swap_buffers (args, args->out.width, count);

  for (args->start = 0; args->start < count; args->start += args->count)
    {
      args->first  = first + args->start;
      args->origin = gpuf_border_index (origin + args->start, layer_length, GPUF_BORDER_WRAP);
      args->count  = MIN (count - args->start, layer_length - args->origin);
      run_pass (run, GPUF_CELLS_MARCH, args);
    }
}

static void
transpose (GpufRun *run, GpufCellsArgs *args)
{
  swap_buffers (args, args->out.height, args->out.width);
  gpuf_transpose (run, &args->in, &args->out, gpuf_cell_fields (args->kind));
}

static void
filter_color (GpufRun *run, GpufCellsArgs args)
{
  const GpufTile  tile   = args.tile;
  const GpufRect *layer  = &tile.layer;
  const GpufRect  needed = gpuf_tile_get_reach (&tile, args.radius);

  swap_buffers (&args, tile.src.width, tile.src.height);
  run_pass (run, GPUF_CELLS_SPLIT, &args);

  march (run, &args, needed.y, needed.height, needed.y - layer->y, layer->height);
  transpose (run, &args);
  march (run, &args, needed.x, needed.width, needed.x - layer->x, layer->width);

  args.tile.x = needed.x;
  args.tile.y = needed.y;
  run_pass (run, GPUF_CELLS_FIT, &args);
  args.tile = tile;
  args.kind = gpuf_cell_line_kind (args.kind);

  march (run, &args, tile.x - needed.x, tile.dst.width, tile.x - layer->x, layer->width);
  transpose (run, &args);
  march (run, &args, tile.y - needed.y, tile.dst.height, tile.y - layer->y, layer->height);
  run_pass (run, GPUF_CELLS_APPLY, &args);
}

void
gpuf_guided_merge (GpufRun *run, const GpufTile *tile, const GpufGuided *guided)
{
  GpufType guide_type = tile->src.format.type;
  gsize    bytes;

  GpufCellsArgs args = { .tile    = *tile,
                         .kind    = guided->guide ? GPUF_CELL_GUIDED_MOMENTS : GPUF_CELL_MOMENTS,
                         .radius  = guided->radius,
                         .sharpen = guided->sharpen };

  if (guided->guide)
    {
      args.guide = gpuf_tile_fetch_guide (run, tile, guided->guide);
      args.guide = gpuf_widen (run, &args.guide);
      args.guide = gpuf_get_luma (run, &args.guide);
      guide_type = args.guide.format.type;
    }

  bytes = sizeof (gfloat) * (gsize) gpuf_cell_fields (args.kind) *
          (gsize) gpuf_round_up (tile->src.width, ROW_STEP) *
          (gsize) gpuf_round_up (tile->src.height, ROW_STEP);
  args.in.pixels  = gpuf_run_alloc (run, bytes);
  args.out.pixels = gpuf_run_alloc (run, bytes);
  args.epsilon    = (gfloat) pow (guided->smoothness * gpuf_white (guide_type) / 255.0, 2.0);

  for (; args.color < gpuf_colors (tile->src.format.channels); args.color++)
    filter_color (run, args);
}
