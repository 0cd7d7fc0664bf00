#include "cli/gimp/plain.h"

#include "cli/picture/bytes.h"

#define BMP_RGB       0
#define BMP_BITFIELDS 3

#define TGA_HEADER_SIZE 18
#define TGA_FOOTER_SIZE 26

static gboolean
is_plain_bmp (const guint8 *bytes, gsize size)
{
  guint64 bits, compression;

  if (size < 58 || gpuf_get_number (bytes + 14, 4, FALSE) < 40)
    return FALSE;

  bits        = gpuf_get_number (bytes + 28, 2, FALSE);
  compression = gpuf_get_number (bytes + 30, 4, FALSE);

  if (compression != BMP_BITFIELDS)
    return compression == BMP_RGB && (bits == 1 || bits == 8 || bits == 24 || bits == 32);

  /* Each colour's mask must take whole bytes. */
  for (gsize i = 54; i < 66; i++)
    if (i >= size || (bytes[i] != 0 && bytes[i] != 0xff))
      return FALSE;

  return bits == 32;
}

/* It has no text in its header, and its footer points to no further data. */
static gboolean
is_plain_tga (const guint8 *bytes, gsize size)
{
  return size > TGA_HEADER_SIZE && bytes[0] == 0 &&
         (bytes[16] == 8 || bytes[16] == 24 || bytes[16] == 32) &&
         (size < TGA_FOOTER_SIZE || ! GPUF_STARTS_WITH (bytes + size - 18, 18, "TRUEVISION") ||
          gpuf_get_number (bytes + size - TGA_FOOTER_SIZE, 8, FALSE) == 0);
}

/* GIMP signs what it writes, and that comment is not the user's. */
static guint64
read_pnm_number (const guint8 *bytes, gsize size, gsize *at, GpufFacts *facts)
{
  guint64 number = 0;

  while (*at < size && ! g_ascii_isdigit (bytes[*at]))
    if (bytes[*at] == '#')
      {
        facts->has_comment |= ! GPUF_STARTS_WITH (bytes + *at, size - *at, "# Created by GIMP") &&
                              ! GPUF_STARTS_WITH (bytes + *at, size - *at, "# CREATOR: GIMP");
        while (*at < size && bytes[*at] != '\n' && bytes[*at] != '\r')
          ++*at;
      }
    else
      ++*at;

  for (; *at < size && g_ascii_isdigit (bytes[*at]); ++*at)
    number = MIN (10 * number + (guint64) (bytes[*at] - '0'), 1U << 28);

  return number;
}

static gboolean
inspect_pnm (const guint8 *bytes, gsize size, GpufFacts *facts)
{
  const gint    kind   = bytes[1] - '0';
  gsize         at     = 2;
  const guint64 width  = read_pnm_number (bytes, size, &at, facts);
  const guint64 height = read_pnm_number (bytes, size, &at, facts);
  const guint64 white  = kind % 3 == 1 ? G_MAXUINT8 : read_pnm_number (bytes, size, &at, facts);
  const guint64 stride =
      kind == 4 ? (width + 7) / 8 : width * (kind == 6 ? 3 : 1) * (white > G_MAXUINT8 ? 2 : 1);

  facts->bits = (gint) g_bit_storage (white);

  /* The first three kinds have their pixels as text. */
  if (kind > 3)
    at = MIN (at + 1 + stride * height, size);
  while (at < size && (g_ascii_isspace (bytes[at]) || (kind <= 3 && g_ascii_isdigit (bytes[at]))))
    at++;

  facts->has_more_pictures = at < size && bytes[at] == 'P';

  return at == size && (white == G_MAXUINT8 || white == G_MAXUINT16);
}

void
gpuf_inspect_flat (const guint8 *bytes, gsize size, GpufFacts *facts)
{
  if (size < 4)
    return;

  if (GPUF_STARTS_WITH (bytes, size, "BM"))
    facts->is_plain = is_plain_bmp (bytes, size) && ! facts->profile_id;
  else if (bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6')
    facts->is_plain = inspect_pnm (bytes, size, facts);
  else if (g_str_equal (facts->extension, "tga"))
    facts->is_plain = is_plain_tga (bytes, size);
  else if (g_str_equal (facts->format->name, "pcx"))
    facts->is_plain = bytes[3] == 8;
  else if (GPUF_STARTS_WITH (bytes, size, "\x01\xda") && bytes[3] == 2) /* SGI */
    facts->bits = 16;
}
