/* What the engine does when the driver lets it down. A failure is remembered, so each case has
 * a process of its own.
 */

#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#include <stdlib.h>

#ifdef _WIN32
#include <process.h>
#else
#include <sys/wait.h>
#include <unistd.h>
#endif

#include "tests/driver/fixture.h"

#define NOT_REACHED      77
#define FAILURE_VARIABLE "GPUF_TEST_FAILURE"

#define CUDA_ERROR_OUT_OF_MEMORY     2
#define CUDA_ERROR_NO_DEVICE         100
#define CUDA_ERROR_NO_BINARY_FOR_GPU 209
#define CUDA_ERROR_LAUNCH_FAILED     719

#ifdef G_OS_WIN32
#define WHERE_TO_LOOK "Device Manager"
#else
#define WHERE_TO_LOOK "nvidia-smi"
#endif

typedef struct
{
  const gchar *name;
  const gchar *library;
  gint         version;
  const gchar *function;
  gint         result;
  gboolean     worth_telling;
  const gchar *message; /* the cause, then the cure */
} Refusal;

static const Refusal refusals[] = {
  { "no-driver", "/nonexistent/libcuda.so", 0, NULL, 0, FALSE, "No NVIDIA driver*Install it*" },
  { "no-card", NULL, 0, "cuInit", CUDA_ERROR_NO_DEVICE, FALSE,
    "*no graphics card*" WHERE_TO_LOOK "*" },
  { "old-driver", NULL, 9020, NULL, 0, TRUE, "*driver is too old*Install one*" },
  { "no-kernel", NULL, 0, "cuModuleLoadData", CUDA_ERROR_NO_BINARY_FOR_GPU, TRUE,
    "*refuses*kernels for the Stand-in GPU*Update the driver, or rebuild*" },
  { "no-memory", NULL, 0, "cuMemAlloc_v2", CUDA_ERROR_OUT_OF_MEMORY, TRUE,
    "*out of memory*Close other programs*" },
  { "failed-launch", NULL, 0, "cuLaunchKernel", CUDA_ERROR_LAUNCH_FAILED, TRUE,
    "*failed in cuLaunchKernel*Restart*" },
};

static void
test_refusal (gconstpointer data)
{
  const Refusal *refusal   = data;
  StandIn       *driver    = stand_in_get ();
  g_autoptr (GError) error = NULL;
  Fixture    fixture;
  GpufReport report;

  if (! in_subprocess ())
    return;

  if (refusal->library)
    g_setenv ("GPU_FILTERS_DRIVER", refusal->library, TRUE);
  if (refusal->version)
    driver->version = refusal->version;
  driver->failing_function = refusal->function;
  driver->result           = refusal->result;

  set_up (&fixture, "gpu");
  g_assert_false (gpuf_job_run (&fixture.job, NULL, &error));
  g_assert_true (g_pattern_match_simple (refusal->message, error->message));

  set_up (&fixture, "auto");
  g_assert_true (gpuf_job_run (&fixture.job, &report, NULL));
  g_assert_false (report.used_gpu);
  g_assert_cmpint (report.gpu_failed, ==, refusal->worth_telling);
  g_assert_cmpstr (report.why_not_gpu, ==, error->message);
  assert_like_cpu (&fixture, 0);
}

/* Returns whether the job reached the failing call. */
static gboolean
survive_failure (guint call, gint result)
{
  StandIn   *driver = stand_in_get ();
  Fixture    fixture;
  GpufReport report;
  gboolean   reached;

  driver->failing_call = call;
  driver->result       = result;
  driver->lasting      = result != CUDA_ERROR_OUT_OF_MEMORY;

  gpuf_gpu_start (NULL);
  set_up (&fixture, "auto");
  g_assert_true (gpuf_job_run (&fixture.job, &report, NULL));
  assert_like_cpu (&fixture, report.used_gpu ? 1 : 0);
  g_assert_true (report.used_gpu || report.why_not_gpu[0]);

  gpuf_release_memory ();
  g_assert_cmpint (driver->n_live, ==, 0);

  reached = driver->n_calls >= call;
  g_assert_true (reached || (report.used_gpu && report.n_tiles > 1));

  return reached;
}

/* Returns the exit status. GLib's subprocesses only pass or fail, and this needs a third answer. */
static gint
fail_in_child (guint call, gint result)
{
#ifdef G_OS_WIN32
  g_autofree gchar *failure = g_strdup_printf ("%u %d", call, result);

  g_setenv (FAILURE_VARIABLE, failure, TRUE);
  return (gint) _spawnl (_P_WAIT, __argv[0], "test-faults", NULL);
#else
  const pid_t child = fork ();
  gint        status;

  if (child == 0)
    _exit (survive_failure (call, result) ? 0 : NOT_REACHED);

  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  return WIFEXITED (status) ? WEXITSTATUS (status) : -1;
#endif
}

