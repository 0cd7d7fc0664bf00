#include "gpu/core/survey.h"

#include <stdlib.h>

#include "gpu/core/method.h"

gdouble
gpuf_survey_get_side (const GpufSurvey *survey)
{
  return sqrt ((gdouble) survey->width * survey->height);
}

static gint
count_along (gint length)
{
  return MIN (gpuf_div_up (length, GPUF_SURVEY_SIDE), GPUF_SURVEY_PATCHES);
}

gint
gpuf_survey_count_patches (const GpufSurvey *survey)
{
  return survey->source ? count_along (survey->width) * count_along (survey->height) : 0;
}

gint
gpuf_survey_spread (gint length, gint index, gint count)
{
  return (gint) ((gint64) length * (2 * index + 1) / (2 * (gint64) count));
}

static GpufSpan
place_along (gint length, gint index)
{
  const gint side = MIN (length, GPUF_SURVEY_SIDE);

  return (GpufSpan){ gpuf_survey_spread (length - side, index, count_along (length)), side };
}

GpufRect
gpuf_survey_get_patch (const GpufSurvey *survey, gint index)
{
  const GpufSpan x = place_along (survey->width, index % count_along (survey->width));
  const GpufSpan y = place_along (survey->height, index / count_along (survey->width));

  return (GpufRect){ x.start, y.start, x.length, y.length };
}

static gint
compare_numbers (gconstpointer a, gconstpointer b)
{
  const gdouble first = *(const gdouble *) a, second = *(const gdouble *) b;

  return (first > second) - (first < second);
}

gdouble
gpuf_survey_quantile (gdouble *values, gsize count, gdouble fraction)
{
  qsort (values, count, sizeof *values, compare_numbers);
  return values[(gsize) (fraction * (gdouble) (count - 1))];
}

GpufSettings
gpuf_settings_survey (const GpufSettings *settings, const GpufSurvey *survey)
{
  GpufSettings surveyed = *settings;

  if (gpuf_settings_need_survey (settings))
    {
      settings->filter->method->survey (settings, survey, &surveyed.findings);
      surveyed.findings.are_known = TRUE;
    }

  return surveyed;
}
