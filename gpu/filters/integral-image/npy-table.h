/* A summed-area table on its way to a NumPy file, which appears whole or not at all. */

#pragma once

#include "gpu/include/gpuf.h"

typedef struct GpufNpyTable GpufNpyTable;

/* The size is the image's. The table's first row and column, which are zero, are added here. */
GpufNpyTable *gpuf_npy_table_new (const gchar *path, gint width, gint height, gint channels,
                                  gboolean real, GError **error);

/* Leaves nothing behind, unless the file was published. */
void gpuf_npy_table_free (GpufNpyTable *table);

gboolean gpuf_npy_table_same_file (const GpufNpyTable *a, const GpufNpyTable *b);

gboolean gpuf_npy_table_append (GpufNpyTable *table, const guint8 *rows, gsize stride, gint count,
                                GError **error);

const guint8 *gpuf_npy_table_get_last_row (const GpufNpyTable *table);

gboolean gpuf_npy_table_close (GpufNpyTable *table, GError **error);
gboolean gpuf_npy_table_publish (GpufNpyTable *table, GError **error);

/* Undoes that, for when another table could not follow. */
void gpuf_npy_table_withdraw (GpufNpyTable *table);
