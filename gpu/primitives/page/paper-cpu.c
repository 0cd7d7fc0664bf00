#include "gpu/primitives/page/paper.h"

#define MARGIN GPUF_PAPER_OPENING_REACH

#define BLOCK_WIDTH  1024
#define BLOCK_HEIGHT 64

/* In words. */
#define PITCH (BLOCK_WIDTH + 16)

/* Of the rows that an erosion or a dilation has seen. */
typedef struct
{
  guint32 last[PITCH];
  guint32 last_two[PITCH];
} Seen;

typedef struct
{
  guint32 words[PITCH];
  guint32 spare[PITCH];
  Seen    eroding;
  Seen    dilating;
} Scratch;

GPUF_INLINE void
pack_row (GpufFormat format, const GpufPaperOpenArgs *args, gint x, gint y, gint count,
          guint32 *words)
{
  const GpufTile *tile  = &args->tile;
  const guint8   *row   = gpuf_source_row (tile, y);
  const gint      color = format.type == GPUF_TYPE_U8 ? 0 : args->first_color;
  const gint      first = tile->x + x;
  const GpufSpan  inner = gpuf_inner_span (tile, x, count);

  GPUF_VECTORIZE
  for (gssize i = inner.start; i < inner.start + inner.length; i++)
    words[i] = gpuf_paper_pack (format, row, first + i, color);

  for (gint i = 0; i < count - inner.length; i++)
    {
      const gint outside = gpuf_outside_span (inner, i);

      words[outside] = gpuf_paper_pack (format, row, gpuf_source_column (tile, x + outside), color);
    }
}

GPUF_INLINE void
take_extremes (GpufType type, bool greater, const guint32 *a, const guint32 *b, gint count,
               guint32 *out)
{
  gpuf_words_extreme (type, greater, (const guint8 *) a, (const guint8 *) b, count, (guint8 *) out);
}

/* The extremes of the 3×3 squares whose last row is in the scratch memory's words. */
GPUF_INLINE void
add_row (GpufType type, bool greater, Scratch *scratch, gint count, guint32 *out)
{
  Seen    *seen   = greater ? &scratch->dilating : &scratch->eroding;
  guint32 *across = scratch->spare;

  take_extremes (type, greater, scratch->words, scratch->words + 1, count, across);
  take_extremes (type, greater, across, scratch->words + 2, count, across);
  take_extremes (type, greater, across, seen->last_two, count, out);
  take_extremes (type, greater, across, seen->last, count, seen->last_two);
  memcpy (seen->last, across, sizeof (guint32) * (gsize) count);
}

GPUF_INLINE void
open_row (GpufType type, Scratch *scratch, gint count, guint32 *out)
{
  add_row (type, false, scratch, count + 2, scratch->words);
  add_row (type, true, scratch, count, out);
}

static void
open_block (gconstpointer data, const GpufRect *block, guint8 *memory)
{
  const GpufPaperOpenArgs *args    = data;
  const GpufFormat         format  = args->tile.src.format;
  Scratch                 *scratch = memset (memory, 0, sizeof (Scratch));

  for (gint y = -2 * MARGIN; y < block->height; y++)
    {
      guint32 *out =
          y < 0 ? scratch->words : (guint32 *) gpuf_pixel (&args->tile.dst, block->x, block->y + y);

      GPUF_SPECIALIZE (format, pack_row, args, block->x - MARGIN, block->y + y + MARGIN,
                       block->width + 2 * MARGIN, scratch->words);

      if (format.type == GPUF_TYPE_U8)
        open_row (GPUF_TYPE_U8, scratch, block->width, out);
      else if (format.type == GPUF_TYPE_U16)
        open_row (GPUF_TYPE_U16, scratch, block->width, out);
      else
        open_row (GPUF_TYPE_FLOAT, scratch, block->width, out);
    }
}

void
GPUF_CPU (gpuf_paper_open_cpu) (GpufRun *run, const GpufPaperOpenArgs *args)
{
  const GpufCpuStep step = {
    .func         = open_block,
    .args         = args,
    .width        = args->tile.dst.width,
    .height       = args->tile.dst.height,
    .block_width  = BLOCK_WIDTH,
    .block_height = BLOCK_HEIGHT,
    .scratch      = sizeof (Scratch),
    .cost         = 1.5,
  };

  gpuf_cpu_run (run, &step);
}
