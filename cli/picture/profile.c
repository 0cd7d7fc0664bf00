#include "cli/picture/profile.h"

#include <math.h>

/* A table of 16-bit numbers follows its formula more closely than this. */
#define SAME_CURVE 2e-4

const GpufPrimaries gpuf_srgb_primaries = { { 0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06 } };

static cmsHPROFILE
open_profile (GBytes *bytes)
{
  return bytes ? cmsOpenProfileFromMem (g_bytes_get_data (bytes, NULL),
                                        (cmsUInt32Number) g_bytes_get_size (bytes))
               : NULL;
}

static GBytes *
build_profile (gint channels, const GpufPrimaries *primaries, cmsToneCurve *curve)
{
  const gdouble        *xy       = primaries->xy;
  const cmsCIExyY       white    = { xy[0], xy[1], 1.0 };
  const cmsCIExyYTRIPLE colors   = { { xy[2], xy[3], 1.0 },
                                     { xy[4], xy[5], 1.0 },
                                     { xy[6], xy[7], 1.0 } };
  cmsToneCurve *const   curves[] = { curve, curve, curve };
  cmsHPROFILE           profile  = channels < 3 ? cmsCreateGrayProfile (cmsD50_xyY (), curve)
                                                : cmsCreateRGBProfile (&white, &colors, curves);
  cmsUInt32Number       size     = 0;
  GBytes               *bytes    = NULL;

  if (profile && cmsSaveProfileToMem (profile, NULL, &size))
    {
      guint8 *data = g_malloc (size);

      cmsSaveProfileToMem (profile, data, &size);
      bytes = g_bytes_new_take (data, size);
    }

  g_clear_pointer (&profile, cmsCloseProfile);
  return bytes;
}

GBytes *
gpuf_profile_new (gint channels, const GpufPrimaries *primaries, gdouble gamma)
{
  static const gdouble srgb[] = { 2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045 };

  cmsToneCurve *curve = gamma == GPUF_GAMMA_OF_SRGB ? cmsBuildParametricToneCurve (NULL, 4, srgb)
                                                    : cmsBuildGamma (NULL, gamma);
  GBytes       *bytes = curve ? build_profile (channels, primaries, curve) : NULL;

  g_clear_pointer (&curve, cmsFreeToneCurve);
  return bytes;
}

GBytes *
gpuf_profile_from_grey (GBytes *grey)
{
  cmsHPROFILE   profile = open_profile (grey);
  cmsToneCurve *curve   = profile ? cmsReadTag (profile, cmsSigGrayTRCTag) : NULL;
  GBytes       *bytes   = curve ? build_profile (3, &gpuf_srgb_primaries, curve) : NULL;

  g_clear_pointer (&profile, cmsCloseProfile);
  return bytes;
}

/* Beyond black a curve is mirrored, and beyond white a table goes on as it is. */
static gdouble
evaluate (const cmsToneCurve *curve, gdouble value)
{
  if (! isfinite (value) || (fabs (value) > 1.0 && cmsGetToneCurveParametricType (curve) == 0))
    return value;

  return copysign (cmsEvalToneCurveFloat (curve, (gfloat) fabs (value)), value);
}

static gdouble
to_light (const GpufSpace *space, gint channel, GpufCurve curve, gdouble value)
{
  if (curve == GPUF_CURVE_SRGB)
    return value <= 0.04045 ? value / 12.92 : pow ((value + 0.055) / 1.055, 2.4);

  return curve == GPUF_CURVE_LINEAR ? value : evaluate (space->to_light[channel], value);
}

static gdouble
from_light (const GpufSpace *space, gint channel, GpufCurve curve, gdouble light)
{
  if (curve == GPUF_CURVE_SRGB)
    return light <= 0.04045 / 12.92 ? light * 12.92 : 1.055 * pow (light, 1 / 2.4) - 0.055;

  return curve == GPUF_CURVE_LINEAR ? light : evaluate (space->from_light[channel], light);
}

static gboolean
amounts_to (const GpufSpace *space, gint colors, GpufCurve curve)
{
  for (gint c = 0; c < colors; c++)
    for (gint i = 1; i < 32; i++)
      if (fabs (to_light (space, c, GPUF_CURVE_OF_SPACE, i / 32.0) -
                to_light (space, c, curve, i / 32.0)) > SAME_CURVE)
        return FALSE;

  return TRUE;
}

static gboolean
read_curves (GpufSpace *space, cmsHPROFILE profile, gint colors)
{
  static const cmsTagSignature rgb[] = { cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag };

  for (gint c = 0; c < colors; c++)
    {
      const cmsToneCurve *curve = cmsReadTag (profile, colors == 1 ? cmsSigGrayTRCTag : rgb[c]);

      space->to_light[c] = curve ? cmsDupToneCurve (curve) : NULL;
      if (! space->to_light[c])
        return FALSE;
    }

  return TRUE;
}

void
gpuf_space_init (GpufSpace *space, const GpufPage *page)
{
  const gint  colors  = gpuf_colors (page->channels);
  cmsHPROFILE profile = open_profile (page->profile);

  *space = (GpufSpace){ .kind = GPUF_CURVE_SRGB };

  if (profile && read_curves (space, profile, colors) &&
      ! amounts_to (space, colors, GPUF_CURVE_SRGB))
    space->kind =
        amounts_to (space, colors, GPUF_CURVE_LINEAR) ? GPUF_CURVE_LINEAR : GPUF_CURVE_OF_SPACE;

  for (gint c = 0; space->kind == GPUF_CURVE_OF_SPACE && c < colors; c++)
    {
      space->from_light[c] = cmsReverseToneCurveEx (16384, space->to_light[c]);
      if (! space->from_light[c])
        space->kind = GPUF_CURVE_SRGB;
    }

  g_clear_pointer (&profile, cmsCloseProfile);
}

void
gpuf_space_clear (GpufSpace *space)
{
  for (gsize c = 0; c < G_N_ELEMENTS (space->to_light); c++)
    {
      g_clear_pointer (&space->to_light[c], cmsFreeToneCurve);
      g_clear_pointer (&space->from_light[c], cmsFreeToneCurve);
    }
}

GpufCurve
gpuf_space_resolve (const GpufSpace *space, GpufCurve curve)
{
  return curve == GPUF_CURVE_OF_SPACE ? space->kind : curve;
}

gdouble
gpuf_space_recode (const GpufSpace *space, gint channel, GpufCurve from, GpufCurve to,
                   gdouble value)
{
  from = gpuf_space_resolve (space, from);
  to   = gpuf_space_resolve (space, to);

  return from == to ? value
                    : from_light (space, channel, to, to_light (space, channel, from, value));
}

void
gpuf_page_recode (GpufPage *page, GpufCurve curve)
{
  const gsize count        = gpuf_page_count_samples (page);
  gfloat     *samples      = (gfloat *) page->pixels;
  g_auto (GpufSpace) space = { 0 };

  gpuf_space_init (&space, page);

  for (gsize at = 0; at < count; at += (gsize) page->channels)
    for (gint c = 0; c < gpuf_colors (page->channels); c++)
      samples[at + (gsize) c] =
          (gfloat) gpuf_space_recode (&space, c, page->curve, curve, samples[at + (gsize) c]);

  page->curve = curve;
}
