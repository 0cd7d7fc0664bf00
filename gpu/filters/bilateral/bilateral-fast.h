/* The bilateral filter at a cost that does not grow with the radius.
 *
 * The layer is cut into square cells, so large that about eight span the window. A cell's pixels
 * are sorted by luma into a few clusters, and each is replaced by the Gaussian with the same mass,
 * mean and covariance of colour (bilateral-clusters.h). The range weight is a Gaussian too, so a
 * whole cluster's part in a pixel's sums has a closed form. With d the cluster's mean less the
 * pixel's colour, and A = 1 + covariance / sigma²:
 *
 *   weight = mass / sqrt (det A) * exp (-d . A⁻¹d / 2 sigma²)        pull = A⁻¹d
 *
 * A pixel moves by the weighted mean of the pulls. The result is a smooth function of its place and
 * colour, so it has no grain, and no seams between cells.
 */

#pragma once

#include "gpu/filters/bilateral/bilateral.h"

/* The pixels that a warp makes. */
#define GPUF_PATCH_WIDTH  16
#define GPUF_PATCH_HEIGHT 8

/* The Manhattan weight is not a Gaussian. This is about its squared distance over the Euclidean
 * one, and says how a cluster's spread widens it.
 */
#define GPUF_BILATERAL_MANHATTAN_RATIO 2.5f

/* Pixels beyond these are left out, and stay as they are. No sum can then overflow. */
#define GPUF_BILATERAL_LARGEST  1e6f
#define GPUF_BILATERAL_FAINTEST 1e-12f

/* A cluster is a row of floats, padded to whole 16-byte loads. */
#define GPUF_CLUSTER_COUNT          0 /* how many of its cell's clusters are in use */
#define GPUF_CLUSTER_LOG_WEIGHT     1 /* log2 (mass / sqrt (det A)) */
#define GPUF_CLUSTER_MEAN           2
#define GPUF_CLUSTER_MATRIX(colors) (2 + (colors)) /* range * A⁻¹: see gpuf_symmetric_index() */
#define GPUF_CLUSTER_FLOATS(colors) ((colors) == 1 ? 4 : 12)

/* One iteration. */
typedef struct
{
  GpufTile tile;
  float   *clusters;
  int      x; /* where dst lies in the cells, in pixels */
  int      y;
  int      columns; /* of cells */
  int      rows;
  int      side;  /* of a cell; even */
  int      bands; /* the most clusters in a cell */
  int      radius;
  bool     square;
  bool     manhattan;
  float    spatial;   /* as in GpufBilateralArgs */
  float    range;     /* likewise, but times GPUF_BILATERAL_MANHATTAN_RATIO for that distance */
  float    sigma;     /* of the Gaussian that has this range */
  float    narrowest; /* a band's least width */
  float    mass;      /* of a pixel, or of one unit of its alpha; an opaque cell's is 1 */
} GpufBilateralFastArgs;

/* Where a symmetric matrix keeps an entry: the lower triangle, row by row. */
GPUF_INLINE int
gpuf_symmetric_index (int i, int j)
{
  return i > j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i;
}

GPUF_INLINE float *
gpuf_bilateral_get_cell (const GpufBilateralFastArgs *args, int colors, int column, int row)
{
  const size_t cell = (size_t) row * (size_t) args->columns + (size_t) column;

  return args->clusters + cell * (size_t) (args->bands * GPUF_CLUSTER_FLOATS (colors));
}

/* Along one axis. Patches start at multiples of their size. */
GPUF_INLINE int
gpuf_bilateral_count_patches (int start, int length, int size)
{
  return gpuf_div_up (start % size + length, size);
}

/* From a pixel of the cells to the middle of a cell, along one axis. */
GPUF_INLINE float
gpuf_bilateral_get_offset (const GpufBilateralFastArgs *args, int position, int cell)
{
  return (float) (cell * args->side - position) + 0.5f * (float) (args->side - 1);
}

GPUF_INLINE float
gpuf_bilateral_saturate (float value)
{
#ifdef __CUDACC__
  return __saturatef (value);
#else
  value = value > 0.0f ? value : 0.0f;
  return value < 1.0f ? value : 1.0f;
#endif
}

/* About how much of the cell at an offset lies in the window. It is exactly 0 for a cell that lies
 * wholly outside, so to visit more cells than needed changes no bit.
 */
GPUF_INLINE float
gpuf_bilateral_get_coverage (const GpufBilateralFastArgs *args, float dx, float dy)
{
  const float radius = (float) args->radius, side = (float) args->side;
  const float end = radius + 0.5f * (side + 1.0f);

  if (args->square)
    return gpuf_bilateral_saturate ((end - fabsf (dx)) * (1.0f / side)) *
           gpuf_bilateral_saturate ((end - fabsf (dy)) * (1.0f / side));

  return gpuf_bilateral_saturate ((radius * (radius + side) - dx * dx - dy * dy) *
                                  (0.5f / (radius * side)));
}

/* The mass of a pixel, or 0 if it is left out. Without alpha, pass 1. */
GPUF_INLINE float
gpuf_bilateral_get_mass (const GpufBilateralFastArgs *args, int colors, const float *color,
                         float alpha)
{
  bool counts = (alpha >= GPUF_BILATERAL_FAINTEST) & (alpha <= GPUF_BILATERAL_LARGEST);

  GPUF_UNROLL
  for (int c = 0; c < colors; c++)
    counts &= fabsf (color[c]) <= GPUF_BILATERAL_LARGEST;

  return counts ? alpha * args->mass : 0.0f;
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_bilateral_cluster_cpu, (GpufRun * run, const GpufBilateralFastArgs *args));
GPUF_CPU_DECLARE (gpuf_bilateral_gather_cpu, (GpufRun * run, const GpufBilateralFastArgs *args));

/* How `fast` goes about one job. */
typedef struct
{
  gint   radius; /* less than was asked for, where the weights further out are negligible */
  gint   reach;  /* of one iteration */
  gint   side;   /* of a cell; 0 where the exact filter is no dearer, and is used */
  gint   bands;
  gfloat band_sigmas; /* the least width of one, in range sigmas */
} GpufBilateralLayout;

GpufBilateralLayout gpuf_bilateral_fast_lay_out (gint radius, gdouble sigma_spatial,
                                                 gint iterations);

/* Takes the memory for all iterations on a tile. */
GpufBilateralFastArgs gpuf_bilateral_fast_prepare (GpufRun *run, const GpufTile *tile,
                                                   const GpufBilateralLayout *layout,
                                                   const GpufBilateralArgs   *exact);

/* About how many clusters a pixel of a photo meets. */
gdouble gpuf_bilateral_fast_count_taps (const GpufBilateralFastArgs *args);

void gpuf_bilateral_fast_iterate (GpufRun *run, const GpufBilateralFastArgs *prepared,
                                  const GpufTile *tile);
#endif
