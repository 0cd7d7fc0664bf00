/* Reads the three-dimensional NumPy arrays that the engine writes. */

#pragma once

#include <glib.h>

typedef struct
{
  GMappedFile  *file;
  const guint8 *entries;  /* 8 bytes each, in C order */
  gboolean      is_float; /* float64, or else uint64 */
  gsize         shape[3];
} OracleNpy;

/* Fails with ORACLE_ERROR_WRONG unless the file is whole and well formed. */
OracleNpy *oracle_npy_open (const gchar *path, GError **error);
void       oracle_npy_free (OracleNpy *npy);

/* A long double holds every uint64. */
long double oracle_npy_entry (const OracleNpy *npy, gsize y, gsize x, gsize channel);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (OracleNpy, oracle_npy_free)
