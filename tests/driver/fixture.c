#include "tests/driver/fixture.h"

#include "tests/oracle/oracle-preview.h"

void
set_up (Fixture *fixture, const gchar *device)
{
  for (gint i = 0; i < WIDTH * HEIGHT; i++)
    fixture->source[i / WIDTH][i % WIDTH] = (guint8) (i * i % 251);

  fixture->job = (GpufJob){
    .format = { GPUF_TYPE_U8, 1 },
    .width  = WIDTH,
    .height = HEIGHT,
    .source = { .pixels = fixture->source[0], .stride = WIDTH },
    .sink   = { .pixels = fixture->result[0], .stride = WIDTH },
    .budget = 12000,
  };
  gpuf_settings_init (&fixture->job.settings, gpuf_filter_find ("bilateral"));
  gpuf_settings_set (&fixture->job.settings, "radius", 9);
  gpuf_settings_set_choice (&fixture->job.settings, "device", device);
}

void
assert_like_cpu (const Fixture *fixture, gint tolerance)
{
  Fixture cpu;

  set_up (&cpu, "cpu");
  g_assert_true (gpuf_job_run (&cpu.job, NULL, NULL));

  for (gint y = 0; y < HEIGHT; y++)
    for (gint x = 0; x < WIDTH; x++)
      g_assert_cmpint (ABS (cpu.result[y][x] - fixture->result[y][x]), <=, tolerance);
}

gboolean
in_subprocess (void)
{
  if (g_test_subprocess ())
    return TRUE;

  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
  return FALSE;
}

GpufPreview *
new_preview (const Fixture *fixture)
{
  return oracle_preview_new (&(OracleScreen){
      .before = { fixture->job.format, WIDTH, HEIGHT, fixture->source[0], WIDTH } });
}

/* Another value comes first, so that the preview cannot use a result that it has kept. */
GpufReport
expect_picture (GpufPreview *preview, Fixture *fixture)
{
  GpufSettings other = fixture->job.settings;
  guint32      pixels[HEIGHT][WIDTH];
  GpufReport   report;
  GpufPicture  picture = { .settings = &other,
                           .view     = { WIDTH, HEIGHT, { 0, 0, WIDTH, HEIGHT } },
                           .pixels   = pixels[0] };

  gpuf_settings_set (&other, "radius", 1);
  g_assert_true (gpuf_preview_render (preview, &picture, NULL, NULL));
  picture.settings = &fixture->job.settings;
  g_assert_true (gpuf_preview_render (preview, &picture, &report, NULL));

  for (gint i = 0; i < WIDTH * HEIGHT; i++)
    fixture->result[i / WIDTH][i % WIDTH] = (guint8) pixels[i / WIDTH][i % WIDTH];
  assert_like_cpu (fixture, 1);

  return report;
}

void
start_tests (int *argc, char ***argv)
{
  /* So that `auto` weighs the same on every machine, and no pause ends unless a test means it to.
   */
  g_setenv ("GPU_FILTERS_THREADS", "1", TRUE);
  g_setenv ("GPU_FILTERS_IDLE_SECONDS", "100000", TRUE);
  g_unsetenv ("GPU_FILTERS_DEVICE");
  g_unsetenv ("GPU_FILTERS_TENSOR_CORES");
  g_test_init (argc, argv, NULL);
}
