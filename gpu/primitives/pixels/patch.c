#include "gpu/primitives/pixels/patch.h"

#include "gpu/primitives/pixels/map-pixel.h"
#include "gpu/primitives/pixels/tone.h"

/* In pixels: a row is read in pieces up to this long, as each read costs much in GIMP. */
#define LONGEST_READ 1024

/* Returns whether the pixel is present. */
GPUF_INLINE gboolean
decode (GpufFormat format, const guint8 *row, gint x, gfloat *colors)
{
  const gboolean   is_widened = format.type == GPUF_TYPE_HALF || format.type == GPUF_TYPE_U32;
  const GpufFormat working    = { is_widened ? GPUF_TYPE_FLOAT : format.type, format.channels };
  gfloat           samples[4];
  guint32          bits[4];

  gpuf_get_pixel (format, row, x, bits);
  for (gint c = 0; c < format.channels; c++)
    samples[c] =
        gpuf_decode (working.type, is_widened ? gpuf_widen_sample (format.type, bits[c]) : bits[c]);

  gpuf_get_colors (working, samples, colors);
  if (gpuf_is_present (working, samples))
    return TRUE;

  colors[0] = colors[1] = colors[2] = NAN;
  return FALSE;
}

GPUF_INLINE void
decode_row (GpufFormat format, const guint8 *row, GpufPatch *patch, gint y)
{
  for (gint x = 0; x < patch->width; x++)
    patch->is_whole &= decode (format, row, x, patch->colors[y][x]);
}

void
gpuf_patch_read (GpufPatch *patch, const GpufSurvey *survey, gint index)
{
  const GpufRect rect = gpuf_survey_get_patch (survey, index);
  guint32        rows[GPUF_SURVEY_SIDE][GPUF_SURVEY_SIDE * 4];

  gpuf_source_read (survey->source, &rect, survey->format, (guint8 *) rows, sizeof rows[0]);

  patch->width    = rect.width;
  patch->height   = rect.height;
  patch->is_whole = TRUE;
  for (gint y = 0; y < rect.height; y++)
    GPUF_SPECIALIZE_ANY (survey->format, decode_row, (const guint8 *) rows[y], patch, y);
}

GPUF_INLINE void
decode_columns (GpufFormat format, const guint8 *row, const gint *columns, gint count,
                gfloat (*colors)[3])
{
  for (gint i = 0; i < count; i++)
    decode (format, row, columns[i] - columns[0], colors[i]);
}

void
gpuf_patch_sample_row (const GpufSurvey *survey, gint y, const gint *columns, gint count,
                       gfloat (*colors)[3])
{
  const GpufSource *source = survey->source;
  const GpufImage   layer  = { (guint8 *) source->pixels, source->stride, 0, 0, survey->format };
  guint32           row[LONGEST_READ * 4];

  /* Bytes need no alignment, and so no copy. */
  if (source->pixels && survey->format.type == GPUF_TYPE_U8)
    {
      GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_U8, survey->format.channels, decode_columns,
                                gpuf_pixel (&layer, columns[0], y), columns, count, colors);
      return;
    }

  for (gint first = 0, end = 0; first < count; first = end)
    {
      GpufRect rect = { columns[first], y, 0, 1 };

      for (; end < count && columns[end] < rect.x + LONGEST_READ; end++)
        rect.width = columns[end] + 1 - rect.x;

      gpuf_source_read (source, &rect, survey->format, (guint8 *) row, sizeof row);
      GPUF_SPECIALIZE_ANY (survey->format, decode_columns, (const guint8 *) row, columns + first,
                           end - first, colors + first);
    }
}

GPUF_INLINE guint8
to_level (gfloat tone)
{
  /* Not at a half, where a float's last bit would decide for round values. */
  return (guint8) (gint) (tone * 255.0 + 0.50196);
}

void
gpuf_patch_to_levels (const gfloat *colors, gsize count, gboolean is_linear, guint8 *levels)
{
  if (is_linear)
    for (gsize i = 0; i < count; i++)
      levels[i] = to_level (gpuf_light_to_tone (gpuf_clamp (colors[i], 0.0f, 1.0f)));
  else
    for (gsize i = 0; i < count; i++)
      levels[i] = to_level (gpuf_clamp (colors[i], 0.0f, 1.0f));
}
