#include "cli/metadata/jpeg-stream.h"

#include <stdlib.h>

#include <glib/gi18n-lib.h>
#include <jerror.h>

#include "cli/output.h"
#include "cli/picture/bytes.h"
#include "cli/picture/refusals.h"

#define ROWS_AT_ONCE 16

static void
jump_out (j_common_ptr jpeg)
{
  longjmp (((GpufJpegTrap *) jpeg->err)->jump, 1);
}

/* After any but these, which real cameras cause, libjpeg would make up the missing pixels. */
static void
judge_message (j_common_ptr jpeg, int level)
{
  const gint code = jpeg->err->msg_code;

  if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_NOT_SEQUENTIAL &&
      code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM && code != JWRN_BOGUS_ICC)
    jump_out (jpeg);
}

struct jpeg_error_mgr *
gpuf_jpeg_trap_init (GpufJpegTrap *trap)
{
  jpeg_std_error (&trap->manager);
  trap->manager.error_exit   = jump_out;
  trap->manager.emit_message = judge_message;

  return &trap->manager;
}

gboolean
gpuf_jpeg_refuse (j_common_ptr jpeg, GError **error)
{
  const gint code = jpeg->err->msg_code;
  gchar      text[JMSG_LENGTH_MAX];

  jpeg->err->format_message (jpeg, text);

  if (! jpeg->is_decompressor)
    return gpuf_refuse_to_encode (text, error);

  if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED || code == JERR_IMAGE_TOO_BIG ||
      code == JERR_OUT_OF_MEMORY || code == JERR_FRACT_SAMPLE_NOTIMPL || code == JERR_EMPTY_IMAGE)
    return gpuf_refuse_to_decode (text, error);

  return gpuf_refuse_damaged (error);
}

/* Its output, in a block that grows. */
typedef struct
{
  struct jpeg_destination_mgr manager;
  guint8                     *bytes;
  gsize                       size;
} Output;

static boolean
grow_output (j_compress_ptr jpeg)
{
  Output     *output = (Output *) jpeg->dest;
  const gsize size =
      MAX (2 * output->size, 4096 + (gsize) jpeg->image_width * jpeg->image_height / 2);
  guint8 *bytes = g_try_realloc (output->bytes, size);

  if (! bytes)
    ERREXIT1 (jpeg, JERR_OUT_OF_MEMORY, 0);

  output->manager.next_output_byte = bytes + output->size;
  output->manager.free_in_buffer   = size - output->size;
  output->bytes                    = bytes;
  output->size                     = size;

  return TRUE;
}

static void
start_output (j_compress_ptr jpeg)
{
  grow_output (jpeg);
}

static void
end_output (j_compress_ptr jpeg)
{
  ((Output *) jpeg->dest)->size -= jpeg->dest->free_in_buffer;
}

static void
set_form (j_compress_ptr jpeg, const GpufPage *page, const GpufJpegForm *form)
{
  jpeg->image_width      = (JDIMENSION) page->width;
  jpeg->image_height     = (JDIMENSION) page->height;
  jpeg->input_components = page->channels;
  jpeg->in_color_space   = page->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults (jpeg);

  if (form->is_rgb)
    jpeg_set_colorspace (jpeg, JCS_RGB);
  jpeg_set_quality (jpeg, form->quality, TRUE);
  if (form->is_progressive)
    jpeg_simple_progression (jpeg);

  for (gint c = 0; c < page->channels; c++)
    {
      jpeg->comp_info[c].h_samp_factor = MAX (form->sampling[c][0], 1);
      jpeg->comp_info[c].v_samp_factor = MAX (form->sampling[c][1], 1);
    }

  jpeg->optimize_coding    = form->optimizes;
  jpeg->write_JFIF_header  = FALSE;
  jpeg->write_Adobe_marker = FALSE;
}

