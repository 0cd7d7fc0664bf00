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

void
gpuf_hysteresis (GpufRun *run, const GpufImage *candidates, const GpufImage *strong)
{
  const gsize words = (gsize) candidates->width * (gsize) candidates->height;

  const GpufHysteresisArgs args = {
    .plain      = { candidates->width,
                    candidates->height,
                    { GPUF_TYPE_U32, 1 },
                    .instructions = 2000.0f,
                    .nanoseconds  = 20.0f },
    .candidates = *candidates,
    .strong     = *strong,
    .parents =
        (guint32 *) gpuf_run_alloc (run, sizeof (guint32) * (1 + words * GPUF_RUNS_PER_WORD)),
  };

  gpuf_run_launch (
      run, &(const GpufStep){ GPUF_PLAIN_STEP ("hysteresis", "seed", gpuf_seed_cpu, &args) });
  gpuf_run_launch (
      run, &(const GpufStep){ GPUF_PLAIN_STEP ("hysteresis", "link", gpuf_link_cpu, &args) });
  gpuf_run_launch (
      run, &(const GpufStep){ GPUF_PLAIN_STEP ("hysteresis", "resolve", gpuf_resolve_cpu, &args) });
}
