#include "gpu/primitives/page/paper.h"

#include "gpu/core/tiler.h"
#include "gpu/primitives/page/closing.h"

/* Wider than a headline's strokes or a highlighter's, and narrower than the shadow of a finger. */
#define RADII_TO_A_SIDE     20.0
#define LEAST_PICKED_RADIUS 16

gint
gpuf_paper_pick_radius (gint width, gint height)
{
  const gdouble radius = ceil (sqrt ((gdouble) width * height) / RADII_TO_A_SIDE);

  return (gint) CLAMP (radius, LEAST_PICKED_RADIUS, GPUF_PAPER_MAX_RADIUS);
}

static void
open_colors (GpufRun *run, const GpufPaperOpenArgs *args)
{
  const GpufImage *dst = &args->tile.dst;

  const GpufStep step = {
    .module = "paper",
    .kernel = "open",
    .format = args->tile.src.format,
    GPUF_ARGS (gpuf_paper_open_cpu, args),
    .n_items = (gsize) gpuf_div_up (dst->width, GPUF_PAPER_SQUARE) *
               (gsize) gpuf_div_up (dst->height, GPUF_PAPER_SQUARE),
    .item_threads = GPUF_BLOCK,
    .cost         = 1500.0,
  };

  gpuf_run_launch (run, &step);
}

GpufPaper
gpuf_paper_find (GpufRun *run, const GpufTile *tile, gint radius)
{
  const GpufClosing closing = gpuf_closing (run, tile, radius);
  const GpufImage  *last    = &closing.out;
  const gint        count   = gpuf_paper_count_words (tile->src.format);
  GpufPaper         paper   = { 0 };

  for (gint i = 0; i < count; i++)
    {
      GpufPaperOpenArgs args = {
        .tile        = gpuf_tile_with_target (tile, &closing.in, &closing.needed),
        .first_color = i * last->format.channels,
      };

      /* A white line along the edge, repeated, would pass for a sheet of brighter paper. */
      if (tile->border == GPUF_BORDER_CLAMP)
        args.tile.border = GPUF_BORDER_MIRROR;

      paper.words[i] =
          i == count - 1 ? *last : gpuf_run_image (run, last->width, last->height, last->format);
      open_colors (run, &args);
      gpuf_close (run, &closing, &paper.words[i]);
    }

  return paper;
}
