/* Which card is used, for what, and what the owner of one that cannot be is told. */

#include "gpu/backends/cuda/cuda-card.h"
#include "gpu/backends/cuda/cuda-cures.h"
#include "gpu/core/run.h"
#include "gpu/include/gpuf-cards.h"
#include "tests/driver/fixture.h"

#define CUDA_ERROR_UNKNOWN 999

/* The CUDA that each driver supports. */
#define DRIVER_470 11040
#define DRIVER_535 12020
#define DRIVER_550 12040
#define DRIVER_570 12080
#define DRIVER_580 13000

#define TARGETS(...) ((const gint[]){ __VA_ARGS__, 0 })

/* The engine finds this one, like a released build's, before it looks at its own. */
const GpufCudaBuild gpuf_cuda_build = { 12090, TARGETS (61, 75, 86, 90, 120), TARGETS (80),
                                        (const GpufCudaModule[]){ { "bilateral", "" }, { 0 } } };

static const GpufCudaBuild with_cuda_13 = { 13000, TARGETS (75, 86), TARGETS (75, 86), NULL };
static const GpufCudaBuild for_pascal   = { 12040, TARGETS (61), TARGETS (61), NULL };

#define RELEASE (&gpuf_cuda_build)

typedef struct
{
  const gchar         *name;
  gint                 capability;
  const GpufCudaBuild *build;
  gint                 driver;
  gint                 target;
  gboolean             has_tensor_cores;
  const gchar         *refusal;
} Verdict;

static const Verdict verdicts[] = {
  { "NVIDIA GeForce GTX 1080 Ti", 61, RELEASE, DRIVER_535, 61, FALSE, NULL },
  { "NVIDIA GeForce GTX 1660 SUPER", 75, RELEASE, DRIVER_535, 75, FALSE, NULL },
  { "NVIDIA GeForce MX450", 75, RELEASE, DRIVER_535, 75, FALSE, NULL },
  { "NVIDIA T400", 75, RELEASE, DRIVER_535, 75, FALSE, NULL },
  { "Tesla T4", 75, RELEASE, DRIVER_535, 75, TRUE, NULL },
  { "NVIDIA GeForce RTX 2060", 75, RELEASE, DRIVER_535, 75, TRUE, NULL },
  { "NVIDIA GeForce RTX 3050", 86, RELEASE, DRIVER_550, 86, TRUE, NULL },
  { "NVIDIA GeForce RTX 4090", 89, RELEASE, DRIVER_535, 86, TRUE, NULL },
  { "NVIDIA GeForce RTX 5070", 120, RELEASE, DRIVER_570, 120, TRUE, NULL },
  { "NVIDIA H100", 90, RELEASE, DRIVER_535, 90, TRUE, NULL },
  { "NVIDIA A100", 80, RELEASE, DRIVER_580, 80, TRUE, NULL },
  { "A later card", 130, RELEASE, DRIVER_580, 80, TRUE, NULL },
  { "NVIDIA GeForce RTX 3050", 86, &for_pascal, DRIVER_550, 61, FALSE, NULL },

  { "NVIDIA A100", 80, RELEASE, DRIVER_550, .refusal = "*A100*driver for CUDA 12.9. Update*" },
  { "NVIDIA GeForce GTX 970", 52, RELEASE, DRIVER_550, .refusal = "*no code*GTX 970*5.2). Build*" },
  { "NVIDIA GeForce GTX 780", 35, RELEASE, DRIVER_470, .refusal = "*780 is too old*Use the CPU." },
  { "NVIDIA GeForce GTX 1060", 61, RELEASE, DRIVER_470, .refusal = "*too old*supports CUDA 12*" },
  { "NVIDIA GeForce GTX 1080 Ti", 61, &with_cuda_13, DRIVER_550,
    .refusal = "*CUDA 13*1080 Ti. Install one made with CUDA 12, or use the CPU." },
  { "NVIDIA GeForce RTX 3050", 86, &with_cuda_13, DRIVER_550,
    .refusal = "*driver cannot run. Install one made with CUDA 12,*" },
};

