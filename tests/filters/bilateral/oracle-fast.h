/* The bilateral's quality `fast`, where it differs from `exact`. */

#pragma once

#include "tests/oracle/oracle-filter.h"

/* The radius that it takes for the one asked for. */
gint oracle_bilateral_fast_radius (const OracleResult *result, gint radius);

/* The side of its cells at that radius; 0 where it takes the exact formula. */
gint oracle_bilateral_fast_side (const OracleResult *result, gint radius);

/* One iteration, from `previous` into an area of the result's values. */
void oracle_bilateral_fast_iterate (OracleResult *result, const gdouble *previous, gint radius,
                                    GpufRect area);
