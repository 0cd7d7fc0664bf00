#include "gpu/core/tiler.h"

/* GIMP's tiles are this tall, and whole ones copy fastest. */
#define ROW_STEP 128

typedef struct
{
  const GpufJob  *job;
  const GpufPass *pass;
  GpufRect        rect;
} Piece;

/* The span that a part of an axis needs. Only under `wrap` can it leave the axis. */
static GpufSpan
widen_span (gint start, gint length, gint reach, gint axis, GpufBorder border)
{
  const gint low  = start - reach;
  const gint high = start + length + reach;

  if (reach == GPUF_REACH_WHOLE_LAYER || (border == GPUF_BORDER_WRAP && high - low >= axis))
    return (GpufSpan){ 0, axis };
  if (border == GPUF_BORDER_WRAP)
    return (GpufSpan){ low, high - low };

  return (GpufSpan){ MAX (low, 0), MIN (high, axis) - MAX (low, 0) };
}

static GpufSpan
widen_span_inside (gint start, gint length, gint reach, gint axis, GpufBorder border)
{
  const GpufSpan span = widen_span (start, length, reach, axis, border);

  return span.start < 0 || span.start + span.length > axis ? (GpufSpan){ 0, axis } : span;
}

GpufRect
gpuf_tile_get_block_reach (const GpufTile *tile, const GpufRect *block, gint reach)
{
  const GpufSpan x =
      widen_span_inside (tile->x + block->x, block->width, reach, tile->src.width, tile->border);
  const GpufSpan y =
      widen_span_inside (tile->y + block->y, block->height, reach, tile->src.height, tile->border);

  return (GpufRect){ x.start, y.start, x.length, y.length };
}

GpufRect
gpuf_tile_get_reach (const GpufTile *tile, gint reach)
{
  const GpufRect all = { 0, 0, tile->dst.width, tile->dst.height };

  return gpuf_tile_get_block_reach (tile, &all, reach);
}

GpufTile
gpuf_tile_with_source (const GpufTile *tile, const GpufImage *image, const GpufRect *rect)
{
  GpufTile moved = *tile;

  moved.src = *image;
  moved.x -= rect->x;
  moved.y -= rect->y;
  moved.layer.x -= rect->x;
  moved.layer.y -= rect->y;

  return moved;
}

GpufTile
gpuf_tile_with_target (const GpufTile *tile, const GpufImage *image, const GpufRect *rect)
{
  GpufTile moved = *tile;

  moved.dst = *image;
  moved.x   = rect->x;
  moved.y   = rect->y;

  return moved;
}

GpufImage
gpuf_tile_get_original (const GpufTile *tile)
{
  const GpufRect rect = { tile->x, tile->y, tile->dst.width, tile->dst.height };

  return gpuf_image_crop (&tile->src, &rect);
}

/* Reads a rect that runs over the layer's edges, from the layer's far sides. */
static void
read_wrapped (const GpufRect *rect, guint8 *pixels, gsize stride, gpointer data)
{
  const GpufJob  *job   = data;
  const GpufImage image = { pixels, stride, rect->width, rect->height, job->format };
  GpufSpan        rows, columns;

  for (gint y = 0; y < rect->height; y += rows.length)
    {
      rows = gpuf_wrap_span (rect->y + y, rect->height - y, job->height);

      for (gint x = 0; x < rect->width; x += columns.length)
        {
          columns = gpuf_wrap_span (rect->x + x, rect->width - x, job->width);
          gpuf_source_read (&job->source,
                            &(GpufRect){ columns.start, rows.start, columns.length, rows.length },
                            job->format, gpuf_pixel (&image, x, y), stride);
        }
    }
}

static GpufImage
fetch (GpufRun *run, const GpufJob *job, const GpufRect *rect)
{
  const GpufSource wrapped = { .read = read_wrapped, .data = (gpointer) job };
  const gboolean   inside  = rect->x >= 0 && rect->x + rect->width <= job->width && rect->y >= 0 &&
                          rect->y + rect->height <= job->height;

  return gpuf_run_input (run, inside ? &job->source : &wrapped, rect, job->format);
}

GpufImage
gpuf_tile_fetch_guide (GpufRun *run, const GpufTile *tile, const GpufGuide *guide)
{
  const GpufRect rect = { -tile->layer.x, -tile->layer.y, tile->src.width, tile->src.height };
  const GpufJob  job  = { .format = guide->format,
                          .width  = tile->layer.width,
                          .height = tile->layer.height,
                          .source = guide->source };

  return fetch (run, &job, &rect);
}

