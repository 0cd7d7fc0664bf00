/* One iteration of the fast bilateral filter (bilateral-fast.h). The first step makes eight of a
 * cell's clusters at once, one in each lane. The second makes a vector of adjacent pixels at a
 * time, which all meet the same cluster, so nothing is gathered.
 */

#include "gpu/core/simd.h"
#include "gpu/primitives/pixels/rows.h"

#include "gpu/filters/bilateral/bilateral-clusters.h"

/* In pixels. A block takes some milliseconds. */
#define BLOCK_WIDTH  256
#define BLOCK_HEIGHT 32

GPUF_INLINE void
cluster_cells (GpufFormat format, const GpufBilateralFastArgs *args, const GpufRect *cells)
{
  for (gint row = cells->y; row < cells->y + cells->height; row++)
    for (gint column = cells->x; column < cells->x + cells->width; column++)
      gpuf_cell_make_clusters (format, args, column, row, 0, GPUF_BANDS_AT_ONCE, args->bands);
}

static void
cluster_block (gconstpointer data, const GpufRect *cells, G_GNUC_UNUSED guint8 *scratch)
{
  const GpufBilateralFastArgs args = *(const GpufBilateralFastArgs *) data;

  GPUF_SPECIALIZE (args.tile.src.format, cluster_cells, &args, cells);
}

void
GPUF_CPU (gpuf_bilateral_cluster_cpu) (GpufRun *run, const GpufBilateralFastArgs *args)
{
  const GpufCpuStep step = {
    .func         = cluster_block,
    .args         = args,
    .width        = args->columns,
    .height       = args->rows,
    .block_width  = gpuf_div_up (BLOCK_WIDTH, args->side),
    .block_height = gpuf_div_up (BLOCK_HEIGHT, args->side),
    .cost = (8.0 + 4.0 * gpuf_colors (args->tile.src.format.channels)) * args->side * args->side,
  };

  gpuf_cpu_run (run, &step);
}

typedef struct
{
  GpufFloats color[3];
  GpufFloats pulls[3]; /* weighted, and times the range */
  GpufFloats total;
} Pixels;

GPUF_INLINE void
weigh (gint colors, bool manhattan, const gfloat *cluster, GpufFloats spatial, gfloat per_range,
       Pixels *pixels)
{
  const gfloat *matrix   = cluster + GPUF_CLUSTER_MATRIX (colors);
  GpufFloats    exponent = gpuf_floats (cluster[GPUF_CLUSTER_LOG_WEIGHT]);
  GpufFloats    difference[3], pull[3], weight;

  GPUF_UNROLL
  for (gint c = 0; c < colors; c++)
    difference[c] = cluster[GPUF_CLUSTER_MEAN + c] - pixels->color[c];

  GPUF_UNROLL
  for (gint i = 0; i < colors; i++)
    {
      pull[i] = matrix[gpuf_symmetric_index (i, 0)] * difference[0];
      GPUF_UNROLL
      for (gint j = 1; j < colors; j++)
        pull[i] = gpuf_floats_fma (gpuf_floats (matrix[gpuf_symmetric_index (i, j)]), difference[j],
                                   pull[i]);
      exponent = gpuf_floats_fma (difference[i], pull[i], exponent);
    }

  if (manhattan)
    {
      const GpufFloats length =
          gpuf_floats_abs (pull[0]) + gpuf_floats_abs (pull[1]) + gpuf_floats_abs (pull[2]);
      GpufFloats excess = length * length * (1.0f / GPUF_BILATERAL_MANHATTAN_RATIO);

      GPUF_UNROLL
      for (gint c = 0; c < colors; c++)
        excess = gpuf_floats_fma (-pull[c], pull[c], excess);
      exponent = gpuf_floats_fma (excess, gpuf_floats (per_range), exponent);
    }

  weight = spatial * gpuf_floats_exp2 (exponent);
  pixels->total += weight;

  GPUF_UNROLL
  for (gint c = 0; c < colors; c++)
    pixels->pulls[c] = gpuf_floats_fma (weight, pull[c], pixels->pulls[c]);
}

/* The spatial weights of a cell at an offset from the first lane. */
GPUF_INLINE GpufFloats
weigh_cell (const GpufBilateralFastArgs *args, gfloat dx, gfloat dy)
{
  gfloat coverage[GPUF_LANES], exponent[GPUF_LANES];

  GPUF_VECTORIZE
  for (gint i = 0; i < GPUF_LANES; i++)
    {
      const gfloat own = dx - (gfloat) i;

      coverage[i] = gpuf_bilateral_get_coverage (args, own, dy);
      exponent[i] = args->spatial * (own * own + dy * dy);
    }

  return gpuf_floats_load (coverage) * gpuf_floats_exp2 (gpuf_floats_load (exponent));
}

