#include "gpu/primitives/passes/scan.h"

static guint8 *
alloc_sums (GpufRun *run, const GpufScan *scan, gint across, gint along)
{
  return gpuf_run_alloc (run,
                         sizeof (guint64) * (gsize) scan->terms * (gsize) across * (gsize) along);
}

static void
carry (GpufRun *run, const GpufScan *scan, const gchar *kernel, gint lines, gint length)
{
  const GpufStep step = {
    .module       = "scan",
    .kernel       = kernel,
    .args         = scan,
    .n_items      = (gsize) lines / GPUF_WARP * (gsize) scan->terms,
    .item_threads = GPUF_WARP,
    .cost         = 30.0 * length,
  };

  gpuf_run_launch (run, &step);
}

void
gpuf_scan (GpufRun *run, GpufStep step, GpufScan *scan, const GpufImage *image, gint lead,
           gint pixels_per_thread, gint terms, gboolean real)
{
  scan->strip  = GPUF_WARP * pixels_per_thread;
  scan->x      = -gpuf_round_up (lead, scan->strip);
  scan->y      = -gpuf_round_up (lead, GPUF_SCAN_BAND);
  scan->width  = image->width;
  scan->height = image->height;
  scan->strips = gpuf_div_up (scan->width - scan->x, scan->strip);
  scan->bands  = gpuf_div_up (scan->height - scan->y, GPUF_SCAN_BAND);
  scan->terms  = terms;
  scan->left   = alloc_sums (run, scan, scan->strips, scan->bands * GPUF_SCAN_BAND);
  scan->top    = alloc_sums (run, scan, scan->bands, scan->strips * scan->strip);
  scan->corner = alloc_sums (run, scan, scan->bands, scan->strips);

  step.item_threads = GPUF_WARP;
  step.cost *= GPUF_SCAN_BAND;

  step.kernel  = "totals";
  step.n_items = (gsize) scan->strips * (gsize) scan->bands;
  gpuf_run_launch (run, &step);

  carry (run, scan, real ? "across_real" : "across", scan->bands * GPUF_SCAN_BAND, scan->strips);
  carry (run, scan, real ? "down_real" : "down", scan->strips * scan->strip, scan->bands);

  step.kernel  = "sums";
  step.n_items = (gsize) gpuf_div_up (scan->width, scan->strip) *
                 (gsize) gpuf_div_up (scan->height, GPUF_SCAN_BAND);
  gpuf_run_launch (run, &step);
}
