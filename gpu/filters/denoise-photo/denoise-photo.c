#include <glib/gi18n-lib.h>

#include "gpu/core/method.h"
#include "gpu/filters/denoise-photo/denoise-photo.h"
#include "gpu/primitives/network/network.h"

enum
{
  LUMINANCE,
  COLOR
};

static const GpufParam params[] = {
  [LUMINANCE] = {
    .name    = "luminance",
    .label   = N_ ("L_uminance noise"),
    .tooltip = N_ ("How much of the grain in brightness to remove; leave a little for a natural look"),
    .type    = GPUF_PARAM_DOUBLE,
    .digits  = 2,
    GPUF_RANGE (0, 1, 1),
    GPUF_SLIDER (0, 1, 1),
  },
  [COLOR] = {
    .name       = "color",
    .label      = N_ ("Color no_ise"),
    .tooltip    = N_ ("How much of the colored specks and blotches to remove"),
    .type       = GPUF_PARAM_DOUBLE,
    .digits     = 2,
    .has_effect = gpuf_has_color,
    GPUF_RANGE (0, 1, 1),
    GPUF_SLIDER (0, 1, 1),
  },
};

/* denoise-photo.weights, which tools/denoiser/train made. Saved layer effects depend on it. */
extern const guint16 gpuf_denoise_photo_weights[];

static const GpufNetwork network = {
  .weights = gpuf_denoise_photo_weights,
  .blocks  = { 2, 2, 3 },
  .margin  = 8,
};

static gint
get_reach (G_GNUC_UNUSED const GpufSettings *settings)
{
  return gpuf_network_get_reach (&network);
}

static void
blend (GpufRun *run, const GpufSettings *settings, const GpufTile *tile, const GpufImage *denoised)
{
  const GpufPhotoBlendArgs args = {
    .plain     = gpuf_plain (&tile->dst, 60),
    .original  = gpuf_tile_get_original (tile),
    .denoised  = *denoised,
    .out       = tile->dst,
    .luminance = (gfloat) gpuf_number (settings, LUMINANCE),
    .color     = (gfloat) gpuf_number (settings, COLOR),
  };

  GPUF_PLAIN_LAUNCH (run, "denoise-photo", "blend", gpuf_photo_blend_cpu, &args);
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const GpufNetworkTile cells = gpuf_network_take_tile (run, &network, tile);
  const GpufImage       all   = { .width  = cells.covered.width,
                                  .height = cells.covered.height,
                                  .format = tile->src.format };

  GpufPhotoArgs args = {
    .plain     = gpuf_plain (&all, 100),
    .tile      = *tile,
    .cells     = cells.cells,
    .covered   = cells.covered,
    .seen      = cells.seen,
    .is_linear = gpuf_settings_get_encoding (settings) == GPUF_ENCODING_LINEAR,
  };

  GPUF_PLAIN_LAUNCH (run, "denoise-photo", "show", gpuf_photo_show_cpu, &args);
  gpuf_network_run (run, &network, &cells);

  args.plain = gpuf_plain (&tile->dst, 200);
  GPUF_PLAIN_LAUNCH (run, "denoise-photo", "correct", gpuf_photo_correct_cpu, &args);

  if (gpuf_number (settings, LUMINANCE) < 1.0 || gpuf_number (settings, COLOR) < 1.0)
    blend (run, settings, tile, &tile->dst);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Keep some grain"), "luminance=0.6" },
  { N_ ("Color noise only"), "luminance=0" },
  { NULL, NULL },
};

const GpufFilter gpuf_denoise_photo_filter = {
  .name       = "denoise-photo",
  .title      = N_ ("Denoise Photo"),
  .menu_label = N_ ("_Denoise Photo (Reduce Noise)..."),
  .blurb      = N_ ("Find a photo's noise and remove it, with nothing to set"),
  .known_as   = N_ ("Reduce Noise, AI Denoise, Luminance and Color Noise Reduction, High ISO"),
  .task       = GPUF_TASK_NOISE,
  .help       = N_ ("A small trained network tells noise from detail, and removes grain, color "
                          "blotches and hot pixels."),
  .alpha      = GPUF_ALPHA_WEIGHT,
  .method     = &(const GpufMethod){ .get_reach = get_reach, .apply = apply, .blend = blend },
  .presets    = presets,
  GPUF_OWN_PARAMS (params),
};
