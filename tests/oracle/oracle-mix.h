/* Opacity and blend mode in float64, given what the filter itself made. */

#pragma once

#include "tests/oracle/oracle.h"

typedef struct
{
  OracleImage  original;
  OracleImage  filtered;
  gdouble      percent;
  const gchar *mode;
} OracleMix;

/* The error describes the first bad sample. */
gboolean oracle_mix_check (const OracleMix *mix, const OracleImage *got, GError **error);
