#include "cli/metadata/metadata.h"

#include "cli/metadata/previews.h"
#include "cli/metadata/tags.h"
#include "cli/picture/bytes.h"

enum
{
  TAG_PIXELS_ACROSS = 40962,
  TAG_PIXELS_DOWN   = 40963
};

void
gpuf_metadata_clear (GpufMetadata *metadata)
{
  g_clear_pointer (&metadata->exif, g_byte_array_unref);
  g_clear_pointer (&metadata->xmp, g_byte_array_unref);
  g_clear_pointer (&metadata->resources, g_byte_array_unref);
  g_clear_pointer (&metadata->comment, g_byte_array_unref);
}

void
gpuf_metadata_set (GByteArray **field, const guint8 *bytes, gsize size)
{
  if (! *field && size > 0)
    *field = gpuf_copy_bytes (bytes, size);
}

gsize
gpuf_exif_get_prefix (const guint8 *bytes, gsize size)
{
  return size >= 6 && GPUF_STARTS_WITH (bytes, size, "Exif\0") ? 6 : 0;
}

void
gpuf_metadata_set_exif (GpufMetadata *metadata, const guint8 *bytes, gsize size)
{
  const gsize prefix = gpuf_exif_get_prefix (bytes, size);

  gpuf_metadata_set (&metadata->exif, bytes + prefix, size - prefix);
}

void
gpuf_metadata_add_iptc (GpufMetadata *metadata, const guint8 *bytes, gsize size)
{
  guint8 header[12] = "8BIM\4\4";

  if (GPUF_STARTS_WITH (bytes, size, "8BIM"))
    {
      gpuf_metadata_set (&metadata->resources, bytes, size);
      return;
    }

  if (! metadata->resources)
    metadata->resources = g_byte_array_new ();
  else if (GPUF_FIND_TEXT (metadata->resources->data, metadata->resources->len, "8BIM\4\4"))
    return;

  gpuf_put_number (header + 8, 4, TRUE, size);
  g_byte_array_append (metadata->resources, header, sizeof header);
  g_byte_array_append (metadata->resources, bytes, (guint) size);
  g_byte_array_append (metadata->resources, (const guint8 *) "", size % 2);
}

gint
gpuf_exif_get_orientation (const guint8 *bytes, gsize size)
{
  const gsize prefix      = gpuf_exif_get_prefix (bytes, size);
  g_autoptr (GArray) tags = NULL;
  GpufTagFile file;
  guint64     orientation;

  if (! gpuf_tag_file_open (&file, bytes + prefix, size - prefix))
    return GPUF_UPRIGHT;

  tags        = gpuf_tags_read (&file, file.first, NULL);
  orientation = gpuf_tags_get (&file, tags, GPUF_TAG_ORIENTATION, GPUF_UPRIGHT);

  return orientation >= 1 && orientation <= 8 ? (gint) orientation : GPUF_UPRIGHT;
}

static void
set_number (GByteArray *exif, const GpufTagFile *file, const GArray *tags, guint id, gint number)
{
  const GpufTag *tag = gpuf_tags_find (tags, id);

  if (tag && tag->count == 1 && (tag->type == GPUF_TAG_SHORT || tag->type == GPUF_TAG_LONG))
    gpuf_put_number (exif->data + (tag->value - exif->data), tag->size, file->is_big_endian,
                     (guint64) number);
}

static void
set_exif_upright (GByteArray *exif, const GpufPage *page)
{
  g_autoptr (GArray) tags      = NULL;
  g_autoptr (GArray) inner     = NULL;
  g_autoptr (GArray) thumbnail = NULL;
  GpufTagFile file;
  guint64     next = 0;

  if (gpuf_exif_get_orientation (exif->data, exif->len) == GPUF_UPRIGHT ||
      ! gpuf_tag_file_open (&file, exif->data, exif->len))
    return;

  tags      = gpuf_tags_read (&file, file.first, &next);
  inner     = gpuf_tags_read_inner (&file, tags, GPUF_TAG_EXIF);
  thumbnail = gpuf_tags_read (&file, next, NULL);

  set_number (exif, &file, tags, GPUF_TAG_ORIENTATION, GPUF_UPRIGHT);
  set_number (exif, &file, thumbnail, GPUF_TAG_ORIENTATION, GPUF_UPRIGHT);
  set_number (exif, &file, inner, TAG_PIXELS_ACROSS, page->width);
  set_number (exif, &file, inner, TAG_PIXELS_DOWN, page->height);
}

static void
set_xmp_upright (GByteArray *xmp)
{
  g_autoptr (GRegex) pattern =
      g_regex_new ("tiff:Orientation(?:\\s*=\\s*[\"']|>)\\s*([2-8])", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  gint digit;

  if (g_regex_match_full (pattern, (const gchar *) xmp->data, xmp->len, 0, 0, &match, NULL) &&
      g_match_info_fetch_pos (match, 1, &digit, NULL))
    xmp->data[digit] = '1';
}

void
gpuf_metadata_update (GpufMetadata *metadata, const GpufPage *page, GpufNotes *notes)
{
  if (metadata->exif)
    {
      set_exif_upright (metadata->exif, page);
      gpuf_previews_remake_in_exif (metadata->exif->data, metadata->exif->len, page);
    }

  if (metadata->xmp)
    {
      set_xmp_upright (metadata->xmp);
      gpuf_previews_remake_in_xmp (metadata->xmp->data, metadata->xmp->len, page, notes);
    }

  if (metadata->resources)
    gpuf_previews_remake (metadata->resources->data, metadata->resources->len, page);
}
