/* Layers whose offsets overflow 32 bits. Each is one small image repeated, so with a wrapping
 * border its result is that image's, and neither has to be held in memory.
 */

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "tests/engine/harness.h"

#define SIDE 12000

#define GIGAPIXEL_WIDTH  40000
#define GIGAPIXEL_HEIGHT 27000

/* These divide the sides, and neither fits a power of two. */
#define PERIOD_X 125
#define PERIOD_Y 75

#define PIXEL_SIZE (4 * sizeof (gfloat))

/* What a machine needs to hold the job in one piece, with room to spare. */
#define ONE_PIECE_MEMORY ((gsize) 20 << 30)

typedef struct
{
  const Layer        *period;
  const OracleResult *expected;
  gsize               n_right;
  gsize               n_wrong;
} Pattern;

static void
read_pattern (const GpufRect *rect, guint8 *pixels, gsize stride, gpointer data)
{
  const Pattern *pattern = data;

  for (gint y = 0; y < rect->height; y++)
    {
      const guint8 *row = layer_address (pattern->period, 0, (rect->y + y) % PERIOD_Y);

      for (gint x = 0; x < rect->width; x++)
        memcpy (pixels + y * stride + x * PIXEL_SIZE, row + (rect->x + x) % PERIOD_X * PIXEL_SIZE,
                PIXEL_SIZE);
    }
}

static void
check_pattern (const GpufRect *rect, const guint8 *pixels, gsize stride, gpointer data)
{
  Pattern            *pattern  = data;
  const OracleResult *expected = pattern->expected;

  for (gint y = 0; y < rect->height; y++)
    for (gint x = 0; x < rect->width; x++)
      {
        const gsize at =
            4 * (gsize) ((rect->y + y) % PERIOD_Y * PERIOD_X + (rect->x + x) % PERIOD_X);
        gfloat got[4];

        memcpy (got, pixels + y * stride + x * PIXEL_SIZE, PIXEL_SIZE);

        for (gint c = 0; c < 4; c++)
          if (fabs (got[c] - expected->values[at + c]) <= expected->tolerances[at + c])
            pattern->n_right++;
          else
            pattern->n_wrong++;
      }
}

static void
check_huge (const Fixture *fixture, const gchar *filter_name, gsize budget)
{
  static const gchar *const arguments[] = { "border=wrap", NULL };
  g_autoptr (Layer) period = content_new_layer (COLORS_NOISE, RGBA_FLOAT, PERIOD_X, PERIOD_Y);
  g_autoptr (OracleResult) expected =
      oracle_run (filter_name, arguments, &period->image, NULL, NULL);
  g_autoptr (GError) error = NULL;
  Pattern       pattern    = { .period = period, .expected = expected };
  GpufReport    report     = { 0 };
  const GpufJob job        = {
           .settings = fixture_settings (fixture, "%s border=wrap", filter_name),
           .format   = RGBA_FLOAT,
           .width    = SIDE,
           .height   = SIDE,
           .source   = { .read = read_pattern, .data = &pattern },
           .sink     = { .write = check_pattern, .data = &pattern },
           .budget   = budget,
  };

  gpuf_job_run (&job, &report, &error);
  gpuf_release_memory ();

  if (budget > 0 && g_error_matches (error, GPUF_ERROR, GPUF_ERROR_GPU) &&
      strstr (error->message, "out of memory"))
    {
      g_test_skip ("the card cannot hold the layer in one piece");
      return;
    }

  g_assert_no_error (error);
  g_assert_cmpuint (pattern.n_wrong, ==, 0);
  g_assert_cmpuint (pattern.n_right, ==, (gsize) SIDE * SIDE * 4);
  g_assert_cmpint (report.n_tiles > 1, ==, budget == 0);
}

static void
test_tiled (const Fixture *fixture)
{
  check_huge (fixture, "box-blur", 0);
}

static void
test_one_piece (G_GNUC_UNUSED const Fixture *fixture)
{
#ifdef G_OS_WIN32
  g_test_skip ("needs sysconf() to see that there is 20 GB of memory");
#else
  if ((gsize) sysconf (_SC_PHYS_PAGES) * sysconf (_SC_PAGESIZE) < ONE_PIECE_MEMORY)
    {
      g_test_skip ("needs 20 GB of memory");
      return;
    }

  check_huge (fixture, "box-blur", G_MAXSIZE);
  check_huge (fixture, "sobel", G_MAXSIZE);
#endif
}

/* Both are a period high, and as wide as the layer. */
typedef struct
{
  const Layer *source;
  const Layer *expected;
  gsize        n_right;
} Strips;

