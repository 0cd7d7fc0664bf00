#include "gpu/primitives/passes/strip.h"

/* What resident_blocks counts on a large multiprocessor. On a smaller one, the bands come out
 * taller than they should, up to most_rows.
 */
#define BLOCKS_PER_MULTIPROCESSOR 4

gint
gpuf_strips_get_band (const GpufRun *run, const GpufStrips *strips)
{
  const gint blocks  = (gint) gpuf_run_get_capabilities (run)->resident_blocks;
  const gint items   = blocks * strips->resident_items / BLOCKS_PER_MULTIPROCESSOR;
  const gint at_once = MAX (items / strips->strips, 1);
  const gint bands   = gpuf_round_up (gpuf_div_up (strips->height, strips->most_rows), at_once);

  return MAX (gpuf_div_up (strips->height, bands), strips->least_rows);
}
