#include "gpu/filters/sharpen/sharpen.h"

GPUF_PLAIN_CPU (gpuf_sharpen_start_cpu, GpufSharpenArgs, GPUF_SPECIALIZE, gpuf_sharpen_start)
GPUF_PLAIN_CPU (gpuf_sharpen_fill_cpu, GpufSharpenArgs, GPUF_SPECIALIZE_NONE, gpuf_sharpen_fill)
GPUF_PLAIN_CPU (gpuf_sharpen_invert_cpu, GpufSharpenArgs, GPUF_SPECIALIZE_NONE, gpuf_sharpen_invert)
GPUF_PLAIN_CPU (gpuf_sharpen_bound_cpu, GpufSharpenArgs, GPUF_SPECIALIZE_NONE, gpuf_sharpen_bound)
GPUF_PLAIN_CPU (gpuf_sharpen_compare_cpu, GpufSharpenArgs, GPUF_SPECIALIZE_NONE,
                gpuf_sharpen_compare)
GPUF_PLAIN_CPU (gpuf_sharpen_finish_cpu, GpufSharpenArgs, GPUF_SPECIALIZE, gpuf_sharpen_finish)

/* Only a row's two ends go through the border, so the rest becomes vector code. */
#define WITH_NEIGHBORS(name, function)                                                             \
  static void name##_block (gconstpointer data, const GpufRect *block,                             \
                            G_GNUC_UNUSED guint8 *scratch)                                         \
  {                                                                                                \
    const GpufSharpenArgs args = *(const GpufSharpenArgs *) data;                                  \
    const gint            last = block->width - 1;                                                 \
                                                                                                   \
    for (gint y = block->y; y < block->y + block->height; y++)                                     \
      {                                                                                            \
        const GpufAround first = gpuf_sharpen_around (&args, 0, y);                                \
                                                                                                   \
        function (&args, 0, y, first);                                                             \
        GPUF_VECTORIZE                                                                             \
        for (gint x = 1; x < last; x++)                                                            \
          function (&args, x, y, (GpufAround){ x - 1, x + 1, first.above, first.below });          \
        if (last > 0)                                                                              \
          function (&args, last, y, gpuf_sharpen_around (&args, last, y));                         \
      }                                                                                            \
  }                                                                                                \
                                                                                                   \
  void GPUF_CPU (name) (GpufRun * run, const GpufSharpenArgs *args)                                \
  {                                                                                                \
    const GpufCpuStep step =                                                                       \
        gpuf_cpu_rows (name##_block, args, &args->photo, args->plain.nanoseconds);                 \
                                                                                                   \
    gpuf_cpu_run (run, &step);                                                                     \
  }

WITH_NEIGHBORS (gpuf_sharpen_measure_cpu, gpuf_sharpen_measure)
WITH_NEIGHBORS (gpuf_sharpen_correct_cpu, gpuf_sharpen_correct)
