/* Each block keeps the sums of its columns as it moves down, and sums those along each row. */

#include "gpu/core/simd.h"
#include "gpu/core/tiler.h"
#include "gpu/primitives/window/window-cpu.h"

/* Blocks start from the sums of slabs of this many rows, not from a tall window's every row. */
#define SLAB 64

typedef struct
{
  const GpufWindow      *window;
  const GpufWindowLoops *loops;
  gint                   terms;
  gboolean               wide;
  gsize                  column_pitch;
  gsize                  prefix_pitch;
  GpufSumPlanes          slabs; /* the terms of each in turn, for every column of src */
} Plan;

static gsize
sum_size (const Plan *plan)
{
  return plan->wide ? sizeof (guint64) : sizeof (guint32);
}

static GpufSumPlanes
get_slab (const Plan *plan, gint slab, gint x)
{
  GpufSumPlanes planes = plan->slabs;

  planes.sums += ((gsize) slab * (gsize) plan->terms * planes.pitch + (gsize) x) * sum_size (plan);
  return planes;
}

static const guint8 *
get_pixels (const GpufTile *tile, gint column, gint y)
{
  return gpuf_source_row (tile, y) + (gsize) column * (gsize) gpuf_format_size (tile->src.format);
}

static void
clear (const Plan *plan, GpufSumPlanes planes, gint count)
{
  for (gsize k = 0; k < (gsize) plan->terms; k++)
    memset (planes.sums + k * planes.pitch * sum_size (plan), 0, (gsize) count * sum_size (plan));
}

static void
add_rows (const Plan *plan, gint column, gint count, gint first, gint end, GpufSumPlanes planes)
{
  const GpufTile *tile = &plan->window->tile;

  for (gint y = first; y < end; y++)
    plan->loops->accumulate (plan->window->originals.format, get_pixels (tile, column, y), NULL,
                             count, planes);
}

static void
sum_slab (gconstpointer data, const GpufRect *block, G_GNUC_UNUSED guint8 *scratch)
{
  const Plan         *plan   = data;
  const GpufSumPlanes planes = get_slab (plan, block->y, block->x);
  const gint          first  = block->y * SLAB - plan->window->radius;

  clear (plan, planes, block->width);
  add_rows (plan, block->x, block->width, first, first + SLAB, planes);
}

GPUF_INLINE void
add_planes (bool wide, gint terms, GpufSumPlanes from, gint count, GpufSumPlanes to)
{
  for (gint k = 0; k < terms; k++)
    {
      GPUF_VECTORIZE
      for (gssize x = 0; x < count; x++)
        gpuf_put_sum (wide, to, k, x,
                      gpuf_get_sum (wide, to, k, x) + gpuf_get_sum (wide, from, k, x));
    }
}

GPUF_INLINE guint64
scan_run (bool wide, GpufSumPlanes columns, gint k, gint from, GpufSumPlanes prefixes, gint to,
          gint count, guint64 total)
{
  if (wide)
    {
      const guint64 *in  = (const guint64 *) columns.sums + (gsize) k * columns.pitch + from;
      guint64       *out = (guint64 *) prefixes.sums + (gsize) k * prefixes.pitch + to;

      for (gint i = 0; i < count; i++)
        out[i] = total += in[i];
      return total;
    }

  return gpuf_prefix_sum ((const guint32 *) columns.sums + (gsize) k * columns.pitch + from,
                          (guint32 *) prefixes.sums + (gsize) k * prefixes.pitch + to, count,
                          (guint32) total);
}

/* The columns from start to end lie inside src, in order; the others are wherever map says. */
GPUF_INLINE void
sum_along (bool wide, gint terms, GpufSumPlanes columns, const gint *map, gint start, gint end,
           gint count, GpufSumPlanes prefixes)
{
  for (gint k = 0; k < terms; k++)
    {
      guint64 total = 0;

      gpuf_put_sum (wide, prefixes, k, 0, 0);
      for (gint i = 0; i < start; i++)
        gpuf_put_sum (wide, prefixes, k, i + 1, total += gpuf_get_sum (wide, columns, k, map[i]));
      total = scan_run (wide, columns, k, map[start], prefixes, start + 1, end - start, total);
      for (gint i = end; i < count; i++)
        gpuf_put_sum (wide, prefixes, k, i + 1, total += gpuf_get_sum (wide, columns, k, map[i]));
    }
}

