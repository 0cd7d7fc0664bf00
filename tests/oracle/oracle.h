/* The filters' formulas in float64, and a judge of results. Of the engine it knows only the plain
 * types that describe pixels.
 */

#pragma once

#include "tests/oracle/oracle-image.h"

#define ORACLE_ERROR (oracle_error_quark ())

typedef enum
{
  ORACLE_ERROR_USAGE, /* nothing was judged */
  ORACLE_ERROR_WRONG  /* the result breaks the accuracy rules */
} OracleError;

GQuark oracle_error_quark (void);

typedef struct
{
  const gchar *name;
  gdouble      minimum;
  gdouble      maximum;
  gdouble      default_value;
  const gchar *choices; /* nicks between bars; NULL for a number or a file */
  gboolean     is_file;
  gboolean     is_guide;
} OracleParam;

#define ORACLE_BOOLEAN "false|true"

typedef struct OracleResult OracleResult;

typedef struct
{
  const gchar       *name;
  const OracleParam *params;            /* the filter's own, ending with a NULL name */
  gboolean           keeps_alpha;       /* to the bit, so compute gives only the colours */
  gboolean           keeps_flat_images; /* one colour throughout comes out as it went in */
  gboolean           black_and_white;
  gboolean           is_costly; /* its time, or its oracle's, follows the window's area */
  gdouble            taps;      /* or else: a pixel costs as much as a window of this area */

  /* A filter has one of these two. */
  void (*compute) (OracleResult *result);
  gboolean (*check_files) (const OracleResult *result, GError **error);
} OracleFilter;

#define ORACLE_NEAR_TIE 1e-4

struct OracleResult
{
  const OracleFilter *filter;
  GHashTable         *arguments;
  OracleImage         source; /* its pixels are borrowed */
  const OracleImage  *guide;  /* borrowed, or NULL */
  GpufRect            region;
  GpufBorder          border;

  /* One per sample of the whole layer, valid inside the region. Values are in the type's own
   * units, unrounded and unclipped. A tolerance of 0 means exact, and infinity allows anything.
   */
  gdouble *values;
  gfloat  *tolerances;

  /* Rounding is a comparison too: this close to a half, but not on it, both ways count as equal. */
  gdouble near_tie;
};

const OracleFilter *oracle_filter_find (const gchar *name);

/* Arguments are "name=value" strings, then NULL; those left out take their defaults. Device is
 * ignored, and encoding converts nothing. The region is NULL for the whole layer.
 */
OracleResult *oracle_run (const gchar *filter_name, const gchar *const *arguments,
                          const OracleImage *source, const GpufRect *region, GError **error);
OracleResult *oracle_run_guided (const gchar *filter_name, const gchar *const *arguments,
                                 const OracleImage *source, const OracleImage *guide,
                                 const GpufRect *region, GError **error);
void          oracle_result_free (OracleResult *result);

/* Judges the region's pixels, or else the files that the arguments name. The error describes the
 * first bad sample.
 */
gboolean oracle_check (const OracleResult *result, const guint8 *pixels, gsize stride,
                       GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (OracleResult, oracle_result_free)
