#include "gpu/engine/screen.h"
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_screen_cpu, (GpufRun *, const GpufScreenArgs *) );

void
gpuf_screen (GpufRun *run, const GpufScreenArgs *scene)
{
  const gdouble taps = ceil ((gdouble) scene->original.width / scene->scaled_width) *
                       ceil ((gdouble) scene->original.height / scene->scaled_height);
  GpufScreenArgs args = *scene;

  args.plain        = gpuf_plain (&args.out, (gfloat) (200.0 + 80.0 * taps));
  args.plain.format = args.original.format;
  GPUF_PLAIN_LAUNCH (run, "screen", "show", gpuf_screen_cpu, &args);
}
