#include "gpu/engine/choice.h"

#include <stdlib.h>

#include <glib/gi18n-lib.h>

#include "gpu/core/cpu.h"
#include "gpu/core/gpu.h"
#include "gpu/engine/job.h"

/* What `auto` expects of a GPU that it has not seen: a laptop's. */
#define GPU_START_NANOSECONDS    300e6
#define GPU_JOB_NANOSECONDS      0.1e6
#define GPU_NANOSECONDS_PER_BYTE 0.1
#define GPU_WORTH_IN_CORES       100.0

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

typedef struct
{
  gdouble on_cpu; /* nanoseconds */
  gdouble on_gpu; /* once it has started */
} Estimate;

static Estimate
estimate (const GpufJob *job)
{
  /* Reading and writing cost both devices the same, so the plan is measured as if in place. */
  static guint32 unread;
  g_autoptr (GpufRun) run = gpuf_run_acquire (GPUF_DEVICE_CPU, NULL);
  GpufJob        in_place = *job;
  const GpufPass first    = gpuf_job_get_pass (job);
  gdouble        pixels   = (gdouble) first.region.width * first.region.height;
  gdouble        on_cpu   = 0.0;

  in_place.source = (GpufSource){ .pixels = (const guint8 *) &unread };
  in_place.sink   = (GpufSink){ .pixels = (guint8 *) &unread };

  for (guint i = 0; i <= job->n_then; i++)
    {
      GpufPass pass;

      in_place.settings = *gpuf_job_get_step (job, i);
      pass              = gpuf_job_get_pass (&in_place);
      on_cpu += gpuf_tiler_measure (run, &in_place, &pass).nanoseconds;
    }

  pixels += first.reach == GPUF_REACH_WHOLE_LAYER ? (gdouble) job->width * job->height : pixels;

  return (Estimate){ on_cpu,
                     GPU_JOB_NANOSECONDS +
                         GPU_NANOSECONDS_PER_BYTE * pixels * gpuf_format_size (job->format) +
                         on_cpu * gpuf_cpu_get_threads () / GPU_WORTH_IN_CORES };
}

/* The nanoseconds that a started GPU should save, which may be negative. */
static gdouble
estimate_gain (const GpufJob *job)
{
  Estimate times;

  /* Writing the files takes far longer than computing them on either device. */
  if (job->settings.filter->writes_files)
    return -1.0;

  times = estimate (job);
  return times.on_cpu - times.on_gpu;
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
  gpuf_gpu_shut_down ();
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
  if (gpuf_gpu_is_present ())
    run_in_background (stop_gpu);
}

gboolean
gpuf_job_wants_gpu (const GpufJob *job, GpufDevice device)
{
  if (device != GPUF_DEVICE_AUTO)
    return device == GPUF_DEVICE_GPU;

  return estimate_gain (job) * (1.0 + job->n_to_come) >
         (gpuf_gpu_is_started () ? 0.0 : GPU_START_NANOSECONDS);
}

void
gpuf_count_time_lost_on_cpu (const GpufJob *job)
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

GpufForecast
gpuf_job_foresee (const GpufJob *job)
{
  GpufForecast forecast = { 0 };
  GpufDevice   device;
  Estimate     times;

  /* Running it will tell of any fault. */
  if (! gpuf_job_validate (job, NULL) ||
      ! gpuf_settings_resolve_device (&job->settings, &device, NULL))
    return forecast;

  forecast.uses_gpu = gpuf_job_wants_gpu (job, device);
  if (forecast.uses_gpu && gpuf_gpu_is_started ())
    forecast.uses_gpu = gpuf_gpu_start (NULL) != NULL;
  else if (forecast.uses_gpu)
    start_gpu_in_background ();

  if (job->settings.filter->writes_files)
    return forecast;

  times            = estimate (job);
  forecast.seconds = (forecast.uses_gpu ? times.on_gpu : times.on_cpu) / 1e9;

  return forecast;
}

guint
gpuf_get_n_threads (void)
{
  return (guint) gpuf_cpu_get_threads ();
}
