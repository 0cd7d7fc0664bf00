/* JPEG, through libjpeg. */

#include <stdlib.h>

#include "cli/codecs/codec.h"
#include "cli/codecs/jpeg-segments.h"
#include "cli/metadata/jpeg-stream.h"
#include "cli/picture/bytes.h"

#define ROWS_AT_ONCE 16

typedef struct
{
  GpufReader                    reader;
  GpufJpegTrap                  trap;
  struct jpeg_decompress_struct jpeg;
  GpufJpegForm                  form;
  GArray                       *segments;
  gsize                         end;    /* of the main picture */
  GpufSketch                    sketch; /* if anything follows it */
} JpegReader;

static gboolean
recognize (const guint8 *bytes, gsize size)
{
  return GPUF_STARTS_WITH (bytes, size, "\xff\xd8\xff");
}

static gboolean
open_jpeg (GpufReader *reader, GError **error)
{
  JpegReader      *self = (JpegReader *) reader;
  j_decompress_ptr jpeg = &self->jpeg;

  jpeg->err = gpuf_jpeg_trap_init (&self->trap);
  if (setjmp (self->trap.jump))
    return gpuf_jpeg_refuse ((j_common_ptr) jpeg, error);

  jpeg_create_decompress (jpeg);
  jpeg_mem_src (jpeg, reader->bytes, reader->size);
  jpeg_save_markers (jpeg, GPUF_JPEG_COMMENT, G_MAXUINT16);
  for (gint i = 0; i < 16; i++)
    jpeg_save_markers (jpeg, GPUF_JPEG_APP (i), G_MAXUINT16);
  jpeg_read_header (jpeg, TRUE);

  if (jpeg->num_components != 1 && jpeg->num_components != 3)
    return gpuf_refuse_color_model ("CMYK", error);

  self->form.is_progressive = jpeg->progressive_mode;
  self->form.is_rgb         = jpeg->jpeg_color_space == JCS_RGB;
  for (gint c = 0; c < jpeg->num_components; c++)
    {
      self->form.sampling[c][0] = jpeg->comp_info[c].h_samp_factor;
      self->form.sampling[c][1] = jpeg->comp_info[c].v_samp_factor;
    }

  return gpuf_reader_expect (reader, jpeg->image_width, jpeg->image_height, jpeg->num_components,
                             GPUF_SAMPLE_U8, error);
}

static void
close_jpeg (GpufReader *reader)
{
  JpegReader *self = (JpegReader *) reader;

  jpeg_destroy_decompress (&self->jpeg);
  g_clear_pointer (&self->segments, g_array_unref);
}

static void
read_rows (JpegReader *self, const GpufPage *page)
{
  j_decompress_ptr jpeg = &self->jpeg;

  jpeg_start_decompress (jpeg);

  while (jpeg->output_scanline < jpeg->output_height)
    {
      const JDIMENSION count = MIN (ROWS_AT_ONCE, jpeg->output_height - jpeg->output_scanline);
      JSAMPROW         rows[ROWS_AT_ONCE];

      for (JDIMENSION i = 0; i < count; i++)
        rows[i] = gpuf_page_get_row (page, (gint) (jpeg->output_scanline + i));
      jpeg_read_scanlines (jpeg, rows, count);
      gpuf_watch_tell (&self->reader.watch, (gdouble) jpeg->output_scanline / page->height);
    }

  /* Segments may follow the pixels too. */
  while (! jpeg_input_complete (jpeg))
    jpeg_consume_input (jpeg);
}

static void
read_description (JpegReader *self, GpufPage *page)
{
  j_decompress_ptr jpeg = &self->jpeg;
  JOCTET          *profile;
  guint            size;

  self->end      = self->reader.size - jpeg->src->bytes_in_buffer;
  self->segments = gpuf_segments_new ();
  for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
    gpuf_segments_add (self->segments, marker->marker, marker->data, marker->data_length);

  page->orientation = gpuf_segments_get_orientation (self->segments);
  if (jpeg_read_icc_profile (jpeg, &profile, &size))
    page->profile = g_bytes_new_with_free_func (profile, size, free, profile);

  if (jpeg->density_unit != 0)
    {
      page->x_dpi = jpeg->X_density * (jpeg->density_unit == 2 ? 2.54 : 1.0);
      page->y_dpi = jpeg->Y_density * (jpeg->density_unit == 2 ? 2.54 : 1.0);
    }
}

