#include "tests/oracle/oracle-filter.h"
#include "tests/oracle/oracle-npy.h"

#include <float.h>

/* Room for float64 rounding in any order of addition, relative to the sum of magnitudes. */
#define ROUNDING 1e-11

G_STATIC_ASSERT (LDBL_MANT_DIG >= 64);

static const OracleParam params[] = {
  { .name = "sum-file", .is_file = TRUE },
  { .name = "squares-file", .is_file = TRUE },
  { 0 },
};

typedef struct
{
  long double value;
  gdouble     magnitude;
} Sum;

static gboolean
check_channel (const OracleImage *source, const OracleNpy *npy, gint channel, gboolean squared,
               GError **error)
{
  g_autofree Sum *entries = g_new0 (Sum, source->width + 1);

  for (gint y = 0; y <= source->height; y++)
    {
      Sum row = { 0 };

      for (gint x = 0; x <= source->width; x++)
        {
          const long double got = oracle_npy_entry (npy, y, x, channel);
          gdouble term = x > 0 && y > 0 ? oracle_image_sample (source, x - 1, y - 1, channel) : 0.0;

          term = squared ? term * term : term;
          row.value += term;
          row.magnitude += fabs (term);
          entries[x].value += row.value;
          entries[x].magnitude += row.magnitude;

          if (isfinite (entries[x].magnitude) &&
              ! (fabsl (got - entries[x].value) <=
                 (npy->is_float ? ROUNDING * entries[x].magnitude : 0.0)))
            {
              g_set_error (error, ORACLE_ERROR, ORACLE_ERROR_WRONG,
                           "entry [%d, %d, %d] of the %s is %.20Lg and should be %.20Lg", y, x,
                           channel, squared ? "squares" : "sums", got, entries[x].value);
              return FALSE;
            }
        }
    }

  return TRUE;
}

static gboolean
check_table (const OracleImage *source, const gchar *path, gboolean squared, GError **error)
{
  g_autoptr (OracleNpy) npy = oracle_npy_open (path, error);

  if (! npy)
    return FALSE;

  if (npy->is_float == oracle_image_is_shallow (source) ||
      npy->shape[0] != (gsize) source->height + 1 || npy->shape[1] != (gsize) source->width + 1 ||
      npy->shape[2] != (gsize) source->format.channels)
    {
      g_set_error (error, ORACLE_ERROR, ORACLE_ERROR_WRONG, "%s has the wrong type or shape", path);
      return FALSE;
    }

  for (gint c = 0; c < source->format.channels; c++)
    if (! check_channel (source, npy, c, squared, error))
      return FALSE;

  return TRUE;
}

static gboolean
check_files (const OracleResult *result, GError **error)
{
  const gchar *sums    = oracle_text (result, "sum-file");
  const gchar *squares = oracle_text (result, "squares-file");

  if (! *sums && ! *squares)
    {
      g_set_error (error, ORACLE_ERROR, ORACLE_ERROR_USAGE, "give sum-file or squares-file");
      return FALSE;
    }

  return (! *sums || check_table (&result->source, sums, FALSE, error)) &&
         (! *squares || check_table (&result->source, squares, TRUE, error));
}

const OracleFilter oracle_integral_image = {
  .name        = "integral-image",
  .params      = params,
  .check_files = check_files,
};
