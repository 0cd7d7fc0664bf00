/* Released runs keep their memory for a while, since a dragged slider brings job after job. */

#include "gpu/core/backend.h"

#define IDLE_TIME (5 * G_TIME_SPAN_SECOND)

static GMutex   mutex;
static GCond    never_signalled;
static GQueue   idle_runs = G_QUEUE_INIT; /* newest first */
static gboolean reaping;
static gint     guards_exit; /* atomic */

/* Frees under the lock, so that the memory is really gone when gpuf_release_memory() returns. */
static void
free_runs_idle_since (gint64 time)
{
  const GpufRun *oldest;

  while ((oldest = g_queue_peek_tail (&idle_runs)) && oldest->idle_since <= time)
    gpuf_run_free (g_queue_pop_tail (&idle_runs));
}

static gpointer
reap (G_GNUC_UNUSED gpointer data)
{
  const GpufRun *oldest;

  g_mutex_lock (&mutex);
  while ((oldest = g_queue_peek_tail (&idle_runs)))
    {
      g_cond_wait_until (&never_signalled, &mutex, oldest->idle_since + IDLE_TIME);
      free_runs_idle_since (g_get_monotonic_time () - IDLE_TIME);
    }
  reaping = FALSE;
  g_mutex_unlock (&mutex);

  return NULL;
}

GpufRun *
gpuf_run_acquire (GpufDevice device, GError **error)
{
  const GpufBackend *backend = device == GPUF_DEVICE_GPU ? &gpuf_cuda_backend : &gpuf_cpu_backend;
  GpufRun           *run     = NULL;

  /* The GPU may have been lost since its runs were released. */
  if (! backend->start (error))
    return NULL;

  /* After the driver's own handler, so as to run before it: the reaper must not call into a driver
   * that is shutting down.
   */
  if (device == GPUF_DEVICE_GPU && g_atomic_int_compare_and_exchange (&guards_exit, FALSE, TRUE))
    (void) atexit (gpuf_release_memory);

  g_mutex_lock (&mutex);
  for (const GList *link = idle_runs.head; link && ! run; link = link->next)
    if (((GpufRun *) link->data)->backend == backend)
      run = link->data;
  g_queue_remove (&idle_runs, run);
  g_mutex_unlock (&mutex);

  return run ? run : gpuf_run_new (backend, error);
}

void
gpuf_run_release (GpufRun *run)
{
  gpuf_run_watch (run, NULL, NULL, NULL);

  g_mutex_lock (&mutex);
  run->idle_since = g_get_monotonic_time ();
  g_queue_push_head (&idle_runs, run);

  if (! reaping)
    {
      g_autoptr (GThread) thread = g_thread_try_new ("gpuf-reaper", reap, NULL, NULL);

      reaping = thread != NULL;
      if (! reaping)
        free_runs_idle_since (G_MAXINT64);
    }
  g_mutex_unlock (&mutex);
}

void
gpuf_release_memory (void)
{
  g_mutex_lock (&mutex);
  free_runs_idle_since (G_MAXINT64);
  g_mutex_unlock (&mutex);
}
