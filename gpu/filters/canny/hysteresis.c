#include <glib/gi18n-lib.h>

#include "gpu/core/cpu.h"
#include "gpu/filters/canny/hysteresis-words.h"
#include "gpu/filters/canny/hysteresis.h"

gboolean
gpuf_hysteresis_check_size (gint width, gint height, GError **error)
{
  /* Nodes are numbered in 32 bits. */
  if ((guint64) width * (guint64) height * GPUF_RUNS_PER_WORD < G_MAXUINT32)
    return TRUE;

  g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_MEMORY,
                       _ ("There is not enough memory to trace edges over more than 8 gigapixels. "
                          "Scale the layer down, or cut it into parts."));
  return FALSE;
}

static gsize
count_parts (const GpufImage *bitmap, gint words, gint rows)
{
  return (gsize) gpuf_div_up (bitmap->width, words) * (gsize) gpuf_div_up (bitmap->height, rows);
}

void
gpuf_hysteresis (GpufRun *run, const GpufImage *candidates, const GpufImage *strong)
{
  const gsize words = (gsize) candidates->width * (gsize) candidates->height;

  const GpufHysteresisArgs args = {
    .plain = { candidates->width, candidates->height, { GPUF_TYPE_U32, 1 }, .nanoseconds = 20.0f },
    .candidates = *candidates,
    .strong     = *strong,
    .parents =
        (guint32 *) gpuf_run_alloc (run, sizeof (guint32) * (1 + words * GPUF_RUNS_PER_WORD)),
  };
  const GpufStep seed = {
    .module = "hysteresis",
    .kernel = "seed",
    GPUF_ARGS (gpuf_seed_cpu, &args),
    .n_items      = count_parts (strong, GPUF_PATCH_WORDS, GPUF_PATCH_ROWS),
    .item_threads = GPUF_WARP,
    .cost         = 3000.0,
  };
  const GpufStep link = {
    .module = "hysteresis",
    .kernel = "link",
    GPUF_ARGS (gpuf_link_cpu, &args),
    .n_items      = count_parts (strong, GPUF_AREA_WORDS, GPUF_AREA_ROWS),
    .item_threads = GPUF_BLOCK,
    .cost         = 1000.0,
  };
  const GpufStep resolve = {
    .module = "hysteresis",
    .kernel = "resolve",
    GPUF_ARGS (gpuf_resolve_cpu, &args),
    .n_items      = link.n_items,
    .item_threads = GPUF_BLOCK,
    .cost         = 500.0,
  };

  gpuf_run_launch (run, &seed);
  gpuf_run_launch (run, &link);
  gpuf_run_launch (run, &resolve);
}
