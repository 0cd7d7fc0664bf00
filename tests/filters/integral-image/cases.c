/* Integral tables: their values, their headers, and what a failure leaves behind. */

#define _POSIX_C_SOURCE                                                                            \
  200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>

#ifdef G_OS_UNIX
#include <sys/resource.h>
#endif

#include "tests/engine/harness.h"
#include "tests/oracle/oracle-npy.h"
#include "tests/support/settings.h"

enum
{
  SUMS,
  SQUARES
};

/* Returns -1 where the table or the entry is missing. */
static gint64
entry (const Fixture *fixture, gint table, gsize y, gsize x)
{
  g_autoptr (OracleNpy) npy = oracle_npy_open (fixture->paths[table], NULL);

  return npy && y < npy->shape[0] && x < npy->shape[1] ? (gint64) oracle_npy_entry (npy, y, x, 0)
                                                       : -1;
}

static void
test_counting_table (const Fixture *fixture)
{
  static const gint64 row[] = { 0, 10, 22, 36 };
  g_autoptr (Layer) source  = layer_new (GREY_U8, 10, 10);

  for (gint i = 0; i < 100; i++)
    layer_set (source, i % 10, i / 10, 0, i);

  layer_free (fixture_filter (fixture, source, "integral-image"));

  for (gsize x = 0; x < G_N_ELEMENTS (row); x++)
    g_assert_cmpint (entry (fixture, SUMS, 2, x), ==, row[x]);

  g_assert_cmpint (entry (fixture, SUMS, 10, 10), ==, 4950);
  g_assert_cmpint (entry (fixture, SQUARES, 10, 10), ==, 328350);
  g_assert_cmpuint (fixture_remove_files (fixture), ==, 2);
}

static void
test_every_width (const Fixture *fixture)
{
  for (gint width = 1; width <= 130 && ! g_test_failed (); width++)
    {
      g_autoptr (Layer) ones    = layer_new_flat (GREY_U8, width, 16, 1);
      g_autoptr (OracleNpy) npy = NULL;
      gint n_right              = 0;

      layer_free (fixture_filter (fixture, ones, "integral-image"));
      npy = g_test_failed () ? NULL : oracle_npy_open (fixture->paths[SUMS], NULL);

      for (gint y = 0; npy && y <= 16; y++)
        for (gint x = 0; x <= width; x++)
          n_right += oracle_npy_entry (npy, y, x, 0) == x * y;

      g_assert_cmpint (n_right, ==, (gint64) 17 * (width + 1));
    }
}

static void
test_sums_beyond_32_bits (const Fixture *fixture)
{
  g_autoptr (Layer) white = layer_new_flat (GREY_U8, 4200, 4200, 255);
  Run run                 = { .settings = fixture_settings (fixture, "local-statistics radius=150"),
                              .source   = white };
  g_autoptr (Layer) deviation = run_expecting_success (&run);

  g_assert_cmpuint (layer_count (deviation, layer_bounds (white), 0), ==, 17640000);

  layer_free (fixture_filter (fixture, white, "integral-image"));
  g_assert_cmpint (entry (fixture, SUMS, 4200, 4200), ==, 4498200000);
}

static void
check_header (const Fixture *fixture, GpufFormat format, const gchar *type, const gchar *shape)
{
  g_autoptr (Layer) source   = content_new_layer (COLORS_NOISE, format, 7, 5);
  g_autofree gchar *contents = NULL;
  gsize             size     = 0;

  layer_free (fixture_filter (fixture, source, "integral-image"));
  g_assert_true (g_file_get_contents (fixture->paths[SUMS], &contents, &size, NULL) && size > 64);

  if (size > 64)
    {
      g_assert_cmpmem (contents, 8, "\x93NUMPY\x01\x00", 8);
      g_assert_nonnull (strstr (contents + 10, type));
      g_assert_nonnull (strstr (contents + 10, shape));
    }
}

static void
test_headers (const Fixture *fixture)
{
  check_header (fixture, GREY_U8, "'<u8'", "(6, 8, 1)");
  check_header (fixture, (GpufFormat){ GPUF_TYPE_U16, 3 }, "'<u8'", "(6, 8, 3)");
  check_header (fixture, (GpufFormat){ GPUF_TYPE_U32, 2 }, "'<f8'", "(6, 8, 2)");
  check_header (fixture, RGBA_FLOAT, "'<f8'", "(6, 8, 4)");
}

