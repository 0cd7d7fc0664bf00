/* The judge on trial: it accepts its own rounded results, and each rule rejects a breach. */

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "tests/engine/harness.h"

#define WIDTH  40
#define HEIGHT 30

typedef struct
{
  Layer        *source;
  OracleResult *expected;
  Layer        *result; /* starts right */
} Trial;

static void
trial_clear (Trial *trial)
{
  oracle_result_free (trial->expected);
  layer_free (trial->source);
  layer_free (trial->result);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trial, trial_clear)

static gboolean
passes (const Trial *trial)
{
  return oracle_check (trial->expected, trial->result->image.pixels, trial->result->image.stride,
                       NULL);
}

/* Takes the source. */
static Trial
trial_start (Layer *source, const gchar *command)
{
  const OracleImage *image = &source->image;
  g_auto (GStrv) words     = g_strsplit (command, " ", -1);
  Trial          trial     = { source,
                               oracle_run (words[0], (const gchar *const *) words + 1, image, NULL, NULL),
                               layer_new (image->format, image->width, image->height) };
  const gdouble *value     = trial.expected->values;

  for (gint y = 0; y < image->height; y++)
    for (gint x = 0; x < image->width; x++)
      for (gint c = 0; c < image->format.channels; c++)
        layer_set (trial.result, x, y, c, *value++);

  g_assert_true (passes (&trial));
  return trial;
}

static Layer *
new_photo (GpufType type, gint channels)
{
  return content_new_layer (COLORS_PHOTO, (GpufFormat){ type, channels }, WIDTH, HEIGHT);
}

static gboolean
passes_with_error (Trial *trial, gint x, gint y, gint channel, gdouble amount)
{
  const gdouble right = layer_get (trial->result, x, y, channel);
  gboolean      passed;

  layer_set (trial->result, x, y, channel, right + amount);
  passed = passes (trial);
  layer_set (trial->result, x, y, channel, right);

  return passed;
}

static void
test_tolerances (void)
{
  static const struct
  {
    const gchar *command;
    GpufType     type;
    gint         channels;
    gint         channel;
    gdouble      allowed;
    gdouble      refused;
  } cases[] = {
    { "bilateral", GPUF_TYPE_U8, 3, 2, 1, 2 },
    { "bilateral", GPUF_TYPE_U16, 1, 0, -6, -7 },
    { "bilateral", GPUF_TYPE_U32, 1, 0, 429000, 430000 },
    { "bilateral", GPUF_TYPE_FLOAT, 3, 1, 0.9e-4, 1.1e-4 },
    { "bilateral", GPUF_TYPE_FLOAT, 1, 0, 0, NAN },
    { "bilateral", GPUF_TYPE_FLOAT, 1, 0, 0, INFINITY },
    { "bilateral", GPUF_TYPE_HALF, 1, 0, 0, 0.002 },
    { "bilateral", GPUF_TYPE_FLOAT, 4, 3, 0, 1e-6 },
    { "box-blur", GPUF_TYPE_U8, 4, 0, 0, 1 },
    { "box-blur", GPUF_TYPE_U16, 2, 1, 0, 1 },
    { "sobel gain=10", GPUF_TYPE_FLOAT, 1, 0, 0.9e-3, 1.1e-3 },
    { "local-statistics", GPUF_TYPE_U16, 3, 0, 1, 2 },
    { "local-statistics", GPUF_TYPE_U16, 4, 0, 13, 14 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (Trial) trial =
          trial_start (new_photo (cases[i].type, cases[i].channels), cases[i].command);

      g_assert_true (passes_with_error (&trial, 20, 15, cases[i].channel, cases[i].allowed));
      g_assert_false (passes_with_error (&trial, 20, 15, cases[i].channel, cases[i].refused));
    }
}

static void
test_one_percent (void)
{
  g_auto (Trial) trial = trial_start (new_photo (GPUF_TYPE_U8, 1), "bilateral");

  for (gint x = 1; x <= WIDTH * HEIGHT / 100 + 1; x++)
    {
      g_assert_true (passes (&trial));
      layer_set (trial.result, x, 0, 0, layer_get (trial.result, x, 0, 0) - 1);
    }

  g_assert_false (passes (&trial));
}

static void
test_flat (void)
{
  g_auto (Trial) trial = trial_start (layer_new_flat (GREY_U8, 5, 5, 128), "bilateral");

  g_assert_false (passes_with_error (&trial, 2, 2, 0, -1));
}

static void
test_reach_of_odd_pixels (void)
{
  static const gdouble spots[] = { NAN, INFINITY, 1e30 };

  for (gsize i = 0; i < G_N_ELEMENTS (spots); i++)
    {
      Layer *source = new_photo (GPUF_TYPE_FLOAT, 1);
      Trial  trial;

      layer_set (source, 10, 10, 0, spots[i]);
      trial = trial_start (source, "box-blur radius=2");

      g_assert_true (passes_with_error (&trial, 12, 12, 0, 1e25));
      g_assert_cmpint (passes_with_error (&trial, 12, 12, 0, 1e27), ==, ! isfinite (spots[i]));
      g_assert_false (passes_with_error (&trial, 13, 12, 0, 2e-4));
      trial_clear (&trial);
    }
}

/* Leniency about close comparisons must not swallow the test. */
static void
test_few_pixels_in_doubt (void)
{
  static const gchar *const commands[] = { "canny", "canny sigma=0", "adaptive-threshold" };

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_auto (Trial) trial = trial_start (new_photo (GPUF_TYPE_FLOAT, 1), commands[i]);
      gint n_in_doubt      = 0;

      for (gint y = 0; y < HEIGHT; y++)
        for (gint x = 0; x < WIDTH; x++)
          n_in_doubt +=
              passes_with_error (&trial, x, y, 0, 1 - 2 * layer_get (trial.result, x, y, 0));

      g_assert_cmpuint (layer_count (trial.result, layer_bounds (trial.result), 1), >, HEIGHT);
      g_assert_cmpint (n_in_doubt, <, WIDTH * HEIGHT / 100);
    }
}

