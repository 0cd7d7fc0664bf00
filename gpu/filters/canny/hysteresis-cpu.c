#include "gpu/core/cpu.h"
#include "gpu/filters/canny/hysteresis-words.h"

GPUF_INLINE void
seed_word (G_GNUC_UNUSED GpufFormat format, const GpufHysteresisArgs *args, gint x, gint y)
{
  guint32 *weak = gpuf_bitmap_word (&args->candidates, x, y);

  *weak &= ~*gpuf_bitmap_word (&args->strong, x, y);
  gpuf_seed_runs (args, *weak, x, y);
}

GPUF_INLINE void
link_word (G_GNUC_UNUSED GpufFormat format, const GpufHysteresisArgs *args, gint x, gint y)
{
  guint32 rest = *gpuf_bitmap_word (&args->candidates, x, y);

  for (GpufRunPlace run = { x, y, 0 }, other; rest; run.index++)
    {
      const guint32 bits    = gpuf_get_run_bits (rest, rest);
      GpufTouches   touches = gpuf_get_touches (args, bits, x, y);

      while (gpuf_take_touch (&touches, x, y, &other))
        gpuf_unite (gpuf_get_forest (args), gpuf_get_node (args, run), gpuf_get_node (args, other));
      rest &= ~bits;
    }
}

GPUF_INLINE void
resolve_word (G_GNUC_UNUSED GpufFormat format, const GpufHysteresisArgs *args, gint x, gint y)
{
  guint32 rest = *gpuf_bitmap_word (&args->candidates, x, y);

  for (GpufRunPlace run = { x, y, 0 }; rest; run.index++)
    {
      const guint32 bits = gpuf_get_run_bits (rest, rest);

      if (gpuf_find_root (gpuf_get_forest (args), gpuf_get_node (args, run)) == 0)
        *gpuf_bitmap_word (&args->strong, x, y) |= bits;
      rest &= ~bits;
    }
}

/* Words have one format. */
#define AS_IT_IS(format, func, ...) func (format, __VA_ARGS__)

GPUF_PLAIN_CPU (gpuf_seed_cpu, GpufHysteresisArgs, AS_IT_IS, seed_word)
GPUF_PLAIN_CPU (gpuf_link_cpu, GpufHysteresisArgs, AS_IT_IS, link_word)
GPUF_PLAIN_CPU (gpuf_resolve_cpu, GpufHysteresisArgs, AS_IT_IS, resolve_word)
