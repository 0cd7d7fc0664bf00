/* Cameras and phones append previews, depth maps and video to a JPEG. Most of it is found from the
 * file's end, and so needs no care; the rest is pointed to from the index (MPF) or a maker note.
 */

#include "cli/codecs/jpeg-segments.h"
#include "cli/metadata/jpeg-stream.h"
#include "cli/metadata/previews.h"
#include "cli/metadata/tags.h"
#include "cli/picture/bytes.h"

#define TAG_INDEX_ENTRIES 0xb002
#define ENTRY_SIZE        16
#define CLASS_OF_PREVIEWS 1

/* Cameras round a file up, and put small headers before a preview. */
#define MOST_PADDING 256

typedef struct
{
  GpufTrailer    *trailer;
  const GpufPage *page;
  GpufNotes      *notes;
  gsize           done; /* how much of the trailer has been dealt with */
} Update;

/* AVI and QuickTime may have JPEGs as frames, which resemble the picture and are no previews. */
static gsize
count_before_video (const guint8 *bytes, gsize size)
{
  const guint8 *video = GPUF_FIND_TEXT (bytes, size, "AVI LIST");

  if (! video)
    video = GPUF_FIND_TEXT (bytes, size, "ftypqt  ");

  return video ? (gsize) (video - bytes) : size;
}

static void
search_up_to (Update *update, gsize end)
{
  if (end > update->done)
    gpuf_previews_remake_alike (
        update->trailer->bytes + update->done,
        count_before_video (update->trailer->bytes + update->done, end - update->done),
        update->page, update->trailer->sketch, update->notes);
  update->done = MAX (update->done, end);
}

/* The index's offsets count from its own header, which lies at `base`. */
static void
update_index (Update *update, guint8 *index, gsize size, gsize old_base, gsize new_base)
{
  const GpufTrailer *trailer = update->trailer;
  g_autoptr (GArray) tags    = NULL;
  const GpufTag *entries;
  GpufTagFile    file;

  if (! gpuf_tag_file_open (&file, index, size))
    return;

  tags    = gpuf_tags_read (&file, file.first, NULL);
  entries = gpuf_tags_find (tags, TAG_INDEX_ENTRIES);

  for (gsize at = 0; entries && at + ENTRY_SIZE <= entries->size; at += ENTRY_SIZE)
    {
      guint8        *entry  = index + (entries->value - index) + at;
      const gboolean order  = file.is_big_endian;
      const guint64  offset = gpuf_get_number (entry + 8, 4, order);
      const guint64  start  = old_base + offset - trailer->old_offset;
      guint64        length;

      if (offset == 0)
        gpuf_put_number (entry + 4, 4, order, trailer->new_offset);
      if (offset == 0 || start >= trailer->size)
        continue;

      length = MIN (gpuf_get_number (entry + 4, 4, order), trailer->size - start);
      gpuf_put_number (entry + 8, 4, order, trailer->new_offset + start - new_base);

      search_up_to (update, start);
      if ((gpuf_get_number (entry, 4, order) >> 16 & 0xff) == CLASS_OF_PREVIEWS)
        gpuf_previews_remake (trailer->bytes + start, length, update->page);
      else
        gpuf_note_unfiltered_attachments (update->notes);
      update->done = MAX (update->done, start + length);
    }
}

/* Returns whether the bytes held the old number. */
static gboolean
replace_offset (guint8 *bytes, gsize size, guint64 old, guint64 new)
{
  gboolean found = FALSE;

  for (gboolean order = FALSE; order <= TRUE && ! found; order++)
    {
      guint8        wanted[4];
      const guint8 *hit;

      gpuf_put_number (wanted, sizeof wanted, order, old);
      hit   = gpuf_find_bytes (bytes, size, wanted, sizeof wanted);
      found = hit != NULL;
      if (found)
        gpuf_put_number (bytes + (hit - bytes), sizeof wanted, order, new);
    }

  return found;
}