static Run
integral_run (const Fixture *fixture, const Layer *source, const gchar *sums, const gchar *squares)
{
  Run run = { .settings = fixture_settings (fixture, "integral-image"), .source = source };

  gpuf_settings_set_path (&run.settings, "sum-file", sums);
  gpuf_settings_set_path (&run.settings, "squares-file", squares);
  return run;
}

static void
test_one_file (const Fixture *fixture)
{
  g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, RGB_U8, 9, 6);
  const gchar *path        = fixture->paths[0];
  Run          runs[]      = { integral_run (fixture, source, path, NULL),
                               integral_run (fixture, source, path, ""),
                               integral_run (fixture, source, NULL, path),
                               integral_run (fixture, source, "", path) };

  for (gsize i = 0; i < G_N_ELEMENTS (runs); i++)
    {
      layer_free (run_expecting_oracle (&runs[i]));
      g_assert_cmpuint (fixture_remove_files (fixture), ==, 1);
    }
}

static void
check_refused (const Fixture *fixture, const gchar *sums, const gchar *squares, GpufError code,
               const gchar *text)
{
  g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, RGB_U8, 60, 40);
  Run run                  = integral_run (fixture, source, sums, squares);

  run_expecting_error (&run, GPUF_ERROR, code, text);
}

static void
test_bad_names (const Fixture *fixture)
{
  g_autofree gchar *nowhere = g_build_filename (fixture->folder, "missing", "lost.npy", NULL);
  const gchar      *path    = fixture->paths[0];

  check_refused (fixture, NULL, "", GPUF_ERROR_INVALID, "file");
  check_refused (fixture, path, path, GPUF_ERROR_INVALID, "file");
  check_refused (fixture, nowhere, path, GPUF_ERROR_FILE, "lost.npy");
  check_refused (fixture, path, nowhere, GPUF_ERROR_FILE, "lost.npy");
  g_assert_cmpuint (fixture_remove_files (fixture), ==, 0);

  g_assert_cmpint (g_mkdir (path, 0700), ==, 0);
  check_refused (fixture, path, NULL, GPUF_ERROR_FILE, "table-0.npy");
  g_assert_true (g_file_test (path, G_FILE_TEST_IS_DIR));
  g_assert_cmpuint (fixture_remove_files (fixture), ==, 1);
}

/* A limit on file size stands in for a disk that fills up. */
static void
test_failed_write_keeps_old_file (G_GNUC_UNUSED const Fixture *fixture)
{
#ifdef G_OS_WIN32
  g_test_skip ("Windows has no limit on a file's size");
#else
  g_autoptr (Layer) source   = content_new_layer (COLORS_NOISE, RGB_U8, 60, 40);
  g_autoptr (Layer) result   = layer_new (RGB_U8, 60, 40);
  g_autoptr (GError) error   = NULL;
  g_autofree gchar *contents = NULL;
  Run               run      = integral_run (fixture, source, fixture->paths[0], fixture->paths[1]);
  struct rlimit     usual;

  g_assert_true (g_file_set_contents (fixture->paths[0], "old", -1, NULL));
  g_assert_cmpint (getrlimit (RLIMIT_FSIZE, &usual), ==, 0);
  g_assert_true (signal (SIGXFSZ, SIG_IGN) != SIG_ERR);

  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 30000, usual.rlim_max });
  run_job (&run, result, &error);
  setrlimit (RLIMIT_FSIZE, &usual);

  g_assert_error (error, GPUF_ERROR, GPUF_ERROR_FILE);
  g_assert_true (g_file_get_contents (fixture->paths[0], &contents, NULL, NULL));
  g_assert_true (g_strcmp0 (contents, "old") == 0);
  g_assert_cmpuint (fixture_remove_files (fixture), ==, 1);
#endif
}

static GpufJob
make_tiled_job (const Fixture *fixture, const Layer *source, GpufProgressFunc progress,
                gpointer data)
{
  return (GpufJob){
    .settings      = fixture_defaults (fixture, gpuf_filter_find ("integral-image")),
    .format        = source->image.format,
    .width         = source->image.width,
    .height        = source->image.height,
    .source        = { .pixels = source->image.pixels, .stride = source->image.stride },
    .budget        = TINY_BUDGET,
    .progress      = progress,
    .progress_data = data,
  };
}

typedef struct
{
  const gchar *path;
  FILE        *file;
} Obstacle;

