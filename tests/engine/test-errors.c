/* Bad input gets an error that names the cause, and no pixel changes. */

#include <math.h>
#include <string.h>

#ifndef _WIN32
#include <sys/resource.h>
#endif

#include "gpu/core/survey.h"
#include "tests/engine/harness.h"
#include "tests/support/settings.h"

#define MISSING_DRIVER "/nonexistent/libcuda.so.1"

static void
check_bad_value (const Fixture *fixture, guint index, gdouble number)
{
  const GpufParam *param   = gpuf_filter_get_param (fixture->filter, index);
  g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, RGB_U8, 4, 3);
  g_autoptr (Layer) result = layer_new (RGB_U8, 4, 3);
  g_autoptr (GError) error = NULL;
  Run run = { .settings = fixture_defaults (fixture, fixture->filter), .source = source };

  run.settings.values[index].number = number;
  g_assert_false (gpuf_settings_validate (&run.settings, NULL));
  run_expecting_error (&run, GPUF_ERROR, GPUF_ERROR_INVALID, param->name);

  if (! g_str_equal (param->name, "device"))
    {
      g_assert_false (run_resident (&run, result, &error));
      g_assert_error (error, GPUF_ERROR, GPUF_ERROR_INVALID);
    }
}

static void
test_bad_values (const Fixture *fixture)
{
  for (guint i = 0; i < gpuf_filter_get_n_params (fixture->filter); i++)
    {
      const GpufParam *param = gpuf_filter_get_param (fixture->filter, i);
      const gdouble    step  = param->type == GPUF_PARAM_INT ? 1.0 : 1e-6;

      if (param->type == GPUF_PARAM_CHOICE)
        {
          check_bad_value (fixture, i, -1);
          check_bad_value (fixture, i, gpuf_param_get_n_choices (param));
        }
      else if (param->type == GPUF_PARAM_INT || param->type == GPUF_PARAM_DOUBLE)
        {
          check_bad_value (fixture, i, param->minimum - step);
          check_bad_value (fixture, i, param->maximum + step);
          check_bad_value (fixture, i, INFINITY);
          check_bad_value (fixture, i, NAN);
        }
    }

  g_assert_cmpuint (fixture_remove_files (fixture), ==, 0);
}

static void
test_bad_geometry (const Fixture *fixture)
{
  static const struct
  {
    gint     width;
    gint     height;
    gint     channels;
    GpufRect region;
  } shapes[] = {
    { 0, 8, 1, { 0 } },
    { 8, -1, 1, { 0 } },
    { 8, 8, 0, { 0 } },
    { 8, 8, 5, { 0 } },
    { 8, 8, 1, { -1, 0, 4, 4 } },
    { 8, 8, 1, { 0, -1, 4, 4 } },
    { 8, 8, 1, { 5, 0, 4, 4 } },
    { 8, 8, 1, { 0, 5, 4, 4 } },
    { 8, 8, 1, { 4, 4, -2, 2 } },
    { 8, 8, 1, { 2, 2, G_MAXINT, 2 } },
    { 8, 8, 1, { 2, G_MAXINT, 2, 2 } },
  };
  g_autoptr (Layer) source = layer_new_flat (RGBA_FLOAT, 8, 8, 0.5);
  g_autoptr (Layer) result = layer_new (RGBA_FLOAT, 8, 8);

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autoptr (GError) error = NULL;
      const GpufJob job        = {
               .settings = fixture_settings (fixture, "box-blur"),
               .format   = { GPUF_TYPE_U8, shapes[i].channels },
               .width    = shapes[i].width,
               .height   = shapes[i].height,
               .region   = shapes[i].region,
               .source   = { .pixels = source->image.pixels, .stride = source->image.stride },
               .sink     = { .pixels = layer_address (result, 0, 0), .stride = result->image.stride },
      };

      g_assert_false (gpuf_job_run (&job, NULL, &error));
      g_assert_error (error, GPUF_ERROR, GPUF_ERROR_INVALID);
    }

  g_assert_true (layer_is_untouched (result));
}

/* Should the engine find a way to begin, the test must fail rather than run for days. A survey is
 * no beginning.
 */
static void
cancel_on_read (const GpufRect *rect, guint8 *pixels, gsize stride, gpointer data)
{
  if (rect->width > GPUF_SURVEY_SIDE && rect->height > 1)
    g_cancellable_cancel (data);
  else
    for (gint y = 0; y < rect->height; y++)
      memset (pixels + y * stride, 0, (gsize) rect->width * gpuf_format_size (RGBA_FLOAT));
}

static void
cancel_on_write (const GpufRect *rect G_GNUC_UNUSED, const guint8 *pixels G_GNUC_UNUSED,
                 gsize stride G_GNUC_UNUSED, gpointer data)
{
  g_cancellable_cancel (data);
}