static gboolean
compress (j_compress_ptr jpeg, Output *output, const GpufPage *page, const GpufJpegForm *form,
          const GpufWatch *watch)
{
  if (setjmp (((GpufJpegTrap *) jpeg->err)->jump))
    return FALSE;

  jpeg_create_compress (jpeg);
  jpeg->dest = &output->manager;
  set_form (jpeg, page, form);
  jpeg_start_compress (jpeg, TRUE);

  while (jpeg->next_scanline < jpeg->image_height)
    {
      const JDIMENSION count = MIN (ROWS_AT_ONCE, jpeg->image_height - jpeg->next_scanline);
      JSAMPROW         rows[ROWS_AT_ONCE];

      for (JDIMENSION i = 0; i < count; i++)
        rows[i] = gpuf_page_get_row (page, (gint) (jpeg->next_scanline + i));
      jpeg_write_scanlines (jpeg, rows, count);
      gpuf_watch_tell (watch, (gdouble) jpeg->next_scanline / page->height);
    }

  jpeg_finish_compress (jpeg);
  return TRUE;
}

GBytes *
gpuf_jpeg_encode (const GpufPage *page, const GpufJpegForm *form, const GpufWatch *watch,
                  GError **error)
{
  GpufJpegTrap                trap;
  struct jpeg_compress_struct jpeg   = { .err = gpuf_jpeg_trap_init (&trap) };
  Output                      output = { .manager = { .init_destination    = start_output,
                                                      .empty_output_buffer = grow_output,
                                                      .term_destination    = end_output } };

  if (! compress (&jpeg, &output, page, form, watch))
    {
      gpuf_jpeg_refuse ((j_common_ptr) &jpeg, error);
      g_clear_pointer (&output.bytes, g_free);
    }

  jpeg_destroy_compress (&jpeg);
  return output.bytes ? g_bytes_new_take (output.bytes, output.size) : NULL;
}

/* Any marker but a restart ends a stream of one scan, whether or not it has its proper end. */
static gsize
find_end (const guint8 *bytes, gsize size, gsize at, gboolean has_more_scans)
{
  for (; at + 1 < size; at++)
    if (bytes[at] == 0xff && bytes[at + 1] == JPEG_EOI)
      return at + 2;
    else if (bytes[at] == 0xff && ! has_more_scans && bytes[at + 1] != 0 && bytes[at + 1] != 0xff &&
             (bytes[at + 1] & ~7) != JPEG_RST0)
      return at;

  return size;
}

static void G_GNUC_NO_INLINE
read_header (j_decompress_ptr jpeg, const guint8 *bytes, gsize size, GpufJpegStream *stream)
{
  gsize header;

  jpeg_create_decompress (jpeg);
  jpeg_mem_src (jpeg, bytes, size);
  jpeg_read_header (jpeg, TRUE);
  header = size - jpeg->src->bytes_in_buffer;

  *stream = (GpufJpegStream){
    .size             = find_end (bytes, size, header, jpeg_has_multiple_scans (jpeg)),
    .width            = (gint) jpeg->image_width,
    .height           = (gint) jpeg->image_height,
    .is_grey          = jpeg->num_components == 1,
    .has_halved_rows  = jpeg->comp_info[0].v_samp_factor > 1,
    .describes_itself = GPUF_FIND_TEXT (bytes, header, "http://ns.adobe.com/xap/") ||
                        GPUF_FIND_TEXT (bytes, header, "urn:iso:std:iso:ts:21496"),
  };
}

static gboolean
try_to_read_header (j_decompress_ptr jpeg, const guint8 *bytes, gsize size, GpufJpegStream *stream)
{
  if (setjmp (((GpufJpegTrap *) jpeg->err)->jump))
    return FALSE;

  read_header (jpeg, bytes, size, stream);
  return TRUE;
}

/* Stray bytes are a sign that these are not the start of a JPEG at all. */
static void
allow_no_stray_bytes (j_common_ptr jpeg, int level)
{
  if (level < 0 && jpeg->err->msg_code == JWRN_EXTRANEOUS_DATA && jpeg->err->msg_parm.i[0] > 16)
    jump_out (jpeg);

  judge_message (jpeg, level);
}

gboolean
gpuf_jpeg_measure (const guint8 *bytes, gsize size, GpufJpegStream *stream)
{
  GpufJpegTrap                  trap;
  struct jpeg_decompress_struct jpeg = { .err = gpuf_jpeg_trap_init (&trap) };
  gboolean                      is_stream;

  if (size < 4 || bytes[3] < 0xc0)
    return FALSE;

  trap.manager.emit_message = allow_no_stray_bytes;
  is_stream                 = try_to_read_header (&jpeg, bytes, size, stream);
  jpeg_destroy_decompress (&jpeg);

  return is_stream;
}
