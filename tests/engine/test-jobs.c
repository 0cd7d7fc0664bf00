/* Cancelling, and jobs on several threads. Every run checks its own progress. */

#include "tests/engine/harness.h"

#define N_THREADS 4

typedef struct
{
  const Fixture *fixture;
  guint          index;
  GError        *error;
} Worker;

static void
test_cancel_before_start (const Fixture *fixture)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (Layer) source             = content_new_layer (COLORS_NOISE, RGB_U8, 40, 30);
  g_autoptr (Layer) result             = layer_new (RGB_U8, 40, 30);

  g_cancellable_cancel (cancellable);

  FOR_EACH_FILTER (filter)
  {
    g_autoptr (GError) error = NULL;
    Run run                  = { .settings    = fixture_defaults (fixture, filter),
                                 .source      = source,
                                 .cancellable = cancellable };

    run_expecting_error (&run, G_IO_ERROR, G_IO_ERROR_CANCELLED, "");

    g_assert_false (run_resident (&run, result, &error));
    g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  }

  g_assert_cmpuint (fixture_remove_files (fixture), ==, 0);
}

static void
test_cancel_midway (const Fixture *fixture)
{
  static const gsize budgets[] = { 0, TINY_BUDGET };
  const gboolean     is_large  = fixture->weight == WEIGHT_LARGE;
  const gint         side      = is_large ? 2500 : 280;
  g_autoptr (Layer) source     = content_new_layer (COLORS_PHOTO, GREY_U8, side, side);
  g_autoptr (Layer) result     = layer_new (GREY_U8, side, side);
  Run run = { .settings = fixture_defaults (fixture, fixture->filter), .source = source };

  settings_set_if_present (&run.settings, "radius", 1);
  settings_set_if_present (&run.settings, "search-radius", 1);

  for (gsize i = 0; i < G_N_ELEMENTS (budgets); i++)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      g_autoptr (GError) error             = NULL;
      Run doomed                           = run;

      doomed.budget             = budgets[i];
      doomed.cancellable        = cancellable;
      doomed.cancel_on_progress = TRUE;

      /* A small job in one piece may be over before it has any progress to report. */
      if (run_job (&doomed, result, &error) && ! is_large && budgets[i] == 0 &&
          ! g_cancellable_is_cancelled (cancellable))
        {
          fixture_remove_files (fixture);
          continue;
        }

      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
      g_assert_cmpuint (fixture_remove_files (fixture), ==, 0);
    }

  /* Nothing of the cancelled jobs lingers. */
  layer_free (run_expecting_oracle (&run));
}

static gpointer
work (gpointer data)
{
  Worker *worker           = data;
  g_autoptr (Layer) source = content_new_layer (COLORS_PHOTO, nth_format (3 * worker->index),
                                                60 + 9 * (gint) worker->index, 35);

  for (guint round = 0; round < 3; round++)
    FOR_EACH_FILTER (filter)
    {
      Run run = { .settings = fixture_defaults (worker->fixture, filter), .source = source };
      g_autoptr (Layer) result = run_new_result (&run);
      const gboolean resident  = round == 1 && ! filter->writes_files;

      settings_set_if_present (&run.settings, "radius", 1 + worker->index);
      run.read_by_callback = run.write_by_callback = round == 2;

      /* Each worker has two of the fixture's paths to itself. */
      for (guint i = 0, n_files = 0; i < filter->n_own_params; i++)
        if (filter->own_params[i].type == GPUF_PARAM_FILE)
          run.settings.values[i].path = worker->fixture->paths[2 * worker->index + n_files++];

      if (! (resident ? run_resident (&run, result, &worker->error)
                      : run_job (&run, result, &worker->error)) ||
          ! run_judge (&run, result, &worker->error))
        {
          g_prefix_error (&worker->error, "%s, round %u: ", filter->name, round);
          return NULL;
        }

      if (worker->index == 0)
        gpuf_release_memory ();
    }

  return NULL;
}

static void
test_threads (const Fixture *fixture)
{
  Worker   workers[N_THREADS];
  GThread *threads[N_THREADS];

  for (guint i = 0; i < N_THREADS; i++)
    {
      workers[i] = (Worker){ fixture, i, NULL };
      threads[i] = g_thread_new ("worker", work, &workers[i]);
    }

  for (guint i = 0; i < N_THREADS; i++)
    {
      g_thread_join (threads[i]);
      g_assert_no_error (workers[i].error);
      g_clear_error (&workers[i].error);
    }
}

/* A chain gives the very pixels of its steps run apart, whole on the device or in tiles. */
static void
test_chain (const Fixture *fixture)
{
  const GpufSettings steps[] = { fixture_settings (fixture, "box-blur radius=2 border=wrap"),
                                 fixture_settings (fixture, "unsharp-mask sigma=1 amount=3"),
                                 fixture_settings (fixture, "median radius=1 border=mirror"),
                                 fixture_settings (fixture, "canny") };

  for (guint i = 0; i < N_FORMATS; i += 3)
    {
      g_autoptr (Layer) source = content_new_layer (COLORS_PHOTO, nth_format (i), 71, 45);
      g_autoptr (Layer) apart =
          run_expecting_success (&(Run){ .settings = steps[0], .source = source });

      for (guint n_then = 1; n_then < G_N_ELEMENTS (steps); n_then++)
        {
          g_autoptr (Layer) last = apart;

          apart = run_expecting_success (&(Run){ .settings = steps[n_then], .source = last });

          for (gsize budget = 0; budget <= TINY_BUDGET; budget++)
            {
              Run run = { .settings = steps[0],
                          .then     = steps + 1,
                          .n_then   = n_then,
                          .source   = source,
                          .budget   = budget };

              run_expecting_same (&run, apart);
              g_assert_true (budget > 0 || run.report.n_tiles == 1);
            }
        }
    }
}

void
add_job_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "cancel-before-start", test_cancel_before_start);
  add_filter_tests (WEIGHT_LIGHT, "cancel-midway", test_cancel_midway);
  add_filter_tests (WEIGHT_LARGE, "cancel-midway", test_cancel_midway);
  add_backend_test (WEIGHT_LIGHT, "chain", test_chain);
  add_backend_test (WEIGHT_LIGHT, "threads", test_threads);
}