static void
assert_message (const GError *error, const gchar *pattern)
{
  g_assert_nonnull (error);
  if (! g_pattern_match_simple (pattern, error->message))
    g_assert_cmpstr (error->message, ==, pattern);
}

static void
test_verdicts (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (verdicts); i++)
    {
      const Verdict *verdict   = &verdicts[i];
      GpufCudaCard   card      = { .capability = verdict->capability };
      g_autoptr (GError) error = NULL;

      g_test_message ("%s", verdict->name);
      g_strlcpy (card.name, verdict->name, sizeof card.name);

      g_assert_cmpint (gpuf_cuda_card_find_target (&card, verdict->build, verdict->driver, &error),
                       ==, ! verdict->refusal);
      g_assert_cmpint (card.target, ==, verdict->target);
      g_assert_cmpint (gpuf_cuda_card_has_tensor_cores (&card), ==, verdict->has_tensor_cores);
      if (verdict->refusal)
        assert_message (error, verdict->refusal);
    }
}

typedef struct
{
  GpufCudaSystem system;
  CUresult       result; /* of cuInit; success stands for a library that is missing */
  const gchar   *message;
} Cure;

#define LINUX .has_kernel_driver = TRUE, .has_uvm = TRUE

static const Cure cures[] = {
  { { 0 }, CUDA_SUCCESS, "No NVIDIA driver*if you have an NVIDIA card*" },
  { { .is_flatpak = TRUE }, CUDA_SUCCESS, "No NVIDIA driver*if you have an NVIDIA card*" },
  { { .is_windows = TRUE }, CUDA_SUCCESS, "No NVIDIA driver*nvidia.com/drivers*" },
  { { LINUX }, CUDA_SUCCESS, "*libcuda1*" },
  { { LINUX, .is_flatpak = TRUE }, CUDA_SUCCESS, "*flatpak update*" },
  { { LINUX, .is_flatpak = TRUE }, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, "*flatpak update*" },
  { { LINUX }, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, "*updated*Restart the computer." },
  { { .has_kernel_driver = TRUE, .is_flatpak = TRUE },
    CUDA_ERROR_UNKNOWN,
    "*nvidia_uvm*nvidia-modprobe -u -c 0*" },
  { { LINUX, .is_flatpak = TRUE }, CUDA_ERROR_UNKNOWN, "*failed in cuInit*Restart GIMP*" },
  { { .is_windows = TRUE }, CUDA_ERROR_UNKNOWN, "*failed in cuInit*Restart GIMP*" },
  { { .is_windows = TRUE }, CUDA_ERROR_NO_DEVICE, "*no graphics card*Device Manager*" },
};

static void
test_cures (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cures); i++)
    {
      const Cure *cure = &cures[i];
      g_autoptr (GError) error =
          cure->result == CUDA_SUCCESS
              ? gpuf_cuda_explain_no_library (&cure->system)
              : gpuf_cuda_explain (&cure->system, cure->result, "cuInit", "");

      assert_message (error, cure->message);
    }
}

static const StandInCard gt_1030  = { "NVIDIA GeForce GT 1030", 61, 3, 96 };
static const StandInCard gtx_1650 = { "NVIDIA GeForce GTX 1650", 75, 14, 64 };
static const StandInCard rtx_3050 = { "NVIDIA GeForce RTX 3050", 86, 20, 100 };
static const StandInCard titan_v  = { "NVIDIA TITAN V", 70, 80, 96 };
static const StandInCard h100     = { "NVIDIA H100", 90, 132, 228 };

static void
test_strong_card_without_code_is_passed_over (void)
{
  StandIn *driver         = stand_in_get ();
  g_auto (GStrv) unusable = NULL;
  Fixture    fixture;
  GpufReport report;

  if (! in_subprocess ())
    return;

  driver->version  = DRIVER_535;
  driver->n_cards  = 3;
  driver->cards[0] = titan_v;
  driver->cards[1] = rtx_3050;
  driver->cards[2] = gtx_1650;

  set_up (&fixture, "gpu");
  g_assert_true (gpuf_job_run (&fixture.job, &report, NULL));
  g_assert_cmpstr (report.device, ==, rtx_3050.name);
  g_assert_cmpuint (driver->n_contexts_made, ==, 1);

  unusable = gpuf_gpu_explain_unusable_cards ();
  g_assert_cmpuint (g_strv_length (unusable), ==, 1);
  g_assert_true (g_pattern_match_simple ("*no code for the NVIDIA TITAN V*", unusable[0]));
}

