/* Sums up a cell's pixels as clusters, for bilateral-fast.h, on both devices.
 *
 * The clusters are equal bands of luma from the cell's darkest pixel up. They reach its lightest,
 * unless they would be needlessly narrow beside the range sigma: then fewer are used. A pixel near
 * a band's edge is shared with the next band, so that no rounding ever moves a whole pixel.
 */

#pragma once

#include "gpu/filters/bilateral/bilateral-fast.h"

/* The stretch over which a pixel passes from one band to the next, in bands. */
#define GPUF_BAND_OVERLAP 0.25f

/* This share of a covariance's trace is added along every axis. Most clusters lie near a line, and
 * floats could not invert those.
 */
#define GPUF_CLUSTER_LEAST_SPREAD 1e-3f

/* The CPU makes so many clusters in one pass. */
#define GPUF_BANDS_AT_ONCE 8

/* A cluster with less mass is empty. */
#define GPUF_CLUSTER_LEAST_MASS 1e-24f

typedef struct
{
  float color[3];
  float luma;
  float mass;
} GpufCellPixel;

typedef struct
{
  float darkest;
  float per_luma;
  int   count;
} GpufBands;

/* The last index is the cluster's, so that the CPU's loops over them become vector code. */
typedef struct
{
  float mass[GPUF_BANDS_AT_ONCE];
  float rough_mean[3][GPUF_BANDS_AT_ONCE];
  float differences[3][GPUF_BANDS_AT_ONCE]; /* from the rough mean */
  float products[6][GPUF_BANDS_AT_ONCE];    /* of those differences */
} GpufMoments;

/* A pixel that is left out is black, with no mass. */
GPUF_INLINE GpufCellPixel
gpuf_cell_read (GpufFormat format, const GpufBilateralFastArgs *args, const uint8_t *row, int x)
{
  const int       colors = gpuf_colors (format.channels);
  const ptrdiff_t first  = (ptrdiff_t) gpuf_source_column (&args->tile, x) * format.channels;
  const float     alpha =
      gpuf_has_alpha (format.channels) ? gpuf_get_sample (format.type, row, first + colors) : 1.0f;
  GpufCellPixel pixel = { { 0.0f, 0.0f, 0.0f }, 0.0f, alpha * args->mass };

  GPUF_UNROLL
  for (int c = 0; c < colors; c++)
    pixel.color[c] = gpuf_get_sample (format.type, row, first + c);

  if (format.type == GPUF_TYPE_FLOAT)
    {
      pixel.mass = gpuf_bilateral_get_mass (args, colors, pixel.color, alpha);

      GPUF_UNROLL
      for (int c = 0; c < colors; c++)
        pixel.color[c] = pixel.mass > 0.0f ? pixel.color[c] : 0.0f;
    }

  pixel.luma = colors == 1
                   ? pixel.color[0]
                   : 0.299f * pixel.color[0] + 0.587f * pixel.color[1] + 0.114f * pixel.color[2];
  return pixel;
}

/* The cell's corner is at (left, top) of dst. */
GPUF_INLINE GpufBands
gpuf_cell_find_bands (GpufFormat format, const GpufBilateralFastArgs *args, int left, int top)
{
  GpufBands bands    = { 2.0f * GPUF_BILATERAL_LARGEST, 0.0f, 0 };
  float     lightest = -bands.darkest;

  for (int y = top; y < top + args->side; y++)
    {
      const uint8_t *row = gpuf_source_row (&args->tile, y);

      for (int x = left; x < left + args->side; x++)
        {
          const GpufCellPixel pixel = gpuf_cell_read (format, args, row, x);

          if (pixel.mass > 0.0f)
            {
              bands.darkest = pixel.luma < bands.darkest ? pixel.luma : bands.darkest;
              lightest      = pixel.luma > lightest ? pixel.luma : lightest;
            }
        }
    }

  if (lightest >= bands.darkest)
    {
      const float span = lightest - bands.darkest;

      bands.per_luma = 1.0f / fmaxf (span / (float) args->bands, args->narrowest);
      bands.count =
          gpuf_min ((int) (span * bands.per_luma + 0.5f * GPUF_BAND_OVERLAP) + 1, args->bands);
    }

  return bands;
}

/* The part of a pixel's mass that falls to a band. */
GPUF_INLINE float
gpuf_cell_get_share (const GpufBilateralFastArgs *args, GpufBands bands, GpufCellPixel pixel,
                     int band)
{
  const float last  = (float) args->bands - 0.5f;
  float       place = (pixel.luma - bands.darkest) * bands.per_luma;
  float       share;

  place = place > 0.5f ? place : 0.5f;
  place = place < last ? place : last;
  share = gpuf_bilateral_saturate (0.5f + (0.5f - fabsf (place - ((float) band + 0.5f))) *
                                              (1.0f / GPUF_BAND_OVERLAP));

  return pixel.mass * (share * share * (3.0f - 2.0f * share));
}

/* The first pass finds the masses and rough means of `count` bands, and the second the rest. Sums
 * of differences keep a flat area exactly flat, and a narrow cluster's covariance precise.
 */
