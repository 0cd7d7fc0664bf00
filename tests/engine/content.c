#include "tests/engine/content.h"

#include <math.h>

static const gdouble non_finite[] = { NAN, INFINITY, -INFINITY };

/* From 0 to 1. The phase is the channel's own, and fixed for the image. */
static gdouble
color_at (Colors colors, gint x, gint y, gdouble phase, GRand *rand)
{
  const gdouble wave = sin (0.11 * x + 0.05 * y + 7.0 * phase) * cos (0.07 * y - 0.02 * x + phase);

  switch (colors)
    {
    case COLORS_PHOTO:
      return 0.3 + 0.2 * wave + (wave > phase - 0.5 ? 0.35 : 0.0) + 0.08 * g_rand_double (rand);
    case COLORS_SMOOTH:
      return 0.5 + 0.5 * wave;
    case COLORS_FLAT:
      return phase;
    case COLORS_EXTREMES:
      return g_rand_boolean (rand);
    case COLORS_NEAR_WHITE:
      return 1.0 - 0.004 * phase * g_rand_double (rand);
    default:
      return g_rand_double (rand);
    }
}

static gdouble
alpha_at (Alpha alpha, gint x, gint y, gdouble phase, GRand *rand)
{
  switch (alpha)
    {
    case ALPHA_NOISE:
      return fmin (fmax (1.2 * g_rand_double (rand) - 0.1, 0.0), 1.0);
    case ALPHA_CUT_OUT:
      return fmin (fmax (6.0 * color_at (COLORS_SMOOTH, 2 * x, 2 * y, phase, rand) - 2.5, 0.0),
                   1.0);
    case ALPHA_FLAT:
      return phase;
    default:
      return 1.0;
    }
}

static void
paint_channel (Content content, Layer *layer, gint channel, GRand *rand)
{
  const gdouble  white    = oracle_white (layer->image.format.type);
  const gdouble  phase    = g_rand_double (rand);
  const gboolean is_alpha = channel == oracle_image_colors (&layer->image);

  for (gint y = 0; y < layer->image.height; y++)
    for (gint x = 0; x < layer->image.width; x++)
      {
        gdouble value = is_alpha ? alpha_at (content.alpha, x, y, phase, rand)
                                 : color_at (content.colors, x, y, phase, rand);

        if (! is_alpha && content.oddity == ODDITY_BEYOND_WHITE)
          value = 8.5 * value - 0.5;

        layer_set (layer, x, y, channel, value * white);
      }
}

static void
add_spot (Layer *layer, gint channel, gdouble value, GRand *rand)
{
  const gint x = g_rand_int_range (rand, 0, layer->image.width);
  const gint y = g_rand_int_range (rand, 0, layer->image.height);

  layer_set (layer, x, y, channel, value);
}

static void
add_spots (Oddity oddity, Layer *layer, GRand *rand)
{
  static const gdouble huge_floats[] = { 1e6, -1e12, 1e30 };
  static const gdouble huge_halves[] = { 1000.0, -20000.0, 65504.0 };
  const gdouble *huge   = layer->image.format.type == GPUF_TYPE_HALF ? huge_halves : huge_floats;
  const gdouble *values = oddity == ODDITY_HUGE_SPOTS ? huge : non_finite;

  for (gint i = g_rand_int_range (rand, 1, 4); i > 0; i--)
    {
      const gint channel = g_rand_int_range (rand, 0, oracle_image_colors (&layer->image));

      add_spot (layer, channel, values[g_rand_int_range (rand, 0, 3)], rand);
    }
}

static void
hide_non_finite (Layer *layer, GRand *rand)
{
  for (gint y = 0; y < layer->image.height; y++)
    for (gint x = 0; x < layer->image.width; x++)
      if (oracle_image_alpha (&layer->image, x, y) == 0.0)
        for (gint c = 0; c < oracle_image_colors (&layer->image); c++)
          layer_set (layer, x, y, c, non_finite[g_rand_int_range (rand, 0, 3)]);
}

void
content_paint (Content content, Layer *layer, GRand *rand)
{
  if (oracle_type_is_integer (layer->image.format.type))
    content.oddity = ODDITY_NONE;

  for (gint c = 0; c < layer->image.format.channels; c++)
    paint_channel (content, layer, c, rand);

  if (content.alpha == ALPHA_ONE_HOLE && oracle_image_has_alpha (&layer->image))
    add_spot (layer, layer->image.format.channels - 1, 0.0, rand);

  if (content.oddity == ODDITY_HUGE_SPOTS || content.oddity == ODDITY_NON_FINITE_SPOTS)
    add_spots (content.oddity, layer, rand);
  else if (content.oddity == ODDITY_HIDDEN_NON_FINITE)
    hide_non_finite (layer, rand);
}

gchar *
content_describe (Content content)
{
  static const gchar *const colors[N_COLORS] = { "noise", "photo",    "smooth",
                                                 "flat",  "extremes", "near-white" };
  static const gchar *const alphas[N_ALPHAS] = { "opaque", "noise", "cut-out", "one-hole", "flat" };
  static const gchar *const oddities[N_ODDITIES] = { "none", "beyond-white", "huge-spots",
                                                     "non-finite-spots", "hidden-non-finite" };

  return g_strdup_printf ("colors %s, alpha %s, oddity %s", colors[content.colors],
                          alphas[content.alpha], oddities[content.oddity]);
}

Layer *
content_new_layer (Colors colors, GpufFormat format, gint width, gint height)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  Layer *layer           = layer_new (format, width, height);

  content_paint ((Content){ colors, ALPHA_NOISE, ODDITY_NONE }, layer, rand);
  return layer;
}
