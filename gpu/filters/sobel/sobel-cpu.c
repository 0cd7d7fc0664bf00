#include "gpu/primitives/pixels/rows.h"

#include "gpu/filters/sobel/sobel.h"

/* Three rows of this width stay in the nearest cache. */
#define BLOCK_WIDTH 768
#define PITCH       gpuf_plane_size (BLOCK_WIDTH + 2)

GPUF_INLINE void
filter_row (const GpufSobelArgs *args, bool is_float, bool magnitude, const gfloat *above,
            const gfloat *row, const gfloat *below, gint count, gfloat *out)
{
  GPUF_VECTORIZE
  for (gssize i = 1; i <= count; i++)
    out[i - 1] = gpuf_sobel_result (args, is_float, magnitude,
                                    gpuf_gradient (above + i, row + i, below + i));
}

static void
filter_block (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const GpufSobelArgs args   = *(const GpufSobelArgs *) data;
  const GpufFormat    format = args.tile.src.format;
  const GpufPlanes    out    = gpuf_planes (scratch, 9, PITCH);

  for (gint i = 0; i < block->height + 2; i++)
    {
      const GpufPlanes above = gpuf_planes (scratch, (gsize) (i + 1) % 3 * 3, PITCH);
      const GpufPlanes row   = gpuf_planes (scratch, (gsize) (i + 2) % 3 * 3, PITCH);
      const GpufPlanes below = gpuf_planes (scratch, (gsize) i % 3 * 3, PITCH);

      GPUF_CPU (gpuf_load_row)
      (&args.tile, GPUF_ROW_SHADE, block->x - 1, block->y + i - 1, block->width + 2, below);
      if (i < 2)
        continue;

      for (gint c = 0; c < gpuf_colors (format.channels); c++)
        {
          const gfloat *a = gpuf_plane (above, c), *b = gpuf_plane (row, c),
                       *d = gpuf_plane (below, c);

          if (! args.magnitude)
            filter_row (&args, false, false, a, b, d, block->width, gpuf_plane (out, c));
          else if (format.type == GPUF_TYPE_FLOAT)
            filter_row (&args, true, true, a, b, d, block->width, gpuf_plane (out, c));
          else
            filter_row (&args, false, true, a, b, d, block->width, gpuf_plane (out, c));
        }

      GPUF_CPU (gpuf_store_row) (&args.tile, block->x, block->y + i - 2, block->width, out);
    }
}

void
GPUF_CPU (gpuf_sobel_cpu) (GpufRun *run, const GpufSobelArgs *args)
{
  const GpufCpuStep step = {
    .func         = filter_block,
    .args         = args,
    .width        = args->tile.dst.width,
    .height       = args->tile.dst.height,
    .block_width  = BLOCK_WIDTH,
    .block_height = 64,
    .scratch      = sizeof (gfloat) * PITCH * (3 * 3 + 4),
    .cost         = 0.5 * args->tile.src.format.channels,
  };

  gpuf_cpu_run (run, &step);
}
