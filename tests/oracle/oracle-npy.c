#include "tests/oracle/oracle-npy.h"

#include <string.h>

#include "tests/oracle/oracle.h"

#define MAGIC         "\x93NUMPY\x01\x00"
#define MAGIC_SIZE    8
#define PREAMBLE_SIZE 10
#define ALIGNMENT     64

#define HEADER_PATTERN                                                                             \
  "^\\{'descr': ?'<([uf])8', ?'fortran_order': ?False, ?"                                          \
  "'shape': ?\\((\\d+), ?(\\d+), ?(\\d+)\\),? ?\\} *\\n\\z"

/* Returns what is wrong with the file, or NULL. */
static const gchar *
parse (OracleNpy *npy)
{
  const guint8     *bytes  = (const guint8 *) g_mapped_file_get_contents (npy->file);
  const gsize       size   = g_mapped_file_get_length (npy->file);
  g_autofree gchar *header = NULL;
  g_auto (GStrv) fields    = NULL;
  gsize start;

  if (size < PREAMBLE_SIZE || memcmp (bytes, MAGIC, MAGIC_SIZE) != 0)
    return "is not a version 1.0 .npy file";

  start = PREAMBLE_SIZE + bytes[MAGIC_SIZE] + 256 * (gsize) bytes[MAGIC_SIZE + 1];
  if (start > size || start % ALIGNMENT != 0)
    return "has a header of a bad length";

  header = g_strndup ((const gchar *) bytes + PREAMBLE_SIZE, start - PREAMBLE_SIZE);
  fields = g_regex_split_simple (HEADER_PATTERN, header, G_REGEX_RAW, 0);
  if (g_strv_length (fields) < 5)
    return "has a malformed header";

  npy->entries  = bytes + start;
  npy->is_float = g_str_equal (fields[1], "f");
  for (gint i = 0; i < 3; i++)
    npy->shape[i] = g_ascii_strtoull (fields[2 + i], NULL, 10);

  if (size - start != npy->shape[0] * npy->shape[1] * npy->shape[2] * sizeof (guint64))
    return "is not as long as its header says";

  return NULL;
}

OracleNpy *
oracle_npy_open (const gchar *path, GError **error)
{
  g_autoptr (OracleNpy) npy = g_new0 (OracleNpy, 1);
  const gchar *fault;

  npy->file = g_mapped_file_new (path, FALSE, NULL);
  fault     = npy->file ? parse (npy) : "cannot be read";

  if (fault)
    {
      g_set_error (error, ORACLE_ERROR, ORACLE_ERROR_WRONG, "%s %s", path, fault);
      return NULL;
    }

  return g_steal_pointer (&npy);
}

void
oracle_npy_free (OracleNpy *npy)
{
  g_clear_pointer (&npy->file, g_mapped_file_unref);
  g_free (npy);
}

long double
oracle_npy_entry (const OracleNpy *npy, gsize y, gsize x, gsize channel)
{
  union
  {
    guint64 whole;
    gdouble real;
  } entry;

  memcpy (&entry, npy->entries + ((y * npy->shape[1] + x) * npy->shape[2] + channel) * sizeof entry,
          sizeof entry);
  entry.whole = GUINT64_FROM_LE (entry.whole);

  return npy->is_float ? (long double) entry.real : (long double) entry.whole;
}
