/* What a PNG's ancillary chunks say. libpng hands them over as bytes, and so changes none. */

#pragma once

#include <png.h>

#include "cli/metadata/metadata.h"

typedef struct
{
  gchar       name[5];
  gint        place; /* PNG_HAVE_IHDR, PNG_HAVE_PLTE or PNG_AFTER_IDAT */
  GByteArray *data;
} GpufChunk;

GArray *gpuf_chunks_new (void);

/* Returns the chunk's data, to which more may be appended. */
GByteArray *gpuf_chunks_add (GArray *chunks, const gchar *name, gint place, gconstpointer data,
                             gsize size);

/* Sets the page's profile, resolution and orientation. */
void gpuf_chunks_describe (const GArray *chunks, GpufPage *page);

/* The notes may be NULL. */
void gpuf_chunks_get_metadata (const GArray *chunks, GpufMetadata *metadata, GpufNotes *notes);

/* For a page that was not a PNG. */
GArray *gpuf_chunks_from_metadata (const GpufMetadata *metadata, const GpufPage *page);

/* Remakes any preview in it. */
void gpuf_chunk_update (GpufChunk *chunk, const GpufPage *page, GpufNotes *notes);
