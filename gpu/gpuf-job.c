/* Checks a job, chooses its device, and falls back to the CPU. */

#include <stdlib.h>

#include <glib/gi18n-lib.h>

#include "gpu/device/cpu.h"
#include "gpu/device/cuda.h"
#include "gpu/gpuf-method.h"
#include "gpu/primitives/map.h"

/* Far beyond GIMP's limit, and small enough that a row's bytes fit in an int. */
#define MAX_SIDE (1 << 24)

/* What `auto` expects of a GPU that it has not seen: a laptop's. */
#define GPU_START_NANOSECONDS    300e6
#define GPU_JOB_NANOSECONDS      0.1e6
#define GPU_NANOSECONDS_PER_BYTE 0.1
#define GPU_WORTH_IN_CORES       100.0

G_DEFINE_QUARK (gpuf_error, gpuf_error)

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
    .func        = apply_filter,
    .data        = &job->settings,
    .region      = get_region (job),
    .reach       = gpuf_settings_get_reach (&job->settings, job->width, job->height),
    .no_output   = job->settings.filter->writes_files,
    .progress_to = 1.0,
  };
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
    return gpuf_settings_validate (&job->settings, error);

  return FALSE;
}

gboolean
gpuf_settings_resolve_device (const GpufSettings *settings, GpufDevice *device, GError **error)
{
  const gchar      *meaning = g_getenv ("GPU_FILTERS_DEVICE");
  g_autofree gchar *nick    = NULL;
  gint              choice;

  *device = gpuf_settings_get_device (settings);
  if (*device != GPUF_DEVICE_AUTO || ! meaning || ! *meaning)
    return TRUE;

  /* What follows a colon names a card. */
  nick   = g_strndup (meaning, strcspn (meaning, ":"));
  choice = gpuf_param_find_choice (&gpuf_device_param, nick);
  if (choice < 0)
    {
      g_autofree gchar *shown = g_utf8_make_valid (meaning, -1);

      g_set_error (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                   _ ("GPU_FILTERS_DEVICE is “%s”. Set it to auto, gpu or cpu, and to "
                      "choose a card add its number or name, as in auto:1."),
                   shown);
      return FALSE;
    }

  *device = (GpufDevice) choice;
  return TRUE;
}

/* The nanoseconds that a started GPU should save, which may be negative. */
static gdouble
estimate_gain (const GpufJob *job)
{
  /* Reading and writing cost both devices the same, so the plan is measured as if in place. */
  static guint32 unread;
  g_autoptr (GpufRun) run = gpuf_run_acquire (GPUF_DEVICE_CPU, NULL);
  GpufJob        in_place = *job;
  const GpufPass pass     = gpuf_job_get_pass (job);
  gdouble        pixels   = (gdouble) pass.region.width * pass.region.height;
  gdouble        on_cpu, on_gpu;

  /* Writing the files takes far longer than computing them on either device. */
  if (job->settings.filter->writes_files)
    return -1.0;

  in_place.source = (GpufSource){ .pixels = (const guint8 *) &unread };
  in_place.sink   = (GpufSink){ .pixels = (guint8 *) &unread };
  on_cpu          = gpuf_tiler_measure (run, &in_place, &pass).nanoseconds;

  pixels += pass.reach == GPUF_REACH_WHOLE_LAYER ? (gdouble) job->width * job->height : pixels;
  on_gpu = GPU_JOB_NANOSECONDS +
           GPU_NANOSECONDS_PER_BYTE * pixels * gpuf_format_size (job->format) +
           on_cpu * gpuf_cpu_get_threads () / GPU_WORTH_IN_CORES;

  return on_cpu - on_gpu;
}

static gpointer
start_gpu (G_GNUC_UNUSED gpointer data)
{
  G_GNUC_UNUSED g_autoptr (GpufRun) run = gpuf_run_acquire (GPUF_DEVICE_GPU, NULL);

  return NULL;
}

