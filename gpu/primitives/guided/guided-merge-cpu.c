#include "gpu/primitives/pixels/rows.h"

#include "gpu/primitives/guided/guided-cells.h"
#include "gpu/primitives/window/window-march.h"

#define COLUMNS 256
#define PITCH   gpuf_plane_size (COLUMNS)

/* Loads a row of src, and returns that of its guide. */
static const gfloat *
load_pixels (const GpufCellsArgs *args, gint x, gint y, gint count, GpufPlanes pixels)
{
  const GpufTile   layer = { .src = args->tile.src }, guide = { .src = args->guide };
  const GpufPlanes lumas = { gpuf_plane (pixels, 4), PITCH };

  GPUF_CPU (gpuf_load_row) (&layer, GPUF_ROW_STORED, x, y, count, pixels);
  if (! gpuf_cell_is_guided (args->kind))
    return gpuf_plane (pixels, args->color);

  GPUF_CPU (gpuf_load_row) (&guide, GPUF_ROW_STORED, x, y, count, lumas);
  return lumas.samples;
}

GPUF_INLINE void
split (GpufCellKind kind, const GpufCellsArgs *args, const GpufRect *block, guint8 *scratch)
{
  const gint       channels = args->tile.src.format.channels;
  const gsize      pitch    = gpuf_plane_pitch (&args->out);
  const gsize      count    = (gsize) block->width;
  const GpufPlanes pixels   = gpuf_planes (scratch, 0, PITCH);
  const gfloat    *colors   = gpuf_plane (pixels, args->color);
  gfloat          *alphas   = gpuf_plane (pixels, gpuf_colors (channels));

  for (gsize i = 0; i < count; i++)
    alphas[i] = 1.0f;

  for (gint y = block->y; y < block->y + block->height; y++)
    {
      const gfloat *guides = load_pixels (args, block->x, y, block->width, pixels);
      gfloat       *out    = gpuf_locate (&args->out, 0, block->x, y);

      GPUF_VECTORIZE
      for (gsize i = 0; i < count; i++)
        gpuf_cell_store (kind, out + i, pitch,
                         gpuf_cell_of_pixel (alphas[i], colors[i], guides[i]));
    }
}

GPUF_INLINE void
merge_row (GpufCellKind kind, gfloat *into, gsize into_pitch, const gfloat *from, gsize from_pitch,
           gsize count)
{
  GPUF_VECTORIZE
  for (gsize i = 0; i < count; i++)
    gpuf_cell_store (kind, into + i, into_pitch,
                     gpuf_cell_merge (kind, gpuf_cell_load (kind, into + i, into_pitch),
                                      gpuf_cell_load (kind, from + i, from_pitch)));
}

#define SPECIALIZE_KIND(kind, func, ...)                                                           \
  ((kind) == GPUF_CELL_MOMENTS          ? func (GPUF_CELL_MOMENTS, __VA_ARGS__)                    \
   : (kind) == GPUF_CELL_LINE           ? func (GPUF_CELL_LINE, __VA_ARGS__)                       \
   : (kind) == GPUF_CELL_GUIDED_MOMENTS ? func (GPUF_CELL_GUIDED_MOMENTS, __VA_ARGS__)             \
                                        : func (GPUF_CELL_GUIDED_LINE, __VA_ARGS__))

static void
merge (GpufCellKind kind, GpufPlanes into, GpufPlanes from, gint count)
{
  SPECIALIZE_KIND (kind, merge_row, into.samples, into.pitch, from.samples, from.pitch,
                   (gsize) count);
}

static GpufPlanes
get_cells (const GpufImage *planes, gint x, gint y)
{
  return (GpufPlanes){ gpuf_locate (planes, 0, x, y), gpuf_plane_pitch (planes) };
}

static GpufPlanes
get_input (const GpufCellsArgs *args, gint x, gint y)
{
  return get_cells (&args->in, x,
                    gpuf_border_index (args->first + y, args->in.height, args->tile.border));
}

static void
march_block (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const GpufCellsArgs *args   = data;
  const gint           radius = args->radius;
  const gint           fields = GPUF_CELL_FIELDS (args->kind);
  const gint           last   = block->y + block->height - 1;
  const GpufPlanes     merged = gpuf_planes (scratch, 0, PITCH);

  for (gint anchor = gpuf_find_anchor (block->y, args->origin, radius); anchor - radius <= last;
       anchor += 2 * radius + 1)
    {
      memset (scratch, 0, sizeof (gfloat) * PITCH * (gsize) fields);
      for (gint y = anchor + radius; y >= MAX (anchor - radius, block->y); y--)
        {
          if (y < anchor + radius)
            merge (args->kind, merged, get_input (args, block->x, y - radius), block->width);
          for (gint i = 0; i < fields && y <= last; i++)
            memcpy (gpuf_locate (&args->out, i, block->x, args->start + y), gpuf_plane (merged, i),
                    sizeof (gfloat) * (gsize) block->width);
        }

      memset (scratch, 0, sizeof (gfloat) * PITCH * (gsize) fields);
      for (gint y = anchor - radius; y <= MIN (anchor + radius, last); y++)
        {
          merge (args->kind, merged, get_input (args, block->x, y + radius), block->width);
          if (y >= block->y)
            merge (args->kind, get_cells (&args->out, block->x, args->start + y), merged,
                   block->width);
        }
    }
}

