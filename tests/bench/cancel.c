/* How long a job goes on after it is cancelled. On a GPU that is also its longest launch. */

#include "tests/bench/bench.h"

#define TARGET_SECONDS 0.25

/* Different moments fall in different steps. */
static const gdouble moments[] = { 0.02, 0.1, 0.4 };

typedef struct
{
  GCancellable *cancellable;
  gdouble       delay;
  gint64        cancelled_at;
  GAsyncQueue  *finished;
} Canceller;

static gpointer
cancel_later (gpointer data)
{
  Canceller *canceller = data;

  if (! g_async_queue_timeout_pop (canceller->finished,
                                   (guint64) (canceller->delay * G_USEC_PER_SEC)))
    {
      canceller->cancelled_at = g_get_monotonic_time ();
      g_cancellable_cancel (canceller->cancellable);
    }

  return NULL;
}

static void
discard (G_GNUC_UNUSED const GpufRect *rect, G_GNUC_UNUSED const guint8 *pixels,
         G_GNUC_UNUSED gsize stride, G_GNUC_UNUSED gpointer data)
{
}

/* 0 if the job was over first. */
static gdouble
time_cancel (GpufJob job, gdouble delay, GError **error)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GAsyncQueue) finished     = g_async_queue_new ();
  Canceller canceller                  = { cancellable, delay, 0, finished };
  GThread  *thread                     = g_thread_new ("cancel", cancel_later, &canceller);
  gint64    end;

  job.cancellable = cancellable;
  gpuf_job_run (&job, NULL, error);
  end = g_get_monotonic_time ();
  g_async_queue_push (finished, &canceller);
  g_thread_join (thread);

  if (g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_clear_error (error);

  return canceller.cancelled_at ? (gdouble) (end - canceller.cancelled_at) / G_USEC_PER_SEC : 0.0;
}

static void
make_dearest (GpufSettings *settings)
{
  for (guint i = 0; i < settings->filter->n_own_params; i++)
    {
      const GpufParam *param = &settings->filter->own_params[i];

      if (param->unit == GPUF_UNIT_PIXELS || param->type == GPUF_PARAM_INT)
        settings->values[i].number = param->maximum;
    }
}

static void
add_row (Bench *bench, BenchTable *table, const gchar *name)
{
  g_autoptr (GError) error = NULL;
  BenchCase subject;
  gdouble   longest = 0.0;

  if (bench_case_parse (&subject, name, &error) &&
      bench_load_picture (bench, &subject.shape, &error))
    {
      GpufJob job = {
        .settings = subject.settings,
        .format   = subject.shape.format,
        .width    = subject.shape.width,
        .height   = subject.shape.height,
        .source   = { .pixels = bench->picture->pixels, .stride = bench->picture->stride },
        .sink     = { .write = discard },
      };

      make_dearest (&job.settings);
      gpuf_settings_set (&job.settings, "device", bench->device);

      for (gsize i = 0; i < G_N_ELEMENTS (moments) && ! error; i++)
        {
          const gdouble seconds = time_cancel (job, moments[i], &error);

          longest = MAX (longest, seconds);
        }
    }

  bench->n_measured++;
  bench->n_failed += error != NULL;
  bench_table_add (table, name);
  bench_table_add_number (table, longest * 1e3, 1);
  bench_table_add (table, error ? error->message : longest <= TARGET_SECONDS ? "met" : "missed");
}

BenchTable *
bench_report_cancel (Bench *bench)
{
  static const gchar *const formats[] = { "u8:rgb", "float:rgba" };
  BenchTable               *table     = bench_table_new ("case\tms to stop\t<= 250");

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++)
    for (const GpufFilter *const *filter = gpuf_filters; *filter; filter++)
      {
        g_autofree gchar *name = g_strjoin (":", (*filter)->name, formats[f], NULL);

        if (! (*filter)->writes_files && bench_wants (bench, name))
          add_row (bench, table, name);
      }

  return table;
}
