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

/* So many pixels of a row, evenly spread, as in a patch. */
void gpuf_patch_sample_row (const GpufSurvey *survey, gint y, gint count, gfloat (*colors)[3]);

/* A tone from 0 to 255. A pixel that is left out is black. */
guint8 gpuf_patch_to_level (gfloat color, gboolean is_linear);