/* Its first byte may be spoilt. */
static void
remake_named_preview (Update *update, gsize start)
{
  guint8        *bytes = update->trailer->bytes + start;
  const guint8   first = *bytes;
  GpufJpegStream stream;

  *bytes = 0xff;
  if (gpuf_jpeg_measure (bytes, update->trailer->size - start, &stream))
    {
      gpuf_previews_remake (bytes, stream.size, update->page);
      update->done = MAX (update->done, start + stream.size);
    }
  *bytes = first;
}

/* Each maker has its own tag for the first preview in the trailer, so the offset is known by its
 * value. It counts from the file, the Exif header or the note, and Sony's is to a header of 32
 * bytes.
 */
static void
update_maker_note (Update *update, guint8 *exif, gsize size, gsize old_base, gsize new_base)
{
  const GpufTrailer *trailer = update->trailer;
  const guint8      *hit     = GPUF_FIND_TEXT (trailer->bytes, trailer->size, "\xd8\xff");
  g_autoptr (GArray) tags    = NULL;
  GpufTagFile file;
  gsize       note, note_size, start;

  if (! hit || hit == trailer->bytes || ! gpuf_tag_file_open (&file, exif, size))
    return;

  tags  = gpuf_tags_read (&file, file.first, NULL);
  note  = gpuf_tags_find_maker_note (&file, tags, &note_size);
  start = (gsize) (hit - 1 - trailer->bytes);

  for (gsize i = 0; i < 6; i++)
    {
      const gsize old_bases[] = { old_base, 0, old_base + note };
      const gsize new_bases[] = { new_base, 0, new_base + note };
      const gsize target      = start - 32 * (i / 3);

      if (target <= start &&
          replace_offset (exif + note, note_size, trailer->old_offset + target - old_bases[i % 3],
                          trailer->new_offset + target - new_bases[i % 3]))
        {
          remake_named_preview (update, start);
          return;
        }
    }
}

void
gpuf_trailer_update (GpufTrailer *trailer, GArray *segments, const guint8 *original,
                     const GpufPage *page, GpufNotes *notes)
{
  Update update = { trailer, page, notes, 0 };
  gsize  offset = 2;

  for (guint i = 0; i < segments->len; i++)
    {
      const GpufSegment *segment = &g_array_index (segments, GpufSegment, i);
      guint8            *data    = segment->data->data;
      const gsize        size    = segment->data->len;
      const gboolean     is_index =
          segment->marker == GPUF_JPEG_APP (2) && GPUF_STARTS_WITH (data, size, "MPF\0");
      const gsize header = is_index ? 4 : gpuf_exif_get_prefix (data, size);

      /* Tables may have stood between the segments, so a segment may have moved too. */
      const guint8 *old =
          header > 0 ? gpuf_find_bytes (original, trailer->old_offset, data, size) : NULL;

      offset += 4;
      if (old)
        (is_index ? update_index : update_maker_note) (&update, data + header, size - header,
                                                       (gsize) (old - original) + header,
                                                       offset + header);
      offset += size;
    }

  search_up_to (&update, trailer->size);

  if (gpuf_trailer_has_attachments (trailer->bytes, trailer->size, page, NULL))
    gpuf_note_unfiltered_attachments (notes);
}

gboolean
gpuf_trailer_has_attachments (const guint8 *bytes, gsize size, const GpufPage *page,
                              const GpufSketch *sketch)
{
  gsize n_other = 0;

  for (gsize at = 0; at < size && n_other <= MOST_PADDING; at++)
    {
      GpufJpegStream stream;

      if (GPUF_STARTS_WITH (bytes + at, size - at, "\xff\xd8\xff") &&
          gpuf_jpeg_measure (bytes + at, size - at, &stream))
        {
          if (! gpuf_preview_is_likely (&stream, page) ||
              (sketch && ! gpuf_sketch_resembles (sketch, bytes + at, stream.size)))
            return TRUE;
          at += stream.size - 1;
        }
      else
        n_other += bytes[at] != 0 && bytes[at] != 0xff;
    }

  return n_other > MOST_PADDING || GPUF_FIND_TEXT (bytes, size, "ftyp") ||
         count_before_video (bytes, size) < size;
}
