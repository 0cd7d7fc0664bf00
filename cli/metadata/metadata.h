/* The metadata that can go from one format into another. */

#pragma once

#include "cli/picture/notes.h"
#include "cli/picture/page.h"

/* Each may be NULL. */
typedef struct
{
  GByteArray *exif; /* from its TIFF header on */
  GByteArray *xmp;
  GByteArray *resources; /* Photoshop's, which hold IPTC data and clipping paths */
  GByteArray *comment;
} GpufMetadata;

void gpuf_metadata_clear (GpufMetadata *metadata);

/* These do nothing if there is one already. Exif data may have JPEG's prefix. */
void gpuf_metadata_set_exif (GpufMetadata *metadata, const guint8 *bytes, gsize size);
void gpuf_metadata_set (GByteArray **field, const guint8 *bytes, gsize size);

/* Takes bare IPTC records, or resources. */
void gpuf_metadata_add_iptc (GpufMetadata *metadata, const guint8 *bytes, gsize size);

/* Makes it true of the filtered page, which is upright. */
void gpuf_metadata_update (GpufMetadata *metadata, const GpufPage *page, GpufNotes *notes);

/* How many bytes come before the TIFF header. */
gsize gpuf_exif_get_prefix (const guint8 *bytes, gsize size);

gint gpuf_exif_get_orientation (const guint8 *bytes, gsize size);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GpufMetadata, gpuf_metadata_clear)
