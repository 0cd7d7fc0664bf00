#include "gpu/primitives/guided/guided-merge.h"
#include "gpu/core/cpu.h"
#include "gpu/primitives/guided/guided-cells.h"
#include "gpu/primitives/pixels/map.h"
#include "gpu/primitives/passes/slide.h"
#include "gpu/primitives/guided/transpose.h"

/* The last pass's out becomes in, and the other buffer takes planes of this size. */
static void
swap_buffers (GpufCellsArgs *args, gint width, gint height)
{
  const GpufImage spare = gpuf_planes_in (args->in.pixels, width, height);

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
      const GpufSpan span =
          gpuf_wrap_span (origin + args->start, count - args->start, layer_length);

      args->first  = first + args->start;
      args->origin = span.start;
      args->count  = span.length;
      GPUF_CPU_BEST (gpuf_cells_cpu) (run, GPUF_CELLS_MARCH, args);
    }
}

static void
transpose (GpufRun *run, GpufCellsArgs *args)
{
  swap_buffers (args, args->out.height, args->out.width);
  GPUF_CPU_BEST (gpuf_transpose_cpu) (run, &args->in, &args->out, GPUF_CELL_FIELDS (args->kind));
}

static void
march_color (GpufRun *run, GpufCellsArgs args)
{
  const GpufTile  tile   = args.tile;
  const GpufRect *layer  = &tile.layer;
  const GpufRect  needed = gpuf_tile_get_reach (&tile, args.radius);

  swap_buffers (&args, tile.src.width, tile.src.height);
  GPUF_CPU_BEST (gpuf_cells_cpu) (run, GPUF_CELLS_SPLIT, &args);

  march (run, &args, needed.y, needed.height, needed.y - layer->y, layer->height);
  transpose (run, &args);
  march (run, &args, needed.x, needed.width, needed.x - layer->x, layer->width);

  args.tile.x = needed.x;
  args.tile.y = needed.y;
  GPUF_CPU_BEST (gpuf_cells_cpu) (run, GPUF_CELLS_FIT, &args);
  args.tile = tile;
  args.kind = gpuf_cell_line_kind (args.kind);

  march (run, &args, tile.x - needed.x, tile.dst.width, tile.x - layer->x, layer->width);
  transpose (run, &args);
  march (run, &args, tile.y - needed.y, tile.dst.height, tile.y - layer->y, layer->height);
  GPUF_CPU_BEST (gpuf_cells_cpu) (run, GPUF_CELLS_APPLY, &args);
}

static void
merge_on_cpu (GpufRun *run, GpufCellsArgs args)
{
  const GpufImage *src = &args.tile.src;

  /* Either way round. */
  const gsize bytes = gpuf_planes_size (
      src->width, gpuf_round_up (src->height, GPUF_PLANES_ROW_STEP), GPUF_CELL_FIELDS (args.kind));

  args.in.pixels  = gpuf_run_alloc (run, bytes);
  args.out.pixels = gpuf_run_alloc (run, bytes);

  for (; args.color < gpuf_colors (src->format.channels); args.color++)
    march_color (run, args);
}

static GpufStep
make_step (const GpufCellsArgs *args, const gchar *plain, const gchar *guided)
{
  return (GpufStep){ .module = "guided-merge",
                     .kernel = gpuf_cell_is_guided (args->kind) ? guided : plain,
                     .args   = args,
                     .cost   = 80.0 * GPUF_CELL_FIELDS (args->kind) };
}

static void
merge_on_gpu (GpufRun *run, GpufCellsArgs args)
{
  const GpufTile  tile   = args.tile;
  const GpufRect  needed = gpuf_tile_get_reach (&tile, args.radius);
  const gsize     bytes  = gpuf_planes_size (needed.width, needed.height,
                                             GPUF_CELL_FIELDS (gpuf_cell_line_kind (args.kind)));
  const GpufImage lines = gpuf_planes_in (gpuf_run_alloc (run, bytes), needed.width, needed.height);
  const GpufTile  first = gpuf_tile_with_target (&tile, &lines, &needed);
  const GpufTile  second = gpuf_tile_with_source (&tile, &lines, &needed);

  const GpufStep split = make_step (&args, "split", "split_guided");
  const GpufStep fit   = make_step (&args, "fit", "fit_guided");
  const GpufStep blend = make_step (&args, "blend", "blend_guided");
  const GpufStep apply = make_step (&args, "apply", "apply_guided");

  args.out   = lines;
  args.slide = gpuf_slide_new (run, &first, args.radius, GPUF_CELL_FIELDS (args.kind));

  for (; args.color < gpuf_colors (tile.src.format.channels); args.color++)
    {
      args.tile = first;
      gpuf_slide (run, &args.slide, &first, &split, &fit);
      args.tile = tile;
      gpuf_slide (run, &args.slide, &second, &blend, &apply);
    }
}

void
gpuf_guided_merge (GpufRun *run, const GpufTile *tile, const GpufGuided *guided)
{
  GpufType guide_type = tile->src.format.type;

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

  args.epsilon = (gfloat) pow (guided->smoothness * gpuf_white (guide_type) / 255.0, 2.0);

  if (gpuf_run_get_capabilities (run)->runs_kernels)
    merge_on_gpu (run, args);
  else
    merge_on_cpu (run, args);
}