static void
plan_piece (GpufRun *run, gpointer data)
{
  const Piece     *piece  = data;
  const GpufJob   *job    = piece->job;
  const GpufPass  *pass   = piece->pass;
  const GpufRect  *rect   = &piece->rect;
  const GpufBorder border = gpuf_settings_get_border (&job->settings);
  const GpufSpan   x      = widen_span (rect->x, rect->width, pass->reach, job->width, border);
  const GpufSpan   y      = widen_span (rect->y, rect->height, pass->reach, job->height, border);
  const GpufRect   input  = { x.start, y.start, x.length, y.length };
  GpufSink         sink   = job->sink;
  GpufTile         tile;

  tile = (GpufTile){
    .src    = { NULL, 0, input.width, input.height, job->format },
    .dst    = { NULL, 0, rect->width, rect->height, job->format },
    .x      = rect->x - input.x,
    .y      = rect->y - input.y,
    .layer  = { -input.x, -input.y, job->width, job->height },
    .border = border,
  };

  if (! pass->no_input)
    tile.src = fetch (run, job, &input);

  if (! pass->no_output)
    {
      const GpufImage region = { sink.pixels, sink.stride, 0, 0, job->format };

      if (sink.pixels)
        sink.pixels = gpuf_pixel (&region, rect->x - pass->region.x, rect->y - pass->region.y);
      tile.dst = gpuf_run_output (run, &sink, rect, job->format);
    }

  pass->func (run, &tile, pass->data);

  if (! pass->no_output)
    gpuf_run_download (run, &tile.dst, &sink, rect);
}

/* A tile in the middle has the most halo. */
static GpufNeeds
measure_size (GpufRun *run, const GpufJob *job, const GpufPass *pass, gint width, gint height)
{
  const GpufRect *region = &pass->region;
  const gint      x      = (region->width - width) / 2 / GPUF_TILE_STEP * GPUF_TILE_STEP;
  const gint      y      = (region->height - height) / 2;
  Piece           piece  = { job, pass, { region->x + x, region->y + y, width, height } };

  return gpuf_run_measure (run, plan_piece, &piece);
}

GpufNeeds
gpuf_tiler_measure (GpufRun *run, const GpufJob *job, const GpufPass *pass)
{
  return measure_size (run, job, pass, pass->region.width, pass->region.height);
}

static gsize
get_budget (GpufRun *run, const GpufJob *job)
{
  return job->budget > 0 ? job->budget : gpuf_run_get_budget (run);
}

static gsize
get_comfort (const GpufRun *run, const GpufJob *job, gsize budget)
{
  const gsize comfort = gpuf_run_get_capabilities (run)->comfortable_memory;

  return job->budget == 0 && comfort > 0 ? comfort : budget;
}

gboolean
gpuf_tiler_fits (GpufRun *run, const GpufJob *job, const GpufPass *pass)
{
  return gpuf_tiler_measure (run, job, pass).bytes <= get_comfort (run, job, get_budget (run, job));
}

static gint
halve (gint length, gint step)
{
  return gpuf_round_up ((length + 1) / 2, length > 2 * step ? step : 1);
}

/* Strips are best for reading and writing, and squares waste least on halos. */
static GpufRect
choose_size (GpufRun *run, const GpufJob *job, const GpufPass *pass)
{
  const gsize budget   = get_budget (run, job);
  const gsize comfort  = get_comfort (run, job, budget);
  const gint  smallest = MAX (GPUF_TILE_STEP, pass->reach);
  const gint  strip    = MAX (ROW_STEP, 16 * pass->reach);
  GpufRect    size     = pass->region;

  while (pass->reach != GPUF_REACH_WHOLE_LAYER)
    {
      const gsize bytes    = measure_size (run, job, pass, size.width, size.height).bytes;
      const gint  narrower = gpuf_round_up ((size.width + 1) / 2, GPUF_TILE_STEP);
      const gint  lower    = halve (size.height, ROW_STEP);

      const gboolean can_narrow =
          ! pass->whole_rows && size.width > smallest && narrower < size.width;
      const gboolean can_lower = size.height > (pass->whole_rows ? 1 : smallest);
      const gboolean as_strips = bytes > comfort && size.height > strip;

      if (! as_strips && (bytes <= budget || ! (can_narrow || can_lower)))
        break;

      if (! as_strips && can_narrow && (size.width > size.height || ! can_lower))
        size.width = narrower;
      else
        size.height = lower;
    }

  return size;
}

gsize
gpuf_tiler_get_memory (GpufRun *run, const GpufJob *job, const GpufPass *pass)
{
  const GpufRect size = choose_size (run, job, pass);

  return measure_size (run, job, pass, size.width, size.height).bytes;
}

guint
gpuf_tiler_run (GpufRun *run, const GpufJob *job, const GpufPass *pass, GError **error)
{
  const GpufRect *region = &pass->region;
  const GpufRect  size   = choose_size (run, job, pass);
  const gdouble   n_tiles =
      (gdouble) gpuf_div_up (region->width, size.width) * gpuf_div_up (region->height, size.height);
  const gdouble span = pass->progress_to - pass->progress_from;
  guint         done = 0;

  for (gint y = 0; y < region->height; y += size.height)
    for (gint x = 0; x < region->width; x += size.width, done++)
      {
        Piece piece = { job,
                        pass,
                        { region->x + x, region->y + y, MIN (size.width, region->width - x),
                          MIN (size.height, region->height - y) } };

        gpuf_run_set_progress_span (run, pass->progress_from + span * (done / n_tiles),
                                    pass->progress_from + span * ((done + 1) / n_tiles));
        if (! gpuf_run_execute (run, plan_piece, &piece, error))
          return 0;
      }

  return done;
}
