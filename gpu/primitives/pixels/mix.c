#include "gpu/primitives/pixels/mix.h"

#include "gpu/core/step.h"
#include "gpu/primitives/pixels/map.h"
#include "gpu/primitives/pixels/mix-pixel.h"

typedef struct
{
  const GpufSettings *settings;
  const GpufImage    *filtered;
} Mix;

static void
mix_tile (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  const gfloat        instructions = 100;
  const Mix          *mix          = data;
  const GpufBlendMode mode         = gpuf_settings_get_blend_mode (mix->settings);

  const GpufMixArgs args = {
    .plain            = gpuf_plain (&tile->dst, instructions),
    .original         = tile->src,
    .filtered         = gpuf_widen (run, mix->filtered),
    .out              = tile->dst,
    .opacity          = (gfloat) gpuf_settings_get_opacity (mix->settings),
    .takes_color      = mode != GPUF_BLEND_BRIGHTNESS,
    .takes_brightness = mode != GPUF_BLEND_COLOR,
  };

  GPUF_PLAIN_LAUNCH (run, "mix", "mix", gpuf_mix_cpu, &args);
}

void
gpuf_mix_with_original (GpufRun *run, const GpufSettings *settings, const GpufTile *tile,
                        const GpufImage *filtered)
{
  const GpufTile under = { .src = gpuf_tile_get_original (tile), .dst = tile->dst };

  gpuf_in_working_type (run, &under, TRUE, mix_tile, &(const Mix){ settings, filtered });
}

void
gpuf_mixed (GpufRun *run, const GpufSettings *settings, const GpufTile *tile, GpufTileFunc func,
            gconstpointer data)
{
  GpufTile unmixed = *tile;

  if (! gpuf_settings_mix (settings))
    {
      func (run, tile, data);
      return;
    }

  unmixed.dst = gpuf_run_image (run, tile->dst.width, tile->dst.height, tile->dst.format);
  func (run, &unmixed, data);
  gpuf_mix_with_original (run, settings, tile, &unmixed.dst);
}
