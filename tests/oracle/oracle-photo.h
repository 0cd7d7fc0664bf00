/* What the oracles of the filters for photos share: pixels, surveys, and planes of cells. */

#pragma once

#include "tests/oracle/oracle-filter.h"

typedef struct
{
  gboolean is_present; /* not transparent, not a NaN, and within 64 of black */
  gdouble  colors[3];  /* with white as 1 */
  gdouble  alpha;      /* likewise */
} OraclePixel;

/* Anywhere, through the border. */
OraclePixel oracle_read (const OracleImage *image, GpufBorder border, gint x, gint y);

/* The same, with each colour limited to black and white. NaN is black. */
OraclePixel oracle_read_guide (const OracleImage *image, GpufBorder border, gint x, gint y);

gdouble oracle_luma (const gdouble *colors);
gdouble oracle_luminance (const gdouble *lights);

/* sRGB's curve, and back. */
gdouble oracle_tone (gdouble light);
gdouble oracle_light (gdouble tone);

/* The cubic that goes from 0 to 1, and is level at both. */
gdouble oracle_ease (gdouble value);

/* Of GpufRect. */
GArray *oracle_survey_patches (const OracleImage *image);

/* Of gdouble; sorts them. */
gdouble oracle_quantile (GArray *values, gdouble fraction);

/* Expects colours with white as 1, within a doubt in that unit. 8 bits may round either way. */
void oracle_expect_colors (OracleResult *result, gint x, gint y, const gdouble *colors,
                           gdouble doubt);

typedef void (*OraclePlaceFunc) (gint x, gint y, gpointer data);

/* On every core. */
void oracle_for_each_place (const GpufRect *rect, OraclePlaceFunc func, gpointer data);

/* Cell (0, 0) starts at the layer's corner. The border says what lies beyond the rect. */
typedef struct
{
  GpufRect   rect;
  gint       step;
  GpufBorder border;
  gdouble   *values;
} OracleCells;

/* Zeros under the whole layer, and so many cells beyond. */
OracleCells *oracle_cells_new (const OracleImage *image, gint step, gint margin);
OracleCells *oracle_cells_new_like (const OracleCells *cells);
void         oracle_cells_free (OracleCells *cells);

static inline gdouble *
oracle_cell (const OracleCells *cells, gint x, gint y)
{
  const GpufRect *rect = &cells->rect;

  x -= rect->x;
  y -= rect->y;
  if (x < 0 || x >= rect->width)
    x = oracle_border (cells->border, x, rect->width);
  if (y < 0 || y >= rect->height)
    y = oracle_border (cells->border, y, rect->height);

  return cells->values + (gsize) y * rect->width + x;
}

/* A Gaussian that ends at 4 sigma, in place. */
void oracle_cells_blur (OracleCells *cells, gdouble sigma);

/* Bilinear: at a place in cells, and at a pixel's centre. */
gdouble oracle_cells_between (const OracleCells *cells, gdouble x, gdouble y);
gdouble oracle_cells_under (const OracleCells *cells, gint x, gint y);

/* Along one axis, where a pixel's centre lies among the cells' centres. */
gdouble oracle_cells_locate (const OracleCells *cells, gint pixel);

/* Along one axis, the i-th of so many pixels that are spread evenly over a cell. */
gint oracle_cells_sample (const OracleCells *cells, gint cell, gint i, gint count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (OracleCells, oracle_cells_free)
