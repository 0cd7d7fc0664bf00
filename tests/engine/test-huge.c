/* A layer of 2.3 GB, whose offsets overflow 32 bits. It is one small image repeated, so with a
 * wrapping border its result is that image's, and neither has to be held in memory.
 */

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "tests/engine/harness.h"

#define SIDE 12000

/* Both divide the side, and neither fits a power of two. */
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
test_one_piece (const Fixture *fixture)
{
  if ((gsize) sysconf (_SC_PHYS_PAGES) * sysconf (_SC_PAGESIZE) < ONE_PIECE_MEMORY)
    {
      g_test_skip ("needs 20 GB of memory");
      return;
    }

  check_huge (fixture, "box-blur", G_MAXSIZE);
  check_huge (fixture, "sobel", G_MAXSIZE);
}

void
add_huge_tests (void)
{
  add_backend_test (WEIGHT_LARGE, "huge/tiled", test_tiled);
  add_backend_test (WEIGHT_LARGE, "huge/one-piece", test_one_piece);
}
