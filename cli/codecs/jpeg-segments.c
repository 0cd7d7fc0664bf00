#include "cli/codecs/jpeg-segments.h"

#include <glib/gi18n-lib.h>

#include "cli/metadata/previews.h"
#include "cli/picture/bytes.h"

typedef enum
{
  KIND_JFIF,
  KIND_JFIF_THUMBNAIL,
  KIND_EXIF,
  KIND_XMP,
  KIND_MORE_XMP,
  KIND_PROFILE,
  KIND_INDEX, /* of the pictures in the trailer */
  KIND_FLASHPIX,
  KIND_THERMAL,
  KIND_CREDENTIALS,
  KIND_RESOURCES,
  KIND_ADOBE,
  KIND_COMMENT,
  KIND_OTHER
} Kind;

/* Data too long for one segment goes on in the next of its kind, after another header. */
static const struct
{
  guint8       marker;
  const gchar *signature;
  gsize        header;
} kinds[] = {
  [KIND_JFIF]           = { GPUF_JPEG_APP (0), "JFIF", 12 },
  [KIND_JFIF_THUMBNAIL] = { GPUF_JPEG_APP (0), "JFXX", 6 },
  [KIND_EXIF]           = { GPUF_JPEG_APP (1), "Exif", 6 },
  [KIND_XMP]            = { GPUF_JPEG_APP (1), "http://ns.adobe.com/xap/1.0/", 29 },
  [KIND_MORE_XMP]       = { GPUF_JPEG_APP (1), "http://ns.adobe.com/xmp/extension/", 75 },
  [KIND_PROFILE]        = { GPUF_JPEG_APP (2), "ICC_PROFILE", 14 },
  [KIND_INDEX]          = { GPUF_JPEG_APP (2), "MPF", 4 },
  [KIND_FLASHPIX]       = { GPUF_JPEG_APP (2), "FPXR", 13 },
  [KIND_THERMAL]        = { GPUF_JPEG_APP (1), "FLIR", 8 },
  [KIND_CREDENTIALS]    = { GPUF_JPEG_APP (11), "JP", 16 },
  [KIND_RESOURCES]      = { GPUF_JPEG_APP (13), "Photoshop 3.0", 14 },
  [KIND_ADOBE]          = { GPUF_JPEG_APP (14), "Adobe", 5 },
  [KIND_COMMENT]        = { GPUF_JPEG_COMMENT, "", 0 },
  [KIND_OTHER]          = { 0, "", 0 },
};

static GpufSegment *
get (const GArray *segments, guint index)
{
  return &g_array_index (segments, GpufSegment, index);
}

static Kind
classify (const GpufSegment *segment)
{
  Kind kind = 0;

  while (kind < KIND_OTHER &&
         (segment->marker != kinds[kind].marker || segment->data->len < kinds[kind].header ||
          memcmp (segment->data->data, kinds[kind].signature, strlen (kinds[kind].signature)) != 0))
    kind++;

  return kind;
}

static void
clear_segment (gpointer data)
{
  g_byte_array_unref (((GpufSegment *) data)->data);
}

GArray *
gpuf_segments_new (void)
{
  GArray *segments = g_array_new (FALSE, FALSE, sizeof (GpufSegment));

  g_array_set_clear_func (segments, clear_segment);
  return segments;
}

void
gpuf_segments_add (GArray *segments, guint8 marker, const guint8 *data, gsize size)
{
  const GpufSegment segment = { marker, gpuf_copy_bytes (data, size) };

  g_array_append_val (segments, segment);
}

GArray *
gpuf_segments_copy (const GArray *segments)
{
  GArray *copy = gpuf_segments_new ();

  for (guint i = 0; i < segments->len; i++)
    gpuf_segments_add (copy, get (segments, i)->marker, get (segments, i)->data->data,
                       get (segments, i)->data->len);

  return copy;
}

/* Only a profile and Photoshop's resources may take several segments. */
static void
add_data (GArray *segments, Kind kind, const guint8 *data, gsize size, const gchar *name,
          GpufNotes *notes)
{
  const gsize room  = GPUF_JPEG_MAX_SEGMENT - kinds[kind].header;
  const gsize count = (size + room - 1) / room;

  if (count > (kind == KIND_PROFILE || kind == KIND_RESOURCES ? G_MAXUINT8 : 1))
    {
      gpuf_note_lost_metadata (notes, name);
      return;
    }

  for (gsize i = 0; i < count; i++)
    {
      guint8 header[32] = { 0 };

      g_strlcpy ((gchar *) header, kinds[kind].signature, sizeof header);
      if (kind == KIND_PROFILE)
        gpuf_put_number (header + 12, 2, TRUE, (i + 1) << 8 | count);

      gpuf_segments_add (segments, kinds[kind].marker, header, kinds[kind].header);
      g_byte_array_append (get (segments, segments->len - 1)->data, data + i * room,
                           (guint) MIN (room, size - i * room));
    }
}

static void
add_array (GArray *segments, Kind kind, const GByteArray *data, const gchar *name, GpufNotes *notes)
{
  if (data)
    add_data (segments, kind, data->data, data->len, name, notes);
}

