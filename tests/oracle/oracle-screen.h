/* What a preview must show, in float64. */

#pragma once

#include "tests/oracle/oracle.h"

typedef struct
{
  OracleImage    before;
  OracleImage    after;      /* the whole layer, filtered */
  const guint16 *coverage;   /* NULL for all selected */
  GpufRect       cropped_to; /* all zero, or else all that the filter sees and changes */
  guint          locked;     /* a bit for each channel */
  gboolean       linear;     /* the samples are light, and not sRGB */
  gint           scaled_width;
  gint           scaled_height;
  GpufRect       rect; /* of the scaled layer */
} OracleScreen;

gdouble oracle_srgb_to_light (gdouble value);

/* Judges every so many rows of premultiplied ARGB words, and the last. */
gboolean oracle_screen_check (const OracleScreen *screen, const guint32 *pixels, gint row_step,
                              GError **error);
