#include "gpu/filters/clean-scan/closing.h"
#include "gpu/core/cpu.h"
#include "gpu/core/tiler.h"
#include "gpu/primitives/pixels/float-planes.h"

/* A longer window sees nothing new, whatever the border. */
static gint
get_length (gint widest, gint axis)
{
  return MIN (widest + 1, 2 * axis);
}

/* Words lie as floats do. */
static GpufImage
lay_out (guint8 *memory, gint width, gint height, GpufFormat format)
{
  GpufImage words = gpuf_planes_in (memory, width, height);

  words.format = format;
  return words;
}

GpufClosing
gpuf_closing (GpufRun *run, const GpufTile *tile, gint widest)
{
  const GpufFormat format = gpuf_word_format (tile->src.format.type);
  const GpufRect   needed = gpuf_tile_get_reach (tile, widest);
  const gint       width = tile->dst.width, height = tile->dst.height;

  gsize   own   = gpuf_planes_size (needed.width, needed.height, 1);
  gsize   spare = gpuf_planes_size (height, needed.width, 1);
  guint8 *memory;

  if (gpuf_run_get_capabilities (run)->runs_kernels)
    {
      own = MAX (own, gpuf_planes_size (height, width + get_length (widest, needed.width) - 1, 1));
      spare = MAX (spare, gpuf_planes_size (needed.width,
                                            height + get_length (widest, needed.height) - 1, 1));
    }

  memory = gpuf_run_alloc (run, own);

  return (GpufClosing){
    .in     = lay_out (memory, needed.width, needed.height, format),
    .needed = needed,
    .out    = lay_out (memory, width, height, format),
    .spare  = gpuf_run_alloc (run, spare),
    .x      = tile->x - needed.x,
    .y      = tile->y - needed.y,
    .widest = widest,
    .border = tile->border,
  };
}

static void
slide_on_gpu (GpufRun *run, const gchar *kernel, const GpufClosingArgs *args)
{
  const GpufStep step = {
    .module       = "closing",
    .kernel       = kernel,
    .format       = args->in.format,
    .args         = args,
    .n_items      = (gsize) args->out.width * (gsize) gpuf_div_up (args->out.height, args->length),
    .item_threads = 1,
    .cost         = 100.0 + 100.0 * args->length,
  };

  gpuf_run_launch (run, &step);
}

/* Goes back and forth between the memory of in and the other. */
static void
close_columns_on_gpu (GpufRun *run, const GpufClosingArgs *args, guint8 *other)
{
  const GpufImage *in     = &args->in;
  const gint       count  = args->out.width;
  GpufClosingArgs  dilate = *args, erode = *args, turn = *args;

  const GpufStep transpose = {
    .module  = "closing",
    .kernel  = "transpose",
    .args    = &turn,
    .n_items = (gsize) gpuf_div_up (in->width, GPUF_CLOSING_SQUARE) *
               (gsize) gpuf_div_up (count, GPUF_CLOSING_SQUARE),
    .item_threads = GPUF_BLOCK,
    .cost         = 600.0,
  };

  dilate.out  = lay_out (other, in->width, count + args->length - 1, in->format);
  erode.in    = dilate.out;
  erode.first = 0;
  erode.out   = lay_out (in->pixels, in->width, count, in->format);
  turn.in     = erode.out;

  slide_on_gpu (run, "dilate", &dilate);
  slide_on_gpu (run, "erode", &erode);
  gpuf_run_launch (run, &transpose);
}

static void
close_columns (GpufRun *run, const GpufClosing *closing, const GpufImage *in, gint first,
               const GpufImage *out, guint8 *other)
{
  const gint            length = get_length (closing->widest, in->height);
  const GpufClosingArgs args   = { *in, *out, first - (length - 1), length, closing->border };

  if (gpuf_run_get_capabilities (run)->runs_kernels)
    close_columns_on_gpu (run, &args, other);
  else
    gpuf_run_launch (run, &(const GpufStep){ GPUF_ARGS (gpuf_close_columns_cpu, &args) });
}

void
gpuf_close (GpufRun *run, const GpufClosing *closing, const GpufImage *out)
{
  const GpufImage turned = lay_out (closing->spare, out->height, closing->in.width, out->format);

  close_columns (run, closing, &closing->in, closing->y, &turned, closing->spare);
  close_columns (run, closing, &turned, closing->x, out, closing->in.pixels);
}
