#include "gpu/primitives/pixels/rows.h"

#include "gpu/filters/canny/canny.h"

#define BLOCK_WIDTH 768
#define PITCH       gpuf_plane_size (BLOCK_WIDTH + 4)

/* The scratch memory's planes: rings of three rows, and one row of flags. */
enum
{
  SHADES    = 0,
  STRENGTHS = 9,
  SECTORS   = 12,
  FLAGS     = 15,
  N_PLANES
};

static gfloat *
in_ring (guint8 *scratch, gint first, gint planes, gint row)
{
  return gpuf_plane (gpuf_planes (scratch, 0, PITCH), first + row % 3 * planes);
}

GPUF_INLINE void
measure_row (bool l1, bool is_float, gint colors, guint8 *scratch, gint row, gint count)
{
  const gfloat *above     = in_ring (scratch, SHADES, 3, row) + 1;
  const gfloat *middle    = in_ring (scratch, SHADES, 3, row + 1) + 1;
  const gfloat *below     = in_ring (scratch, SHADES, 3, row + 2) + 1;
  gfloat       *strengths = in_ring (scratch, STRENGTHS, 1, row);
  guint32      *sectors   = (guint32 *) in_ring (scratch, SECTORS, 1, row);

  GPUF_VECTORIZE
  for (gssize i = 0; i < count; i++)
    {
      const GpufEdge edge =
          gpuf_canny_edge (l1, is_float, colors, above + i, middle + i, below + i, (gssize) PITCH);

      strengths[i] = edge.strength;
      sectors[i]   = gpuf_canny_sector (edge.gradient);
    }
}

GPUF_INLINE void
measure_colors (const GpufCannyArgs *args, gint colors, guint8 *scratch, gint row, gint count)
{
  if (args->l1)
    measure_row (true, false, colors, scratch, row, count);
  else if (args->tile.src.format.type == GPUF_TYPE_FLOAT)
    measure_row (false, true, colors, scratch, row, count);
  else
    measure_row (false, false, colors, scratch, row, count);
}

/* Row 0 is the one above the block, and its pixels start one to the left. */
static void
measure (const GpufCannyArgs *args, const GpufRect *block, guint8 *scratch, gint row, gint count)
{
  const GpufTile *tile = &args->tile;
  const gint      x    = tile->x - tile->layer.x + block->x - 1;
  const gint      y    = tile->y - tile->layer.y + block->y - 1 + row;
  const gint inside    = y >= 0 && y < tile->layer.height ? MIN (count, tile->layer.width - x) : 0;
  gfloat    *strengths = in_ring (scratch, STRENGTHS, 1, row);

  if (gpuf_colors (tile->src.format.channels) == 1)
    measure_colors (args, 1, scratch, row, count);
  else
    measure_colors (args, 3, scratch, row, count);

  memset (strengths + inside, 0, sizeof (gfloat) * (gsize) (count - inside));
  if (x < 0)
    strengths[0] = 0.0f;
}

/* Gathers one bit of each of 32 bytes. */
static guint32
pack (const guint8 *flags, gint bit)
{
  guint32 word = 0;

  for (gint i = 0; i < 32; i += 8)
    {
      guint64 eight;

      memcpy (&eight, flags + i, sizeof eight);
      word |=
          (guint32) ((GUINT64_FROM_LE (eight) >> bit & 0x0101010101010101) * 0x0102040810204080 >>
                     56)
          << i;
    }

  return word;
}

