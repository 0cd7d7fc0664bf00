/* When the engine lets go of the card, takes it again, and how it waits for it. The stand-in itself
 * checks that nothing is used after its context, and that nothing is left in one that is released.
 */

#include <stdlib.h>

#include "gpu/core/exit-guard.h"
#include "gpu/core/gpu.h"
#include "tests/driver/fixture.h"

#define CUDA_ERROR_LAUNCH_TIMEOUT 702
#define CUDA_ERROR_UNKNOWN        999

#define PATIENCE (120 * G_TIME_SPAN_SECOND)

#define WAIT_UNTIL(condition)                                                                      \
  for (const gint64 deadline = g_get_monotonic_time () + PATIENCE; ! (condition);                  \
       g_usleep (10000))                                                                           \
  g_assert_cmpint (g_get_monotonic_time (), <, deadline)

static StandIn *driver;

static void
run_in_subprocess (gconstpointer func)
{
  if (in_subprocess ())
    ((GTestFunc) func) ();
}

static void
be_impatient (void)
{
  g_setenv ("GPU_FILTERS_IDLE_SECONDS", "1", TRUE);
}

static gboolean
is_let_go (void)
{
  return g_atomic_int_get (&driver->n_contexts) == 0;
}

static gboolean
runs_on_gpu (const gchar *device)
{
  Fixture    fixture;
  GpufReport report;

  set_up (&fixture, device);
  fixture.job.one_of_many = TRUE;
  if (! gpuf_job_run (&fixture.job, &report, NULL))
    return FALSE;

  assert_like_cpu (&fixture, 1);
  return report.used_gpu;
}

static void
test_idle_card_is_let_go (void)
{
  be_impatient ();
  for (guint i = 1; i <= 2; i++)
    {
      g_assert_true (runs_on_gpu ("gpu"));
      g_assert_cmpuint (driver->n_contexts_made, ==, i);
      WAIT_UNTIL (is_let_go ());
      g_assert_false (gpuf_gpu_is_started ());
    }
}

static void
test_unused_card_is_let_go (void)
{
  be_impatient ();
  g_assert_nonnull (gpuf_gpu_start (NULL));
  WAIT_UNTIL (is_let_go ());
}

static void
test_busy_card_is_kept (void)
{
  g_assert_true (runs_on_gpu ("gpu"));
  gpuf_release_memory ();
  g_assert_true (runs_on_gpu ("gpu"));
  g_assert_cmpuint (driver->n_contexts_made, ==, 1);
}

static void
test_auto_wakes_the_card_again (void)
{
  for (guint i = 1; i <= 2; i++)
    {
      g_assert_false (runs_on_gpu ("auto"));
      WAIT_UNTIL (runs_on_gpu ("auto"));
      g_assert_cmpuint (driver->n_contexts_made, ==, i);

      /* The thread that started it may still have its run. */
      WAIT_UNTIL ((gpuf_release_memory (), gpuf_gpu_let_go (), is_let_go ()));
    }
}

static void
test_preview_keeps_the_card (void)
{
  GpufPreview *preview;
  Fixture      fixture;

  be_impatient ();
  set_up (&fixture, "gpu");
  preview = new_preview (&fixture);
  g_assert_true (expect_picture (preview, &fixture).used_gpu);

  gpuf_gpu_let_go ();
  g_usleep (2 * (gulong) gpuf_gpu_get_idle_time ());
  g_assert_true (expect_picture (preview, &fixture).used_gpu);
  g_assert_cmpuint (driver->n_contexts_made, ==, 1);

  gpuf_preview_free (preview);
  WAIT_UNTIL (is_let_go ());
}

static void
test_job_after_suspend (void)
{
  g_assert_true (runs_on_gpu ("gpu"));
  driver->context_is_lost = TRUE;
  g_assert_true (runs_on_gpu ("auto"));
  g_assert_cmpuint (driver->n_contexts_made, ==, 2);
}

/* The preview's layer lies in the lost context, which cannot be replaced under it. */
static void
test_preview_after_suspend (void)
{
  g_autoptr (GpufPreview) preview = NULL;
  Fixture fixture;

  set_up (&fixture, "gpu");
  preview = new_preview (&fixture);
  g_assert_true (expect_picture (preview, &fixture).used_gpu);

  driver->context_is_lost = TRUE;
  g_assert_false (runs_on_gpu ("auto"));
  g_assert_cmpuint (driver->n_contexts_made, ==, 1);

  g_assert_true (expect_picture (preview, &fixture).used_gpu);
  g_assert_cmpuint (driver->n_contexts_made, ==, 2);
}

