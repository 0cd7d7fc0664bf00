#include "cli/picture/samples.h"

#include <math.h>

#define HALF_SIGN     0x8000
#define HALF_INFINITY 0x7c00
#define HALF_NAN      0x7e00

gsize
gpuf_sample_size (GpufSampleType type)
{
  return type == GPUF_SAMPLE_DOUBLE ? sizeof (gdouble) : (gsize) gpuf_type_size ((GpufType) type);
}

gboolean
gpuf_sample_is_integer (GpufSampleType type)
{
  return type == GPUF_SAMPLE_U8 || type == GPUF_SAMPLE_U16 || type == GPUF_SAMPLE_U32;
}

static gdouble
from_half (guint16 half)
{
  const gint    exponent = half >> 10 & 31;
  const gint    fraction = half & 1023;
  const gdouble size     = exponent == 31  ? (fraction ? NAN : INFINITY)
                           : exponent == 0 ? ldexp (fraction, -24)
                                           : ldexp (1024 + fraction, exponent - 25);

  return half & HALF_SIGN ? -size : size;
}

static guint16
to_half (gdouble value)
{
  const guint sign = signbit (value) ? HALF_SIGN : 0;
  gint        exponent;

  if (! isfinite (value))
    return (guint16) (isnan (value) ? HALF_NAN : sign | HALF_INFINITY);

  /* A fraction that rounds up to 2 carries into the exponent, as it should. */
  exponent = value == 0.0 ? -14 : CLAMP (ilogb (value), -14, 16);
  return (guint16) (sign | (guint) MIN ((exponent + 14) * 1024 +
                                            rint (ldexp (fabs (value), 10 - exponent)),
                                        HALF_INFINITY));
}

gdouble
gpuf_sample_get (GpufSampleType type, const guint8 *samples, gsize index)
{
  switch (type)
    {
    case GPUF_SAMPLE_U8:
      return samples[index] / (gdouble) G_MAXUINT8;
    case GPUF_SAMPLE_U16:
      return ((const guint16 *) samples)[index] / (gdouble) G_MAXUINT16;
    case GPUF_SAMPLE_U32:
      return ((const guint32 *) samples)[index] / (gdouble) G_MAXUINT32;
    case GPUF_SAMPLE_HALF:
      return from_half (((const guint16 *) samples)[index]);
    case GPUF_SAMPLE_FLOAT:
      return ((const gfloat *) samples)[index];
    default:
      return ((const gdouble *) samples)[index];
    }
}

void
gpuf_sample_set (GpufSampleType type, guint8 *samples, gsize index, gdouble value)
{
  const gdouble clipped = value > 0.0 ? MIN (value, 1.0) : 0.0;

  switch (type)
    {
    case GPUF_SAMPLE_U8:
      samples[index] = (guint8) floor (clipped * G_MAXUINT8 + 0.5);
      break;
    case GPUF_SAMPLE_U16:
      ((guint16 *) samples)[index] = (guint16) floor (clipped * G_MAXUINT16 + 0.5);
      break;
    case GPUF_SAMPLE_U32:
      ((guint32 *) samples)[index] = (guint32) floor (clipped * G_MAXUINT32 + 0.5);
      break;
    case GPUF_SAMPLE_HALF:
      ((guint16 *) samples)[index] = to_half (value);
      break;
    case GPUF_SAMPLE_FLOAT:
      ((gfloat *) samples)[index] = (gfloat) value;
      break;
    default:
      ((gdouble *) samples)[index] = value;
      break;
    }
}

void
gpuf_samples_rescale (guint16 *samples, gsize count, gint from_bits, gint to_bits)
{
  for (gsize i = 0; from_bits != to_bits && i < count; i++)
    samples[i] = (guint16) gpuf_sample_rescale (samples[i], from_bits, to_bits);
}
