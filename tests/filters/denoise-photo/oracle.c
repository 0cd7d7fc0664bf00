/* denoise-photo as the manual defines it, with the network as plain convolutions in float64. It
 * shares only the weights with the engine.
 */

#include "tests/oracle/oracle-photo.h"

#define MARGIN 8

/* More than the network can see, and a whole number of its coarsest cells. */
#define SURROUNDINGS 120

#define LEVEL (1.0 / 255.0)

/* What the GPU's halves may cost, and the CPU's floats. */
#define HALF_ERROR  (0.5 * LEVEL)
#define FLOAT_ERROR 2e-5

extern const guint16 gpuf_denoise_photo_weights[];

static const OracleParam params[] = {
  { .name = "luminance", .minimum = 0, .maximum = 1, .default_value = 1 },
  { .name = "color", .minimum = 0, .maximum = 1, .default_value = 1 },
  { 0 },
};

typedef struct
{
  gint     width;
  gint     height;
  gint     channels;
  gdouble *values;
} Map;

static Map
new_map (gint width, gint height, gint channels)
{
  return (Map){ width, height, channels, g_new0 (gdouble, (gsize) width * height * channels) };
}

static gdouble *
at (const Map *map, gint x, gint y)
{
  return map->values + ((gsize) y * map->width + x) * map->channels;
}

typedef struct
{
  const Map     *in;
  const Map     *out;
  gint           side; /* 3, or 1 */
  const gdouble *weights;
} Convolution;

static void
add_scaled (gdouble *restrict sums, const gdouble *restrict weights, gdouble input, gint count)
{
  for (gint i = 0; i < count; i++)
    sums[i] += input * weights[i];
}

static void
convolve_row (gint y, gpointer data)
{
  const Convolution *layer = data;
  const Map         *in = layer->in, *out = layer->out;

  for (gint tap = 0; tap < layer->side * layer->side; tap++)
    for (gint x = 0; x < in->width; x++)
      {
        const gint from_x = x + tap % layer->side - layer->side / 2;
        const gint from_y = y + tap / layer->side - layer->side / 2;

        if (from_x < 0 || from_y < 0 || from_x >= in->width || from_y >= in->height)
          continue;

        for (gint c = 0; c < in->channels; c++)
          if (at (in, from_x, from_y)[c] != 0.0)
            add_scaled (at (out, x, y),
                        layer->weights + ((gsize) tap * in->channels + c) * out->channels,
                        at (in, from_x, from_y)[c], out->channels);
      }
}

/* Adds to `out`, and moves `next` past the layer's weights. */
static void
convolve (const guint16 **next, gint side, const Map *in, const Map *out)
{
  const gsize         count   = (gsize) side * side * in->channels * out->channels;
  g_autofree gdouble *weights = g_new (gdouble, count);
  Convolution         layer   = { in, out, side, weights };

  for (gsize i = 0; i < count; i++)
    {
      const guint16 half     = *(*next)++;
      const gint    exponent = half >> 10 & 31;

      weights[i] = (half & 0x8000 ? -0x1p-25 : 0x1p-25) * ((half & 1023) + (exponent > 0) * 1024) *
                   (1 << MAX (exponent, 1));
    }

  oracle_for_each_line (in->height, convolve_row, &layer);
}

/* Each 2 × 2 cells as the channels of one. */
static gdouble *
at_folded (const Map *folded, gint x, gint y)
{
  return at (folded, x / 2, y / 2) + (gsize) (y % 2 * 2 + x % 2) * folded->channels / 4;
}

static Map
fold (const Map *map)
{
  const Map folded = new_map (map->width / 2, map->height / 2, 4 * map->channels);

  for (gint y = 0; y < map->height; y++)
    for (gint x = 0; x < map->width; x++)
      add_scaled (at_folded (&folded, x, y), at (map, x, y), 1.0, map->channels);

  return folded;
}

static void
run_blocks (const guint16 **next, const Map *map, gint count)
{
  for (gint block = 0; block < count; block++)
    {
      const Map inner = new_map (map->width, map->height, map->channels);

      convolve (next, 3, map, &inner);
      for (gsize i = 0; i < (gsize) map->width * map->height * map->channels; i++)
        inner.values[i] = MAX (inner.values[i], 0.0);
      convolve (next, 3, &inner, map);
      g_free (inner.values);
    }
}

