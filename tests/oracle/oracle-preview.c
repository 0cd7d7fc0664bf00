#include "tests/oracle/oracle-preview.h"

GpufPreview *
oracle_preview_new (const OracleScreen *screen)
{
  const OracleImage *image = &screen->before;

  GpufPreviewLayer layer = {
    .format   = image->format,
    .width    = image->width,
    .height   = image->height,
    .pixels   = image->pixels,
    .coverage = screen->coverage,
    .bounds   = { 0, 0, image->width, image->height },
    .locked   = screen->locked,
    .bounded  = TRUE,
  };

  if (screen->cropped_to.width > 0)
    {
      layer.bounds     = screen->cropped_to;
      layer.is_cropped = TRUE;
    }

  for (gsize c = 0; c < 3; c++)
    for (gint i = 0; i <= GPUF_CURVE_STEPS; i++)
      {
        const gdouble value = (gdouble) i / GPUF_CURVE_STEPS;

        layer.light[c][i] = (gfloat) (screen->linear ? value : oracle_srgb_to_light (value));
      }

  return gpuf_preview_new (&layer);
}

GpufView
oracle_preview_get_view (const OracleScreen *screen)
{
  return (GpufView){ screen->scaled_width, screen->scaled_height, screen->rect };
}
