#include "ui/forecast.h"

#include <math.h>

#include <glib/gi18n-lib.h>

#include "common/guide-id.h"

#define WORTH_MENTIONING 3.0 /* seconds */

/* Seconds, and how many times as quick the other way must be. */
#define WORTH_HASTENING 1.5
#define LEAST_GAIN      2.0

/* The engine reckons with the best case. Real runs mostly take from once to twice as long. */
#define SLACK 1.4

/* To the plug-in and back. */
#define SECONDS_PER_BYTE 6e-9

static gdouble
foresee_seconds (const GpufSubject *subject, const GpufSettings *settings)
{
  const GpufSubjectPixels *pixels = &subject->pixels[gpuf_settings_get_encoding (settings)];
  const gdouble            area   = (gdouble) subject->bounds.width * subject->bounds.height;
  static const guint32     unread;
  const GpufGuide          guide = { { GPUF_TYPE_U8, 3 }, { .pixels = (const guint8 *) &unread } };

  GpufJob job = { .settings = *settings,
                  .format   = pixels->format,
                  .width    = subject->width,
                  .height   = subject->height,
                  .region   = subject->bounds };

  if (area == 0.0)
    return 0.0;

  if (gpuf_settings_use_guide (settings))
    gpuf_settings_set_guide_pixels (&job.settings, &guide);

  return subject->n_pixels_in_all * (SLACK * gpuf_job_foresee (&job).seconds / area +
                                     SECONDS_PER_BYTE * gpuf_format_size (job.format));
}

/* No more digits than a guess deserves. */
static gdouble
round_off (gdouble number)
{
  const gdouble step = number < 10.0 ? 1.0 : number < 30.0 ? 5.0 : 10.0;

  return round (number / step) * step;
}

static gchar *
describe (gdouble seconds)
{
  if (seconds < WORTH_MENTIONING)
    return NULL;

  if (seconds < 95.0)
    return g_strdup_printf (_ ("This will take about %.0f seconds."), round_off (seconds));

  if (seconds < 95.0 * 60.0)
    return g_strdup_printf (_ ("This will take about %.0f minutes."), round_off (seconds / 60.0));

  return g_strdup_printf (_ ("This will take about %.0f hours."), round_off (seconds / 3600.0));
}

gchar *
gpuf_forecast (const GpufSubject *subject, const GpufSettings *settings, gboolean *should_hasten)
{
  const gdouble seconds = foresee_seconds (subject, settings);
  GpufSettings  faster  = *settings;

  *should_hasten = seconds >= WORTH_HASTENING && gpuf_settings_hasten (&faster) &&
                   seconds >= LEAST_GAIN * foresee_seconds (subject, &faster);

  return describe (seconds);
}
