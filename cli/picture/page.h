/* One picture in memory: a file's only one, a page of a TIFF, or a layer. */

#pragma once

#include "cli/picture/buffers.h"
#include "cli/picture/samples.h"
#include "common/curve.h"

/* Exif's number for a picture that is stored as it is seen. */
#define GPUF_UPRIGHT 1

typedef struct
{
  gint           width;
  gint           height;
  gint           channels; /* as the engine counts them, with straight alpha */
  GpufSampleType type;
  guint8        *pixels; /* rows with no gaps, from gpuf_buffer_new() */

  /* How the file holds them. */
  gint        bits;
  GByteArray *palette; /* 8-bit colours of as many channels as a pixel, or NULL */
  gint        orientation;
  gint        x; /* on a document's canvas */
  gint        y;
  GpufCurve   curve;
  GBytes     *profile; /* ICC, or NULL for sRGB */
  gdouble     x_dpi;   /* 0 if the file does not say */
  gdouble     y_dpi;

  /* A TIFF's further channels, which no filter sees. */
  gint    n_extras;
  guint8 *extras;
} GpufPage;

void gpuf_page_clear (GpufPage *page);

gsize gpuf_page_get_pixel_size (const GpufPage *page);
gsize gpuf_page_get_stride (const GpufPage *page);
gsize gpuf_page_get_size (const GpufPage *page);
gsize gpuf_page_count_samples (const GpufPage *page);

guint8 *gpuf_page_get_row (const GpufPage *page, gint y);

/* Takes memory for the size, type and channels that it has been given. */
gboolean gpuf_page_allocate (GpufPage *page, GError **error);

/* Takes the pixels, and frees the old ones. */
void gpuf_page_replace_pixels (GpufPage *page, guint8 *pixels);

/* Lost alpha becomes white, and lost colour the first channel. The bits become the type's. */
gboolean gpuf_page_convert (GpufPage *page, GpufSampleType type, gint channels, GError **error);

/* Stores the same view in another of Exif's orientations. One of the two must be upright. */
gboolean gpuf_page_turn (GpufPage *page, gint orientation, GError **error);

/* From colours that have been multiplied by alpha. */
void gpuf_page_unpremultiply (GpufPage *page);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GpufPage, gpuf_page_clear)