static void
test_strong_card_that_fails_is_passed_over (gconstpointer function)
{
  StandIn   *driver = stand_in_get ();
  Fixture    fixture;
  GpufReport report;

  if (! in_subprocess ())
    return;

  driver->n_cards          = 2;
  driver->cards[0]         = rtx_3050;
  driver->cards[1]         = gtx_1650;
  driver->failing_card     = &driver->cards[0];
  driver->failing_function = function;
  driver->result           = CUDA_ERROR_UNKNOWN;

  set_up (&fixture, "gpu");
  g_assert_true (gpuf_job_run (&fixture.job, &report, NULL));
  g_assert_cmpstr (report.device, ==, gtx_1650.name);
}

static void
test_card_without_code_is_not_woken (void)
{
  StandIn *driver          = stand_in_get ();
  g_autoptr (GError) error = NULL;
  guint n_calls;

  if (! in_subprocess ())
    return;

  driver->n_cards  = 2;
  driver->cards[0] = titan_v;
  g_setenv ("GPU_FILTERS_DEVICE", "auto:titan", TRUE);

  g_assert_null (gpuf_gpu_start (&error));
  assert_message (error, "*no code for the NVIDIA TITAN V*");
  g_assert_true (gpuf_gpu_is_present ());
  g_assert_cmpuint (driver->n_contexts_made, ==, 0);

  n_calls = driver->n_calls;
  g_assert_null (gpuf_gpu_start (NULL));
  g_assert_cmpuint (driver->n_calls, ==, n_calls);
}

typedef struct
{
  const gchar       *name;
  const StandInCard *card;    /* NULL for the stand-in's own */
  const gchar       *setting; /* of GPU_FILTERS_TENSOR_CORES */
  gboolean           has_tensor_cores;
  gsize              blocks; /* on each multiprocessor */
} Powers;

static const Powers powers[] = {
  { "stand-in", NULL, NULL, FALSE, 4 },    { "pascal", &gt_1030, NULL, FALSE, 2 },
  { "turing", &gtx_1650, NULL, FALSE, 1 }, { "ampere", &rtx_3050, NULL, TRUE, 2 },
  { "hopper", &h100, NULL, TRUE, 4 },      { "forbidden", &h100, "0", FALSE, 4 },
};

static void
test_capabilities (gconstpointer data)
{
  const Powers *expected  = data;
  StandInCard  *card      = &stand_in_get ()->cards[0];
  g_autoptr (GpufRun) run = NULL;

  if (! in_subprocess ())
    return;

  if (expected->card)
    *card = *expected->card;
  if (expected->setting)
    g_setenv ("GPU_FILTERS_TENSOR_CORES", expected->setting, TRUE);

  run = gpuf_run_acquire (GPUF_DEVICE_GPU, NULL);
  g_assert_nonnull (run);
  g_assert_cmpint (gpuf_run_get_capabilities (run)->has_tensor_cores, ==,
                   expected->has_tensor_cores);
  g_assert_cmpuint (gpuf_run_get_capabilities (run)->resident_blocks, ==,
                    expected->blocks * (gsize) card->multiprocessors);
}

/* The job is all arithmetic, so a card with so many multiprocessors is worth so many cores. */
static void
test_auto_knows_the_rate (gconstpointer data)
{
  const StandInCard *card = data;
  Fixture            fixture;
  gdouble            on_cpu, cores;

  if (! in_subprocess ())
    return;

  stand_in_get ()->cards[0] = *card;
  g_assert_nonnull (gpuf_gpu_start (NULL));

  set_up (&fixture, "cpu");
  fixture.job.width = fixture.job.height = 4000;
  fixture.job.budget                     = 0;
  gpuf_settings_set (&fixture.job.settings, "radius", 200);
  on_cpu = gpuf_job_foresee (&fixture.job).seconds;

  gpuf_settings_set_choice (&fixture.job.settings, "device", "auto");
  cores = on_cpu / gpuf_job_foresee (&fixture.job).seconds;
  g_assert_cmpfloat_with_epsilon (cores / card->multiprocessors, 6.4, 0.3);
}

