/* Lays out a new file of tag directories. A maker note may point into itself from the start of the
 * file, by rules that only its maker knows, so it is given the very place that it had.
 */

#pragma once

#include "cli/metadata/tags.h"
#include "cli/picture/notes.h"
#include "cli/picture/page.h"

typedef void (*GpufPutFunc) (guint64 offset, const guint8 *bytes, gsize size, gpointer data);

typedef struct GpufTagOutput GpufTagOutput;

/* Writes the header. */
GpufTagOutput *gpuf_tag_output_new (gboolean is_big_endian, gsize word, GpufPutFunc put,
                                    gpointer data);
void           gpuf_tag_output_free (GpufTagOutput *output);

/* Keeps the place of a directory's maker note free. It comes before anything is added. */
void gpuf_tag_output_reserve (GpufTagOutput *output, const GpufTagFile *file, const GArray *tags);

/* Returns the offset. */
guint64 gpuf_tag_output_add_bytes (GpufTagOutput *output, const guint8 *bytes, gsize size);

/* Its value lasts until the next directory has been added. */
GpufTag gpuf_tag_output_make_offsets (GpufTagOutput *output, guint id, const guint64 *offsets,
                                      gsize count);

/* Appends to `tags` a tag of another file in the same byte order. The directories that it points to
 * are copied too, and its previews are remade from the page unless that is NULL.
 */
void gpuf_tag_output_copy (GpufTagOutput *output, GArray *tags, const GpufTagFile *file,
                           const GpufTag *tag, const GpufPage *page, GpufNotes *notes);

/* Sorts the tags, and writes them as the next directory in the file's chain. */
void gpuf_tag_output_add_directory (GpufTagOutput *output, GArray *tags);

guint64 gpuf_tag_output_get_size (const GpufTagOutput *output);
gsize   gpuf_tag_output_get_word (const GpufTagOutput *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufTagOutput, gpuf_tag_output_free)
