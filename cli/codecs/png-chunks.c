#include "cli/codecs/png-chunks.h"

#include <gio/gio.h>

#include "cli/metadata/previews.h"
#include "cli/picture/bytes.h"
#include "cli/picture/profile.h"

#define INCHES_PER_METRE (1 / 0.0254)
#define FIXED_POINT      100000.0

/* A chunk that unpacks to more is copied, but not looked into. */
#define MAX_TEXT ((gsize) 64 << 20)

#define XMP_KEYWORD "XML:com.adobe.xmp"

/* ImageMagick and GIMP keep other formats' metadata under such keywords, as a name, a length and
 * hexadecimal digits.
 */
#define RAW_KEYWORD "Raw profile type "

static void
clear_chunk (gpointer data)
{
  g_byte_array_unref (((GpufChunk *) data)->data);
}

GArray *
gpuf_chunks_new (void)
{
  GArray *chunks = g_array_new (FALSE, FALSE, sizeof (GpufChunk));

  g_array_set_clear_func (chunks, clear_chunk);
  return chunks;
}

GByteArray *
gpuf_chunks_add (GArray *chunks, const gchar *name, gint place, gconstpointer data, gsize size)
{
  GpufChunk chunk = { .place = place, .data = gpuf_copy_bytes (data, size) };

  g_strlcpy (chunk.name, name, sizeof chunk.name);
  g_array_append_val (chunks, chunk);

  return chunk.data;
}

static const GpufChunk *
find (const GArray *chunks, const gchar *name, gsize least_size)
{
  for (guint i = 0; i < chunks->len; i++)
    {
      const GpufChunk *chunk = &g_array_index (chunks, GpufChunk, i);

      if (g_str_equal (chunk->name, name) && chunk->data->len >= least_size)
        return chunk;
    }

  return NULL;
}

/* Appends to the result. */
static gboolean
run_zlib (gboolean packs, const guint8 *bytes, gsize size, GByteArray *result)
{
  g_autoptr (GConverter) zlib =
      packs ? G_CONVERTER (g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, -1))
            : G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB));
  GConverterResult state = G_CONVERTER_CONVERTED;

  while (state == G_CONVERTER_CONVERTED && (packs || result->len < MAX_TEXT))
    {
      guint8 block[16384];
      gsize  taken = 0, given = 0;

      state = g_converter_convert (zlib, bytes, size, block, sizeof block, G_CONVERTER_INPUT_AT_END,
                                   &taken, &given, NULL);
      g_byte_array_append (result, block, (guint) given);
      bytes += taken;
      size -= taken;
    }

  return state == G_CONVERTER_FINISHED;
}

/* The three kinds of text, and iCCP, are a keyword and a value that may be packed. */
typedef struct
{
  const gchar *keyword;
  gsize        start;
  gboolean     is_packed;
  GByteArray  *value; /* followed by a NUL */
} Text;