GArray *
gpuf_segments_from_metadata (const GpufMetadata *metadata, const GpufPage *page, GpufNotes *notes)
{
  GArray *segments = gpuf_segments_new ();
  guint8  jfif[14] = "JFIF\0\1\1";

  jfif[7] = page->x_dpi > 0.0;
  gpuf_put_number (jfif + 8, 2, TRUE, (guint64) CLAMP (page->x_dpi + 0.5, 1, G_MAXUINT16));
  gpuf_put_number (jfif + 10, 2, TRUE, (guint64) CLAMP (page->y_dpi + 0.5, 1, G_MAXUINT16));
  gpuf_segments_add (segments, GPUF_JPEG_APP (0), jfif, sizeof jfif);

  add_array (segments, KIND_EXIF, metadata->exif, "Exif", notes);
  add_array (segments, KIND_XMP, metadata->xmp, "XMP", notes);
  if (page->profile)
    add_data (segments, KIND_PROFILE, g_bytes_get_data (page->profile, NULL),
              g_bytes_get_size (page->profile), "ICC", notes);
  add_array (segments, KIND_RESOURCES, metadata->resources, "IPTC", notes);
  add_array (segments, KIND_COMMENT, metadata->comment, _ ("comment"), notes);

  return segments;
}

/* The data of the segments of one kind that stand together. */
typedef struct
{
  Kind        kind;
  guint       first;
  guint       end;
  GByteArray *data;
} Run;

static Run
join_run (const GArray *segments, guint first)
{
  Run run = { classify (get (segments, first)), first, first, g_byte_array_new () };

  for (; run.end < segments->len && classify (get (segments, run.end)) == run.kind; run.end++)
    {
      const GByteArray *data = get (segments, run.end)->data;

      g_byte_array_append (run.data, data->data + kinds[run.kind].header,
                           data->len - (guint) kinds[run.kind].header);
    }

  return run;
}

static void
split_run (GArray *segments, const Run *run)
{
  const gsize header = kinds[run->kind].header;
  gsize       at     = 0;

  for (guint i = run->first; i < run->end && run->data->len > 0; i++)
    {
      GByteArray *data = get (segments, i)->data;

      memcpy (data->data + header, run->data->data + at, data->len - header);
      at += data->len - header;
    }
}

static void
take_metadata (const GArray *segments, const Run *run, GpufMetadata *metadata, GpufNotes *notes)
{
  GByteArray **const fields[KIND_OTHER + 1] = { [KIND_EXIF]      = &metadata->exif,
                                                [KIND_XMP]       = &metadata->xmp,
                                                [KIND_RESOURCES] = &metadata->resources,
                                                [KIND_COMMENT]   = &metadata->comment };

  if (fields[run->kind] && ! *fields[run->kind])
    gpuf_metadata_set (fields[run->kind], run->data->data, run->data->len);
  else if (run->kind == KIND_COMMENT)
    g_byte_array_append (g_byte_array_append (metadata->comment, (const guint8 *) "\n", 1),
                         run->data->data, run->data->len);
  else if (run->kind != KIND_JFIF && run->kind != KIND_JFIF_THUMBNAIL &&
           run->kind != KIND_PROFILE && run->kind != KIND_INDEX && run->kind != KIND_ADOBE)
    {
      g_autofree gchar *name =
          g_strdup_printf ("JPEG APP%d", get (segments, run->first)->marker - GPUF_JPEG_APP (0));

      gpuf_note_lost_metadata (notes, name);
    }
}

void
gpuf_segments_get_metadata (const GArray *segments, GpufMetadata *metadata, GpufNotes *notes)
{
  for (Run run = { 0 }; run.end < segments->len; g_byte_array_unref (run.data))
    {
      run = join_run (segments, run.end);
      take_metadata (segments, &run, metadata, notes);
    }
}

gint
gpuf_segments_get_orientation (const GArray *segments)
{
  for (guint i = 0; i < segments->len; i++)
    if (classify (get (segments, i)) == KIND_EXIF)
      return gpuf_exif_get_orientation (get (segments, i)->data->data,
                                        get (segments, i)->data->len);

  return GPUF_UPRIGHT;
}

/* A width, a height, and then RGB pixels. Any other kind turns grey. */
static void
redraw_jfif_thumbnail (guint8 *bytes, gsize size, const GpufPage *page)
{
  if (size > 2 && size - 2 == (gsize) 3 * bytes[0] * bytes[1])
    gpuf_preview_draw (page, bytes[0], bytes[1], bytes + 2);
  else if (size > 2)
    memset (bytes + 2, 0x80, size - 2);
}

static void
remake_run (const Run *run, const GpufPage *page, GpufNotes *notes)
{
  guint8     *bytes = run->data->data;
  const gsize size  = run->data->len;

  if (run->kind == KIND_JFIF ||
      (run->kind == KIND_JFIF_THUMBNAIL && ! GPUF_STARTS_WITH (bytes, size, "\xff\xd8")))
    redraw_jfif_thumbnail (bytes, size, page);
  else if (run->kind == KIND_EXIF)
    gpuf_previews_remake_in_exif (bytes, size, page);
  else if (run->kind == KIND_XMP || run->kind == KIND_MORE_XMP)
    gpuf_previews_remake_in_xmp (bytes, size, page, notes);
  else if (run->kind == KIND_THERMAL)
    gpuf_note_unfiltered_attachments (notes);
  else if (run->kind == KIND_OTHER)
    gpuf_previews_remake_likely (bytes, size, page, notes);
  else if (run->kind != KIND_PROFILE)
    gpuf_previews_remake (bytes, size, page);
}

void
gpuf_segments_remake_previews (GArray *segments, const GpufPage *page, GpufNotes *notes)
{
  for (Run run = { 0 }; run.end < segments->len; g_byte_array_unref (run.data))
    {
      run = join_run (segments, run.end);
      remake_run (&run, page, notes);
      split_run (segments, &run);
    }
}