/* A blurred step peaks equally on both its sides. */
static void
test_either_branch (void)
{
  Layer *step = layer_new_flat (GREY_U8, WIDTH, HEIGHT, 0);
  Trial  trial;

  layer_fill (step, (GpufRect){ 20, 0, WIDTH, HEIGHT }, 255);
  trial = trial_start (step, "canny");
  layer_fill (trial.result, (GpufRect){ 19, 0, 2, HEIGHT }, 0);

  g_assert_true (passes_with_error (&trial, 19, 5, 0, 255));
  g_assert_true (passes_with_error (&trial, 20, 5, 0, 255));
  g_assert_false (passes_with_error (&trial, 20, 5, 0, 128));
  g_assert_false (passes_with_error (&trial, 21, 5, 0, 255));
  trial_clear (&trial);
}

static void
test_first_bad_sample_is_named (void)
{
  g_auto (Trial) trial     = trial_start (layer_new_flat (RGB_U8, 9, 9, 128), "box-blur");
  g_autoptr (GError) error = NULL;

  layer_set (trial.result, 7, 3, 1, 127);
  layer_set (trial.result, 2, 8, 0, 0);
  oracle_check (trial.expected, trial.result->image.pixels, trial.result->image.stride, &error);

  g_assert_error (error, ORACLE_ERROR, ORACLE_ERROR_WRONG);
  g_assert_true (error && strstr (error->message, "(7, 3) channel 1, is 127 and should be 128"));
}

static void
test_tables (const Fixture *fixture)
{
  g_autoptr (Layer) source = layer_new_flat (GREY_U8, 9, 9, 200);
  Run run = { .settings = fixture_settings (fixture, "integral-image"), .source = source };
  g_autoptr (Layer) result = run_expecting_oracle (&run);

  layer_set (source, 8, 8, 0, 201);
  g_assert_false (run_judge (&run, result, NULL));

  layer_set (source, 8, 8, 0, 200);
  g_remove (fixture->paths[1]);
  g_assert_false (run_judge (&run, result, NULL));
}

void
add_oracle_tests (void)
{
  g_test_add_func ("/host/oracle/tolerances", test_tolerances);
  g_test_add_func ("/host/oracle/one-percent", test_one_percent);
  g_test_add_func ("/host/oracle/flat", test_flat);
  g_test_add_func ("/host/oracle/reach-of-odd-pixels", test_reach_of_odd_pixels);
  g_test_add_func ("/host/oracle/few-pixels-in-doubt", test_few_pixels_in_doubt);
  g_test_add_func ("/host/oracle/either-branch", test_either_branch);
  g_test_add_func ("/host/oracle/first-bad-sample", test_first_bad_sample_is_named);
  add_backend_test (WEIGHT_LIGHT, "files/oracle-rejects-other-tables", test_tables);
}
