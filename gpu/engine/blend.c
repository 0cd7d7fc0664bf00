#include "gpu/engine/blend.h"

#include "gpu/core/method.h"
#include "gpu/primitives/pixels/map.h"

typedef struct
{
  const GpufSettings *settings;
  GpufImage           full;
} Blend;

GpufSettings
gpuf_settings_before_blend (const GpufSettings *settings)
{
  const GpufFilter *filter = settings->filter;
  GpufSettings      costly = *settings;

  for (guint i = 0; filter->method->blend && i < filter->n_own_params; i++)
    costly.values[i].number = filter->own_params[i].default_value;

  return costly;
}

static void
blend_tile (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  const Blend    *blend = data;
  const GpufImage full  = gpuf_widen (run, &blend->full);

  blend->settings->filter->method->blend (run, blend->settings, tile, &full);
}

GpufImage
gpuf_blend (GpufRun *run, const GpufSettings *settings, const GpufImage *layer,
            const GpufImage *full, const GpufRect *held, const GpufRect *wanted)
{
  const GpufRect part = { wanted->x - held->x, wanted->y - held->y, wanted->width, wanted->height };
  const Blend    blend = { settings, gpuf_image_crop (full, &part) };

  const GpufTile tile = {
    .src   = gpuf_image_crop (layer, wanted),
    .dst   = gpuf_run_image (run, wanted->width, wanted->height, layer->format),
    .layer = { -wanted->x, -wanted->y, layer->width, layer->height },
  };

  gpuf_in_working_type (run, &tile, TRUE, blend_tile, &blend);
  return tile.dst;
}
