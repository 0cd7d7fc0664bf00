#include "gpu/device/cpu.h"
#include "gpu/primitives/screen-pixel.h"

GPUF_INLINE void
show_row (GpufFormat format, const GpufScreenArgs *args, gint y)
{
  const GpufScreenSpan rows =
      gpuf_screen_span (args->y + y, args->original.height, args->scaled_height);
  guint32 *out = (guint32 *) gpuf_row (&args->out, y);

  for (gint x = 0; x < args->out.width; x++)
    out[x] = gpuf_screen_pixel (
        format, args, gpuf_screen_span (args->x + x, args->original.width, args->scaled_width),
        rows);
}

static void
show_block (gconstpointer data, const GpufRect *block, G_GNUC_UNUSED guint8 *scratch)
{
  /* A copy, which no store to the picture can change, stays in registers. */
  const GpufScreenArgs args   = *(const GpufScreenArgs *) data;
  const GpufFormat     format = args.original.format;

  for (gint y = block->y; y < block->y + block->height; y++)
    if (format.type == GPUF_TYPE_HALF)
      GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_HALF, format.channels, show_row, &args, y);
    else if (format.type == GPUF_TYPE_U32)
      GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_U32, format.channels, show_row, &args, y);
    else
      GPUF_SPECIALIZE (format, show_row, &args, y);
}

void
GPUF_CPU (gpuf_screen_cpu) (GpufRun *run, const GpufScreenArgs *args, gdouble taps)
{
  const GpufCpuStep step = gpuf_cpu_rows (show_block, args, &args->out, 10.0 + 4.0 * taps);

  gpuf_cpu_run (run, &step);
}
