#include "gpu/engine/choice.h"

#include <glib/gi18n-lib.h>

#include "gpu/core/cpu.h"
#include "gpu/core/exit-guard.h"
#include "gpu/core/gpu.h"
#include "gpu/engine/job.h"

/* What `auto` expects of any GPU. */
#define GPU_START_NANOSECONDS    300e6
#define GPU_JOB_NANOSECONDS      0.1e6
#define GPU_NANOSECONDS_PER_BYTE 0.1

/* In the units of gpuf_gpu_get_rate(). Until it has seen the card, `auto` expects a laptop's. */
#define CORE_RATE   15.0
#define LAPTOP_RATE 1500.0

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

/* The CPU's memory takes a search for the tiles' size, so it is found only if it is asked for. */
static Estimate
estimate (const GpufJob *job, gsize *memory)
{
  /* Reading and writing cost both devices the same, so the plan is measured as if in place. */
  static guint32 unread;
  g_autoptr (GpufRun) run = gpuf_run_acquire (GPUF_DEVICE_CPU, NULL);
  GpufJob        in_place = *job;
  const GpufPass first    = gpuf_job_get_pass (job);
  gdouble        pixels   = (gdouble) first.region.width * first.region.height;
  gdouble        on_cpu   = 0.0;
  const gdouble  rate     = gpuf_gpu_get_rate ();

  in_place.source = (GpufSource){ .pixels = (const guint8 *) &unread };
  in_place.sink   = (GpufSink){ .pixels = (guint8 *) &unread };

  for (guint i = 0; i <= job->n_then; i++)
    {
      GpufPass pass;

      in_place.settings = *gpuf_job_get_step (job, i);
      in_place          = gpuf_job_survey (&in_place, NULL);
      pass              = gpuf_job_get_pass (&in_place);
      on_cpu += gpuf_tiler_measure (run, &in_place, &pass).nanoseconds;
      if (memory)
        {
          const gsize bytes = gpuf_tiler_get_memory (run, &in_place, &pass);

          *memory = MAX (*memory, MIN (bytes, GPUF_DEFAULT_BUDGET));
        }
    }

  pixels += first.reach == GPUF_REACH_WHOLE_LAYER ? (gdouble) job->width * job->height : pixels;

  return (Estimate){
    on_cpu,
    GPU_JOB_NANOSECONDS + GPU_NANOSECONDS_PER_BYTE * pixels * gpuf_format_size (job->format) +
        on_cpu * gpuf_cpu_get_threads () * CORE_RATE / (rate > 0.0 ? rate : LAPTOP_RATE),
  };
}

/* The nanoseconds that a started GPU should save, which may be negative. */
static gdouble
estimate_gain (const GpufJob *job)
{
  Estimate times;

  /* Writing the files takes far longer than computing them on either device. */
  if (job->settings.filter->writes_files)
    return -1.0;

  times = estimate (job, NULL);
  return times.on_cpu - times.on_gpu;
}

static gint is_starting; /* atomic */

static gpointer
start_gpu (G_GNUC_UNUSED gpointer data)
{
  GpufRun *run = gpuf_run_acquire (GPUF_DEVICE_GPU, NULL);

  g_clear_pointer (&run, gpuf_run_release);
  g_atomic_int_set (&is_starting, FALSE);
  gpuf_exit_guard_leave ();

  return NULL;
}

static gpointer
stop_gpu (G_GNUC_UNUSED gpointer data)
{
  const gint64 start = g_get_monotonic_time ();

  gpuf_release_memory ();
  gpuf_gpu_shut_down ();
  g_debug ("trip: (letting go %d)", (gint) ((g_get_monotonic_time () - start) / 1000));
  gpuf_exit_guard_leave ();

  return NULL;
}

/* The function must leave the exit guard. */
static gboolean
run_in_background (GThreadFunc func)
{
  g_autoptr (GThread) thread = NULL;

  if (! gpuf_exit_guard_enter ())
    return FALSE;

  thread = g_thread_try_new ("gpuf-driver", func, NULL, NULL);
  if (! thread)
    gpuf_exit_guard_leave ();

  return thread != NULL;
}

static void
start_gpu_in_background (void)
{
  if (g_atomic_int_compare_and_exchange (&is_starting, FALSE, TRUE) &&
      ! run_in_background (start_gpu))
    g_atomic_int_set (&is_starting, FALSE);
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
  if (enough)
    lost = 0.0;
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

  times            = estimate (job, &forecast.memory);
  forecast.seconds = (forecast.uses_gpu ? times.on_gpu : times.on_cpu) / 1e9;

  return forecast;
}

guint
gpuf_get_n_threads (void)
{
  return (guint) gpuf_cpu_get_threads ();
}
