/* gpu-filters apply: threads take the files in turn, and the main one reports in the same order. */

#include <stdlib.h>

#include <glib/gi18n-lib.h>

#include "cli/batch/deliver.h"
#include "cli/batch/progress.h"
#include "cli/batch/route.h"
#include "cli/cli.h"
#include "cli/output.h"
#include "cli/picture/buffers.h"
#include "cli/scratch.h"
#include "cli/signals.h"
#include "common/free-memory.h"

/* Enough for copies to overlap kernels. More would only fill a small card. */
#define JOBS_ON_THE_CARD 4

#define TICK_MS 100

typedef struct
{
  GpufWorkplace   place;
  GPtrArray      *tasks;
  gint            next;  /* atomic */
  gint           *ended; /* atomic, for each task */
  guint           n_reported;
  guint           n_failed;
  gdouble         total_weight;
  gdouble         reported_weight;
  GpufProgressBar bar;
} Batch;

static gpointer
work (gpointer data)
{
  Batch *batch = data;

  for (guint i; (i = (guint) g_atomic_int_add (&batch->next, 1)) < batch->tasks->len;)
    {
      GpufTask *task = g_ptr_array_index (batch->tasks, i);

      if (! task->error)
        gpuf_do_task (&batch->place, task, batch->tasks->len - 1 - i);

      g_atomic_int_set (&task->done, GPUF_ALL_DONE);
      g_atomic_int_set (&batch->ended[i], TRUE);
      g_main_context_wakeup (NULL);
    }

  return NULL;
}

static void
report (Batch *batch, GpufTask *task)
{
  const GPtrArray *notes = task->notes.texts;

  gpuf_progress_bar_hide (&batch->bar);
  batch->n_reported++;
  batch->n_failed += task->error != NULL;
  batch->reported_weight += task->weight;

  if (task->error)
    gpuf_complain ("%s: %s", task->input, task->error->message);
  else if (! batch->place.request->quiet)
    gpuf_say ("[%u/%u] %s (%s, %.1f s)", batch->n_reported, batch->tasks->len,
              (const gchar *) g_ptr_array_index (task->outputs, 0),
              task->device ? task->device : "-", task->seconds);

  for (guint i = 0; notes && ! task->error && i < notes->len; i++)
    gpuf_complain (_ ("%s: Note: %s"), task->input, (const gchar *) g_ptr_array_index (notes, i));

  gpuf_notes_clear (&task->notes);
}

static guint
count_begun (const Batch *batch)
{
  return MIN ((guint) g_atomic_int_get (&batch->next), batch->tasks->len);
}

static gboolean
show_progress (gpointer data)
{
  Batch  *batch   = data;
  gdouble weight  = batch->reported_weight;
  guint   n_ended = batch->n_reported;

  for (guint i = batch->n_reported; i < count_begun (batch); i++)
    {
      const GpufTask *task = g_ptr_array_index (batch->tasks, i);

      weight += task->weight * g_atomic_int_get (&task->done) / GPUF_ALL_DONE;
      n_ended += (guint) g_atomic_int_get (&batch->ended[i]);
    }

  gpuf_progress_bar_show (&batch->bar, weight / batch->total_weight, n_ended, batch->tasks->len);

  return G_SOURCE_CONTINUE;
}

/* A codec cannot be told to stop, so the process ends under its threads. Whatever they were writing
 * is in a scratch folder.
 */
static void G_GNUC_NORETURN
abandon (Batch *batch)
{
  const guint n_begun = count_begun (batch);

  g_atomic_int_set (&batch->next, (gint) batch->tasks->len);

  for (guint i = batch->n_reported; i < n_begun; i++)
    if (g_atomic_int_get (&batch->ended[i]))
      report (batch, g_ptr_array_index (batch->tasks, i));

  gpuf_server_abandon (batch->place.gimp);
  gpuf_scratch_abandon_all ();
  gpuf_progress_bar_hide (&batch->bar);
  gpuf_complain ("%s", _ ("Interrupted. The files written so far are whole."));
  _Exit (128 + gpuf_get_stop_signal ());
}