/* The child's side of that, where there is no fork(). */
static void
act_as_child (void)
{
  const gchar *failure = g_getenv (FAILURE_VARIABLE);
  gchar       *rest    = NULL;
  const guint  call    = failure ? (guint) g_ascii_strtoull (failure, &rest, 10) : 0;

  if (failure)
    _Exit (survive_failure (call, (gint) g_ascii_strtoll (rest, NULL, 10)) ? 0 : NOT_REACHED);
}

static void
test_each_call (gconstpointer data)
{
  const gint result  = *(const gint *) data;
  gboolean   reached = TRUE;
  guint      call    = 0;

  while (reached)
    {
      const gint status = fail_in_child (++call, result);

      if (status != 0 && status != NOT_REACHED)
        g_error ("The job did not survive a failure of call %u", call);
      reached = status == 0;
    }

  g_unsetenv (FAILURE_VARIABLE);
  g_assert_cmpuint (call, >, 50);
}

/* The card is far slower than it claims. Its time is counted in blocks, not by the clock. */
static void
test_watchdog (void)
{
  enum
  {
    SIDE = 512
  };
  static guint8 source[SIDE * SIDE], result[SIDE * SIDE];
  StandIn      *driver = stand_in_get ();
  Fixture       fixture;

  if (! in_subprocess ())
    return;

  set_up (&fixture, "gpu");
  fixture.job.width  = SIDE;
  fixture.job.height = SIDE;
  fixture.job.budget = 0;
  fixture.job.source = (GpufSource){ .pixels = source, .stride = SIDE };
  fixture.job.sink   = (GpufSink){ .pixels = result, .stride = SIDE };
  gpuf_settings_set (&fixture.job.settings, "radius", 200);

  driver->block_microseconds = 3000;
  g_assert_true (gpuf_job_run (&fixture.job, NULL, NULL));
  g_assert_cmpuint (driver->n_launches, >, 10);
  g_assert_cmpuint ((guint64) driver->most_blocks * driver->block_microseconds, <=, 50000);
}

static void
test_small_card (void)
{
  Fixture    fixture;
  GpufReport report;

  if (! in_subprocess ())
    return;

  stand_in_get ()->memory = 16000;
  set_up (&fixture, "gpu");
  fixture.job.budget = 0;

  g_assert_true (gpuf_job_run (&fixture.job, &report, NULL));
  g_assert_cmpuint (report.n_tiles, >, 1);
  assert_like_cpu (&fixture, 1);
}

/* The tiler measures only its largest tile. Here a row more is a patch more than fills the card. */
static void
test_smaller_tile_needs_no_more (gconstpointer filter_name)
{
  enum
  {
    SIDE    = 128,
    TALLEST = 16 * SIDE + 1
  };
  static guint16 source[TALLEST][SIDE], result[TALLEST][SIDE];
  StandIn       *driver = stand_in_get ();
  gsize          largest;

  GpufJob job = {
    .format = { GPUF_TYPE_U16, 1 },
    .width  = SIDE,
    .height = TALLEST,
    .source = { .pixels = (const guint8 *) source, .stride = sizeof *source },
    .sink   = { .pixels = (guint8 *) result, .stride = sizeof *result },
  };

  if (! in_subprocess ())
    return;

  driver->block_microseconds = 1;
  gpuf_settings_init (&job.settings, gpuf_filter_find (filter_name));
  gpuf_settings_set (&job.settings, "radius", 40);
  gpuf_settings_set_choice (&job.settings, "device", "gpu");

  g_assert_true (gpuf_job_run (&job, NULL, NULL));
  largest = driver->most_bytes;
  job.height--;
  g_assert_true (gpuf_job_run (&job, NULL, NULL));
  g_assert_cmpuint (driver->most_bytes, ==, largest);
}

typedef struct
{
  const gchar *setting;
  gint         card; /* -1 for none */
} Choice;

static const Choice choices[] = {
  { "gpu", 1 },     { "gpu:0", 0 },     { "gpu:2", 2 },  { "gpu:1000", 2 },
  { "gpu:gpu", 0 }, { "gpu:stand", 1 }, { "gpu:3", -1 }, { "gpu:4090", -1 },
};

static void
test_card_choice (gconstpointer data)
{
  const Choice *choice     = data;
  g_autoptr (GError) error = NULL;
  Fixture fixture;

  if (! in_subprocess ())
    return;

  stand_in_get ()->n_cards = 3;
  g_setenv ("GPU_FILTERS_DEVICE", choice->setting, TRUE);
  set_up (&fixture, "auto");

  g_assert_cmpint (gpuf_job_run (&fixture.job, NULL, &error), ==, choice->card >= 0);
  if (error)
    g_assert_true (g_pattern_match_simple ("*none such*0 (Stand-in GPU), 1 (*", error->message));
  else
    g_assert_cmpint (stand_in_get ()->opened_card, ==, choice->card);
}

