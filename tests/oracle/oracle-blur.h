/* The blurs that the unsharp mask shares with the filters of their own names. */

#pragma once

#include "tests/oracle/oracle-filter.h"

/* Each sets the colours, and with `doubts` how far off any precision may be, for every sample. */
void oracle_blur_gaussian (OracleResult *result, gdouble sigma, gboolean alpha_too,
                           gdouble *doubts);
void oracle_blur_guided (OracleResult *result, gint radius, gdouble smoothness, gdouble *doubts);

/* 8-bit results may also round either way. */
static inline void
oracle_expect_blurred (OracleResult *result, gsize pixel, gint channel, gdouble value,
                       gdouble doubt, gdouble *doubts)
{
  const GpufFormat format = result->source.format;

  oracle_expect (result, pixel, channel, value,
                 format.type == GPUF_TYPE_U8 ? (doubt > 0.5 ? doubt + 1.0 : 1.0) : doubt);
  if (doubts)
    doubts[pixel * format.channels + channel] = doubt;
}
