/* A card that was let go of, context and all, serves as before. */

#include "gpu/core/gpu.h"
#include "tests/engine/harness.h"

#define PATIENCE (120 * G_TIME_SPAN_SECOND)

/* The other tests under /gpu fail where a GPU is required and missing. */
static gboolean
is_skipped (void)
{
  g_autoptr (GError) error = NULL;

  if (! gpuf_gpu_start (&error))
    g_test_skip (error->message);

  return error != NULL;
}

static gpointer
filter (G_GNUC_UNUSED gpointer data)
{
  const Fixture fixture    = { .device = GPUF_DEVICE_GPU };
  g_autoptr (Layer) source = content_new_layer (COLORS_NOISE, RGB_U8, 90, 70);

  layer_free (fixture_filter (&fixture, source, "bilateral radius=3"));
  layer_free (fixture_filter (&fixture, source, "box-blur radius=5"));
  return NULL;
}

static void
test_taking_again (void)
{
  if (is_skipped ())
    return;

  for (gint i = 0; i < 3; i++)
    {
      gpuf_release_memory ();
      gpuf_gpu_let_go ();
      g_assert_false (gpuf_gpu_is_started ());

      /* This thread had the old context as its current one, and a new thread has none. */
      if (i == 1)
        g_thread_join (g_thread_new (NULL, filter, NULL));
      filter (NULL);
      g_assert_true (gpuf_gpu_is_started ());
    }
}

/* Here the engine's own thread lets go. */
static void
test_idling (void)
{
  const gint64 deadline = g_get_monotonic_time () + PATIENCE;

  if (is_skipped ())
    return;

  g_setenv ("GPU_FILTERS_IDLE_SECONDS", "1", TRUE);
  filter (NULL);
  while (gpuf_gpu_is_started () && g_get_monotonic_time () < deadline)
    g_usleep (G_USEC_PER_SEC / 20);
  g_assert_false (gpuf_gpu_is_started ());

  g_unsetenv ("GPU_FILTERS_IDLE_SECONDS");
  filter (NULL);
}

void
add_letting_go_tests (void)
{
  if (! next_test_is_ours ())
    return;

  g_test_add_func ("/gpu/letting-go/taking-again", test_taking_again);
  g_test_add_func ("/gpu/letting-go/idling", test_idling);
}