static void
follow (Batch *batch)
{
  const guint tick = g_timeout_add (TICK_MS, show_progress, batch);

  while (batch->n_reported < batch->tasks->len)
    if (gpuf_get_stop_signal ())
      abandon (batch);
    else if (g_atomic_int_get (&batch->ended[batch->n_reported]))
      {
        report (batch, g_ptr_array_index (batch->tasks, batch->n_reported));
        show_progress (batch);
        g_main_context_iteration (NULL, FALSE);
      }
    else
      g_main_context_iteration (NULL, TRUE);

  g_source_remove (tick);
  gpuf_progress_bar_hide (&batch->bar);
}

static void
join (gpointer thread)
{
  g_thread_join (thread);
}

/* The system may grant fewer threads than asked for. */
static gboolean
run_tasks (Batch *batch, GError **error)
{
  const GpufRequest *request    = batch->place.request;
  const guint        wanted     = request->jobs > 0 ? (guint) request->jobs : gpuf_get_n_threads ();
  g_autoptr (GPtrArray) threads = g_ptr_array_new_with_free_func (join);

  for (guint i = 0; i < batch->tasks->len; i++)
    batch->total_weight += ((const GpufTask *) g_ptr_array_index (batch->tasks, i))->weight;

  while (threads->len < MIN (wanted, batch->tasks->len))
    {
      GThread *thread =
          g_thread_try_new ("gpuf-batch", work, batch, threads->len == 0 ? error : NULL);

      if (! thread && threads->len == 0)
        return FALSE;
      if (! thread)
        break;
      g_ptr_array_add (threads, thread);
    }

  follow (batch);

  return batch->n_failed == 0 || gpuf_refuse (error, _ ("Files not filtered: %u of %u."),
                                              batch->n_failed, batch->tasks->len);
}

static gboolean
run_batch (const GpufRequest *request, GError **error)
{
  g_autoptr (GPtrArray) tasks = NULL;
  g_autoptr (GpufServer) gimp = gpuf_server_new (request->gimp);
  g_autofree gint *ended      = NULL;
  Batch            batch      = { .place = { request, gimp, gpuf_get_free_memory () } };
  guint            n_skipped;

  if (! gpuf_prepare_output_folder (request->output_dir, error))
    return FALSE;

  gpuf_gimp_share_temporary_folder (request->gimp);
  gpuf_scratch_sweep (g_get_tmp_dir ());
  tasks = gpuf_plan_tasks (request, &n_skipped);
  ended = g_new0 (gint, tasks->len);

  batch.tasks                 = tasks;
  batch.ended                 = ended;
  batch.place.memory.capacity = batch.place.free_memory / 4 * 3;
  batch.place.gpu.capacity    = JOBS_ON_THE_CARD;

  if (n_skipped > 0 && ! request->quiet)
    gpuf_say (_ ("Files passed over, as their results exist: %u."), n_skipped);

  gpuf_catch_stop_signals ();
  gpuf_progress_bar_init (&batch.bar, request->quiet);

  return run_tasks (&batch, error);
}

gint
gpuf_command_apply (const gchar *const *words)
{
  g_auto (GpufRequest) request = { 0 };
  g_autoptr (GError) error     = NULL;
  gint status                  = GPUF_EXIT_SUCCESS;

  /* CUDA starts and stops sooner without the queues that more streams would need. */
  g_setenv ("CUDA_DEVICE_MAX_CONNECTIONS", G_STRINGIFY (JOBS_ON_THE_CARD), FALSE);

  if (! gpuf_request_parse (&request, words, &error))
    status = GPUF_EXIT_USAGE;
  else if (request.wants_help && request.steps->len > 0)
    gpuf_print_filter (g_array_index (request.steps, GpufSettings, request.steps->len - 1).filter);
  else if (request.wants_help)
    gpuf_print_help ();
  else if (! run_batch (&request, &error))
    status = GPUF_EXIT_FAILURE;

  if (error)
    gpuf_complain ("%s", error->message);
  gpuf_buffers_release ();

  return status;
}
