/* ICC profiles and their tone curves, through Little CMS. Unlike babl, it keeps nothing from one
 * profile to the next, so no file can affect another.
 */

#pragma once

#include <lcms2.h>

#include "cli/picture/page.h"

/* The x and y of white, red, green and blue. */
typedef struct
{
  gdouble xy[8];
} GpufPrimaries;

extern const GpufPrimaries gpuf_srgb_primaries;

#define GPUF_GAMMA_OF_SRGB 0.0

/* NULL if the numbers make no profile. */
GBytes *gpuf_profile_new (gint channels, const GpufPrimaries *primaries, gdouble gamma);

/* An RGB profile in which equal channels look as this grey profile's one does. */
GBytes *gpuf_profile_from_grey (GBytes *grey);

/* A page's profile, as far as a filter needs it. One with no curves counts as sRGB, as in GIMP. */
typedef struct
{
  GpufCurve     kind; /* linear or sRGB if it amounts to that */
  cmsToneCurve *to_light[3];
  cmsToneCurve *from_light[3];
} GpufSpace;

void gpuf_space_init (GpufSpace *space, const GpufPage *page);
void gpuf_space_clear (GpufSpace *space);

/* Gives equal curves one name. */
GpufCurve gpuf_space_resolve (const GpufSpace *space, GpufCurve curve);

/* The number that stands for the same light by another curve. */
gdouble gpuf_space_recode (const GpufSpace *space, gint channel, GpufCurve from, GpufCurve to,
                           gdouble value);

/* For a float page. */
void gpuf_page_recode (GpufPage *page, GpufCurve curve);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GpufSpace, gpuf_space_clear)
