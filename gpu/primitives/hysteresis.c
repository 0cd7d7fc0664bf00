#include <glib/gi18n-lib.h>

#include "gpu/device/cpu.h"
#include "gpu/device/cuda.h"
#include "gpu/primitives/hysteresis-words.h"
#include "gpu/primitives/hysteresis.h"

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
  static const gchar *const kernels[] = { "seed", "link", "resolve" };
  const gsize               words     = (gsize) candidates->width * (gsize) candidates->height;

  GpufHysteresisArgs args = {
    .candidates = *candidates,
    .strong     = *strong,
    .parents =
        (guint32 *) gpuf_run_alloc (run, sizeof (guint32) * (1 + words * GPUF_RUNS_PER_WORD)),
  };

  for (args.sweep = GPUF_HYSTERESIS_SEED; args.sweep <= GPUF_HYSTERESIS_RESOLVE; args.sweep++)
    {
      const GpufCudaStep step = {
        .module       = "hysteresis",
        .kernel       = kernels[args.sweep],
        .args         = &args,
        .n_items      = words,
        .item_threads = 1,
        .cost         = 2000.0,
      };

      if (gpuf_run_is_gpu (run))
        gpuf_cuda_run (run, &step);
      else
        GPUF_CPU_BEST (gpuf_hysteresis_cpu) (run, &args);
    }
}
