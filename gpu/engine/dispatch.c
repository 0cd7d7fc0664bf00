/* Runs a job on its device, and falls back to the CPU. */

#include <glib/gi18n-lib.h>

#include "gpu/core/gpu.h"
#include "gpu/engine/chain.h"
#include "gpu/engine/choice.h"
#include "gpu/engine/job.h"

typedef struct
{
  const GpufJob *job;
  gdouble        shown;
} Progress;

/* Never goes back, even when the CPU starts over, and spares the caller tiny steps. */
static void
show_progress (gdouble fraction, gpointer data)
{
  Progress *progress = data;

  if (progress->job->progress && fraction >= progress->shown + 0.002 && fraction < 1.0)
    {
      progress->shown = fraction;
      progress->job->progress (fraction, progress->job->progress_data);
    }
}

static gboolean
run_on (GpufDevice device, const GpufJob *job, Progress *progress, GpufReport *report,
        GError **error)
{
  g_autoptr (GpufRun) run = gpuf_run_acquire (device, error);

  if (! run)
    return FALSE;

  gpuf_run_watch (run, job->cancellable, show_progress, progress);
  g_strlcpy (report->device, gpuf_run_get_device_name (run), sizeof report->device);
  report->used_gpu = device == GPUF_DEVICE_GPU;
  report->n_tiles  = job->n_then > 0 ? gpuf_chain_run (run, job, show_progress, progress, error)
                                     : gpuf_job_run_step (run, job, error);

  return report->n_tiles > 0;
}

/* A GPU that was lost while it waited, as in a suspend, is started again for this very job. */
static gboolean
run_on_gpu (const GpufJob *job, Progress *progress, GpufReport *report, GError **error)
{
  const gboolean was_started = gpuf_gpu_is_started ();
  g_autoptr (GError) failure = NULL;

  if (run_on (GPUF_DEVICE_GPU, job, progress, report, &failure))
    return TRUE;

  if (was_started && g_error_matches (failure, GPUF_ERROR, GPUF_ERROR_GPU) &&
      ! gpuf_gpu_is_started ())
    return run_on (GPUF_DEVICE_GPU, job, progress, report, error);

  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gboolean
run_with_fallback (const GpufJob *job, GpufDevice device, GpufReport *report, GError **error)
{
  g_autoptr (GError) failure = NULL;
  Progress     progress      = { job, 0.0 };
  const gchar *why_not       = device == GPUF_DEVICE_CPU
                                   ? _ ("The CPU was asked for.")
                                   : _ ("The CPU does this sooner than the GPU would.");

  if (gpuf_job_wants_gpu (job, device))
    {
      if (run_on_gpu (job, &progress, report, &failure))
        return TRUE;

      if (device == GPUF_DEVICE_GPU || ! gpuf_error_is_fault_of_gpu (failure))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }

      why_not            = failure->message;
      report->gpu_failed = gpuf_gpu_is_present () && failure->code != GPUF_ERROR_DECLINED;
    }
  else if (device == GPUF_DEVICE_AUTO && job->one_of_many && ! gpuf_gpu_is_started ())
    gpuf_count_time_lost_on_cpu (job);

  g_strlcpy (report->why_not_gpu, why_not, sizeof report->why_not_gpu);

  return run_on (GPUF_DEVICE_CPU, job, &progress, report, error);
}

gboolean
gpuf_job_run (const GpufJob *job, GpufReport *report, GError **error)
{
  const gint64 start = g_get_monotonic_time ();
  GpufReport   unwanted;
  GpufDevice   device;

  g_return_val_if_fail (job->settings.filter, FALSE);
  g_return_val_if_fail (job->source.pixels || job->source.read, FALSE);
  g_return_val_if_fail (job->sink.pixels || job->sink.write || job->settings.filter->writes_files,
                        FALSE);
  g_return_val_if_fail (job->n_then == 0 || gpuf_chain_is_allowed (job), FALSE);

  report  = report ? report : &unwanted;
  *report = (GpufReport){ 0 };

  if (! gpuf_job_validate (job, error) ||
      ! gpuf_settings_resolve_device (&job->settings, &device, error) ||
      g_cancellable_set_error_if_cancelled (job->cancellable, error) ||
      ! run_with_fallback (job, device, report, error))
    return FALSE;

  if (job->progress)
    job->progress (1.0, job->progress_data);
  report->seconds = (gdouble) (g_get_monotonic_time () - start) / G_TIME_SPAN_SECOND;

  return TRUE;
}
