/* The pixels of a survey. */

#pragma once

#include "gpu/core/survey.h"

typedef struct
{
  gint     width;
  gint     height;
  gboolean is_whole; /* no pixel is left out */

  /* With white as 1, and grey in all three. A pixel that is left out is not a number. */
  gfloat colors[GPUF_SURVEY_SIDE][GPUF_SURVEY_SIDE][3];
} GpufPatch;

void gpuf_patch_read (GpufPatch *patch, const GpufSurvey *survey, gint index);

/* The pixels of a row in so many rising columns, as in a patch. */
void gpuf_patch_sample_row (const GpufSurvey *survey, gint y, const gint *columns, gint count,
                            gfloat (*colors)[3]);

/* Tones from 0 to 255, for so many samples. A pixel that is left out is black. */
void gpuf_patch_to_levels (const gfloat *colors, gsize count, gboolean is_linear, guint8 *levels);