GPUF_INLINE void
gpuf_cell_add_up (GpufFormat format, const GpufBilateralFastArgs *args, int left, int top,
                  GpufBands bands, int first, int count, bool second_pass, GpufMoments *sums)
{
  const int colors = gpuf_colors (format.channels);

  for (int y = top; y < top + args->side; y++)
    {
      const uint8_t *row = gpuf_source_row (&args->tile, y);

      for (int x = left; x < left + args->side; x++)
        {
          const GpufCellPixel pixel = gpuf_cell_read (format, args, row, x);

          for (int k = 0; k < count; k++)
            {
              const float share = gpuf_cell_get_share (args, bands, pixel, first + k);

              if (! second_pass)
                sums->mass[k] += share;

              GPUF_UNROLL
              for (int i = 0; i < colors; i++)
                if (second_pass)
                  {
                    const float weighted = share * (pixel.color[i] - sums->rough_mean[i][k]);

                    sums->differences[i][k] += weighted;
                    GPUF_UNROLL
                    for (int j = 0; j <= i; j++)
                      sums->products[gpuf_symmetric_index (i, j)][k] +=
                          weighted * (pixel.color[j] - sums->rough_mean[j][k]);
                  }
                else
                  sums->rough_mean[i][k] += share * pixel.color[i];
            }
        }
    }

  for (int k = 0; k < count && ! second_pass; k++)
    {
      sums->mass[k] += GPUF_CLUSTER_LEAST_MASS;

      GPUF_UNROLL
      for (int c = 0; c < colors; c++)
        sums->rough_mean[c][k] /= sums->mass[k];
    }
}

/* Inverts a positive definite 3×3 matrix in place, by way of L D Lᵀ. Returns log2 of its
 * determinant.
 */
GPUF_INLINE float
gpuf_symmetric_invert (float *m)
{
  const float d0 = m[0], l10 = m[1] / d0, l20 = m[3] / d0;
  const float d1 = m[2] - l10 * m[1], l21 = (m[4] - l20 * m[1]) / d1;
  const float d2     = m[5] - l20 * m[3] - l21 * l21 * d1;
  const float corner = l10 * l21 - l20; /* of L⁻¹ */

  m[5] = 1.0f / d2;
  m[4] = -l21 * m[5];
  m[3] = corner * m[5];
  m[2] = 1.0f / d1 - l21 * m[4];
  m[1] = -l10 / d1 - l21 * m[3];
  m[0] = 1.0f / d0 + l10 * l10 / d1 + corner * m[3];

  return log2f (d0) + log2f (d1) + log2f (d2);
}

GPUF_INLINE void
gpuf_cluster_write (int colors, const GpufBilateralFastArgs *args, GpufBands bands,
                    const GpufMoments *sums, int k, float *cluster)
{
  const float per_mass     = 1.0f / sums->mass[k];
  const float per_variance = 1.0f / (args->sigma * args->sigma);
  const int   entries      = colors * (colors + 1) / 2;
  float       matrix[6], trace = 0.0f, log_determinant;

  GPUF_UNROLL
  for (int i = 0; i < entries; i++)
    matrix[i] = sums->products[i][k] * per_mass * per_variance;

  GPUF_UNROLL
  for (int c = 0; c < colors; c++)
    trace += matrix[gpuf_symmetric_index (c, c)];

  GPUF_UNROLL
  for (int c = 0; c < colors; c++)
    {
      matrix[gpuf_symmetric_index (c, c)] += 1.0f + GPUF_CLUSTER_LEAST_SPREAD * trace;
      cluster[GPUF_CLUSTER_MEAN + c] = sums->rough_mean[c][k] + sums->differences[c][k] * per_mass;
    }

  if (colors == 1)
    {
      log_determinant = log2f (matrix[0]);
      matrix[0]       = 1.0f / matrix[0];
    }
  else
    log_determinant = gpuf_symmetric_invert (matrix);

  cluster[GPUF_CLUSTER_LOG_WEIGHT] = sums->mass[k] > 2.0f * GPUF_CLUSTER_LEAST_MASS
                                         ? log2f (sums->mass[k]) - 0.5f * log_determinant
                                         : -INFINITY;

  GPUF_UNROLL
  for (int i = 0; i < entries; i++)
    cluster[GPUF_CLUSTER_MATRIX (colors) + i] = args->range * matrix[i];

  cluster[GPUF_CLUSTER_COUNT] = (float) bands.count;
  for (int i = GPUF_CLUSTER_MATRIX (colors) + entries; i < GPUF_CLUSTER_FLOATS (colors); i++)
    cluster[i] = 0.0f;
}

/* Makes those of a cell's clusters from `first` up to `end` that are in use, so many at once. */
GPUF_INLINE void
gpuf_cell_make_clusters (GpufFormat format, const GpufBilateralFastArgs *args, int column, int row,
                         int first, int at_once, int end)
{
  const int       colors = gpuf_colors (format.channels);
  const int       left   = column * args->side - args->x;
  const int       top    = row * args->side - args->y;
  const GpufBands bands  = gpuf_cell_find_bands (format, args, left, top);
  float          *cell   = gpuf_bilateral_get_cell (args, colors, column, row);

  if (first == 0 && bands.count == 0)
    cell[GPUF_CLUSTER_COUNT] = 0.0f;

  for (end = gpuf_min (end, bands.count); first < end; first += at_once)
    {
      GpufMoments sums = { { 0.0f }, { { 0.0f } }, { { 0.0f } }, { { 0.0f } } };

      gpuf_cell_add_up (format, args, left, top, bands, first, at_once, false, &sums);
      gpuf_cell_add_up (format, args, left, top, bands, first, at_once, true, &sums);

      for (int k = 0; k < at_once && first + k < end; k++)
        gpuf_cluster_write (colors, args, bands, &sums, k,
                            cell + (ptrdiff_t) (first + k) * GPUF_CLUSTER_FLOATS (colors));
    }
}
