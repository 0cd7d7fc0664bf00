/* The layer that a dialog previews. Only the main thread may read it: GIMP's wire has no lock. */

#pragma once

#include "gpu/include/gpuf.h"
#include "ui/compat.h"

#define GPUF_N_ENCODINGS (GPUF_ENCODING_STORED + 1)

typedef struct
{
  const Babl  *babl;
  GpufFormat   format;
  GpufSource   source;   /* a callback */
  GpufEncoding encoding; /* what these numbers are, whatever was asked for */
} GpufSubjectPixels;

/* What the settings name as a guide, with a callback that lasts until the next call. */
typedef const GpufGuide *(*GpufOpenGuideFunc) (const GpufSettings *settings, gpointer data,
                                               GError **error);

typedef struct
{
  gint              width;
  gint              height;
  GpufSubjectPixels pixels[GPUF_N_ENCODINGS]; /* as the filter gets them */
  gboolean          bounded;                  /* it is stored as integers */
  guint             locked;                   /* a bit for each channel that keeps its values */
  GimpColorProfile *profile;                  /* NULL for sRGB's primaries */

  GeglBuffer *selection; /* NULL if all is selected */
  gint        offset_x;  /* where the layer lies in it */
  gint        offset_y;
  GpufRect    bounds;     /* of the selected part of the layer; may be empty */
  gboolean    is_cropped; /* the filter will see nothing beyond those */

  gboolean          has_layer; /* among all that will be filtered; the rest ignore the encoding */
  gdouble           n_pixels_in_all; /* that will be filtered, in every drawable */
  GpufOpenGuideFunc open_guide;
  gpointer          data;
} GpufSubject;
