#include "gpu/primitives/guided/guided.h"
#include "gpu/primitives/guided/guided-lines.h"
#include "gpu/primitives/guided/guided-merge.h"
#include "gpu/primitives/window/window.h"

static gboolean
fits_integers (GpufFormat format, const GpufGuided *guided)
{
  const gdouble side = 2.0 * guided->radius + 1.0;

  return ! guided->guide && format.type != GPUF_TYPE_FLOAT &&
         (! gpuf_is_heavy (format) || side * side * G_MAXUINT16 < ldexp (1.0, GPUF_HEAVY_BITS));
}

static GpufWindow
make_window (const GpufTile *tile, const GpufImage *originals, gint radius, gint term_bits)
{
  GpufWindow window = gpuf_window (tile, radius, FALSE, FALSE);

  window.originals = *originals;
  window.terms     = GPUF_GUIDED_TERMS (originals->format.channels);
  window.term_bits = term_bits;

  return window;
}

static void
sum_integers (GpufRun *run, const GpufTile *tile, const GpufGuided *guided)
{
  const GpufFormat format    = tile->src.format;
  const gdouble    deviation = guided->smoothness * gpuf_white (format.type) / 255.0;
  const GpufRect   needed    = gpuf_tile_get_reach (tile, guided->radius);
  const GpufImage  originals = gpuf_image_crop (&tile->src, &needed);
  const GpufImage  lines     = gpuf_run_image (run, needed.width, needed.height,
                                               gpuf_format (GPUF_TYPE_U32, format.channels));
  const GpufTile   first     = gpuf_tile_with_target (tile, &lines, &needed);
  const GpufTile   second    = gpuf_tile_with_source (tile, &lines, &needed);

  GpufGuidedArgs fit = {
    .window  = make_window (&first, &tile->src, guided->radius,
                            GPUF_FIT_BITS (format.type, format.channels)),
    .epsilon = (gfloat) (deviation * deviation),
  };
  GpufGuidedArgs blend = {
    .window  = make_window (&second, &originals, guided->radius,
                            GPUF_LINE_BITS (format.type, format.channels)),
    .sharpen = guided->sharpen,
  };

  GPUF_WINDOW_RUN (run, "guided-fit", gpuf_guided_fit_cpu, &fit);
  GPUF_WINDOW_RUN (run, "guided-blend", gpuf_guided_blend_cpu, &blend);
}

void
gpuf_guided_blur (GpufRun *run, const GpufTile *tile, const GpufGuided *guided)
{
  if (fits_integers (tile->src.format, guided))
    sum_integers (run, tile, guided);
  else
    gpuf_guided_merge (run, tile, guided);
}
