#include "cli/metadata/tags.h"

#include "cli/picture/bytes.h"

static gsize
get_type_size (guint type)
{
  static const guint8 sizes[] = { 0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8 };

  /* Exif 3 adds UTF-8. */
  return type < G_N_ELEMENTS (sizes) ? sizes[type] : type == 129;
}

static gboolean
holds (const GpufTagFile *file, guint64 offset, guint64 count, gsize size)
{
  return size > 0 && offset <= file->size && count <= (file->size - offset) / size;
}

static guint64
get (const GpufTagFile *file, guint64 offset, gsize size)
{
  return gpuf_get_number (file->bytes + offset, size, file->is_big_endian);
}

gboolean
gpuf_tag_file_open (GpufTagFile *file, const guint8 *bytes, gsize size)
{
  *file = (GpufTagFile){ bytes, size, GPUF_STARTS_WITH (bytes, size, "MM"), 4, 0 };

  if (size < 16 || ! (file->is_big_endian || GPUF_STARTS_WITH (bytes, size, "II")) ||
      (get (file, 2, 2) != 42 && get (file, 2, 2) != 43))
    return FALSE;

  file->word  = get (file, 2, 2) == 43 ? 8 : 4;
  file->first = get (file, file->word, file->word);

  return TRUE;
}

static GpufTag
read_tag (const GpufTagFile *file, guint64 entry)
{
  GpufTag     tag    = { .id    = (guint) get (file, entry, 2),
                         .type  = (GpufTagType) get (file, entry + 2, 2),
                         .count = get (file, entry + 4, file->word) };
  const gsize size   = get_type_size (tag.type);
  guint64     offset = entry + 4 + file->word;

  if (size > 0 && tag.count > file->word / size)
    offset = get (file, offset, file->word);

  if (holds (file, offset, tag.count, size))
    {
      tag.value = file->bytes + offset;
      tag.size  = tag.count * size;
    }

  return tag;
}

GArray *
gpuf_tags_read (const GpufTagFile *file, guint64 offset, guint64 *next)
{
  const gsize count_size = file->word == 8 ? 8 : 2;
  const gsize entry_size = 4 + 2 * file->word;
  guint64     count;
  GArray     *tags;

  if (offset == 0 || ! holds (file, offset, 1, count_size))
    return NULL;

  count = get (file, offset, count_size);
  offset += count_size;
  if (count > G_MAXUINT16 || ! holds (file, offset, count, entry_size))
    return NULL;

  tags = g_array_new (FALSE, FALSE, sizeof (GpufTag));
  for (; count > 0; count--, offset += entry_size)
    {
      const GpufTag tag = read_tag (file, offset);

      g_array_append_val (tags, tag);
    }

  if (next)
    *next = holds (file, offset, 1, file->word) ? get (file, offset, file->word) : 0;

  return tags;
}

GArray *
gpuf_tags_read_inner (const GpufTagFile *file, const GArray *tags, guint id)
{
  return gpuf_tags_read (file, gpuf_tags_get (file, tags, id, 0), NULL);
}

const GpufTag *
gpuf_tags_find (const GArray *tags, guint id)
{
  for (guint i = 0; tags && i < tags->len; i++)
    {
      const GpufTag *tag = &g_array_index (tags, GpufTag, i);

      if (tag->id == id && tag->size > 0)
        return tag;
    }

  return NULL;
}

guint64
gpuf_tag_get (const GpufTagFile *file, const GpufTag *tag, guint64 index)
{
  const gsize size = get_type_size (tag->type);

  return index < tag->count && tag->value
             ? gpuf_get_number (tag->value + index * size, size, file->is_big_endian)
             : 0;
}

guint64
gpuf_tags_get (const GpufTagFile *file, const GArray *tags, guint id, guint64 otherwise)
{
  const GpufTag *tag = gpuf_tags_find (tags, id);

  return tag ? gpuf_tag_get (file, tag, 0) : otherwise;
}

guint64
gpuf_tags_find_maker_note (const GpufTagFile *file, const GArray *tags, gsize *size)
{
  g_autoptr (GArray) exif = gpuf_tags_read_inner (file, tags, GPUF_TAG_EXIF);
  const GpufTag *note     = gpuf_tags_find (exif, GPUF_TAG_MAKER_NOTE);

  *size = note && note->size > file->word ? note->size : 0;

  return *size > 0 ? (guint64) (note->value - file->bytes) : 0;
}
