/* A cell sums up some pixels, and two cells merge into one without any subtraction that could
 * cancel (Chan's formula). The CPU merges windows as in window-march.h, and
 * the GPU as in slide-layout.h.
 *
 * A faint guide makes steep lines, which would magnify its rounding. So its values are kept as
 * offsets from a pivot, which is one of its own samples.
 */

#pragma once

#include "gpu/primitives/pixels/sharpen.h"
#include "gpu/primitives/window/window-maths.h"

typedef enum
{
  GPUF_CELL_MOMENTS,
  GPUF_CELL_LINE,
  GPUF_CELL_GUIDED_MOMENTS,
  GPUF_CELL_GUIDED_LINE
} GpufCellKind;

/* Each is a plane of floats. Without a guide there are only the first three, and the pivot is 0. */
enum
{
  GPUF_CELL_WEIGHT,
  GPUF_CELL_VALUE,    /* the colour's mean, or the line at the pivot */
  GPUF_CELL_VARIANCE, /* of the guide */
  GPUF_CELL_PIVOT,
  GPUF_CELL_OFFSET, /* of the guide's mean */
  GPUF_CELL_COVARIANCE,
  GPUF_CELL_MAX_FIELDS,

  GPUF_CELL_SLOPE = GPUF_CELL_VARIANCE
};

typedef struct
{
  float fields[GPUF_CELL_MAX_FIELDS];
} GpufCell;

/* The CPU's. */
typedef enum
{
  GPUF_CELLS_SPLIT, /* src into moments */
  GPUF_CELLS_MARCH, /* down the columns */
  GPUF_CELLS_FIT,   /* moments into lines, with rows and columns swapped */
  GPUF_CELLS_APPLY  /* lines into dst */
} GpufCellsPass;

typedef struct
{
  GpufTile     tile;  /* its x and y are where the cells of a fit start */
  GpufImage    guide; /* grey, where src lies */
  GpufImage    in;
  GpufImage    out; /* on the GPU, the lines */
  GpufCellKind kind;
  int          color;
  int          radius;
  float        epsilon;
  GpufSharpen  sharpen;
  GpufSlide    slide;

  /* A march makes `count` rows of out from `start` on. That row lies at `first` in `in`, and at
   * `origin` in the layer.
   */
  int start;
  int count;
  int first;
  int origin;
} GpufCellsArgs;

GPUF_INLINE bool
gpuf_cell_is_guided (GpufCellKind kind)
{
  return kind >= GPUF_CELL_GUIDED_MOMENTS;
}

GPUF_INLINE GpufCellKind
gpuf_cell_line_kind (GpufCellKind kind)
{
  return gpuf_cell_is_guided (kind) ? GPUF_CELL_GUIDED_LINE : GPUF_CELL_LINE;
}

#define GPUF_CELL_FIELDS(kind)                                                                     \
  ((kind) == GPUF_CELL_GUIDED_MOMENTS ? 6 : (kind) == GPUF_CELL_GUIDED_LINE ? 4 : 3)

GPUF_INLINE GpufCell
gpuf_cell_load (GpufCellKind kind, const float *first, size_t pitch)
{
  GpufCell cell;

  GPUF_UNROLL
  for (int i = 0; i < GPUF_CELL_MAX_FIELDS; i++)
    cell.fields[i] = i < GPUF_CELL_FIELDS (kind) ? first[(size_t) i * pitch] : 0.0f;

  return cell;
}

GPUF_INLINE void
gpuf_cell_store (GpufCellKind kind, float *first, size_t pitch, GpufCell cell)
{
  GPUF_UNROLL
  for (int i = 0; i < GPUF_CELL_MAX_FIELDS; i++)
    if (i < GPUF_CELL_FIELDS (kind))
      first[(size_t) i * pitch] = cell.fields[i];
}

/* A cell without weight is all zero, so that no hidden NaN gets out of it. */
GPUF_INLINE GpufCell
gpuf_cell (float weight, float value, float third, float pivot)
{
  const bool     counts = weight > 0.0f;
  const GpufCell cell   = { { counts ? weight : 0.0f, counts ? value : 0.0f, counts ? third : 0.0f,
                            counts ? pivot : 0.0f, 0.0f, 0.0f } };

  return cell;
}

GPUF_INLINE GpufCell
gpuf_cell_of_pixel (float weight, float color, float guide)
{
  return gpuf_cell (weight, gpuf_limit_for_variance (color), 0.0f, gpuf_limit_for_variance (guide));
}

