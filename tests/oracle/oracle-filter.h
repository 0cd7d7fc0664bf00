/* What a filter's oracle is written with. A plane is one cell for each pixel of the layer. */

#pragma once

#include <math.h>

#include "gpu/filters/names.h"
#include "tests/oracle/oracle.h"

#define ORACLE_DECLARE(name) extern const OracleFilter oracle_##name;
GPUF_EACH_FILTER (ORACLE_DECLARE)

__extension__ typedef unsigned __int128 OracleWide;

typedef struct
{
  gdouble count;
  gdouble mean;
  gdouble squared_deviations;
} OracleMoments;

typedef struct
{
  gdouble x;
  gdouble y;
} OracleGradient;

/* oracle.c */

const gchar *oracle_text (const OracleResult *result, const gchar *name);
gdouble      oracle_number (const OracleResult *result, const gchar *name);
gboolean     oracle_is (const OracleResult *result, const gchar *name, const gchar *nick);

/* A parameter given in levels, in the type's own units. */
gdouble oracle_levels (const OracleResult *result, const gchar *name);

/* The general accuracy rule, given the largest magnitude in the window. */
gdouble oracle_tolerance (const OracleResult *result, gdouble magnitude, gdouble gain);

/* How close the sides of a comparison must be for either branch to be right. Intermediates are
 * not rounded, so 8-bit data gets no more than the deeper types do.
 */
gdouble oracle_doubt (gdouble magnitude);

void oracle_expect (OracleResult *result, gsize pixel, gint channel, gdouble value,
                    gdouble tolerance);

/* Sets every colour to black or white, or allows both. */
void oracle_expect_white (OracleResult *result, gsize pixel, gboolean white, gboolean in_doubt);

/* oracle-plane.c */

typedef void (*OracleLineFunc) (gint line, gpointer data);

/* Calls the function for 0 to count - 1, on every core. */
void oracle_for_each_line (gint count, OracleLineFunc func, gpointer data);

/* The coordinate, from 0 to size - 1, whose pixel the border puts at the given one. */
gint oracle_border (GpufBorder border, gint coordinate, gint size);

static inline gsize
oracle_n_pixels (const OracleResult *result)
{
  return (gsize) result->source.width * result->source.height;
}

static inline gsize
oracle_pixel (const OracleResult *result, gint x, gint y)
{
  const OracleImage *source = &result->source;

  if (x < 0 || x >= source->width)
    x = oracle_border (result->border, x, source->width);
  if (y < 0 || y >= source->height)
    y = oracle_border (result->border, y, source->height);

  return (gsize) y * source->width + x;
}

#define ORACLE_LUMA (-1)

/* A channel, or luma, as seen over white. */
gdouble *oracle_plane_over_white (const OracleResult *result, gint channel);

/* Wherever a variance is taken, values beyond 1e17 count as 1e17. */
void oracle_plane_limit (const OracleResult *result, gdouble *plane);

OracleGradient oracle_plane_sobel (const OracleResult *result, const gdouble *plane, gint x,
                                   gint y);

/* oracle-window.c: square windows. Nothing is subtracted, so no pixel reaches beyond its own. */

/* Merges from[i] into into[i], for rising i. */
typedef void (*OracleMergeFunc) (gpointer into, gconstpointer from, gsize count);

/* These three work in place. */
void oracle_window_merge (const OracleResult *result, gpointer plane, gsize cell_size,
                          OracleMergeFunc merge, gint radius);
void oracle_window_sums (const OracleResult *result, gdouble *plane, gint radius);
void oracle_window_wide_sums (const OracleResult *result, OracleWide *plane, gint radius);

OracleMoments *oracle_window_moments (const OracleResult *result, const gdouble *plane,
                                      gint radius);

/* The largest visible magnitude, at least white; infinite within reach of a NaN or infinity. */
gdouble *oracle_window_magnitudes (const OracleResult *result, gint radius);