/* Windows replaces no file that is open. Elsewhere, a folder takes a name that was free. */
static void
obstruct (G_GNUC_UNUSED gdouble fraction, gpointer data)
{
  Obstacle *obstacle = data;

#ifdef G_OS_WIN32
  if (! obstacle->file)
    obstacle->file = g_fopen (obstacle->path, "wb");
#else
  g_mkdir (obstacle->path, 0700);
#endif
}

static void
test_both_files_or_neither (const Fixture *fixture)
{
  g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, RGB_U8, 60, 40);

  for (guint n_old = 0; n_old < 2; n_old++)
    {
      g_autoptr (GError) error   = NULL;
      g_autofree gchar *contents = NULL;
      Obstacle          obstacle = { fixture->paths[1], NULL };

      const GpufJob job = make_tiled_job (fixture, source, obstruct, &obstacle);

      g_assert_true (n_old == 0 || g_file_set_contents (fixture->paths[0], "old", -1, NULL));
      g_assert_false (gpuf_job_run (&job, NULL, &error));
      g_assert_error (error, GPUF_ERROR, GPUF_ERROR_FILE);
      g_assert_true (! obstacle.file || fclose (obstacle.file) == 0);

      g_file_get_contents (fixture->paths[0], &contents, NULL, NULL);
      g_assert_cmpstr (contents, ==, n_old ? "old" : NULL);
      g_assert_cmpuint (fixture_remove_files (fixture), ==, n_old + 1);
    }
}

static void
test_one_bad_name_keeps_other_file (const Fixture *fixture)
{
  g_autoptr (Layer) source   = content_new_layer (COLORS_NOISE, RGB_U8, 6, 4);
  g_autofree gchar *too_long = g_strdup_printf ("%s%0300d", fixture->paths[1], 0);
  g_autofree gchar *contents = NULL;
  Run               run      = integral_run (fixture, source, fixture->paths[0], too_long);

  g_assert_true (g_file_set_contents (fixture->paths[0], "old", -1, NULL));
  run_expecting_error (&run, GPUF_ERROR, GPUF_ERROR_FILE, "Cannot write");
  g_assert_true (g_file_get_contents (fixture->paths[0], &contents, NULL, NULL));
  g_assert_true (g_strcmp0 (contents, "old") == 0);
}

typedef struct
{
  const Fixture *fixture;
  guint          n_looks;
} Watch;

static void
look_for_litter (gdouble fraction, gpointer data)
{
  Watch *watch = data;

  if (fraction < 1.0)
    {
      g_assert_cmpuint (fixture_remove_files (watch->fixture), ==, 0);
      watch->n_looks++;
    }
}

/* GIMP's Cancel kills the plug-in, so whatever is in the folder midway would stay there. */
static void
test_nothing_to_leave_behind (const Fixture *fixture)
{
  g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, RGB_U8, 60, 40);
  Watch watch              = { fixture, 0 };

  const GpufJob job = make_tiled_job (fixture, source, look_for_litter, &watch);

#ifdef G_OS_WIN32
  g_test_skip (
      "Windows lists a doomed file until it is closed; the tests in GIMP kill the plug-in");
  return;
#endif

  g_assert_true (gpuf_job_run (&job, NULL, NULL));
  g_assert_cmpuint (watch.n_looks, >, 10);
  g_assert_cmpuint (fixture_remove_files (fixture), ==, 2);
}

void
add_integral_image_tests (void)
{
  add_backend_test (WEIGHT_LIGHT, "files/nothing-to-leave-behind", test_nothing_to_leave_behind);
  add_backend_test (WEIGHT_LIGHT, "files/counting-table", test_counting_table);
  add_backend_test (WEIGHT_LIGHT, "files/every-width", test_every_width);
  add_backend_test (WEIGHT_LIGHT, "files/headers", test_headers);
  add_backend_test (WEIGHT_LIGHT, "files/one-file", test_one_file);
  add_backend_test (WEIGHT_LIGHT, "files/bad-names", test_bad_names);
  add_backend_test (WEIGHT_LIGHT, "files/one-bad-name", test_one_bad_name_keeps_other_file);
  add_backend_test (WEIGHT_LIGHT, "files/both-or-neither", test_both_files_or_neither);
  add_backend_test (WEIGHT_LIGHT, "files/failed-write", test_failed_write_keeps_old_file);
  add_backend_test (WEIGHT_LARGE, "files/sums-beyond-32-bits", test_sums_beyond_32_bits);
}
