/* Plain code: one function for one pixel, which generic drivers run on either device.
 *
 * NAME.h has the function and its arguments, NAME-cpu.c has GPUF_PLAIN_CPU, NAME.cu has
 * GPUF_PLAIN_KERNEL, and the plan calls GPUF_PLAIN_LAUNCH. docs/architecture.md has an example.
 *
 * Both drivers pass the format as a constant, so the function compiles to code for that one alone.
 * Tuned code can later replace either driver, and leave the other as it is.
 */

#pragma once

#include "gpu/core/sample.h"

/* The member `plain` of the function's arguments. */
typedef struct
{
  int        width; /* x and y run up to these */
  int        height;
  GpufFormat format;
  float      instructions; /* for a pixel on a GPU, roughly */
  float      nanoseconds;  /* likewise on one core */
} GpufPlain;

/* Over an image, in its own format. */
GPUF_INLINE GpufPlain
gpuf_plain (const GpufImage *image, float instructions)
{
  const float     nanoseconds_per_instruction = 0.05f;
  const GpufPlain plain = { image->width, image->height, image->format, instructions,
                            nanoseconds_per_instruction * instructions };

  return plain;
}

/* The source's samples at a position in dst, which may lie beyond any edge. White is gpuf_white().
 */
GPUF_INLINE void
gpuf_read_source (GpufFormat format, const GpufTile *tile, int x, int y, float *samples)
{
  const uint8_t  *row   = gpuf_source_row (tile, y);
  const ptrdiff_t first = (ptrdiff_t) gpuf_source_column (tile, x) * format.channels;

  GPUF_UNROLL
  for (int c = 0; c < format.channels; c++)
    samples[c] = gpuf_get_sample (format.type, row, first + c);
}

/* Integers are rounded and clipped. */
GPUF_INLINE void
gpuf_write_result (GpufFormat format, const GpufTile *tile, int x, int y, const float *samples)
{
  GPUF_UNROLL
  for (int c = 0; c < format.channels; c++)
    gpuf_put_sample (format.type, gpuf_row (&tile->dst, y), (ptrdiff_t) x * format.channels + c,
                     samples[c]);
}

/* The members of a GpufStep. */
#define GPUF_PLAIN_STEP(module_name, kernel_name, function, arguments)                             \
  GPUF_ARGS (function, arguments),                                                                 \
      .module = (module_name), .kernel = (kernel_name), .format = (arguments)->plain.format,       \
      .item_threads = 1,                                                                           \
      .n_items      = (gsize) (arguments)->plain.width * (gsize) (arguments)->plain.height,        \
      .cost         = (arguments)->plain.instructions

#define GPUF_PLAIN_LAUNCH(run, module_name, kernel_name, function, arguments)                      \
  gpuf_run_launch (                                                                                \
      run, &(const GpufStep){ GPUF_PLAIN_STEP (module_name, kernel_name, function, arguments) })

/* A thread takes a pixel, so a warp reads one stretch of each row. It needs kernel.cuh. */
#define GPUF_PLAIN_KERNEL(name, type, channels, Args, function)                                    \
  GPUF_KERNEL (name##_##type##_##channels, Args, 1, 4, [] (const Args &all, unsigned pixel) {      \
    const unsigned width = (unsigned) all.plain.width;                                             \
    function (gpuf_format (GPUF_TYPE_##type, channels), &all, (int) (pixel % width),               \
              (int) (pixel / width));                                                              \
  })

/* Threads take bands of rows. It needs cpu.h, where `specialize` is one of the GPUF_SPECIALIZE
 * macros. The arguments are copied so that the compiler knows that no store changes them.
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): Args is a type */
#define GPUF_PLAIN_CPU(name, Args, specialize, function)                                           \
  GPUF_INLINE void name##_rows (GpufFormat format, const Args *args, const GpufRect *block)        \
  {                                                                                                \
    for (gint y = block->y; y < block->y + block->height; y++)                                     \
      for (gint x = 0; x < block->width; x++)                                                      \
        function (format, args, x, y);                                                             \
  }                                                                                                \
                                                                                                   \
  static void name##_block (gconstpointer data, const GpufRect *block,                             \
                            G_GNUC_UNUSED guint8 *scratch)                                         \
  {                                                                                                \
    const Args args = *(const Args *) data;                                                        \
                                                                                                   \
    specialize (args.plain.format, name##_rows, &args, block);                                     \
  }                                                                                                \
                                                                                                   \
  void GPUF_CPU (name) (GpufRun * run, const Args *args)                                           \
  {                                                                                                \
    const GpufImage   area = { .width = args->plain.width, .height = args->plain.height };         \
    const GpufCpuStep step = gpuf_cpu_rows (name##_block, args, &area, args->plain.nanoseconds);   \
                                                                                                   \
    gpuf_cpu_run (run, &step);                                                                     \
  }
/* NOLINTEND(bugprone-macro-parentheses) */
