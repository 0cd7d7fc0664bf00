#include "gpu/primitives/passes/slide.h"

/* A level of totals costs a pass, which it repays from this many of them in a window. */
#define LEAST_TOTALS 4

static gint
count_total_rows (const GpufSlide *slide, gint results)
{
  return gpuf_div_up (results, GPUF_SLIDE_GROUP) + 1 + slide->totalled;
}

static GpufSlide
choose_levels (gint side)
{
  const gint shared = side / GPUF_SLIDE_GROUP - 1;
  GpufSlide  slide  = { .side = side };

  while (slide.levels < GPUF_SLIDE_LEVELS &&
         shared >= LEAST_TOTALS * gpuf_slide_span (slide.levels))
    slide.levels++;
  slide.totalled = slide.levels > 0 ? shared : 0;

  return slide;
}

GpufSlide
gpuf_slide_new (GpufRun *run, const GpufTile *tile, gint radius, gint fields)
{
  const gint width = tile->src.width, height = tile->dst.height;
  GpufSlide  slide = choose_levels (2 * radius + 1);

  slide.turned.pixels = gpuf_run_alloc (run, gpuf_planes_size (height, width, fields));
  slide.totals.pixels = gpuf_run_alloc (
      run, MAX (gpuf_planes_size (width, count_total_rows (&slide, height), slide.levels * fields),
                gpuf_planes_size (height, count_total_rows (&slide, tile->dst.width),
                                  slide.levels * fields)));

  return slide;
}

static void
launch (GpufRun *run, GpufSlide *slide, GpufStep step)
{
  const gint groups = gpuf_div_up (slide->end - slide->base, GPUF_SLIDE_GROUP);

  step.item_threads = GPUF_BLOCK;
  step.cost *= GPUF_SLIDE_GROUP;

  for (slide->making = 0; slide->making <= slide->levels; slide->making++)
    {
      const gint rows =
          slide->making < slide->levels ? gpuf_slide_count_totals (slide, slide->making) : groups;

      step.n_items = (gsize) gpuf_div_up (slide->columns, GPUF_WARP) *
                     (gsize) gpuf_div_up (rows, GPUF_BLOCK / GPUF_WARP);
      gpuf_run_launch (run, &step);
    }
}

/* The results start at `first` in the rows that are read, and the layer at `layer_start`. Under
 * `wrap` they may run over its edge. Groups start afresh there, so that each pixel rounds as it
 * does in its own place.
 */
static void
run_pass (GpufRun *run, GpufSlide *slide, const GpufStep *step, gint first, gint count,
          gint layer_start, gint layer_length)
{
  slide->totals =
      gpuf_planes_in (slide->totals.pixels, slide->columns, count_total_rows (slide, count));

  for (slide->start = 0; slide->start < count; slide->start = slide->end)
    {
      const GpufSpan span =
          gpuf_wrap_span (first + slide->start - layer_start, count - slide->start, layer_length);

      slide->end  = slide->start + span.length;
      slide->base = slide->start - span.start % GPUF_SLIDE_GROUP;
      slide->top  = first + slide->base - slide->side / 2;
      launch (run, slide, *step);
    }
}

void
gpuf_slide (GpufRun *run, GpufSlide *slide, const GpufTile *tile, const GpufStep *down,
            const GpufStep *across)
{
  slide->border = tile->border;
  slide->turned = gpuf_planes_in (slide->turned.pixels, tile->dst.height, tile->src.width);

  slide->columns = tile->src.width;
  slide->rows    = tile->src.height;
  run_pass (run, slide, down, tile->y, tile->dst.height, tile->layer.y, tile->layer.height);

  slide->columns = tile->dst.height;
  slide->rows    = tile->src.width;
  run_pass (run, slide, across, tile->x, tile->dst.width, tile->layer.x, tile->layer.width);
}

gsize
gpuf_slide_get_totals_size (gint side, gint columns, gint count)
{
  const GpufSlide slide = choose_levels (side);

  return gpuf_planes_size (columns, count_total_rows (&slide, count), slide.levels);
}

void
gpuf_slide_columns (GpufRun *run, GpufSlide *slide, const GpufSlideColumns *pass,
                    const GpufStep *step)
{
  *slide         = choose_levels (pass->side);
  slide->columns = pass->columns;
  slide->rows    = pass->rows;
  slide->border  = pass->border;
  slide->end     = pass->count;
  slide->top     = pass->top;
  slide->totals =
      gpuf_planes_in (pass->totals, pass->columns, count_total_rows (slide, pass->count));
  launch (run, slide, *step);
}
