/* Remakes the previews inside metadata from the filtered page. Each is written over the old one, in
 * as many bytes, so every offset and length around it stays true whatever format holds it.
 */

#pragma once

#include "cli/metadata/jpeg-stream.h"
#include "cli/metadata/sketch.h"
#include "cli/picture/notes.h"

/* Every JPEG in the bytes is a preview. */
void gpuf_previews_remake (guint8 *bytes, gsize size, const GpufPage *page);

/* For bytes of an unknown kind, where a JPEG may also be a depth map or a second picture. Those
 * stay, with a note.
 */
void gpuf_previews_remake_likely (guint8 *bytes, gsize size, const GpufPage *page,
                                  GpufNotes *notes);

/* The same, but a preview must also resemble the picture as it was. */
void gpuf_previews_remake_alike (guint8 *bytes, gsize size, const GpufPage *page,
                                 const GpufSketch *original, GpufNotes *notes);

/* Depth and gain maps are grey or describe themselves, and a second picture is large. */
gboolean gpuf_preview_is_likely (const GpufJpegStream *stream, const GpufPage *page);

void gpuf_previews_remake_in_exif (guint8 *bytes, gsize size, const GpufPage *page);
void gpuf_previews_remake_in_xmp (guint8 *text, gsize size, const GpufPage *page, GpufNotes *notes);

/* Fits the page into 8-bit RGB pixels, between black bars. */
void gpuf_preview_draw (const GpufPage *page, gint width, gint height, guint8 *rgb);
