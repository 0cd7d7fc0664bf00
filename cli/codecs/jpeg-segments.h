/* What surrounds a JPEG's pixels: the segments before them, and whatever follows their end. */

#pragma once

#include "cli/metadata/metadata.h"
#include "cli/metadata/sketch.h"

#define GPUF_JPEG_APP(n)      (0xe0 + (n))
#define GPUF_JPEG_COMMENT     0xfe
#define GPUF_JPEG_MAX_SEGMENT 65533

typedef struct
{
  guint8      marker;
  GByteArray *data;
} GpufSegment;

GArray *gpuf_segments_new (void);
GArray *gpuf_segments_copy (const GArray *segments);
void    gpuf_segments_add (GArray *segments, guint8 marker, const guint8 *data, gsize size);

/* For a page that was not a JPEG. */
GArray *gpuf_segments_from_metadata (const GpufMetadata *metadata, const GpufPage *page,
                                     GpufNotes *notes);

void gpuf_segments_get_metadata (const GArray *segments, GpufMetadata *metadata, GpufNotes *notes);
gint gpuf_segments_get_orientation (const GArray *segments);

void gpuf_segments_remake_previews (GArray *segments, const GpufPage *page, GpufNotes *notes);

/* The bytes after the main picture. */
typedef struct
{
  guint8 *bytes;
  gsize   size;
  gsize   old_offset;
  gsize   new_offset;

  const GpufSketch *sketch; /* of the main picture as it was */
} GpufTrailer;

/* Remakes its previews, and makes the segments point to where its pictures now are. `original` is
 * the file that both came from.
 */
void gpuf_trailer_update (GpufTrailer *trailer, GArray *segments, const guint8 *original,
                          const GpufPage *page, GpufNotes *notes);

/* Whether it holds more than padding and previews. With a sketch, those must resemble it. */
gboolean gpuf_trailer_has_attachments (const guint8 *bytes, gsize size, const GpufPage *page,
                                       const GpufSketch *sketch);
