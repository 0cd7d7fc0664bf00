#include "tests/oracle/oracle-image.h"

#include <math.h>
#include <string.h>

#define HALF_SIGN     0x8000
#define HALF_INFINITY 0x7c00
#define HALF_NAN      0x7e00

static const struct
{
  const gchar *name;
  gsize        size;
  gdouble      white;
} types[ORACLE_N_TYPES] = {
  [GPUF_TYPE_U8] = { "u8", 1, 255.0 },          [GPUF_TYPE_U16] = { "u16", 2, 65535.0 },
  [GPUF_TYPE_U32] = { "u32", 4, 4294967295.0 }, [GPUF_TYPE_HALF] = { "half", 2, 1.0 },
  [GPUF_TYPE_FLOAT] = { "float", 4, 1.0 },
};

typedef union
{
  guint16 u16;
  guint32 u32;
  gfloat  real;
} Sample;

const gchar *
oracle_type_name (GpufType type)
{
  return types[type].name;
}

gsize
oracle_type_size (GpufType type)
{
  return types[type].size;
}

gboolean
oracle_type_is_integer (GpufType type)
{
  return type != GPUF_TYPE_HALF && type != GPUF_TYPE_FLOAT;
}

gdouble
oracle_white (GpufType type)
{
  return types[type].white;
}

gdouble
oracle_half_step (gdouble value)
{
  return ldexp (1.0, ilogb (fmin (fmax (fabs (value), 0x1p-14), 0x1p15)) - 10);
}

static gdouble
decode_half (guint16 bits)
{
  const gint exponent = (bits >> 10) & 31;
  const gint fraction = bits & 1023;
  gdouble    magnitude;

  if (exponent == 31)
    magnitude = fraction ? NAN : INFINITY;
  else if (exponent == 0)
    magnitude = ldexp (fraction, -24);
  else
    magnitude = ldexp (1024 + fraction, exponent - 25);

  return bits & HALF_SIGN ? -magnitude : magnitude;
}

static guint16
encode_half (gdouble value)
{
  const gint    sign = signbit (value) ? HALF_SIGN : 0;
  const gdouble step = oracle_half_step (value);

  if (isnan (value))
    return HALF_NAN;
  if (fabs (value) >= 65520.0)
    return sign | HALF_INFINITY;

  /* The leading bit of a normal number carries into the exponent. */
  return sign | ((ilogb (step) + 24) * 1024 + (gint) nearbyint (fabs (value) / step));
}

gdouble
oracle_round (GpufType type, gdouble value)
{
  if (! oracle_type_is_integer (type))
    return value;

  return fmin (fmax (floor (value + 0.5), 0.0), oracle_white (type));
}

gdouble
oracle_load (GpufType type, const guint8 *sample)
{
  Sample bits = { 0 };

  if (type == GPUF_TYPE_U8)
    return *sample;

  if (oracle_type_size (type) == 2)
    {
      memcpy (&bits.u16, sample, 2);
      return type == GPUF_TYPE_HALF ? decode_half (bits.u16) : bits.u16;
    }

  memcpy (&bits.u32, sample, 4);
  return type == GPUF_TYPE_FLOAT ? (gdouble) bits.real : (gdouble) bits.u32;
}

void
oracle_store (GpufType type, guint8 *sample, gdouble value)
{
  Sample bits = { 0 };

  value = oracle_round (type, value);

  switch (type)
    {
    case GPUF_TYPE_U8:
      *sample = (guint8) value;
      return;
    case GPUF_TYPE_U16:
      bits.u16 = (guint16) value;
      break;
    case GPUF_TYPE_HALF:
      bits.u16 = encode_half (value);
      break;
    case GPUF_TYPE_U32:
      bits.u32 = (guint32) value;
      break;
    case GPUF_TYPE_FLOAT:
      bits.real = (gfloat) value;
      break;
    }

  memcpy (sample, &bits, oracle_type_size (type));
}

const guint8 *
oracle_image_address (const OracleImage *image, gint x, gint y, gint channel)
{
  return image->pixels + y * image->stride +
         ((gsize) x * image->format.channels + channel) * oracle_type_size (image->format.type);
}

gdouble
oracle_image_sample (const OracleImage *image, gint x, gint y, gint channel)
{
  return oracle_load (image->format.type, oracle_image_address (image, x, y, channel));
}

gint
oracle_image_colors (const OracleImage *image)
{
  return image->format.channels >= 3 ? 3 : 1;
}

gboolean
oracle_image_has_alpha (const OracleImage *image)
{
  return image->format.channels > oracle_image_colors (image);
}

gboolean
oracle_image_is_opaque (const OracleImage *image)
{
  for (gint y = 0; y < image->height && oracle_image_has_alpha (image); y++)
    for (gint x = 0; x < image->width; x++)
      if (oracle_image_alpha (image, x, y) != oracle_white (image->format.type))
        return FALSE;

  return TRUE;
}

gboolean
oracle_image_is_flat (const OracleImage *image)
{
  const gsize pixel_size = image->format.channels * oracle_type_size (image->format.type);

  for (gint y = 0; y < image->height; y++)
    for (gint x = 0; x < image->width; x++)
      if (memcmp (oracle_image_address (image, x, y, 0), image->pixels, pixel_size) != 0)
        return FALSE;

  return TRUE;
}

gboolean
oracle_image_is_shallow (const OracleImage *image)
{
  return image->format.type == GPUF_TYPE_U8 || image->format.type == GPUF_TYPE_U16;
}

gdouble
oracle_image_alpha (const OracleImage *image, gint x, gint y)
{
  if (! oracle_image_has_alpha (image))
    return oracle_white (image->format.type);

  return oracle_image_sample (image, x, y, image->format.channels - 1);
}

/* A whole number for 8 and 16-bit data, so that the one division which follows hits ties. */
static gdouble
over_white_times_white (const OracleImage *image, gint x, gint y, gint channel)
{
  const gdouble white = oracle_white (image->format.type);
  const gdouble alpha = oracle_image_alpha (image, x, y);

  if (alpha == 0.0)
    return white * white;

  return oracle_image_sample (image, x, y, channel) * alpha + white * (white - alpha);
}

gdouble
oracle_image_over_white (const OracleImage *image, gint x, gint y, gint channel)
{
  return over_white_times_white (image, x, y, channel) / oracle_white (image->format.type);
}

gdouble
oracle_image_luma (const OracleImage *image, gint x, gint y)
{
  static const gdouble weights[] = { 299.0, 587.0, 114.0 };
  gdouble              luma      = 0.0;

  for (gint c = 0; c < 3; c++)
    luma += weights[c] * over_white_times_white (image, x, y, c % oracle_image_colors (image));

  luma /= 1000.0 * oracle_white (image->format.type);

  return oracle_image_is_shallow (image) ? floor (luma + 0.5) : luma;
}
