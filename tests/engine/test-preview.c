/* A preview shows the final result: that crop of it at 100%, and its mean light when smaller. */

#include <string.h>

#include "tests/engine/harness.h"
#include "tests/oracle/oracle-preview.h"
#include "tests/support/settings.h"

#define WIDTH  83
#define HEIGHT 61

/* Each is a scaled size and a rect of it. They come back to results that the preview has kept. */
static const GpufView views[] = {
  { WIDTH, HEIGHT, { 37, 22, 19, 17 } }, { WIDTH, HEIGHT, { 0, 50, 9, 11 } },
  { 50, 37, { 11, 5, 39, 9 } },          { 27, 20, { 0, 0, 27, 20 } },
  { WIDTH, HEIGHT, { 70, 0, 13, 7 } },   { 1, 1, { 0, 0, 1, 1 } },
};

static void
expect_views (GpufPreview *preview, OracleScreen screen, GpufPicture picture, gsize n_views)
{
  for (gsize i = 0; i < n_views; i++)
    {
      g_autofree guint32 *pixels =
          g_new (guint32, (gsize) views[i].rect.width * views[i].rect.height);
      g_autoptr (GError) error = NULL;
      GpufReport report;

      picture.view         = views[i];
      picture.pixels       = pixels;
      screen.scaled_width  = views[i].scaled_width;
      screen.scaled_height = views[i].scaled_height;
      screen.rect          = views[i].rect;

      if (gpuf_preview_render (preview, &picture, &report, &error))
        {
          g_assert_cmpint (report.used_gpu, ==,
                           gpuf_settings_get_device (picture.settings) == GPUF_DEVICE_GPU);
          oracle_screen_check (&screen, pixels, 1, &error);
        }
      g_assert_no_error (error);
    }
}

static void
expect_result (GpufPreview *preview, OracleScreen screen, const Layer *source,
               const GpufSettings *settings, gsize n_views)
{
  Run run                  = { .settings = *settings, .source = source };
  g_autoptr (Layer) result = run_expecting_success (&run);

  screen.after = result->image;
  expect_views (preview, screen, (GpufPicture){ .settings = settings }, n_views);
}

static void
test_filter (const Fixture *fixture)
{
  g_autoptr (Layer) source        = content_new_layer (COLORS_PHOTO, RGB_U8, WIDTH, HEIGHT);
  const OracleScreen screen       = { .before = source->image, .after = source->image };
  g_autoptr (GpufPreview) preview = oracle_preview_new (&screen);
  GpufSettings settings           = fixture_defaults (fixture, fixture->filter);

  /* Such a filter changes no pixel, and has no preview. */
  if (fixture->filter->writes_files)
    {
      g_assert_cmpint (gpuf_filter_find_param (fixture->filter, "border"), ==, -1);
      return;
    }

  expect_result (preview, screen, source, &settings, G_N_ELEMENTS (views));
  expect_views (preview, screen, (GpufPicture){ .settings = &settings, .original = TRUE }, 4);

  settings_set_if_present (&settings, "radius", 20);
  gpuf_settings_set_choice (&settings, "border", "wrap");
  expect_result (preview, screen, source, &settings, 2);

  gpuf_settings_set (&settings, "opacity", 70);
  gpuf_settings_set_choice (&settings, "blend-mode", "brightness");
  expect_result (preview, screen, source, &settings, 2);
}

/* As a layer effect under a selection does. */
static void
test_filter_sees_only_a_box (const Fixture *fixture)
{
  const GpufRect box        = { 13, 6, 61, 50 };
  g_autoptr (Layer) source  = content_new_layer (COLORS_PHOTO, RGB_U8, WIDTH, HEIGHT);
  g_autoptr (Layer) after   = layer_copy (source, (Layout){ 0 });
  g_autoptr (Layer) part    = layer_new (RGB_U8, box.width, box.height);
  g_autoptr (Layer) result  = NULL;
  const gsize        row    = (gsize) box.width * 3;
  const OracleScreen screen = { .before = source->image, .after = after->image, .cropped_to = box };
  g_autoptr (GpufPreview) preview = oracle_preview_new (&screen);
  Run run = { .settings = fixture_defaults (fixture, fixture->filter), .source = part };

  if (fixture->filter->writes_files)
    {
      g_test_skip ("It has no preview");
      return;
    }

  for (gint y = 0; y < box.height; y++)
    memcpy (layer_address (part, 0, y), layer_address (source, box.x, box.y + y), row);
  result = run_expecting_success (&run);
  for (gint y = 0; y < box.height; y++)
    memcpy (layer_address (after, box.x, box.y + y), layer_address (result, 0, y), row);

  expect_views (preview, screen, (GpufPicture){ .settings = &run.settings }, 4);
}

