/* Released runs keep their memory for a while, since a dragged slider brings job after job. The GPU
 * is kept for longer, as it is slow to start, but not for good, as it keeps a laptop's card awake.
 */

#include "gpu/core/backend.h"
#include "gpu/core/exit-guard.h"
#include "gpu/core/gpu.h"

#define RUN_IDLE_TIME (5 * G_TIME_SPAN_SECOND)

#define GPU_IDLE_SECONDS      30
#define MOST_GPU_IDLE_SECONDS 1000000

static GMutex   mutex;
static GCond    deadline_is_sooner;
static GQueue   idle_runs = G_QUEUE_INIT; /* newest first */
static gboolean reaping;
static gint64   reaper_wakes_at;
static gint64   gpu_kept_until = G_MAXINT64; /* that, if there is nothing to let go of */

gint64
gpuf_gpu_get_idle_time (void)
{
  const gchar *setting = g_getenv ("GPU_FILTERS_IDLE_SECONDS");
  guint64      seconds = GPU_IDLE_SECONDS;

  if (setting)
    g_ascii_string_to_unsigned (setting, 10, 1, MOST_GPU_IDLE_SECONDS, &seconds, NULL);

  return (gint64) seconds * G_TIME_SPAN_SECOND;
}

/* Frees under the lock, so that the memory is really gone when gpuf_release_memory() returns. */
static void
free_runs_idle_since (gint64 time)
{
  const GpufRun *oldest;

  while ((oldest = g_queue_peek_tail (&idle_runs)) && oldest->idle_since <= time)
    gpuf_run_free (g_queue_pop_tail (&idle_runs));
}

static GpufRun *
take_idle_run (const GpufBackend *backend)
{
  GpufRun *run = NULL;

  for (const GList *link = idle_runs.head; link && ! run; link = link->next)
    if (((GpufRun *) link->data)->backend == backend)
      run = link->data;
  g_queue_remove (&idle_runs, run);

  return run;
}

/* Each holds the GPU. */
static void
free_idle_gpu_runs (void)
{
  GpufRun *run;

  while ((run = take_idle_run (&gpuf_cuda_backend)))
    gpuf_run_free (run);
}

static gint64
get_deadline (void)
{
  const GpufRun *oldest = g_queue_peek_tail (&idle_runs);

  return oldest ? MIN (oldest->idle_since + RUN_IDLE_TIME, gpu_kept_until) : gpu_kept_until;
}

static void
free_what_is_due (void)
{
  const gint64 now = g_get_monotonic_time ();

  free_runs_idle_since (now - RUN_IDLE_TIME);
  if (gpu_kept_until > now)
    return;

  /* If a job or a preview still holds it, that one's release sets a new time. */
  gpu_kept_until = G_MAXINT64;
  free_idle_gpu_runs ();

  /* This is slow, and jobs on the CPU need not wait for it. */
  g_mutex_unlock (&mutex);
  gpuf_gpu_let_go ();
  g_mutex_lock (&mutex);
}

static gpointer
reap (G_GNUC_UNUSED gpointer data)
{
  g_mutex_lock (&mutex);
  while ((reaper_wakes_at = get_deadline ()) < G_MAXINT64)
    {
      g_cond_wait_until (&deadline_is_sooner, &mutex, reaper_wakes_at);
      if (! gpuf_exit_guard_enter ())
        break;
      free_what_is_due ();
      gpuf_exit_guard_leave ();
    }
  reaping = FALSE;
  g_mutex_unlock (&mutex);

  return NULL;
}

static void
see_to_reaper (void)
{
  if (! reaping)
    {
      g_autoptr (GThread) thread = g_thread_try_new ("gpuf-reaper", reap, NULL, NULL);

      reaping = thread != NULL;
      if (! reaping)
        free_runs_idle_since (G_MAXINT64);
    }
  else if (get_deadline () < reaper_wakes_at)
    g_cond_signal (&deadline_is_sooner);
}

/* A lost GPU can start again only once all of its runs are gone. */
static void
note_use_of_gpu (void)
{
  gpu_kept_until = g_get_monotonic_time () + gpuf_gpu_get_idle_time ();
  if (gpuf_gpu_is_lost ())
    free_idle_gpu_runs ();
}

static const gchar *
hold_gpu (GError **error)
{
  if (gpuf_gpu_is_lost ())
    {
      g_mutex_lock (&mutex);
      free_idle_gpu_runs ();
      g_mutex_unlock (&mutex);
    }

  return gpuf_gpu_hold (error);
}

static void
unhold_gpu (void)
{
  g_mutex_lock (&mutex);
  gpuf_gpu_unhold ();
  note_use_of_gpu ();
  see_to_reaper ();
  g_mutex_unlock (&mutex);
}

const gchar *
gpuf_gpu_start (GError **error)
{
  const gchar *name = hold_gpu (error);

  if (name)
    unhold_gpu ();

  return name;
}

static GpufRun *
take_or_make_run (const GpufBackend *backend, GError **error)
{
  GpufRun *run;

  g_mutex_lock (&mutex);
  run = take_idle_run (backend);
  g_mutex_unlock (&mutex);

  return run ? run : gpuf_run_new (backend, error);
}

GpufRun *
gpuf_run_acquire (GpufDevice device, GError **error)
{
  GpufRun *run;

  if (device != GPUF_DEVICE_GPU)
    return take_or_make_run (&gpuf_cpu_backend, error);

  /* A run has its own hold. This one has the GPU let go of even if no run comes of it. */
  if (! hold_gpu (error))
    return NULL;
  run = take_or_make_run (&gpuf_cuda_backend, error);
  unhold_gpu ();

  return run;
}

void
gpuf_run_release (GpufRun *run)
{
  gpuf_run_watch (run, NULL, NULL, NULL);
  g_clear_error (&run->error);

  g_mutex_lock (&mutex);
  run->idle_since = g_get_monotonic_time ();
  g_queue_push_head (&idle_runs, run);
  if (run->backend == &gpuf_cuda_backend)
    note_use_of_gpu ();
  see_to_reaper ();
  g_mutex_unlock (&mutex);
}

void
gpuf_release_memory (void)
{
  g_mutex_lock (&mutex);
  free_runs_idle_since (G_MAXINT64);
  g_mutex_unlock (&mutex);
}
