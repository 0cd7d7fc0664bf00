#include "gpu/primitives/guided/transpose.h"

/* A cache line of floats. */
#define ROWS 16

typedef struct
{
  GpufImage in;
  GpufImage out;
  gint      planes;
} Transposition;

static void
transpose_block (gconstpointer data, const GpufRect *block, G_GNUC_UNUSED guint8 *scratch)
{
  const Transposition *args  = data;
  const gsize          pitch = args->in.stride / sizeof (gfloat);

  for (gint plane = 0; plane < args->planes; plane++)
    for (gint y = block->y; y < block->y + block->height; y += ROWS)
      {
        const gsize rows = (gsize) MIN (ROWS, block->y + block->height - y);

        for (gint x = block->x; x < block->x + block->width; x++)
          {
            const gfloat *column = gpuf_locate (&args->in, plane, x, y);
            gfloat       *row    = gpuf_locate (&args->out, plane, y, x);

            for (gsize i = 0; i < rows; i++)
              row[i] = column[i * pitch];
          }
      }
}

void
GPUF_CPU (gpuf_transpose_cpu) (GpufRun *run, const GpufImage *in, const GpufImage *out, gint planes)
{
  const Transposition args = { *in, *out, planes };
  const GpufCpuStep   step = { transpose_block, &args, in->width, in->height, 128, 128, 0,
                               1.0 * planes };

  gpuf_cpu_run (run, &step);
}
