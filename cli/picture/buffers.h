/* Memory for pixels. Touching a fresh block costs more than filtering it on a GPU, so large blocks
 * are handed from one file to the next.
 */

#pragma once

#include <glib.h>

/* Its contents are anything. */
guint8 *gpuf_buffer_new (gsize size, GError **error);
void    gpuf_buffer_free (guint8 *buffer);

/* Frees the blocks that wait for another file. */
void gpuf_buffers_release (void);

gboolean gpuf_refuse_for_memory (gsize size, GError **error);

typedef guint8 GpufBuffer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufBuffer, gpuf_buffer_free)