static Map
go_down (const guint16 **next, const Map *map, gint side, gint channels)
{
  const Map folded = fold (map);
  const Map below  = new_map (folded.width, folded.height, channels);

  convolve (next, side, &folded, &below);
  g_free (folded.values);

  return below;
}

/* Adds to `map`, and frees `below`. */
static void
go_up (const guint16 **next, Map below, gint side, const Map *map)
{
  const Map folded = new_map (below.width, below.height, 4 * map->channels);

  convolve (next, side, &below, &folded);
  for (gint y = 0; y < map->height; y++)
    for (gint x = 0; x < map->width; x++)
      add_scaled (at (map, x, y), at_folded (&folded, x, y), 1.0, map->channels);

  g_free (folded.values);
  g_free (below.values);
}

static Map
run_network (const Map *pixels)
{
  const guint16 *next   = gpuf_denoise_photo_weights;
  const Map      answer = new_map (pixels->width, pixels->height, 4);
  Map            fine, middle, coarse;

  fine = go_down (&next, pixels, 3, 32);
  run_blocks (&next, &fine, 2);
  middle = go_down (&next, &fine, 1, 64);
  run_blocks (&next, &middle, 2);
  coarse = go_down (&next, &middle, 1, 128);
  run_blocks (&next, &coarse, 3);
  go_up (&next, coarse, 1, &middle);
  run_blocks (&next, &middle, 2);
  go_up (&next, middle, 1, &fine);
  run_blocks (&next, &fine, 2);
  go_up (&next, fine, 3, &answer);

  return answer;
}

static OraclePixel
read_pixel (const OracleResult *result, gint x, gint y)
{
  return oracle_read (&result->source, result->border, x, y);
}

static gdouble
to_tone (gboolean is_linear, gdouble value)
{
  return is_linear ? oracle_tone (value) : value;
}

static gdouble
from_tone (gboolean is_linear, gdouble tone)
{
  return is_linear ? oracle_light (tone) : tone;
}

static gdouble
to_shown (gdouble tone)
{
  return MIN (tone > 1.0 ? 1.0 + log (tone) : tone, 3.0);
}

static gdouble
from_shown (gdouble shown)
{
  return shown > 1.0 ? exp (shown - 1.0) : shown;
}

static Map
read_pixels (const OracleResult *result, const GpufRect *rect)
{
  const gboolean is_linear = oracle_is (result, "encoding", "linear");
  const Map      map       = new_map ((rect->width + 7) / 8 * 8, (rect->height + 7) / 8 * 8, 4);

  for (gint y = 0; y < rect->height; y++)
    for (gint x = 0; x < rect->width; x++)
      {
        const OraclePixel pixel = read_pixel (result, rect->x + x, rect->y + y);

        for (gint c = 0; c < 3 && pixel.is_present; c++)
          {
            const gdouble tone = to_tone (is_linear, pixel.colors[c]);

            at (&map, x, y)[c] = 2.0 * MAX (to_shown (tone), -1.0) - 1.0;
          }
        at (&map, x, y)[3] = pixel.is_present;
      }

  return map;
}

static gboolean
is_in_flat_area (const OracleResult *result, gint x, gint y, const OraclePixel *own)
{
  static const gint places[][2] = { { 1, 0 }, { -1, 0 }, { 0, 1 },  { 0, -1 },
                                    { 8, 8 }, { -8, 8 }, { 8, -8 }, { -8, -8 } };

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      const OraclePixel other = read_pixel (result, x + places[i][0], y + places[i][1]);

      /* 32-bit integers are filtered as floats. */
      for (gint c = 0; c < 3; c++)
        if (other.is_present && (gfloat) other.colors[c] != (gfloat) own->colors[c])
          return FALSE;
    }

  return TRUE;
}

typedef struct
{
  gboolean is_linear;
  gdouble  luminance;
  gdouble  color;
  gdouble  error; /* of the network's answer */
} Rules;