static void
thin (const GpufCannyArgs *args, const GpufRect *block, guint8 *scratch, gint row, gint count)
{
  const gfloat  *above   = in_ring (scratch, STRENGTHS, 1, row) + 1;
  const gfloat  *middle  = in_ring (scratch, STRENGTHS, 1, row + 1) + 1;
  const gfloat  *below   = in_ring (scratch, STRENGTHS, 1, row + 2) + 1;
  const guint32 *sectors = (const guint32 *) in_ring (scratch, SECTORS, 1, row + 1) + 1;
  guint8        *flags   = (guint8 *) in_ring (scratch, FLAGS, 0, 0);
  guint32 *candidates = (guint32 *) gpuf_pixel (&args->candidates, block->x / 32, block->y + row);
  guint32 *strong     = (guint32 *) gpuf_pixel (&args->strong, block->x / 32, block->y + row);
  const gfloat low = args->low, high = args->high;

  GPUF_VECTORIZE
  for (gssize i = 0; i < count; i++)
    {
      const guint32 sector   = sectors[i];
      const gfloat  strength = middle[i];
      const gfloat  before[] = { middle[i - 1], above[i], above[i - 1], above[i + 1] };
      const gfloat  after[]  = { middle[i + 1], below[i], below[i + 1], below[i - 1] };
      gfloat        first = before[0], second = after[0];

      GPUF_UNROLL
      for (guint32 other = 1; other < 4; other++)
        {
          first  = sector == other ? before[other] : first;
          second = sector == other ? after[other] : second;
        }

      flags[i] = (guint8) (gpuf_canny_is_crest (sector > GPUF_SECTOR_DOWN, first, strength, second)
                               ? (strength > low) + 2 * (strength > high)
                               : 0);
    }

  for (gssize i = 0; i < count / 32; i++)
    {
      candidates[i] = pack (flags + 32 * i, 0);
      strong[i]     = pack (flags + 32 * i, 1);
    }
}

static void
mark_block (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const GpufCannyArgs *args  = data;
  const gint           width = gpuf_round_up (block->width, 32);

  for (gint i = 0; i < block->height + 4; i++)
    {
      GPUF_CPU (gpuf_load_row)
      (&args->tile, GPUF_ROW_SHADE, block->x - 2, block->y - 2 + i, width + 4,
       (GpufPlanes){ in_ring (scratch, SHADES, 3, i), PITCH });
      if (i >= 2)
        measure (args, block, scratch, i - 2, width + 2);
      if (i >= 4)
        thin (args, block, scratch, i - 4, width);
    }
}

void
GPUF_CPU (gpuf_canny_mark_cpu) (GpufRun *run, const GpufCannyArgs *args)
{
  const GpufCpuStep step = {
    .func         = mark_block,
    .args         = args,
    .width        = args->tile.dst.width,
    .height       = args->tile.dst.height,
    .block_width  = BLOCK_WIDTH,
    .block_height = 128,
    .scratch      = sizeof (gfloat) * PITCH * N_PLANES,
    .cost         = 0.8 + 0.4 * args->tile.src.format.channels,
  };

  gpuf_cpu_run (run, &step);
}

GPUF_INLINE void
paint_row (GpufType type, const GpufCannyPaintArgs *args, gint y)
{
  const guint32 white = gpuf_encode (type, gpuf_white (type));
  const gint    width = args->out.width;
  guint8       *row   = gpuf_row (&args->out, y);

  for (gint x = 0; x < width; x += 32)
    {
      const guint32 bits = gpuf_canny_get_bits (args, x, y);

      if (x + 32 <= width)
        for (gint i = 0; i < 32; i++)
          gpuf_put_bits (type, row, (gssize) x + i, (0 - (bits >> i & 1)) & white);
      else
        for (gint i = 0; i < width - x; i++)
          gpuf_put_bits (type, row, (gssize) x + i, (0 - (bits >> i & 1)) & white);
    }
}

static void
paint_block (gconstpointer data, const GpufRect *block, G_GNUC_UNUSED guint8 *scratch)
{
  const GpufCannyPaintArgs args = *(const GpufCannyPaintArgs *) data;

  for (gint y = block->y; y < block->y + block->height; y++)
    if (args.out.format.type == GPUF_TYPE_U8)
      paint_row (GPUF_TYPE_U8, &args, y);
    else if (args.out.format.type == GPUF_TYPE_U16)
      paint_row (GPUF_TYPE_U16, &args, y);
    else
      paint_row (GPUF_TYPE_FLOAT, &args, y);
}

void
GPUF_CPU (gpuf_canny_paint_cpu) (GpufRun *run, const GpufCannyPaintArgs *args)
{
  const GpufCpuStep step = gpuf_cpu_rows (paint_block, args, &args->out, 0.2);

  gpuf_cpu_run (run, &step);
}
