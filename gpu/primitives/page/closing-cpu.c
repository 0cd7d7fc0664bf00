/* A block copies a narrow strip of columns, closes it in place within the cache, and writes it out
 * turned. closing.cu describes the method.
 */

#include "gpu/primitives/page/closing-words.h"

#define STRIP_WORDS 32

/* Rows lie too far apart for the processor to fetch them unasked. */
#define FETCH_AHEAD 16

/* So many rows of a strip stay in the nearest cache while they are turned. */
#define TURN_ROWS 64

typedef struct
{
  guint32 words[STRIP_WORDS];
} Row;

GPUF_INLINE void
take_extremes (GpufType type, bool greater, Row *into, const Row *from)
{
  gpuf_words_extreme (type, greater, (const guint8 *) into, (const guint8 *) from, STRIP_WORDS,
                      (guint8 *) into);
}

/* Each of the first count rows becomes the extreme of the window that it starts. */
GPUF_INLINE void
slide (GpufType type, bool greater, Row *rows, gint count, gint length)
{
  for (gint top = 0; top < count; top += length)
    {
      Row *run   = rows + top;
      Row  start = run[length - 1];

      for (gint i = length - 2; i >= 0; i--)
        take_extremes (type, greater, &run[i], &run[i + 1]);

      for (gint i = 1; i < MIN (length, count - top); i++)
        {
          take_extremes (type, greater, &start, &run[length - 1 + i]);
          take_extremes (type, greater, &run[i], &start);
        }
    }
}

GPUF_INLINE void
close_rows (GpufType type, Row *rows, gint count, gint length)
{
  slide (type, true, rows, count + length - 1, length);
  slide (type, false, rows, count, length);
}

static const guint32 *
find_row (const GpufClosingArgs *args, const GpufRect *block, gint index)
{
  const gint y = gpuf_border_index (args->first + block->y + index, args->in.height, args->border);

  return (const guint32 *) gpuf_row (&args->in, y) + block->x;
}

static void
close_block (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const GpufClosingArgs *args = data;
  Row                   *rows = (Row *) scratch;

  for (gint i = 0; i < block->height + 2 * (args->length - 1); i++)
    {
      const guint32 *coming = find_row (args, block, i + FETCH_AHEAD);

      __builtin_prefetch (coming);
      __builtin_prefetch (coming + block->width / 2);
      __builtin_prefetch (coming + block->width - 1);

      if (block->width == STRIP_WORDS)
        rows[i] = *(const Row *) find_row (args, block, i);
      else
        memcpy (memset (&rows[i], 0, sizeof (Row)), find_row (args, block, i),
                sizeof (guint32) * (gsize) block->width);
    }

  if (args->in.format.type == GPUF_TYPE_U8)
    close_rows (GPUF_TYPE_U8, rows, block->height, args->length);
  else if (args->in.format.type == GPUF_TYPE_U16)
    close_rows (GPUF_TYPE_U16, rows, block->height, args->length);
  else
    close_rows (GPUF_TYPE_FLOAT, rows, block->height, args->length);

  for (gint top = 0; top < block->height; top += TURN_ROWS)
    for (gint x = 0; x < block->width; x++)
      {
        guint32   *out   = (guint32 *) gpuf_row (&args->out, block->x + x) + block->y + top;
        const gint count = MIN (TURN_ROWS, block->height - top);

        for (gint i = 0; i < count; i++)
          out[i] = rows[top + i].words[x];
      }
}

void
GPUF_CPU (gpuf_close_columns_cpu) (GpufRun *run, const GpufClosingArgs *args)
{
  /* Tall enough that the windows at a block's ends add little. */
  const gint height = MIN (args->out.width, MAX (2048, 16 * args->length));

  const GpufCpuStep step = {
    .func         = close_block,
    .args         = args,
    .width        = args->in.width,
    .height       = args->out.width,
    .block_width  = STRIP_WORDS,
    .block_height = height,
    .scratch      = sizeof (Row) * (gsize) (height + 2 * (args->length - 1)),
    .cost         = 1.0 + 1.0 * (height + 2.0 * args->length) / height,
  };

  gpuf_cpu_run (run, &step);
}
