#include "gpu/primitives/page/closing.h"
#include "gpu/core/cpu.h"
#include "gpu/core/tiler.h"
#include "gpu/primitives/passes/slide.h"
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

/* The kernels keep each dilation whole, and in its time the turned image can take the input's
 * place. */
static void
add_kernels_memory (GpufRun *run, GpufClosing *closing)
{
  const gint down   = get_length (closing->widest, closing->in.height);
  const gint across = get_length (closing->widest, closing->in.width);
  const gint rows = closing->out.height + down - 1, columns = closing->out.width + across - 1;

  closing->turned  = closing->in.pixels;
  closing->dilated = gpuf_run_alloc (run, MAX (gpuf_planes_size (closing->in.width, rows, 1),
                                               gpuf_planes_size (closing->out.height, columns, 1)));
  closing->totals =
      gpuf_run_alloc (run, MAX (gpuf_slide_get_totals_size (down, closing->in.width, rows),
                                gpuf_slide_get_totals_size (across, closing->out.height, columns)));
}

GpufClosing
gpuf_closing (GpufRun *run, const GpufTile *tile, gint widest)
{
  const GpufFormat format = gpuf_word_format (tile->src.format.type);
  const GpufRect   needed = gpuf_tile_get_reach (tile, widest);
  const gsize      turned = gpuf_planes_size (tile->dst.height, needed.width, 1);
  guint8          *memory =
      gpuf_run_alloc (run, MAX (gpuf_planes_size (needed.width, needed.height, 1), turned));

  GpufClosing closing = {
    .in     = lay_out (memory, needed.width, needed.height, format),
    .needed = needed,
    .out    = lay_out (memory, tile->dst.width, tile->dst.height, format),
    .x      = tile->x - needed.x,
    .y      = tile->y - needed.y,
    .widest = widest,
    .border = tile->border,
  };

  if (gpuf_run_get_capabilities (run)->runs_kernels)
    add_kernels_memory (run, &closing);
  else
    closing.turned = gpuf_run_alloc (run, turned);

  return closing;
}

static void
slide (GpufRun *run, const GpufClosingArgs *closing, const gchar *kernel, GpufClosingPassArgs args,
       gint top, gint count)
{
  const GpufSlideColumns pass = { args.in.width, args.in.height, closing->border, closing->length,
                                  top,           count,          closing->totals };
  const GpufStep         step = {
            .module = "closing", .kernel = kernel, .format = args.in.format, .args = &args, .cost = 50.0
  };

  gpuf_slide_columns (run, &args.slide, &pass, &step);
}

static void
close_columns_on_gpu (GpufRun *run, gconstpointer data)
{
  const GpufClosingArgs *args  = data;
  const gint             count = args->out.width;
  const GpufImage        dilated =
      lay_out (args->dilated, args->in.width, count + args->length - 1, args->in.format);

  slide (run, args, "dilate", (GpufClosingPassArgs){ .in = args->in, .out = dilated }, args->first,
         dilated.height);
  slide (run, args, "erode", (GpufClosingPassArgs){ .in = dilated, .out = args->out }, 0, count);
}

static void
close_columns (GpufRun *run, const GpufClosing *closing, const GpufImage *in, gint first,
               const GpufImage *out)
{
  const gint            length = get_length (closing->widest, in->height);
  const GpufClosingArgs args   = {
      *in, *out, first - (length - 1), length, closing->border, closing->dilated, closing->totals
  };

  gpuf_run_launch (run, &(const GpufStep){ GPUF_ARGS (gpuf_close_columns_cpu, &args),
                                           .passes = close_columns_on_gpu });
}

void
gpuf_close (GpufRun *run, const GpufClosing *closing, const GpufImage *out)
{
  const GpufImage turned = lay_out (closing->turned, out->height, closing->in.width, out->format);

  close_columns (run, closing, &closing->in, closing->y, &turned);
  close_columns (run, closing, &turned, closing->x, out);
}
