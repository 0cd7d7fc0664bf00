#include "cli/metadata/tag-output.h"

#include <glib/gi18n-lib.h>

#include "cli/metadata/previews.h"
#include "cli/picture/bytes.h"

/* Exif nests two deep; more is a loop. */
#define MAX_DEPTH 3

typedef struct
{
  guint64 start;
  guint64 end;
} Range;

struct GpufTagOutput
{
  gboolean    is_big_endian;
  gsize       word;
  GpufPutFunc put;
  gpointer    data;
  guint64     end;
  guint64     link;     /* where the next directory's offset goes */
  GArray     *reserved; /* of Range, in order */
  GPtrArray  *values;   /* of GByteArray, for tags that are not written yet */
  GHashTable *places;   /* from such a value's bytes to the offset that it must have */
};

static void
put_word (const GpufTagOutput *output, guint64 offset, guint64 number)
{
  guint8 bytes[8];

  gpuf_put_number (bytes, output->word, output->is_big_endian, number);
  output->put (offset, bytes, output->word, output->data);
}

GpufTagOutput *
gpuf_tag_output_new (gboolean is_big_endian, gsize word, GpufPutFunc put, gpointer data)
{
  GpufTagOutput *output     = g_new (GpufTagOutput, 1);
  guint8         header[16] = { 0 };

  *output = (GpufTagOutput){
    .is_big_endian = is_big_endian,
    .word          = word,
    .put           = put,
    .data          = data,
    .end           = 2 * word,
    .link          = word,
    .reserved      = g_array_new (FALSE, FALSE, sizeof (Range)),
    .values        = g_ptr_array_new_with_free_func ((GDestroyNotify) g_byte_array_unref),
    .places        = g_hash_table_new (NULL, NULL),
  };

  header[0] = header[1] = is_big_endian ? 'M' : 'I';
  gpuf_put_number (header + 2, 2, is_big_endian, word == 8 ? 43 : 42);
  gpuf_put_number (header + 4, 2, is_big_endian, word == 8 ? 8 : 0);
  put (0, header, 2 * word, data);

  return output;
}

void
gpuf_tag_output_free (GpufTagOutput *output)
{
  g_array_unref (output->reserved);
  g_ptr_array_unref (output->values);
  g_hash_table_unref (output->places);
  g_free (output);
}

guint64
gpuf_tag_output_get_size (const GpufTagOutput *output)
{
  return output->end;
}

static gint
compare_ranges (gconstpointer a, gconstpointer b)
{
  const guint64 left = ((const Range *) a)->start, right = ((const Range *) b)->start;

  return (left > right) - (left < right);
}

void
gpuf_tag_output_reserve (GpufTagOutput *output, const GpufTagFile *file, const GArray *tags)
{
  gsize         size;
  const guint64 start = gpuf_tags_find_maker_note (file, tags, &size);
  const Range   range = { start, start + size };

  if (start >= 2 * output->word)
    {
      g_array_append_val (output->reserved, range);
      g_array_sort (output->reserved, compare_ranges);
    }
}

static gboolean
is_reserved (const GpufTagOutput *output, guint64 start, gsize size)
{
  for (guint i = 0; i < output->reserved->len; i++)
    if (g_array_index (output->reserved, Range, i).start == start &&
        g_array_index (output->reserved, Range, i).end == start + size)
      return TRUE;

  return FALSE;
}

guint64
gpuf_tag_output_add_bytes (GpufTagOutput *output, const guint8 *bytes, gsize size)
{
  guint64 offset = output->end + output->end % 2;

  for (guint i = 0; i < output->reserved->len; i++)
    {
      const Range *range = &g_array_index (output->reserved, Range, i);

      if (offset < range->end && offset + size > range->start)
        offset = range->end + range->end % 2;
    }

  output->put (offset, bytes, size, output->data);
  output->end = offset + size;

  return offset;
}

static guint8 *
keep_value (GpufTagOutput *output, GByteArray *value)
{
  g_ptr_array_add (output->values, value);
  return value->data;
}

GpufTag
gpuf_tag_output_make_offsets (GpufTagOutput *output, guint id, const guint64 *offsets, gsize count)
{
  const gsize size = count * output->word;
  guint8 *value    = keep_value (output, g_byte_array_set_size (g_byte_array_new (), (guint) size));

  for (gsize i = 0; i < count; i++)
    gpuf_put_number (value + i * output->word, output->word, output->is_big_endian, offsets[i]);

  return (GpufTag){ id, output->word == 8 ? GPUF_TAG_LONG8 : GPUF_TAG_LONG, count, value, size };
}

static guint64
place_value (GpufTagOutput *output, const GpufTag *tag)
{
  const guint64 offset = GPOINTER_TO_SIZE (g_hash_table_lookup (output->places, tag->value));

  if (offset == 0)
    return gpuf_tag_output_add_bytes (output, tag->value, tag->size);

  output->put (offset, tag->value, tag->size, output->data);
  return offset;
}

static gint
compare_tags (gconstpointer a, gconstpointer b)
{
  return (gint) ((const GpufTag *) a)->id - (gint) ((const GpufTag *) b)->id;
}

