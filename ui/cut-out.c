#include "ui/cut-out.h"

#include <math.h>

#include <glib/gi18n-lib.h>

static gdouble
decode_srgb (gdouble tone)
{
  return tone <= 0.04045 ? tone / 12.92 : pow ((tone + 0.055) / 1.055, 2.4);
}

GpufPreview *
gpuf_cut_out_new_photo (const GpufPreviewLayer *mask, const GpufGuide *guide, GpufEncoding encoding)
{
  GpufPreviewLayer photo = { .format = guide->format,
                             .width  = mask->width,
                             .height = mask->height,
                             .pixels = guide->source.pixels };

  for (gsize i = 0; i <= GPUF_CURVE_STEPS; i++)
    {
      const gdouble value = (gdouble) i / GPUF_CURVE_STEPS;

      photo.light[0][i] = photo.light[1][i] = photo.light[2][i] =
          (gfloat) (encoding == GPUF_ENCODING_LINEAR ? value : decode_srgb (value));
    }

  return gpuf_preview_new (&photo);
}

gboolean
gpuf_cut_out (GpufPreview *photo, const GpufPicture *picture, GError **error)
{
  const gsize         count  = (gsize) picture->view.rect.width * (gsize) picture->view.rect.height;
  g_autofree guint32 *colors = g_try_new (guint32, count);
  GpufPicture         of_photo = { .settings    = picture->settings,
                                   .original    = TRUE,
                                   .view        = picture->view,
                                   .pixels      = colors,
                                   .cancellable = picture->cancellable };
  guint32             opacities[G_MAXUINT8 + 1];

  if (! colors)
    {
      g_set_error_literal (
          error, GPUF_ERROR, GPUF_ERROR_MEMORY,
          _ ("There is not enough memory for a preview. The filter can still be applied."));
      return FALSE;
    }

  if (! gpuf_preview_render (photo, &of_photo, NULL, error))
    return FALSE;

  /* A mask's picture shows its value as light. */
  for (gsize grey = 0; grey <= G_MAXUINT8; grey++)
    opacities[grey] = (guint32) lround (G_MAXUINT8 * decode_srgb ((gdouble) grey / G_MAXUINT8));

  for (gsize i = 0; i < count; i++)
    {
      const guint32 opacity = opacities[picture->pixels[i] >> 8 & G_MAXUINT8];

      picture->pixels[i] = 0;
      for (gint shift = 0; shift < 32; shift += 8)
        picture->pixels[i] |=
            ((colors[i] >> shift & G_MAXUINT8) * opacity + G_MAXUINT8 / 2) / G_MAXUINT8 << shift;
    }

  return TRUE;
}