GPUF_INLINE void
sum_block_as (bool wide, const Plan *plan, const GpufRect *block, guint8 *scratch)
{
  const GpufWindow *window = plan->window;
  const GpufTile   *tile   = &window->tile;
  const gint        radius = window->radius;
  const gint        count  = block->width + 2 * radius;
  const gint        left   = tile->x + block->x - radius;
  const gint        slabs  = plan->slabs.sums ? 2 * radius / SLAB : 0;
  const GpufRect    reach  = gpuf_tile_get_block_reach (tile, block, radius);
  const gsize       size   = sum_size (plan) * (gsize) plan->terms;

  const GpufSumPlanes columns  = { scratch, plan->column_pitch, wide };
  const GpufSumPlanes prefixes = { scratch + size * plan->column_pitch, plan->prefix_pitch, wide };
  gint               *map      = (gint *) (prefixes.sums + size * plan->prefix_pitch);

  for (gint i = 0; i < count; i++)
    map[i] = gpuf_border_index (left + i, tile->src.width, tile->border) - reach.x;

  clear (plan, columns, reach.width);
  for (gint i = 0; i < slabs; i++)
    add_planes (wide, plan->terms, get_slab (plan, block->y / SLAB + i, reach.x), reach.width,
                columns);
  add_rows (plan, reach.x, reach.width, block->y - radius + slabs * SLAB, block->y + radius,
            columns);

  for (gint y = block->y; y < block->y + block->height; y++)
    {
      plan->loops->accumulate (window->originals.format, get_pixels (tile, reach.x, y + radius),
                               y > block->y ? get_pixels (tile, reach.x, y - radius - 1) : NULL,
                               reach.width, columns);
      sum_along (wide, plan->terms, columns, map, MAX (-left, 0),
                 MIN (tile->src.width - left, count), count, prefixes);
      plan->loops->finish (window, block->x, y, block->width, prefixes);
    }
}

static void
sum_block (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const Plan *plan = data;

  if (plan->wide)
    sum_block_as (true, plan, block, scratch);
  else
    sum_block_as (false, plan, block, scratch);
}

void
GPUF_CPU (gpuf_sum_integers) (GpufRun *run, const GpufWindow *window, const GpufWindowLoops *loops)
{
  const GpufTile *tile   = &window->tile;
  const gint      radius = window->radius;
  const gint      width  = MIN (tile->dst.width, MAX (2048, 8 * radius));

  Plan plan = {
    .window       = window,
    .loops        = loops,
    .terms        = window->terms,
    .wide         = ldexp (window->area, window->term_bits) >= ldexp (1.0, 31),
    .column_pitch = gpuf_plane_size (tile->border == GPUF_BORDER_WRAP
                                         ? tile->src.width
                                         : MIN (tile->src.width, width + 2 * radius)),
    .prefix_pitch = gpuf_plane_size (width + 2 * radius + 1),
  };
  const gsize   size = sum_size (&plan) * (gsize) plan.terms;
  const gdouble cost = 0.12 * (gdouble) size;

  const GpufCpuStep step = {
    .func         = sum_block,
    .args         = &plan,
    .width        = tile->dst.width,
    .height       = tile->dst.height,
    .block_width  = width,
    .block_height = radius < 8 ? SLAB : 2 * SLAB,
    .scratch = size * (plan.column_pitch + plan.prefix_pitch) + sizeof (gint) * plan.prefix_pitch,
    .cost    = cost * (1.0 + (gdouble) radius / width),
  };

  if (2 * radius >= SLAB)
    {
      const gint        slabs   = (tile->dst.height + 2 * radius) / SLAB;
      const GpufCpuStep slabbed = { sum_slab, &plan, tile->src.width, slabs, 2048,
                                    1,        0,     cost * SLAB / 3 };

      plan.slabs.pitch = gpuf_plane_size (tile->src.width);
      plan.slabs.wide  = plan.wide;
      plan.slabs.sums  = gpuf_run_alloc (run, size * plan.slabs.pitch * (gsize) slabs);
      gpuf_cpu_run (run, &slabbed);
    }

  gpuf_cpu_run (run, &step);
}