GPUF_INLINE void
fit (GpufCellKind kind, const GpufCellsArgs *args, const GpufRect *block, guint8 *scratch)
{
  const gsize  pitch   = gpuf_plane_pitch (&args->out);
  const gsize  count   = (gsize) block->width;
  const gfloat epsilon = args->epsilon;
  gfloat      *alphas  = (gfloat *) scratch;

  for (gint y = block->y; y < block->y + block->height; y++)
    {
      gfloat *cells = gpuf_locate (&args->out, 0, block->x, y);

      for (gint i = 0; i < block->width; i++)
        alphas[i] = gpuf_cells_get_alpha (args, args->tile.x + y, args->tile.y + block->x + i);

      GPUF_VECTORIZE
      for (gsize i = 0; i < count; i++)
        gpuf_cell_store (
            gpuf_cell_line_kind (kind), cells + i, pitch,
            gpuf_cell_fit (kind, gpuf_cell_load (kind, cells + i, pitch), epsilon, alphas[i]));
    }
}

GPUF_INLINE void
apply (GpufCellKind kind, const GpufCellsArgs *args, const GpufRect *block, guint8 *scratch)
{
  const GpufTile   *tile    = &args->tile;
  const GpufTile    so_far  = { .src = tile->dst };
  const GpufSharpen sharpen = args->sharpen;
  const gsize       pitch   = gpuf_plane_pitch (&args->out);
  const gsize       count   = (gsize) block->width;
  const GpufPlanes  pixels  = gpuf_planes (scratch, 0, PITCH);
  const GpufPlanes  results = args->color == 0 ? pixels : gpuf_planes (scratch, 5, PITCH);
  const gfloat     *before  = gpuf_plane (pixels, args->color);
  gfloat           *after   = gpuf_plane (results, args->color);

  for (gint y = block->y; y < block->y + block->height; y++)
    {
      const gfloat *lines = gpuf_locate (&args->out, 0, block->x, y);
      const gfloat *guides =
          load_pixels (args, tile->x + block->x, tile->y + y, block->width, pixels);

      if (args->color > 0)
        GPUF_CPU (gpuf_load_row) (&so_far, GPUF_ROW_STORED, block->x, y, block->width, results);

      GPUF_VECTORIZE
      for (gsize i = 0; i < count; i++)
        after[i] = gpuf_cell_apply (gpuf_cell_load (kind, lines + i, pitch), sharpen, before[i],
                                    guides[i]);

      GPUF_CPU (gpuf_store_row) (tile, block->x, y, block->width, results);
    }
}

#define DEFINE_BLOCK(pass, plain, guided)                                                          \
  static void pass##_block (gconstpointer data, const GpufRect *block, guint8 *scratch)            \
  {                                                                                                \
    const GpufCellsArgs *args = data;                                                              \
                                                                                                   \
    if (gpuf_cell_is_guided (args->kind))                                                          \
      pass (guided, args, block, scratch);                                                         \
    else                                                                                           \
      pass (plain, args, block, scratch);                                                          \
  }

DEFINE_BLOCK (split, GPUF_CELL_MOMENTS, GPUF_CELL_GUIDED_MOMENTS)
DEFINE_BLOCK (fit, GPUF_CELL_MOMENTS, GPUF_CELL_GUIDED_MOMENTS)
DEFINE_BLOCK (apply, GPUF_CELL_LINE, GPUF_CELL_GUIDED_LINE)

void
GPUF_CPU (gpuf_cells_cpu) (GpufRun *run, GpufCellsPass pass, const GpufCellsArgs *args)
{
  static const GpufBlockFunc funcs[] = { split_block, march_block, fit_block, apply_block };

  const gboolean marches = pass == GPUF_CELLS_MARCH;

  const GpufCpuStep step = {
    .func         = funcs[pass],
    .args         = args,
    .width        = args->out.width,
    .height       = marches ? args->count : args->out.height,
    .block_width  = COLUMNS,
    .block_height = marches ? MAX (256, 8 * args->radius) : 64,
    .scratch      = sizeof (gfloat) * PITCH * 9,
    .cost         = (marches ? 1.0 : 0.5) * GPUF_CELL_FIELDS (args->kind),
  };

  gpuf_cpu_run (run, &step);
}