/* One sample at the full amounts, in the type's own units, for an answer that is so far out. */
static gdouble
denoise (const OracleResult *result, const Rules *rules, gdouble value, gdouble answer,
         gdouble error)
{
  const gdouble tone   = to_tone (rules->is_linear, value);
  const gdouble size   = fabs (answer / 8.0);
  const gdouble kept   = copysign (CLAMP (2.0 * size - 0.5 * LEVEL, 0.0, size), answer);
  const gdouble unseen = MAX (tone / from_shown (3.0), 1.0);

  return from_tone (rules->is_linear, unseen * from_shown (to_shown (tone) + kept + error)) *
         oracle_white (result->source.format.type);
}

static void
expect_pixel (OracleResult *result, const Rules *rules, gint x, gint y, const gdouble *answer)
{
  const OracleImage *source     = &result->source;
  const gint         colors     = oracle_image_colors (source);
  const gboolean     is_blended = rules->luminance < 1.0 || rules->color < 1.0;
  const gboolean     is_rounded = is_blended && oracle_image_is_shallow (source);
  const OraclePixel  own        = read_pixel (result, x, y);
  gdouble            changes[3], doubt = 0.0;

  if (! own.is_present || is_in_flat_area (result, x, y, &own))
    return;

  for (gint c = 0; c < 3; c++)
    {
      gdouble full[3]; /* at the least, as it should be, and at the most */

      for (gint i = 0; i < 3; i++)
        {
          full[i] =
              denoise (result, rules, own.colors[c], colors == 1 ? oracle_luma (answer) : answer[c],
                       (i - 1) * rules->error);
          if (is_rounded)
            full[i] = oracle_round (source->format.type, full[i]);
        }

      changes[c] = full[1] - oracle_image_sample (source, x, y, c % colors);
      doubt      = MAX (doubt, MAX (full[2] - full[1], full[1] - full[0]));
    }

  /* The blend can nearly double an error. */
  doubt *= is_blended ? 2.0 : 1.0;
  if (oracle_image_is_shallow (source))
    doubt = MAX (ceil (doubt), 1.0);

  for (gint c = 0; c < colors; c++)
    {
      gdouble change = rules->luminance * oracle_luma (changes) +
                       rules->color * (changes[c] - oracle_luma (changes));

      /* A half leans to the even change. */
      if (is_rounded)
        change += 1e-6 * (nearbyint (change) - change);
      oracle_expect (result, oracle_pixel (result, x, y), c,
                     oracle_image_sample (source, x, y, c) + change, doubt);
    }
}

static void
compute (OracleResult *result)
{
  const GpufRect *region = &result->region;
  const gint      left   = MAX (region->x / 8 * 8 - SURROUNDINGS, -MARGIN);
  const gint      top    = MAX (region->y / 8 * 8 - SURROUNDINGS, -MARGIN);
  const gint right = MIN (region->x + region->width + SURROUNDINGS, result->source.width + MARGIN);
  const gint bottom =
      MIN (region->y + region->height + SURROUNDINGS, result->source.height + MARGIN);

  const Rules rules = {
    .is_linear = oracle_is (result, "encoding", "linear"),
    .luminance = oracle_number (result, "luminance"),
    .color     = oracle_number (result, "color"),
    .error     = oracle_is (result, "device", "cpu") ? FLOAT_ERROR : HALF_ERROR,
  };
  const Map pixels = read_pixels (result, &(GpufRect){ left, top, right - left, bottom - top });
  const Map answer = run_network (&pixels);

  result->near_tie = rules.error / LEVEL;

  for (gint y = region->y; y < region->y + region->height; y++)
    for (gint x = region->x; x < region->x + region->width; x++)
      expect_pixel (result, &rules, x, y, at (&answer, x - left, y - top));

  g_free (pixels.values);
  g_free (answer.values);
}

const OracleFilter oracle_denoise_photo = {
  .name              = "denoise-photo",
  .params            = params,
  .keeps_alpha       = TRUE,
  .keeps_flat_images = TRUE,
  .taps              = 2000,
  .compute           = compute,
};