static void
test_batch_starts_the_card (void)
{
  Fixture    fixture;
  GpufReport report;

  if (! in_subprocess ())
    return;

  set_up (&fixture, "auto");
  g_assert_false (gpuf_job_foresee (&fixture.job).uses_gpu);
  g_assert_cmpuint (stand_in_get ()->n_calls, ==, 0);

  fixture.job.n_to_come = 100000;
  g_assert_true (gpuf_job_foresee (&fixture.job).uses_gpu);
  g_assert_true (gpuf_job_run (&fixture.job, &report, NULL));
  g_assert_true (report.used_gpu);
}

static void
test_small_job_starts_nothing (void)
{
  Fixture    fixture;
  GpufReport report;

  if (! in_subprocess ())
    return;

  set_up (&fixture, "auto");
  g_assert_true (gpuf_job_run (&fixture.job, &report, NULL));
  g_assert_false (report.used_gpu || report.gpu_failed);
  g_assert_cmpuint (stand_in_get ()->n_calls, ==, 0);
}

static void
test_preview_moves_between_devices (void)
{
  StandIn *driver                 = stand_in_get ();
  g_autoptr (GpufPreview) preview = NULL;
  Fixture    fixture;
  GpufReport report;

  if (! in_subprocess ())
    return;

  set_up (&fixture, "auto");
  preview = new_preview (&fixture);
  g_assert_true (gpuf_preview_awaits_gpu (&fixture.job.settings));
  report = expect_picture (preview, &fixture);
  g_assert_cmpstr (report.why_not_gpu, ==, "The GPU is starting.");
  g_assert_cmpuint (driver->n_calls, ==, 0);

  g_assert_nonnull (gpuf_gpu_start (NULL));
  g_assert_false (gpuf_preview_awaits_gpu (&fixture.job.settings));
  g_assert_true (expect_picture (preview, &fixture).used_gpu);

  driver->failing_function = "cuLaunchKernel";
  driver->result           = CUDA_ERROR_LAUNCH_FAILED;
  driver->lasting          = TRUE;
  g_assert_false (expect_picture (preview, &fixture).used_gpu);

  /* The dialog then tries it again. */
  g_assert_true (gpuf_preview_awaits_gpu (&fixture.job.settings));
  g_assert_null (gpuf_gpu_start (NULL));
  g_assert_false (gpuf_preview_awaits_gpu (&fixture.job.settings));
  report = expect_picture (preview, &fixture);
  g_assert_false (report.used_gpu);
  g_assert_true (g_pattern_match_simple ("*failed in cuLaunchKernel*", report.why_not_gpu));
}

static void
test_preview_on_small_card (void)
{
  g_autoptr (GpufPreview) preview = NULL;
  Fixture fixture;

  if (! in_subprocess ())
    return;

  stand_in_get ()->memory = 16000;
  set_up (&fixture, "gpu");
  preview = new_preview (&fixture);
  g_assert_true (expect_picture (preview, &fixture).used_gpu);
}

static void
test_stop_gives_everything_back (void)
{
  Fixture fixture;

  if (! in_subprocess ())
    return;

  set_up (&fixture, "gpu");
  g_assert_true (gpuf_job_run (&fixture.job, NULL, NULL));
  g_assert_cmpint (stand_in_get ()->n_live, >, 0);

  gpuf_gpu_stop ();
  while (gpuf_gpu_start (NULL))
    g_thread_yield ();
  g_assert_cmpint (stand_in_get ()->n_live, ==, 0);
}

int
main (int argc, char **argv)
{
  static const gint lost = CUDA_ERROR_LAUNCH_FAILED, full = CUDA_ERROR_OUT_OF_MEMORY;

  start_tests (&argc, &argv);
  act_as_child ();

  for (gsize i = 0; i < G_N_ELEMENTS (refusals); i++)
    {
      g_autofree gchar *path = g_strconcat ("/driver/refusal/", refusals[i].name, NULL);

      g_test_add_data_func (path, &refusals[i], test_refusal);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (choices); i++)
    {
      g_autofree gchar *path = g_strconcat ("/driver/card/", choices[i].setting, NULL);

      g_test_add_data_func (path, &choices[i], test_card_choice);
    }
  g_test_add_data_func ("/driver/each-call/card-lost", &lost, test_each_call);
  g_test_add_data_func ("/driver/each-call/no-memory", &full, test_each_call);
  g_test_add_func ("/driver/watchdog", test_watchdog);
  g_test_add_func ("/driver/stop-gives-everything-back", test_stop_gives_everything_back);
  g_test_add_func ("/driver/small-card", test_small_card);
  g_test_add_data_func ("/driver/smaller-tile/median", "median", test_smaller_tile_needs_no_more);
  g_test_add_data_func ("/driver/smaller-tile/surface-blur", "surface-blur",
                        test_smaller_tile_needs_no_more);
  g_test_add_func ("/driver/batch-starts-the-card", test_batch_starts_the_card);
  g_test_add_func ("/driver/small-job-starts-nothing", test_small_job_starts_nothing);
  g_test_add_func ("/driver/preview/moves-between-devices", test_preview_moves_between_devices);
  g_test_add_func ("/driver/preview/small-card", test_preview_on_small_card);

  return g_test_run ();
}