static void
assert_out_of_memory (const Fixture *fixture, const GError *error)
{
  if (fixture->device == GPUF_DEVICE_CPU || ! g_error_matches (error, GPUF_ERROR, GPUF_ERROR_GPU))
    g_assert_error (error, GPUF_ERROR, GPUF_ERROR_MEMORY);

  g_assert_true (error && strstr (error->message, "memory"));
}

static void
test_no_memory (const Fixture *fixture)
{
  const gint side          = 500000;
  g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, RGB_U8, 20, 10);

#ifdef G_OS_WIN32
  if (fixture->device == GPUF_DEVICE_CPU)
    {
      g_test_skip ("Wine grants these terabytes, and then fills the machine");
      return;
    }
#endif

  FOR_EACH_FILTER (filter)
  {
    g_autoptr (GCancellable) cancellable = g_cancellable_new ();
    g_autoptr (GError) error             = NULL;
    Run           small = { .settings = fixture_defaults (fixture, filter), .source = source };
    const GpufJob job   = {
        .settings    = small.settings,
        .format      = RGBA_FLOAT,
        .width       = side,
        .height      = side,
        .source      = { .read = cancel_on_read, .data = cancellable },
        .sink        = { .write = cancel_on_write, .data = cancellable },
        .cancellable = cancellable,
        .budget      = G_MAXSIZE,
    };

    g_assert_false (gpuf_job_run (&job, NULL, &error));
    assert_out_of_memory (fixture, error);
    g_assert_cmpuint (fixture_remove_files (fixture), ==, 0);

    g_clear_error (&error);
    g_assert_null (
        gpuf_resident_new (fixture->device, RGBA_FLOAT, side, side, &job.source, &error));
    assert_out_of_memory (fixture, error);

    layer_free (run_expecting_oracle (&small));
    fixture_remove_files (fixture);
  }
}

static void
check_without_driver (void)
{
  const Fixture fixture    = { .device = GPUF_DEVICE_GPU };
  g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, RGB_U8, 20, 10);
  g_autoptr (GError) error = NULL;
  Run run = { .settings = fixture_settings (&fixture, "box-blur"), .source = source };

  g_assert_null (gpuf_gpu_start (&error));
  g_assert_error (error, GPUF_ERROR, GPUF_ERROR_NO_GPU);
  if (! error)
    return;

  /* The cause is the driver, or a build without CUDA. */
  g_assert_true (strstr (error->message, "driver") || strstr (error->message, "CUDA"));
  run_expecting_error (&run, GPUF_ERROR, GPUF_ERROR_NO_GPU, error->message);

  gpuf_settings_set_choice (&run.settings, "device", "auto");
  layer_free (run_expecting_oracle (&run));
  g_assert_false (run.report.used_gpu);
  g_assert_false (run.report.gpu_failed);
  g_assert_cmpstr (run.report.why_not_gpu, !=, "");
}

/* Its bitmaps fit in the limit, but not what links them, which it needs last. */
static void
test_canny_refuses_at_once (void)
{
#ifdef G_OS_WIN32
  g_test_skip ("Windows has no limit on the address space");
#else
  const struct rlimit limit            = { (rlim_t) 6 << 30, (rlim_t) 6 << 30 };
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error             = NULL;
  const GpufJob job                    = {
                       .settings    = fixture_settings (&(Fixture){ .device = GPUF_DEVICE_CPU }, "canny"),
                       .format      = GREY_U8,
                       .width       = 100000,
                       .height      = 50000,
                       .source      = { .read = cancel_on_read, .data = cancellable },
                       .sink        = { .write = cancel_on_write, .data = cancellable },
                       .cancellable = cancellable,
  };

#ifdef __SANITIZE_ADDRESS__
  g_test_skip ("AddressSanitizer needs all of the address space");
  return;
#endif

  if (! g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
      g_test_trap_assert_passed ();
      return;
    }

  g_assert_cmpint (setrlimit (RLIMIT_AS, &limit), ==, 0);
  g_assert_false (gpuf_job_run (&job, NULL, &error));
  g_assert_error (error, GPUF_ERROR, GPUF_ERROR_MEMORY);
  g_assert_true (g_pattern_match_simple ("*needs 10.0*GB more*", error->message));
#endif
}

/* The driver is opened once in a process, so this needs a new one. */
static void
test_no_gpu (void)
{
  if (g_test_subprocess ())
    {
      g_setenv ("GPU_FILTERS_DRIVER", MISSING_DRIVER, TRUE);
      g_unsetenv ("GPU_FILTERS_DEVICE");
      check_without_driver ();
      return;
    }

  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
}

void
add_error_tests (void)
{
  add_filter_tests (WEIGHT_LIGHT, "bad-values", test_bad_values);
  add_backend_test (WEIGHT_LIGHT, "bad-geometry", test_bad_geometry);
  add_backend_test (WEIGHT_LIGHT, "no-memory", test_no_memory);
  g_test_add_func ("/host/canny-refuses-at-once", test_canny_refuses_at_once);
  g_test_add_func ("/host/no-gpu", test_no_gpu);
}