static void
clear_text (Text *text)
{
  g_clear_pointer (&text->value, g_byte_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Text, clear_text)

static gsize
skip_string (const GByteArray *data, gsize at)
{
  while (at < data->len && data->data[at] != 0)
    at++;

  return at + 1;
}

static gboolean
read_text (const GpufChunk *chunk, Text *text)
{
  const GByteArray *data = chunk->data;

  text->keyword   = (const gchar *) data->data;
  text->start     = skip_string (data, 0);
  text->is_packed = g_str_equal (chunk->name, "zTXt") || g_str_equal (chunk->name, "iCCP");

  if (text->is_packed)
    text->start++;
  else if (g_str_equal (chunk->name, "iTXt") && text->start < data->len)
    {
      text->is_packed = data->data[text->start] != 0;
      text->start     = skip_string (data, skip_string (data, text->start + 2));
    }
  else if (! g_str_equal (chunk->name, "tEXt"))
    return FALSE;

  if (text->start > data->len)
    return FALSE;

  text->value =
      gpuf_copy_bytes (data->data + text->start, text->is_packed ? 0 : data->len - text->start);
  if (text->is_packed &&
      ! run_zlib (FALSE, data->data + text->start, data->len - text->start, text->value))
    return FALSE;

  g_byte_array_append (text->value, (const guint8 *) "", 1);
  g_byte_array_set_size (text->value, text->value->len - 1);

  return TRUE;
}

static gchar *
find_raw_digits (const Text *text)
{
  gchar *at = (gchar *) text->value->data;

  for (gint word = 0; word < 2; word++)
    {
      at += strspn (at, " \n");
      at += strcspn (at, "\n");
    }

  return at;
}

static GByteArray *
read_raw (const Text *text)
{
  GByteArray *bytes = g_byte_array_sized_new (text->value->len / 2 + 1);

  for (const gchar *at = find_raw_digits (text); at[0] && at[1]; at++)
    if (g_ascii_isxdigit (at[0]) && g_ascii_isxdigit (at[1]))
      {
        const guint8 byte =
            (guint8) (16 * g_ascii_xdigit_value (at[0]) + g_ascii_xdigit_value (at[1]));

        g_byte_array_append (bytes, &byte, 1);
        at++;
      }

  return bytes;
}

static void
overwrite_raw (Text *text, const GByteArray *bytes)
{
  const guint8 *byte = bytes->data;

  for (gchar *at = find_raw_digits (text); at[0] && at[1]; at++)
    if (g_ascii_isxdigit (at[0]) && g_ascii_isxdigit (at[1]))
      {
        *at++ = "0123456789abcdef"[*byte >> 4];
        *at   = "0123456789abcdef"[*byte++ & 15];
      }
}

static gboolean
take_raw (const Text *text, GpufMetadata *metadata)
{
  g_autoptr (GByteArray) raw = read_raw (text);
  const gchar *kind          = text->keyword + strlen (RAW_KEYWORD);

  if (g_str_equal (kind, "exif") || gpuf_exif_get_prefix (raw->data, raw->len) > 0)
    gpuf_metadata_set_exif (metadata, raw->data, raw->len);
  else if (g_str_equal (kind, "xmp"))
    gpuf_metadata_set (&metadata->xmp, raw->data, raw->len);
  else if (g_str_equal (kind, "iptc") || g_str_equal (kind, "8bim"))
    gpuf_metadata_add_iptc (metadata, raw->data, raw->len);
  else
    return FALSE;

  return TRUE;
}

static gboolean
take_text (const GpufChunk *chunk, const Text *text, GpufMetadata *metadata)
{
  const GByteArray *value = text->value;

  if (g_str_has_prefix (text->keyword, RAW_KEYWORD))
    return take_raw (text, metadata);

  if (g_str_equal (text->keyword, XMP_KEYWORD))
    gpuf_metadata_set (&metadata->xmp, value->data, value->len);
  else if (g_str_equal (text->keyword, "Comment") && ! metadata->comment)
    gpuf_metadata_set (&metadata->comment, value->data, value->len);
  else
    return g_str_equal (chunk->name, "iCCP");

  return TRUE;
}

void
gpuf_chunks_get_metadata (const GArray *chunks, GpufMetadata *metadata, GpufNotes *notes)
{
  /* The page says these, or they say only how the pixels were stored. */
  static const gchar *const dispensable[] = { "gAMA", "cHRM", "sRGB", "pHYs", "bKGD", "sBIT",
                                              "hIST", "sPLT", "tIME", "iDOT", NULL };

  for (guint i = 0; i < chunks->len; i++)
    {
      const GpufChunk *chunk = &g_array_index (chunks, GpufChunk, i);
      g_auto (Text) text     = { 0 };
      const gboolean is_text = read_text (chunk, &text);

      if (g_str_equal (chunk->name, "eXIf"))
        gpuf_metadata_set_exif (metadata, chunk->data->data, chunk->data->len);
      else if (! (is_text ? take_text (chunk, &text, metadata)
                          : g_strv_contains (dispensable, chunk->name)) &&
               notes)
        {
          g_autofree gchar *name = g_strconcat ("PNG ", chunk->name, NULL);

          gpuf_note_lost_metadata (notes, name);
        }
    }
}

static gdouble
get_number (const GpufChunk *chunk, gsize index)
{
  return (gdouble) gpuf_get_number (chunk->data->data + 4 * index, 4, TRUE);
}

/* By the PNG standard's order of rank. */
static GBytes *
get_profile (const GArray *chunks, gint channels)
{
  const GpufChunk *embedded  = find (chunks, "iCCP", 0);
  const GpufChunk *gamma     = find (chunks, "gAMA", 4);
  const GpufChunk *colors    = find (chunks, "cHRM", 32);
  GpufPrimaries    primaries = gpuf_srgb_primaries;
  g_auto (Text) text         = { 0 };

  if (embedded && read_text (embedded, &text))
    return g_bytes_new (text.value->data, text.value->len);

  if (find (chunks, "sRGB", 0) || ! gamma || get_number (gamma, 0) == 0.0)
    return NULL;

  for (gsize i = 0; colors && i < G_N_ELEMENTS (primaries.xy); i++)
    primaries.xy[i] = get_number (colors, i) / FIXED_POINT;

  return gpuf_profile_new (channels, &primaries, FIXED_POINT / get_number (gamma, 0));
}

void
gpuf_chunks_describe (const GArray *chunks, GpufPage *page)
{
  const GpufChunk *resolution    = find (chunks, "pHYs", 9);
  g_auto (GpufMetadata) metadata = { 0 };

  page->profile = get_profile (chunks, page->channels);

  if (resolution && resolution->data->data[8] == PNG_RESOLUTION_METER)
    {
      page->x_dpi = get_number (resolution, 0) / INCHES_PER_METRE;
      page->y_dpi = get_number (resolution, 1) / INCHES_PER_METRE;
    }

  gpuf_chunks_get_metadata (chunks, &metadata, NULL);
  if (metadata.exif)
    page->orientation = gpuf_exif_get_orientation (metadata.exif->data, metadata.exif->len);
}

/* The literal's own NUL ends the header. */
#define ADD_TEXT(chunks, name, header)                                                             \
  gpuf_chunks_add (chunks, name, PNG_HAVE_IHDR, header, sizeof (header))

static void
add_resources (GArray *chunks, const GByteArray *resources)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "\niptc\n%8u", resources->len);
  for (guint i = 0; i < resources->len; i++)
    g_string_append_printf (text, "%s%02x", i % 36 == 0 ? "\n" : "", resources->data[i]);
  g_string_append_c (text, '\n');

  run_zlib (TRUE, (const guint8 *) text->str, text->len,
            ADD_TEXT (chunks, "zTXt", RAW_KEYWORD "iptc\0"));
}