/* Returns its offset. It ends with room for the next one's. */
static guint64
write_directory (GpufTagOutput *output, GArray *tags)
{
  const gboolean     order      = output->is_big_endian;
  const gsize        word       = output->word;
  const gsize        count_size = word == 8 ? 8 : 2;
  const gsize        size       = count_size + tags->len * (4 + 2 * word) + word;
  g_autofree guint8 *bytes      = g_malloc0 (size);
  guint8            *entry      = bytes + count_size;

  g_array_sort (tags, compare_tags);
  gpuf_put_number (bytes, count_size, order, tags->len);

  for (guint i = 0; i < tags->len; i++, entry += 4 + 2 * word)
    {
      const GpufTag *tag = &g_array_index (tags, GpufTag, i);

      gpuf_put_number (entry, 2, order, tag->id);
      gpuf_put_number (entry + 2, 2, order, tag->type);
      gpuf_put_number (entry + 4, word, order, tag->count);

      if (tag->size > word)
        gpuf_put_number (entry + 4 + word, word, order, place_value (output, tag));
      else if (tag->size > 0)
        memcpy (entry + 4 + word, tag->value, tag->size);
    }

  return gpuf_tag_output_add_bytes (output, bytes, size);
}

void
gpuf_tag_output_add_directory (GpufTagOutput *output, GArray *tags)
{
  put_word (output, output->link, write_directory (output, tags));
  output->link = output->end - output->word;
  g_hash_table_remove_all (output->places);
  g_ptr_array_set_size (output->values, 0);
}

static gboolean
points_to_directory (const GpufTag *tag)
{
  return tag->id == GPUF_TAG_EXIF || tag->id == GPUF_TAG_GPS || tag->id == GPUF_TAG_INTEROP ||
         tag->type == GPUF_TAG_IFD || tag->type == GPUF_TAG_IFD8;
}

typedef struct
{
  GpufTagOutput     *output;
  const GpufTagFile *file;
  const GpufPage    *page;
  GpufNotes         *notes;
} Copy;

static GpufTag
copy_value (const Copy *copy, const GpufTag *tag)
{
  const guint64 offset = (guint64) (tag->value - copy->file->bytes);
  guint8       *value  = keep_value (copy->output, gpuf_copy_bytes (tag->value, tag->size));

  if (copy->page && tag->id == GPUF_TAG_XMP)
    gpuf_previews_remake_in_xmp (value, tag->size, copy->page, copy->notes);
  else if (copy->page && (tag->type == GPUF_TAG_UNDEFINED || tag->type == GPUF_TAG_BYTE))
    gpuf_previews_remake (value, tag->size, copy->page);

  if (tag->id == GPUF_TAG_MAKER_NOTE && is_reserved (copy->output, offset, tag->size))
    g_hash_table_insert (copy->output->places, value, GSIZE_TO_POINTER (offset));
  else if (tag->id == GPUF_TAG_MAKER_NOTE && tag->size > copy->file->word)
    gpuf_note_loss (copy->notes, "%s",
                    _ ("The camera's maker note had to move, and some programs may misread it."));

  return (GpufTag){ tag->id, tag->type, tag->count, value, tag->size };
}

static void
copy_tag (const Copy *copy, GArray *tags, const GpufTag *tag, gint depth)
{
  const gboolean is_pointer = points_to_directory (tag);
  g_autoptr (GArray) inner =
      is_pointer && tag->count == 1 && depth < MAX_DEPTH
          ? gpuf_tags_read (copy->file, gpuf_tag_get (copy->file, tag, 0), NULL)
          : NULL;
  GpufTag made;

  if (inner)
    {
      g_autoptr (GArray) copies = g_array_new (FALSE, FALSE, sizeof (GpufTag));
      guint64 offset;

      for (guint i = 0; i < inner->len; i++)
        copy_tag (copy, copies, &g_array_index (inner, GpufTag, i), depth + 1);

      offset = write_directory (copy->output, copies);
      made   = gpuf_tag_output_make_offsets (copy->output, tag->id, &offset, 1);
      if (tag->type == GPUF_TAG_IFD || tag->type == GPUF_TAG_IFD8)
        made.type = copy->output->word == 8 ? GPUF_TAG_IFD8 : GPUF_TAG_IFD;
    }
  else if (tag->value && ! is_pointer && tag->size < G_MAXINT &&
           (copy->output->word == 8 || tag->type < GPUF_TAG_LONG8 || tag->type > GPUF_TAG_IFD8))
    made = copy_value (copy, tag);
  else
    {
      g_autofree gchar *name = g_strdup_printf ("TIFF %u", tag->id);

      gpuf_note_lost_metadata (copy->notes, name);
      return;
    }

  g_array_append_val (tags, made);
}

void
gpuf_tag_output_copy (GpufTagOutput *output, GArray *tags, const GpufTagFile *file,
                      const GpufTag *tag, const GpufPage *page, GpufNotes *notes)
{
  copy_tag (&(Copy){ output, file, page, notes }, tags, tag, 0);
}

gsize
gpuf_tag_output_get_word (const GpufTagOutput *output)
{
  return output->word;
}
