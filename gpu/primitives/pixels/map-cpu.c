#include "gpu/core/cpu.h"
#include "gpu/primitives/pixels/map-pixel.h"

GPUF_INLINE void
map_row (GpufFormat format, GpufMapKind kind, const GpufMapArgs *args, gint y)
{
  const GpufFormat from = { GPUF_MAP_IN_TYPE (kind, format.type),
                            GPUF_MAP_IN_CHANNELS (kind, format.channels) };
  const GpufFormat to   = { GPUF_MAP_OUT_TYPE (kind, format.type),
                            GPUF_MAP_OUT_CHANNELS (kind, format.channels) };

  const bool    with_original = gpuf_map_needs_original (kind, format);
  const bool    keep_colors   = args->keep_colors;
  const gint    width         = args->out.width;
  const guint8 *in_row        = gpuf_row (&args->in, y);
  const guint8 *original_row  = with_original ? gpuf_row (&args->original, y) : NULL;
  guint8       *out_row       = gpuf_row (&args->out, y);

  GPUF_VECTORIZE
  for (gssize x = 0; x < width; x++)
    {
      guint32 in[4], original[4], out[4];

      gpuf_get_pixel (from, in_row, x, in);
      if (with_original)
        gpuf_get_pixel (format, original_row, x, original);
      gpuf_map_pixel (kind, format, keep_colors, in, original, out);
      gpuf_put_pixel (to, out_row, x, out);
    }
}

static void
map_block (gconstpointer data, const GpufRect *block, G_GNUC_UNUSED guint8 *scratch)
{
  const GpufMapArgs *args = data;

  for (gint y = block->y; y < block->y + block->height; y++)
    switch (args->kind)
      {
      case GPUF_MAP_WIDEN:
        if (args->format.type == GPUF_TYPE_HALF)
          map_row (gpuf_format (GPUF_TYPE_HALF, 1), GPUF_MAP_WIDEN, args, y);
        else
          map_row (gpuf_format (GPUF_TYPE_U32, 1), GPUF_MAP_WIDEN, args, y);
        break;
      case GPUF_MAP_NARROW:
        GPUF_SPECIALIZE_RARE (args->format, map_row, GPUF_MAP_NARROW, args, y);
        break;
      case GPUF_MAP_LUMA:
        GPUF_SPECIALIZE (args->format, map_row, GPUF_MAP_LUMA, args, y);
        break;
      case GPUF_MAP_SPREAD:
        GPUF_SPECIALIZE (args->format, map_row, GPUF_MAP_SPREAD, args, y);
        break;
      }
}

void
GPUF_CPU (gpuf_map_cpu) (GpufRun *run, const GpufMapArgs *args)
{
  const GpufCpuStep step = gpuf_cpu_rows (map_block, args, &args->out, 0.2 * args->format.channels);

  gpuf_cpu_run (run, &step);
}