/* The first pixel is at (x, y) of the cells. */
GPUF_INLINE void
gather_vector (gint channels, bool manhattan, const GpufBilateralFastArgs *args, gint x, gint y,
               GpufPlanes planes)
{
  const gint   colors    = gpuf_colors (channels);
  const gint   radius    = args->radius;
  const gint   first     = (x - radius) / args->side;
  const gint   last      = MIN ((x + GPUF_LANES - 1 + radius) / args->side, args->columns - 1);
  const gint   last_row  = (y + radius) / args->side;
  const gfloat per_range = 1.0f / args->range;
  Pixels       pixels    = { 0 };

  for (gint c = 0; c < colors; c++)
    pixels.color[c] = gpuf_floats_load (gpuf_plane (planes, c));

  for (gint row = (y - radius) / args->side; row <= last_row; row++)
    for (gint column = first; column <= last; column++)
      {
        const gfloat *cell    = gpuf_bilateral_get_cell (args, colors, column, row);
        const gfloat  dx      = gpuf_bilateral_get_offset (args, x, column);
        const gfloat  dy      = gpuf_bilateral_get_offset (args, y, row);
        const gfloat  nearest = dx - CLAMP (dx, 0.0f, (gfloat) (GPUF_LANES - 1));
        GpufFloats    spatial;

        if (gpuf_bilateral_get_coverage (args, nearest, dy) == 0.0f)
          continue;

        spatial = weigh_cell (args, dx, dy);
        for (gssize k = 0; k < (gssize) cell[GPUF_CLUSTER_COUNT]; k++)
          weigh (colors, manhattan, cell + k * GPUF_CLUSTER_FLOATS (colors), spatial, per_range,
                 &pixels);
      }

  for (gint i = 0; i < GPUF_LANES; i++)
    {
      gfloat color[3], mass;

      for (gint c = 0; c < colors; c++)
        color[c] = gpuf_plane (planes, c)[i];

      mass = gpuf_bilateral_get_mass (
          args, colors, color, gpuf_has_alpha (channels) ? gpuf_plane (planes, colors)[i] : 1.0f);

      for (gint c = 0; c < colors && mass > 0.0f; c++)
        gpuf_plane (planes, c)[i] += pixels.pulls[c][i] / (pixels.total[i] + mass) * per_range;
    }
}

GPUF_INLINE void
gather_row (GpufFormat format, bool manhattan, const GpufBilateralFastArgs *args, gint x, gint y,
            gint count, GpufPlanes planes)
{
  for (gint i = 0; i < count; i += GPUF_LANES)
    gather_vector (format.channels, manhattan, args, args->x + x + i, args->y + y,
                   (GpufPlanes){ planes.samples + i, planes.pitch });
}

static void
gather_block (gconstpointer data, const GpufRect *block, guint8 *scratch)
{
  const GpufBilateralFastArgs args     = *(const GpufBilateralFastArgs *) data;
  const gint                  channels = args.tile.src.format.channels;
  const gint                  width    = gpuf_round_up (block->width, GPUF_LANES);
  const GpufPlanes            planes   = gpuf_planes (scratch, 0, gpuf_plane_size (BLOCK_WIDTH));

  for (gint y = block->y; y < block->y + block->height; y++)
    {
      GPUF_CPU (gpuf_load_row) (&args.tile, GPUF_ROW_STORED, block->x, y, width, planes);
      if (args.manhattan && channels >= 3)
        GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_FLOAT, channels, gather_row, true, &args, block->x, y,
                                  width, planes);
      else
        GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_FLOAT, channels, gather_row, false, &args, block->x, y,
                                  width, planes);
      GPUF_CPU (gpuf_store_row) (&args.tile, block->x, y, block->width, planes);
    }
}

void
GPUF_CPU (gpuf_bilateral_gather_cpu) (GpufRun *run, const GpufBilateralFastArgs *args)
{
  const gint channels = args->tile.src.format.channels;

  const GpufCpuStep step = {
    .func         = gather_block,
    .args         = args,
    .width        = args->tile.dst.width,
    .height       = args->tile.dst.height,
    .block_width  = BLOCK_WIDTH,
    .block_height = BLOCK_HEIGHT,
    .scratch      = sizeof (gfloat) * gpuf_plane_size (BLOCK_WIDTH) * (gsize) channels,
    .cost         = (0.2 + 0.15 * gpuf_colors (channels)) * gpuf_bilateral_fast_count_taps (args),
  };

  gpuf_cpu_run (run, &step);
}
