#include "gpu/engine/blend.h"

#include "gpu/core/method.h"
#include "gpu/primitives/pixels/map.h"
#include "gpu/primitives/pixels/mix.h"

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

  gpuf_settings_set (&costly, gpuf_opacity_param.name, gpuf_opacity_param.default_value);
  gpuf_settings_set (&costly, gpuf_blend_mode_param.name, GPUF_BLEND_NORMAL);

  return costly;
}

static void
blend_tile (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  const Blend    *blend = data;
  const GpufImage full  = gpuf_widen (run, &blend->full);

  blend->settings->filter->method->blend (run, blend->settings, tile, &full);
}

static void
blend_any_type (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  gpuf_in_working_type (run, tile, TRUE, blend_tile, data);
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

  if (settings->filter->method->blend)
    gpuf_mixed (run, settings, &tile, blend_any_type, &blend);
  else
    gpuf_mix_with_original (run, settings, &tile, &blend.full);

  return tile.dst;
}