static void
test_formats_under_selection (const Fixture *fixture)
{
  const GpufSettings settings = fixture_settings (fixture, "box-blur radius=2");
  g_autoptr (GRand) rand      = g_rand_new_with_seed (3);
  guint16 coverage[WIDTH * HEIGHT];

  for (gsize i = 0; i < G_N_ELEMENTS (coverage); i++)
    {
      const gint32 unclipped = g_rand_int_range (rand, -30000, 100000);

      coverage[i] = (guint16) CLAMP (unclipped, 0, G_MAXUINT16);
    }

  for (guint i = 0; i < N_FORMATS; i++)
    for (guint locks = 0; locks < 2; locks++)
      {
        const GpufFormat format  = nth_format (i);
        g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, format, WIDTH, HEIGHT);

        const OracleScreen screen       = { .before   = source->image,
                                            .coverage = locks && i % 3 == 0 ? NULL : coverage,
                                            .locked   = locks << (format.channels - 1),
                                            .linear   = locks };
        g_autoptr (GpufPreview) preview = oracle_preview_new (&screen);

        expect_result (preview, screen, source, &settings, 3);
      }
}

static void
count_call (G_GNUC_UNUSED gdouble fraction, gpointer data)
{
  (*(guint *) data)++;
}

/* Only a filter's run reports progress, so a preview that reports none has not run it. */
static void
test_sliders_reuse_the_network (const Fixture *fixture)
{
  const GpufFormat formats[] = { RGB_U8, { GPUF_TYPE_HALF, 4 } };

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++)
    {
      g_autoptr (Layer) source        = content_new_layer (COLORS_NOISE, formats[f], WIDTH, HEIGHT);
      OracleScreen screen             = { .before = source->image };
      g_autoptr (GpufPreview) preview = oracle_preview_new (&screen);

      for (gint step = 0; step < 3; step++)
        {
          Run run = { .settings = fixture_defaults (fixture, gpuf_filter_find ("denoise-photo")),
                      .source   = source };
          g_autoptr (Layer) result = NULL;
          guint n_calls            = 0;

          gpuf_settings_set (&run.settings, "luminance", step / 2.0);
          gpuf_settings_set (&run.settings, "color", step == 1 ? 0.25 : 1.0);
          gpuf_settings_set (&run.settings, "opacity", 100 - 20 * step);
          result       = run_expecting_success (&run);
          screen.after = result->image;

          /* The fourth view is the whole layer. */
          expect_views (preview, screen,
                        (GpufPicture){ .settings      = &run.settings,
                                       .progress      = count_call,
                                       .progress_data = &n_calls },
                        5);
          g_assert_cmpint (n_calls > 0, ==, step == 0);
        }
    }
}

static void
test_cancel (const Fixture *fixture)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (Layer) source             = content_new_layer (COLORS_PHOTO, RGBA_U8, WIDTH, HEIGHT);
  const OracleScreen screen            = { .before = source->image };
  g_autoptr (GpufPreview) preview      = oracle_preview_new (&screen);
  g_autoptr (GError) error             = NULL;
  const GpufSettings settings          = fixture_settings (fixture, "sobel");
  guint32            pixel;

  const GpufPicture doomed = { .settings    = &settings,
                               .view        = { 1, 1, { 0, 0, 1, 1 } },
                               .pixels      = &pixel,
                               .cancellable = cancellable };

  g_cancellable_cancel (cancellable);
  g_assert_false (gpuf_preview_render (preview, &doomed, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  expect_result (preview, screen, source, &settings, 1);
}

void
add_preview_tests (void)
{
  add_filter_tests (WEIGHT_LIGHT, "preview/filter", test_filter);
  add_filter_tests (WEIGHT_LIGHT, "preview/box", test_filter_sees_only_a_box);
  add_backend_test (WEIGHT_LIGHT, "preview/formats-under-selection", test_formats_under_selection);
  add_backend_test (WEIGHT_LIGHT, "preview/sliders", test_sliders_reuse_the_network);
  add_backend_test (WEIGHT_LIGHT, "preview/cancel", test_cancel);
}
