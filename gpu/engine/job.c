#include "gpu/engine/job.h"

#include <glib/gi18n-lib.h>

#include "gpu/primitives/pixels/map.h"
#include "gpu/primitives/pixels/mix.h"

/* Far beyond GIMP's limit, and small enough that a row's bytes fit in an int. */
#define MAX_SIDE (1 << 24)

static void
apply_method (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  const GpufSettings settings = gpuf_settings_fit (data, tile->layer.width, tile->layer.height);

  settings.filter->method->apply (run, &settings, tile);
}

static void
apply_filter (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  const GpufFilter *filter = ((const GpufSettings *) data)->filter;

  if (filter->method->any_type)
    apply_method (run, tile, data);
  else
    gpuf_in_working_type (run, tile, filter->alpha != GPUF_ALPHA_OVER_WHITE, apply_method, data);
}

static void
apply_and_mix (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  gpuf_mixed (run, data, tile, apply_filter, data);
}

static GpufRect
get_region (const GpufJob *job)
{
  const GpufRect *region = &job->region;

  if (job->settings.filter->writes_files ||
      (region->x == 0 && region->y == 0 && region->width == 0 && region->height == 0))
    return (GpufRect){ 0, 0, job->width, job->height };

  return *region;
}

GpufPass
gpuf_job_get_pass (const GpufJob *job)
{
  return (GpufPass){
    .func        = apply_and_mix,
    .data        = &job->settings,
    .region      = get_region (job),
    .reach       = gpuf_settings_get_reach (&job->settings, job->width, job->height),
    .no_output   = job->settings.filter->writes_files,
    .progress_to = 1.0,
  };
}

const GpufSettings *
gpuf_job_get_step (const GpufJob *job, guint index)
{
  return index == 0 ? &job->settings : &job->then[index - 1];
}

static gboolean
validate_steps (const GpufJob *job, GError **error)
{
  for (guint i = 0; i <= job->n_then; i++)
    if (! gpuf_settings_validate (gpuf_job_get_step (job, i), error))
      return FALSE;

  return TRUE;
}

gboolean
gpuf_job_validate (const GpufJob *job, GError **error)
{
  const GpufRect region = get_region (job);

  if (job->width < 1 || job->height < 1 || job->width > MAX_SIDE || job->height > MAX_SIDE)
    g_set_error (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                 _ ("The layer is %d × %d pixels, but each side must be from 1 to %d."), job->width,
                 job->height, MAX_SIDE);
  else if (job->format.channels < 1 || job->format.channels > 4 ||
           (guint) job->format.type > GPUF_TYPE_U32)
    g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                         _ ("The pixel format is not supported. "
                            "Convert the image to RGB or grayscale."));
  else if (region.x < 0 || region.y < 0 || region.width < 1 || region.height < 1 ||
           region.width > job->width - region.x || region.height > job->height - region.y)
    g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                         _ ("The region to filter must lie inside the layer, and not be empty."));
  else
    return validate_steps (job, error);

  return FALSE;
}

GpufJob
gpuf_job_survey (const GpufJob *job, const GpufSource *source)
{
  GpufJob surveyed = *job;

  surveyed.settings = gpuf_settings_survey (
      &job->settings, &(GpufSurvey){ job->format, job->width, job->height, source });
  return surveyed;
}

guint
gpuf_job_run_step (GpufRun *run, const GpufJob *job, GError **error)
{
  const GpufMethod *method   = job->settings.filter->method;
  const GpufJob     surveyed = gpuf_job_survey (job, &job->source);
  const GpufPass    pass     = gpuf_job_get_pass (&surveyed);

  return (method->run_job ? method->run_job : gpuf_tiler_run) (run, &surveyed, &pass, error);
}

gboolean
gpuf_error_is_fault_of_gpu (const GError *error)
{
  return g_error_matches (error, GPUF_ERROR, GPUF_ERROR_NO_GPU) ||
         g_error_matches (error, GPUF_ERROR, GPUF_ERROR_GPU) ||
         g_error_matches (error, GPUF_ERROR, GPUF_ERROR_DECLINED);
}