static void
test_failed_start_is_tried_again (void)
{
  be_impatient ();
  driver->failing_function = "cuDevicePrimaryCtxRetain";
  driver->result           = CUDA_ERROR_UNKNOWN;
  g_assert_false (runs_on_gpu ("gpu"));

  driver->failing_function = NULL;
  WAIT_UNTIL (runs_on_gpu ("gpu"));
}

static void
test_preview_returns_after_a_pause (void)
{
  g_autoptr (GpufPreview) preview = NULL;
  Fixture fixture;

  g_setenv ("GPU_FILTERS_IDLE_SECONDS", "8", TRUE);
  set_up (&fixture, "auto");
  preview = new_preview (&fixture);

  driver->failing_function = "cuDevicePrimaryCtxRetain";
  driver->result           = CUDA_ERROR_UNKNOWN;
  g_assert_null (gpuf_gpu_start (NULL));
  g_assert_false (expect_picture (preview, &fixture).used_gpu);

  driver->failing_function = NULL;
  WAIT_UNTIL (gpuf_gpu_start (NULL));
  g_assert_true (expect_picture (preview, &fixture).used_gpu);

  /* Only a layer that lies on the card holds it. */
  gpuf_release_memory ();
  gpuf_gpu_let_go ();
  g_assert_false (is_let_go ());
}

/* Each try may freeze the screen for seconds. */
static void
test_failing_card_is_left_alone (void)
{
  g_assert_true (runs_on_gpu ("gpu"));
  driver->failing_function = "cuLaunchKernel";
  driver->result           = CUDA_ERROR_LAUNCH_TIMEOUT;

  for (gint i = 0; i < 5; i++)
    g_assert_false (runs_on_gpu ("gpu"));
  g_assert_cmpuint (driver->n_contexts_made, ==, 2);
  g_assert_true (is_let_go ());
}

static gint n_working; /* atomic */

static gpointer
work (G_GNUC_UNUSED gpointer data)
{
  for (gint i = 0; i < 10; i++)
    {
      g_assert_true (runs_on_gpu ("gpu"));
      g_usleep ((gulong) g_random_int_range (0, 100000));
    }

  g_atomic_int_add (&n_working, -1);
  return NULL;
}

static void
test_letting_go_harms_no_job (void)
{
  GThread *threads[3];

  n_working = G_N_ELEMENTS (threads);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new (NULL, work, NULL);

  while (g_atomic_int_get (&n_working) > 0)
    {
      gpuf_release_memory ();
      gpuf_gpu_let_go ();
      g_usleep (100);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
}

static void
test_only_long_waits_sleep (void)
{
  g_assert_true (runs_on_gpu ("gpu"));
  g_assert_cmpuint (driver->n_sleeps, ==, 0);

  driver->is_slow = TRUE;
  g_assert_true (runs_on_gpu ("gpu"));
  g_assert_cmpuint (driver->n_sleeps, >, 0);
  g_assert_cmpuint (driver->n_spins, ==, 0);
}

#ifndef G_OS_WIN32
static void
check_at_exit (void)
{
  g_assert_true (is_let_go ());
  g_assert_false (gpuf_exit_guard_enter ());
}

/* The check stands for the driver's own handler. */
static void
test_exit_waits_for_stop (void)
{
  g_assert_cmpint (atexit (check_at_exit), ==, 0);
  g_assert_true (runs_on_gpu ("gpu"));
  gpuf_gpu_stop ();
}
#endif

int
main (int argc, char **argv)
{
  driver = stand_in_get ();
  start_tests (&argc, &argv);

#define ADD(name, func) g_test_add_data_func ("/driver/" name, func, run_in_subprocess)
  ADD ("idle/let-go", test_idle_card_is_let_go);
  ADD ("idle/never-used", test_unused_card_is_let_go);
  ADD ("idle/busy", test_busy_card_is_kept);
  ADD ("idle/auto-wakes", test_auto_wakes_the_card_again);
  ADD ("idle/preview", test_preview_keeps_the_card);
  ADD ("idle/threads", test_letting_go_harms_no_job);
  ADD ("suspend/job", test_job_after_suspend);
  ADD ("suspend/preview", test_preview_after_suspend);
  ADD ("suspend/failed-start", test_failed_start_is_tried_again);
  ADD ("suspend/preview-returns", test_preview_returns_after_a_pause);
  ADD ("suspend/failing-card", test_failing_card_is_left_alone);
  ADD ("waiting", test_only_long_waits_sleep);
#ifndef G_OS_WIN32
  ADD ("exit", test_exit_waits_for_stop);
#endif

  return g_test_run ();
}
