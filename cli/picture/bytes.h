/* Looking into a file's bytes. */

#pragma once

#include <string.h>

#include <glib.h>

/* The text is a literal, and may hold NULs. */
#define GPUF_STARTS_WITH(bytes, size, text)                                                        \
  ((size) >= sizeof (text) - 1 && memcmp ((bytes), (text), sizeof (text) - 1) == 0)
#define GPUF_FIND_TEXT(bytes, size, text)                                                          \
  gpuf_find_bytes ((bytes), (size), (text), sizeof (text) - 1)

/* The first place, or NULL. */
static inline const guint8 *
gpuf_find_bytes (const guint8 *bytes, gsize size, gconstpointer wanted, gsize length)
{
  for (gsize at = 0; length > 0 && at + length <= size; at++)
    {
      const guint8 *hit = memchr (bytes + at, *(const guint8 *) wanted, size - length - at + 1);

      if (! hit || memcmp (hit, wanted, length) == 0)
        return hit;
      at = (gsize) (hit - bytes);
    }

  return NULL;
}

static inline guint64
gpuf_get_number (const guint8 *bytes, gsize count, gboolean is_big_endian)
{
  guint64 number = 0;

  for (gsize i = 0; i < count; i++)
    number = number << 8 | bytes[is_big_endian ? i : count - 1 - i];

  return number;
}

static inline void
gpuf_put_number (guint8 *bytes, gsize count, gboolean is_big_endian, guint64 number)
{
  for (gsize i = 0; i < count; i++, number >>= 8)
    bytes[is_big_endian ? count - 1 - i : i] = (guint8) number;
}

static inline GByteArray *
gpuf_copy_bytes (gconstpointer bytes, gsize size)
{
  return g_byte_array_append (g_byte_array_sized_new ((guint) size + 1), bytes, (guint) size);
}
