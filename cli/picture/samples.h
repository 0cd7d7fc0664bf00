/* Samples of every type that a file may hold. */

#pragma once

#include "gpu/include/gpuf.h"

/* The engine's types, and one more. */
typedef enum
{
  GPUF_SAMPLE_U8    = GPUF_TYPE_U8,
  GPUF_SAMPLE_U16   = GPUF_TYPE_U16,
  GPUF_SAMPLE_FLOAT = GPUF_TYPE_FLOAT,
  GPUF_SAMPLE_HALF  = GPUF_TYPE_HALF,
  GPUF_SAMPLE_U32   = GPUF_TYPE_U32,
  GPUF_SAMPLE_DOUBLE
} GpufSampleType;

gsize    gpuf_sample_size (GpufSampleType type);
gboolean gpuf_sample_is_integer (GpufSampleType type);

/* White is 1. Integers round to nearest, and are clipped. */
gdouble gpuf_sample_get (GpufSampleType type, const guint8 *samples, gsize index);
void    gpuf_sample_set (GpufSampleType type, guint8 *samples, gsize index, gdouble value);

/* Between numbers of fewer bits and the same tones in 8 or 16. */
static inline guint
gpuf_sample_rescale (guint number, gint from_bits, gint to_bits)
{
  const guint64 from_white = (1U << from_bits) - 1;

  return (guint) (((guint64) number * ((1U << to_bits) - 1) + from_white / 2) / from_white);
}

/* In place, for 16-bit samples. */
void gpuf_samples_rescale (guint16 *samples, gsize count, gint from_bits, gint to_bits);