/* tEXt is Latin-1, and iTXt UTF-8. */
static void
add_comment (GArray *chunks, const GByteArray *comment)
{
  g_autofree gchar *text = g_strndup ((const gchar *) comment->data, comment->len);

  g_byte_array_append (! g_str_is_ascii (text) && g_utf8_validate (text, -1, NULL)
                           ? ADD_TEXT (chunks, "iTXt", "Comment\0\0\0\0")
                           : ADD_TEXT (chunks, "tEXt", "Comment"),
                       (const guint8 *) text, (guint) strlen (text));
}

GArray *
gpuf_chunks_from_metadata (const GpufMetadata *metadata, const GpufPage *page)
{
  GArray *chunks        = gpuf_chunks_new ();
  guint8  resolution[9] = { [8] = PNG_RESOLUTION_METER };

  if (page->profile)
    run_zlib (TRUE, g_bytes_get_data (page->profile, NULL), g_bytes_get_size (page->profile),
              ADD_TEXT (chunks, "iCCP", "ICC profile\0"));

  gpuf_put_number (resolution, 4, TRUE, (guint64) (page->x_dpi * INCHES_PER_METRE + 0.5));
  gpuf_put_number (resolution + 4, 4, TRUE, (guint64) (page->y_dpi * INCHES_PER_METRE + 0.5));
  if (page->x_dpi > 0.0)
    gpuf_chunks_add (chunks, "pHYs", PNG_HAVE_IHDR, resolution, sizeof resolution);

  if (metadata->exif)
    gpuf_chunks_add (chunks, "eXIf", PNG_HAVE_IHDR, metadata->exif->data, metadata->exif->len);
  if (metadata->xmp)
    g_byte_array_append (ADD_TEXT (chunks, "iTXt", XMP_KEYWORD "\0\0\0\0"), metadata->xmp->data,
                         metadata->xmp->len);
  if (metadata->resources)
    add_resources (chunks, metadata->resources);
  if (metadata->comment)
    add_comment (chunks, metadata->comment);

  return chunks;
}

static void
update_exif (GByteArray *exif, const GpufPage *page)
{
  const gsize prefix = gpuf_exif_get_prefix (exif->data, exif->len);

  gpuf_previews_remake_in_exif (exif->data + prefix, exif->len - prefix, page);
}

static void
update_text (GpufChunk *chunk, Text *text, const GpufPage *page, GpufNotes *notes)
{
  GByteArray *value             = text->value;
  g_autoptr (GByteArray) before = gpuf_copy_bytes (value->data, value->len);

  if (g_str_has_prefix (text->keyword, RAW_KEYWORD))
    {
      g_autoptr (GByteArray) raw = read_raw (text);

      update_exif (raw, page);
      gpuf_previews_remake_in_xmp (raw->data, raw->len, page, notes);
      overwrite_raw (text, raw);
    }
  else if (g_str_equal (text->keyword, XMP_KEYWORD))
    gpuf_previews_remake_in_xmp (value->data, value->len, page, notes);

  if (memcmp (before->data, value->data, value->len) == 0)
    return;

  g_byte_array_set_size (chunk->data, (guint) text->start);
  if (text->is_packed)
    run_zlib (TRUE, value->data, value->len, chunk->data);
  else
    g_byte_array_append (chunk->data, value->data, value->len);
}

void
gpuf_chunk_update (GpufChunk *chunk, const GpufPage *page, GpufNotes *notes)
{
  g_auto (Text) text = { 0 };

  if (read_text (chunk, &text))
    update_text (chunk, &text, page, notes);
  else if (g_str_equal (chunk->name, "eXIf"))
    update_exif (chunk->data, page);
  else
    gpuf_previews_remake_likely (chunk->data->data, chunk->data->len, page, notes);
}