/* The heavier cell moves towards the lighter, which leaves equal ones exactly as they are. */
GPUF_INLINE GpufCell
gpuf_cell_merge (GpufCellKind kind, GpufCell a, GpufCell b)
{
  const bool  swap   = b.fields[GPUF_CELL_WEIGHT] > a.fields[GPUF_CELL_WEIGHT];
  const float weight = a.fields[GPUF_CELL_WEIGHT] + b.fields[GPUF_CELL_WEIGHT];
  float       light[GPUF_CELL_MAX_FIELDS], share, gap, guide_gap;
  GpufCell    cell;
  float      *heavy = cell.fields;

  GPUF_UNROLL
  for (int i = 0; i < GPUF_CELL_MAX_FIELDS; i++)
    {
      heavy[i] = swap ? b.fields[i] : a.fields[i];
      light[i] = swap ? a.fields[i] : b.fields[i];
    }

  share     = weight > 0.0f ? light[GPUF_CELL_WEIGHT] / weight : 0.0f;
  guide_gap = light[GPUF_CELL_PIVOT] - heavy[GPUF_CELL_PIVOT];

  /* Lines meet at the pivot of the one whose slope counts for more. */
  if (kind == GPUF_CELL_GUIDED_LINE)
    {
      const bool moves =
          fabsf (light[GPUF_CELL_SLOPE]) * share > fabsf (heavy[GPUF_CELL_SLOPE]) * (1.0f - share);

      heavy[GPUF_CELL_VALUE] += moves ? heavy[GPUF_CELL_SLOPE] * guide_gap : 0.0f;
      light[GPUF_CELL_VALUE] -= moves ? 0.0f : light[GPUF_CELL_SLOPE] * guide_gap;
      heavy[GPUF_CELL_PIVOT] = moves ? light[GPUF_CELL_PIVOT] : heavy[GPUF_CELL_PIVOT];
    }

  gap = light[GPUF_CELL_VALUE] - heavy[GPUF_CELL_VALUE];
  if (kind == GPUF_CELL_MOMENTS)
    light[GPUF_CELL_VARIANCE] += (1.0f - share) * gap * gap;
  if (kind == GPUF_CELL_GUIDED_MOMENTS)
    {
      guide_gap += light[GPUF_CELL_OFFSET] - heavy[GPUF_CELL_OFFSET];
      light[GPUF_CELL_VARIANCE] += (1.0f - share) * guide_gap * guide_gap;
      light[GPUF_CELL_COVARIANCE] += (1.0f - share) * guide_gap * gap;
      heavy[GPUF_CELL_OFFSET] += share * guide_gap;
      heavy[GPUF_CELL_COVARIANCE] +=
          share * (light[GPUF_CELL_COVARIANCE] - heavy[GPUF_CELL_COVARIANCE]);
    }

  heavy[GPUF_CELL_WEIGHT] = weight;
  heavy[GPUF_CELL_VALUE] += share * gap;
  heavy[GPUF_CELL_VARIANCE] += share * (light[GPUF_CELL_VARIANCE] - heavy[GPUF_CELL_VARIANCE]);

  return cell;
}

GPUF_INLINE GpufCell
gpuf_cell_fit (GpufCellKind kind, GpufCell moments, float epsilon, float weight)
{
  const bool   guided = gpuf_cell_is_guided (kind);
  const float *fields = moments.fields;
  const float  slope  = fields[guided ? GPUF_CELL_COVARIANCE : GPUF_CELL_VARIANCE] /
                      (fields[GPUF_CELL_VARIANCE] + epsilon);

  return gpuf_cell (
      weight, fields[GPUF_CELL_VALUE] - slope * fields[guided ? GPUF_CELL_OFFSET : GPUF_CELL_VALUE],
      slope, fields[GPUF_CELL_PIVOT]);
}

/* Within reach of a NaN or an infinity, a pixel stays as it is. */
GPUF_INLINE float
gpuf_cell_apply (GpufCell line, GpufSharpen sharpen, float original, float guide)
{
  const float *fields = line.fields;
  const float  after =
      gpuf_fma (fields[GPUF_CELL_SLOPE], guide - fields[GPUF_CELL_PIVOT], fields[GPUF_CELL_VALUE]);
  const bool changes = (fields[GPUF_CELL_WEIGHT] > 0.0f) & (fabsf (after) < INFINITY);

  return gpuf_sharpen (sharpen, original, gpuf_select (changes, after, original));
}

/* At a position in src. */
GPUF_INLINE float
gpuf_cells_get_alpha (const GpufCellsArgs *args, int x, int y)
{
  const GpufImage *src = &args->tile.src;

  return gpuf_has_alpha (src->format.channels)
             ? gpuf_get_sample (src->format.type, gpuf_pixel (src, x, y), src->format.channels - 1)
             : 1.0f;
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_cells_cpu, (GpufRun * run, GpufCellsPass pass, const GpufCellsArgs *args));
#endif
