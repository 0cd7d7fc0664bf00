/* A thin, even sample of a whole layer, from which a filter estimates what no one tile can tell.
 * It is always studied on the host, so both devices and every tile go by the same findings.
 */

#pragma once

#include "gpu/core/run.h"

/* Up to so many patches along each axis, of up to this side. */
#define GPUF_SURVEY_PATCHES 12
#define GPUF_SURVEY_SIDE    32

typedef struct
{
  GpufFormat        format;
  gint              width; /* of the layer */
  gint              height;
  const GpufSource *source; /* NULL where the pixels are not there yet: there are no patches */
} GpufSurvey;

/* The root of the layer's area. */
gdouble gpuf_survey_get_side (const GpufSurvey *survey);

/* Where one of so many evenly spread places lies along a length. */
gint gpuf_survey_spread (gint length, gint index, gint count);

gint     gpuf_survey_count_patches (const GpufSurvey *survey);
GpufRect gpuf_survey_get_patch (const GpufSurvey *survey, gint index);

/* Sorts the values, and gives the one that lies so far along them, rounding down. */
gdouble gpuf_survey_quantile (gdouble *values, gsize count, gdouble fraction);

/* The settings with their findings, unless they have them already or need none. */
GpufSettings gpuf_settings_survey (const GpufSettings *settings, const GpufSurvey *survey);