static gpointer
stop_gpu (G_GNUC_UNUSED gpointer data)
{
  const gint64 start = g_get_monotonic_time ();

  gpuf_release_memory ();
  gpuf_cuda_stop ();
  g_debug ("trip: (letting go %d)", (gint) ((g_get_monotonic_time () - start) / 1000));

  return NULL;
}

static GMutex   background_mutex;
static GThread *background_thread;

/* The driver must not be unloaded under a thread that is still inside it. */
static void
wait_for_background (void)
{
  g_mutex_lock (&background_mutex);
  g_clear_pointer (&background_thread, g_thread_join);
  g_mutex_unlock (&background_mutex);
}

static void
run_in_background (GThreadFunc func)
{
  wait_for_background ();

  g_mutex_lock (&background_mutex);
  if (atexit (wait_for_background) == 0)
    background_thread = g_thread_try_new ("gpuf-driver", func, NULL, NULL);
  g_mutex_unlock (&background_mutex);
}

static void
start_gpu_in_background (void)
{
  static gint begun; /* atomic */

  if (g_atomic_int_compare_and_exchange (&begun, FALSE, TRUE))
    run_in_background (start_gpu);
}

void
gpuf_gpu_stop (void)
{
  if (gpuf_cuda_is_present ())
    run_in_background (stop_gpu);
}

static gboolean
wants_gpu (const GpufJob *job, GpufDevice device)
{
  if (device != GPUF_DEVICE_AUTO)
    return device == GPUF_DEVICE_GPU;

  return estimate_gain (job) > (gpuf_cuda_is_started () ? 0.0 : GPU_START_NANOSECONDS);
}

static void
count_time_lost_on_cpu (const GpufJob *job)
{
  static GMutex  mutex;
  static gdouble lost;
  const gdouble  gain = estimate_gain (job);
  gboolean       enough;

  g_mutex_lock (&mutex);
  lost += MAX (gain, 0.0);
  enough = lost > GPU_START_NANOSECONDS;
  g_mutex_unlock (&mutex);

  if (enough)
    start_gpu_in_background ();
}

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
  const GpufMethod *method = job->settings.filter->method;
  const GpufPass    pass   = gpuf_job_get_pass (job);
  g_autoptr (GpufRun) run  = gpuf_run_acquire (device, error);

  if (! run)
    return FALSE;

  gpuf_run_watch (run, job->cancellable, show_progress, progress);
  g_strlcpy (report->device, gpuf_run_get_device_name (run), sizeof report->device);
  report->used_gpu = device == GPUF_DEVICE_GPU;
  report->n_tiles  = (method->run_job ? method->run_job : gpuf_tiler_run) (run, job, &pass, error);

  return report->n_tiles > 0;
}

gboolean
gpuf_error_is_fault_of_gpu (const GError *error)
{
  return g_error_matches (error, GPUF_ERROR, GPUF_ERROR_NO_GPU) ||
         g_error_matches (error, GPUF_ERROR, GPUF_ERROR_GPU);
}

static gboolean
run_with_fallback (const GpufJob *job, GpufDevice device, GpufReport *report, GError **error)
{
  g_autoptr (GError) failure = NULL;
  Progress     progress      = { job, 0.0 };
  const gchar *why_not       = device == GPUF_DEVICE_CPU
                                   ? _ ("The CPU was asked for.")
                                   : _ ("The CPU does this sooner than the GPU would.");

  if (wants_gpu (job, device))
    {
      if (run_on (GPUF_DEVICE_GPU, job, &progress, report, &failure))
        return TRUE;

      if (device == GPUF_DEVICE_GPU || ! gpuf_error_is_fault_of_gpu (failure))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }

      why_not            = failure->message;
      report->gpu_failed = gpuf_cuda_is_present ();
    }
  else if (device == GPUF_DEVICE_AUTO && job->one_of_many && ! gpuf_cuda_is_started ())
    count_time_lost_on_cpu (job);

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