static gboolean
read_jpeg (GpufReader *reader, G_GNUC_UNUSED guint index, GpufPage *page, GError **error)
{
  JpegReader *self = (JpegReader *) reader;

  if (! gpuf_page_allocate (page, error))
    return FALSE;

  if (setjmp (self->trap.jump))
    return gpuf_jpeg_refuse ((j_common_ptr) &self->jpeg, error);

  read_rows (self, page);
  read_description (self, page);
  jpeg_finish_decompress (&self->jpeg);

  if (self->end < reader->size)
    gpuf_sketch_draw (&self->sketch, page);

  return TRUE;
}

static void
get_metadata (const GpufReader *reader, GpufMetadata *metadata)
{
  const JpegReader *self = (const JpegReader *) reader;

  gpuf_segments_get_metadata (self->segments, metadata, reader->notes);

  if (gpuf_trailer_has_attachments (reader->bytes + self->end, reader->size - self->end,
                                    &reader->largest, &self->sketch))
    gpuf_note_lost_attachments (reader->notes);
}

static gboolean
copy_trailer (const JpegReader *source, GArray *segments, gsize stream_size, GpufTrailer *trailer,
              GError **error)
{
  *trailer = (GpufTrailer){ NULL, source->reader.size - source->end, source->end, stream_size,
                            &source->sketch };

  for (guint i = 0; i < segments->len; i++)
    trailer->new_offset += 4 + g_array_index (segments, GpufSegment, i).data->len;

  trailer->bytes = gpuf_buffer_new (trailer->size, error);
  if (trailer->bytes)
    memcpy (trailer->bytes, source->reader.bytes + source->end, trailer->size);

  return trailer->bytes != NULL;
}

/* The segments go after the stream's first marker. */
static void
put_stream (GpufWriter *writer, GBytes *stream, const GArray *segments)
{
  gsize         size;
  const guint8 *bytes = g_bytes_get_data (stream, &size);

  gpuf_writer_put (writer, bytes, 2);

  for (guint i = 0; i < segments->len; i++)
    {
      const GpufSegment *segment   = &g_array_index (segments, GpufSegment, i);
      guint8             header[4] = { 0xff, segment->marker };

      gpuf_put_number (header + 2, 2, TRUE, segment->data->len + 2);
      gpuf_writer_put (writer, header, sizeof header);
      gpuf_writer_put (writer, segment->data->data, segment->data->len);
    }

  gpuf_writer_put (writer, bytes + 2, size - 2);
}

static gboolean
write_jpeg (GpufWriter *writer, const GpufPage *page, GError **error)
{
  const JpegReader *source    = (const JpegReader *) writer->source;
  GpufJpegForm      form      = source ? source->form : (GpufJpegForm){ 0 };
  GpufTrailer       trailer   = { 0 };
  g_autoptr (GBytes) stream   = NULL;
  g_autoptr (GArray) segments = NULL;

  form.quality = writer->quality;
  stream       = gpuf_jpeg_encode (page, &form, &writer->watch, error);
  if (! stream)
    return FALSE;

  segments = source ? gpuf_segments_copy (source->segments)
                    : gpuf_segments_from_metadata (writer->metadata, page, writer->notes);

  if (source)
    {
      if (! copy_trailer (source, segments, g_bytes_get_size (stream), &trailer, error))
        return FALSE;

      gpuf_trailer_update (&trailer, segments, source->reader.bytes, page, writer->notes);
      gpuf_segments_remake_previews (segments, page, writer->notes);
    }

  put_stream (writer, stream, segments);
  gpuf_writer_put (writer, trailer.bytes, trailer.size);
  gpuf_buffer_free (trailer.bytes);

  return TRUE;
}

const GpufCodec gpuf_jpeg_codec = {
  .extensions = { "jpg", "jpeg", "jpe", "jfif" },
  .holds      = GPUF_HOLDS_GREY | GPUF_HOLDS_PROFILE | GPUF_HOLDS_RESOURCES | GPUF_HOLDS_COMMENT |
           GPUF_HOLDS_DPI,
  .types        = GPUF_TYPE_BIT (GPUF_SAMPLE_U8),
  .copies       = 2,
  .seconds      = 0.015,
  .reader_size  = sizeof (JpegReader),
  .recognize    = recognize,
  .open         = open_jpeg,
  .close        = close_jpeg,
  .read         = read_jpeg,
  .get_metadata = get_metadata,
  .write        = write_jpeg,
};
