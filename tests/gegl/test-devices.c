/* How the operations use a GPU, here the stand-in driver's. Each case has a process of its own. */

#include "tests/driver/stand-in.h"
#include "tests/gegl/graph.h"

#define CUDA_ERROR_LAUNCH_FAILED 719

#define PATIENCE (120 * G_TIME_SPAN_SECOND)

static const GeglRectangle layer = { 0, 0, 70, 50 };

static void
run_in_subprocess (gconstpointer func)
{
  if (g_test_subprocess ())
    {
      ((GTestFunc) func) ();
      return;
    }

  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_passed ();
}

static gpointer
check_bilateral (G_GNUC_UNUSED gpointer data)
{
  const GpufSettings settings = stored_settings ("bilateral");
  g_auto (Graph) graph = graph_new (new_picture (&layer, babl_format ("R'G'B' u8")), &settings);

  graph_check (&graph, &settings, 40, 1);
  return NULL;
}

static void
test_small_work_starts_nothing (void)
{
  check_bilateral (NULL);
  g_assert_cmpuint (stand_in_get ()->n_calls, ==, 0);
}

static void
test_small_chunks_end_up_on_the_gpu (void)
{
  const gint64        deadline = g_get_monotonic_time () + PATIENCE;
  const GeglRectangle chunk    = { 0, 0, 128, 128 };
  const GpufSettings  settings = stored_settings ("bilateral");
  g_auto (Graph) graph = graph_new (new_picture (&chunk, babl_format ("R'G'B' u8")), &settings);

  stand_in_get ()->block_microseconds = 1;

  for (gint i = 0; tally.pixels_on_gpu == 0; i++)
    {
      g_assert_cmpint (g_get_monotonic_time (), <, deadline);
      gegl_node_set (graph.operation, "radius", 10 + i % 2, NULL);
      gegl_node_blit (graph.operation, 1.0, &chunk, NULL, NULL, 0, GEGL_BLIT_DEFAULT);
    }

  g_assert_cmpint (tally.pixels, >, tally.pixels_on_gpu);
  g_assert_cmpint (tally.messages, ==, 0);
}

static void
test_lost_card_falls_back (void)
{
  g_setenv ("GPU_FILTERS_DEVICE", "gpu", TRUE);
  check_bilateral (NULL);
  g_assert_cmpint (tally.pixels_on_gpu, ==, (gint64) layer.width * layer.height);

  stand_in_get ()->result           = CUDA_ERROR_LAUNCH_FAILED;
  stand_in_get ()->failing_function = "cuLaunchKernel";
  check_bilateral (NULL);
  g_assert_cmpint (tally.pixels_on_gpu, ==, (gint64) layer.width * layer.height);
  g_assert_cmpint (tally.messages, ==, 1);
}

static void
test_suspend_goes_unnoticed (void)
{
  g_setenv ("GPU_FILTERS_DEVICE", "gpu", TRUE);
  check_bilateral (NULL);
  stand_in_get ()->context_is_lost = TRUE;
  check_bilateral (NULL);

  g_assert_cmpint (tally.pixels_on_gpu, ==, tally.pixels);
  g_assert_cmpint (tally.messages, ==, 0);
}

static void
test_threads_then_idle (void)
{
  const gint64 deadline = g_get_monotonic_time () + PATIENCE;
  GThread     *threads[4];

  g_setenv ("GPU_FILTERS_DEVICE", "gpu", TRUE);
  g_setenv ("GPU_FILTERS_IDLE_SECONDS", "1", TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new (NULL, check_bilateral, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
  g_assert_cmpint (tally.pixels_on_gpu, ==, tally.pixels);

  while (g_atomic_int_get (&stand_in_get ()->n_contexts) > 0)
    {
      g_assert_cmpint (g_get_monotonic_time (), <, deadline);
      g_usleep (G_USEC_PER_SEC / 10);
    }
  g_assert_cmpint (stand_in_get ()->n_live, ==, 0);

  check_bilateral (NULL);
  g_assert_cmpint (tally.pixels_on_gpu, ==, tally.pixels);
}

int
main (int argc, char **argv)
{
  /* So that `auto` weighs the same on every machine. */
  g_setenv ("GPU_FILTERS_THREADS", "1", TRUE);
  g_unsetenv ("GPU_FILTERS_DEVICE");
  start_tests (&argc, &argv);

  g_test_add_data_func ("/gegl/small-work-starts-nothing", test_small_work_starts_nothing,
                        run_in_subprocess);
  g_test_add_data_func ("/gegl/small-chunks-end-up-on-the-gpu", test_small_chunks_end_up_on_the_gpu,
                        run_in_subprocess);
  g_test_add_data_func ("/gegl/lost-card-falls-back", test_lost_card_falls_back, run_in_subprocess);
  g_test_add_data_func ("/gegl/suspend-goes-unnoticed", test_suspend_goes_unnoticed,
                        run_in_subprocess);
  g_test_add_data_func ("/gegl/threads-then-idle", test_threads_then_idle, run_in_subprocess);

  return g_test_run ();
}