static Layer *
repeat_across (const Layer *period)
{
  Layer *strip = layer_new (GREY_U8, GIGAPIXEL_WIDTH, PERIOD_Y);

  for (gint y = 0; y < PERIOD_Y; y++)
    for (gint x = 0; x < GIGAPIXEL_WIDTH; x += PERIOD_X)
      memcpy (layer_address (strip, x, y), layer_address (period, 0, y), PERIOD_X);

  return strip;
}

static void
read_strips (const GpufRect *rect, guint8 *pixels, gsize stride, gpointer data)
{
  const Strips *strips = data;

  for (gint y = 0; y < rect->height; y++)
    memcpy (pixels + y * stride, layer_address (strips->source, rect->x, (rect->y + y) % PERIOD_Y),
            rect->width);
}

static void
check_strips (const GpufRect *rect, const guint8 *pixels, gsize stride, gpointer data)
{
  Strips *strips = data;

  for (gint y = 0; y < rect->height; y++)
    if (memcmp (pixels + y * stride,
                layer_address (strips->expected, rect->x, (rect->y + y) % PERIOD_Y),
                rect->width) == 0)
      strips->n_right += rect->width;
}

/* In bytes, since the last call; 0 where the system does not say. */
static gsize
take_peak_memory (void)
{
  g_autofree gchar *status = NULL;
  const gchar      *line;

  if (! g_file_get_contents ("/proc/self/status", &status, NULL, NULL) ||
      ! (line = strstr (status, "VmHWM:")))
    return 0;

  g_file_set_contents_full ("/proc/self/clear_refs", "5", 1, G_FILE_SET_CONTENTS_NONE, 0, NULL);
  return g_ascii_strtoull (line + strlen ("VmHWM:"), NULL, 10) << 10;
}

/* Canny's chains end at a layer's edge, so the period's picture has a flat frame. */
static void
check_gigapixel (const Fixture *fixture, const gchar *command, gdouble bytes_per_pixel)
{
  const gsize n_pixels     = (gsize) GIGAPIXEL_WIDTH * GIGAPIXEL_HEIGHT;
  g_autoptr (Layer) period = content_new_layer (COLORS_PHOTO, GREY_U8, PERIOD_X, PERIOD_Y);
  g_autoptr (Layer) result = NULL;
  g_autoptr (Layer) source = NULL;
  g_autoptr (Layer) wanted = NULL;
  g_autoptr (GError) error = NULL;
  Strips  strips           = { 0 };
  gsize   before, after;
  GpufJob job = {
    .settings = fixture_settings (fixture, "%s border=wrap", command),
    .format   = GREY_U8,
    .width    = GIGAPIXEL_WIDTH,
    .height   = GIGAPIXEL_HEIGHT,
    .source   = { .read = read_strips, .data = &strips },
    .sink     = { .write = check_strips, .data = &strips },
    .budget   = GPUF_DEFAULT_BUDGET,
  };

  layer_fill (period, (GpufRect){ 0, 0, PERIOD_X, 10 }, 128);
  layer_fill (period, (GpufRect){ 0, PERIOD_Y - 10, PERIOD_X, 10 }, 128);
  layer_fill (period, (GpufRect){ 0, 0, 10, PERIOD_Y }, 128);
  layer_fill (period, (GpufRect){ PERIOD_X - 10, 0, 10, PERIOD_Y }, 128);
  result = fixture_filter (fixture, period, "%s border=wrap", command);
  source = repeat_across (period);
  wanted = repeat_across (result);
  strips = (Strips){ source, wanted, 0 };

  take_peak_memory ();
  before = take_peak_memory ();
  gpuf_job_run (&job, NULL, &error);
  after = take_peak_memory ();
  gpuf_release_memory ();

  g_assert_no_error (error);
  g_assert_cmpuint (strips.n_right, ==, n_pixels);
  g_test_message ("%s: the peak grew by %" G_GSIZE_FORMAT " MB", command,
                  (MAX (after, before) - before) >> 20);
  g_assert_cmpfloat (after, <=, before + 1.1 * job.budget + bytes_per_pixel * n_pixels);
}

static void
test_gigapixel (const Fixture *fixture)
{
  check_gigapixel (fixture, "box-blur", 0.0);
  check_gigapixel (fixture, "median", 0.0);
  check_gigapixel (fixture, "canny", 2.25);
}

void
add_huge_tests (void)
{
  add_backend_test (WEIGHT_LARGE, "huge/gigapixel", test_gigapixel);
  add_backend_test (WEIGHT_LARGE, "huge/tiled", test_tiled);
  add_backend_test (WEIGHT_LARGE, "huge/one-piece", test_one_piece);
}
