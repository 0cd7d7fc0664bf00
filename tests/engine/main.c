/* The engine's tests. Pick some with -p, or skip them with -s:
 *   /host                   the oracles, the descriptors, and a missing driver
 *   /cpu, /gpu              the same tests on each backend
 *   /large/cpu, /large/gpu  those that take long or need gigabytes
 *
 * GPU_FILTERS_REQUIRE_GPU=1 makes a missing GPU a failure instead of a skip.
 * GPU_FILTERS_TEST_SHARE=2/12 takes the second twelfth of the backends' tests. test-random.c names
 * the variables that steer the random cases.
 */

#include "tests/engine/harness.h"

#define ADD_CASES(name) add_##name##_tests ();

/* One test asks for more memory than there is, and must be refused rather than stopped. */
const char *
__asan_default_options (void) /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
{
  return "allocator_may_return_null=1";
}

/* GLib's own -p and -s silently miss the tests nested below a path. */
static void
widen_path_options (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    if (g_str_equal (argv[i], "-p"))
      argv[i] = "--run-prefix";
    else if (g_str_equal (argv[i], "-s"))
      argv[i] = "--skip-prefix";
}

int
main (int argc, char **argv)
{
  widen_path_options (argc, argv);
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();

  add_oracle_tests ();
  add_descriptor_tests ();
  add_value_tests ();
  EACH_FILTER_WITH_CASES (ADD_CASES)
  add_float_window_tests ();
  add_geometry_tests ();
  add_random_tests ();
  add_job_tests ();
  add_letting_go_tests ();
  add_mix_tests ();
  add_preview_tests ();
  add_error_tests ();
  add_huge_tests ();

  return g_test_run ();
}