static gboolean
auto_takes_gpu (const gchar *filter, gint width, gint height, guint n_to_come)
{
  GpufJob job = {
    .format = { GPUF_TYPE_U8, 3 }, .width = width, .height = height, .n_to_come = n_to_come
  };

  gpuf_settings_init (&job.settings, gpuf_filter_find (filter));
  return gpuf_job_foresee (&job).uses_gpu;
}

/* Beside one core, a GTX 1650 is worth its bus for all but the lightest work. */
static void
test_auto_on_a_laptop (void)
{
  if (! in_subprocess ())
    return;

  g_setenv ("GPU_FILTERS_THREADS", "1", TRUE);
  stand_in_get ()->cards[0] = gtx_1650;

  /* Starting it would take longer than these do. */
  g_assert_false (auto_takes_gpu ("box-blur", 6000, 4000, 0));
  g_assert_false (auto_takes_gpu ("bilateral", 640, 480, 0));
  g_assert_cmpuint (stand_in_get ()->n_calls, ==, 0);

  g_assert_nonnull (gpuf_gpu_start (NULL));
  for (const GpufFilter *const *filter = gpuf_filters; *filter; filter++)
    g_assert_cmpint (auto_takes_gpu ((*filter)->name, 6000, 4000, 0), !=, (*filter)->writes_files);

  g_assert_false (auto_takes_gpu ("box-blur", 64, 64, 1000));
}

#ifdef G_OS_UNIX
/* The engine finds this one before GLib's, so that no verdict depends on the machine. */
guint
g_get_num_processors (void)
{
  return 8;
}

static void
test_auto_counts_the_bus (void)
{
  if (! in_subprocess ())
    return;

  g_unsetenv ("GPU_FILTERS_THREADS");
  stand_in_get ()->cards[0] = gtx_1650;
  g_assert_nonnull (gpuf_gpu_start (NULL));

  g_assert_false (auto_takes_gpu ("box-blur", 6000, 4000, 0));
  g_assert_false (auto_takes_gpu ("sobel", 6000, 4000, 0));
  g_assert_true (auto_takes_gpu ("bilateral", 6000, 4000, 0));
  g_assert_true (auto_takes_gpu ("denoise-photo", 6000, 4000, 0));
}
#endif

int
main (int argc, char **argv)
{
  start_tests (&argc, &argv);

  g_test_add_func ("/driver/cards/verdicts", test_verdicts);
  g_test_add_func ("/driver/cards/cures", test_cures);
  g_test_add_func ("/driver/cards/passed-over", test_strong_card_without_code_is_passed_over);
  g_test_add_data_func ("/driver/cards/mute", "cuDeviceGetName",
                        test_strong_card_that_fails_is_passed_over);
  g_test_add_data_func ("/driver/cards/refusing", "cuDevicePrimaryCtxRetain",
                        test_strong_card_that_fails_is_passed_over);
  g_test_add_func ("/driver/cards/not-woken", test_card_without_code_is_not_woken);
  g_test_add_func ("/driver/cards/auto-on-a-laptop", test_auto_on_a_laptop);
#ifdef G_OS_UNIX
  g_test_add_func ("/driver/cards/auto-counts-the-bus", test_auto_counts_the_bus);
#endif
  g_test_add_data_func ("/driver/cards/rate/weak", &gt_1030, test_auto_knows_the_rate);
  g_test_add_data_func ("/driver/cards/rate/strong", &h100, test_auto_knows_the_rate);

  for (gsize i = 0; i < G_N_ELEMENTS (powers); i++)
    {
      g_autofree gchar *path = g_strconcat ("/driver/cards/capabilities/", powers[i].name, NULL);

      g_test_add_data_func (path, &powers[i], test_capabilities);
    }

  return g_test_run ();
}
