/* Which of a TIFF's tags go into a result, and how they pass to and from other formats. */

#include <math.h>

#include <glib/gi18n-lib.h>

#include "cli/codecs/tiff.h"
#include "cli/picture/bytes.h"

#define TAG_PHOTOSHOP_LAYERS 37724

#define THUMBNAIL_SIDE 512

/* A maker note that lies further in would not fit a JPEG's Exif segment. */
#define LAST_PLACE_IN_EXIF 60000

/* They tell how the pixels are stored, or point to data that is not copied. */
static gboolean
is_structural (guint id)
{
  static const guint16 ranges[][2] = {
    { TIFFTAG_OSUBFILETYPE, TIFFTAG_COMPRESSION },
    { TIFFTAG_PHOTOMETRIC, TIFFTAG_PHOTOMETRIC },
    { TIFFTAG_FILLORDER, TIFFTAG_FILLORDER },
    { TIFFTAG_STRIPOFFSETS, TIFFTAG_STRIPOFFSETS },
    { TIFFTAG_SAMPLESPERPIXEL, TIFFTAG_STRIPBYTECOUNTS },
    { TIFFTAG_PLANARCONFIG, TIFFTAG_PLANARCONFIG },
    { TIFFTAG_FREEOFFSETS, TIFFTAG_FREEBYTECOUNTS },
    { TIFFTAG_GROUP3OPTIONS, TIFFTAG_GROUP4OPTIONS },
    { TIFFTAG_PREDICTOR, TIFFTAG_PREDICTOR },
    { TIFFTAG_COLORMAP, TIFFTAG_COLORMAP },
    { TIFFTAG_TILEWIDTH, TIFFTAG_TILEBYTECOUNTS },
    { TIFFTAG_SUBIFD, TIFFTAG_SUBIFD },
    { TIFFTAG_EXTRASAMPLES, TIFFTAG_SAMPLEFORMAT },
    { TIFFTAG_JPEGTABLES, TIFFTAG_JPEGTABLES },
    { TIFFTAG_JPEGPROC, TIFFTAG_JPEGACTABLES },
    { TIFFTAG_YCBCRCOEFFICIENTS, TIFFTAG_YCBCRSUBSAMPLING },
    { TIFFTAG_REFERENCEBLACKWHITE, TIFFTAG_REFERENCEBLACKWHITE },
    { TAG_PHOTOSHOP_LAYERS, TAG_PHOTOSHOP_LAYERS },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (ranges); i++)
    if (id >= ranges[i][0] && id <= ranges[i][1])
      return TRUE;

  return FALSE;
}

/* They have a value for each level or sample. */
static gboolean
depends_on_depth (guint id)
{
  return id == TIFFTAG_MINSAMPLEVALUE || id == TIFFTAG_MAXSAMPLEVALUE ||
         id == TIFFTAG_TRANSFERFUNCTION || id == TIFFTAG_SMINSAMPLEVALUE ||
         id == TIFFTAG_SMAXSAMPLEVALUE || id == TIFFTAG_GRAYRESPONSECURVE;
}

static gboolean
is_resolution (guint id)
{
  return id == TIFFTAG_XRESOLUTION || id == TIFFTAG_YRESOLUTION || id == TIFFTAG_RESOLUTIONUNIT;
}

/* Other formats keep them outside their Exif data, or have no pages. */
static gboolean
stays_out_of_exif (guint id)
{
  return is_structural (id) || depends_on_depth (id) || id == GPUF_TAG_XMP || id == GPUF_TAG_IPTC ||
         id == GPUF_TAG_PHOTOSHOP || id == GPUF_TAG_PROFILE || id == TIFFTAG_SUBFILETYPE ||
         id == TIFFTAG_PAGENUMBER;
}

/* A pyramid's level is tiled or large, and a slide's label has a shape of its own. */
static gboolean
is_thumbnail (const GpufTagFile *file, const GArray *tags, const GArray *page)
{
  const gdouble width       = (gdouble) gpuf_tags_get (file, tags, TIFFTAG_IMAGEWIDTH, 0);
  const gdouble height      = (gdouble) gpuf_tags_get (file, tags, TIFFTAG_IMAGELENGTH, 0);
  const gdouble page_width  = (gdouble) gpuf_tags_get (file, page, TIFFTAG_IMAGEWIDTH, 0);
  const gdouble page_height = (gdouble) gpuf_tags_get (file, page, TIFFTAG_IMAGELENGTH, 0);

  /* Either side may have been rounded by a pixel. */
  return ! gpuf_tags_find (tags, TIFFTAG_TILEWIDTH) && MAX (width, height) <= THUMBNAIL_SIDE &&
         fabs (width * page_height - height * page_width) <= page_width + page_height;
}

void
gpuf_tiff_note_reduced (const GpufTiffReader *self, const GArray *tags, const GArray *page)
{
  if (! page || ! is_thumbnail (&self->file, tags, page))
    gpuf_note_loss (self->reader.notes, "%s",
                    _ ("The result lacks the smaller images, such as a pyramid's levels or a "
                       "slide's label."));
}

void
gpuf_tiff_note_losses (const GpufTiffReader *self)
{
  const GpufTag *inner = gpuf_tags_find (self->tags, TIFFTAG_SUBIFD);

  if (gpuf_tags_find (self->tags, TAG_PHOTOSHOP_LAYERS))
    gpuf_note_loss (self->reader.notes, "%s",
                    _ ("The result is the merged picture, without Photoshop's layers."));

  for (guint64 i = 0; inner && i < inner->count; i++)
    {
      guint64 next = 0;
      g_autoptr (GArray) tags =
          gpuf_tags_read (&self->file, gpuf_tag_get (&self->file, inner, i), &next);

      if (tags &&
          ! (gpuf_tags_get (&self->file, tags, TIFFTAG_SUBFILETYPE, 0) & FILETYPE_REDUCEDIMAGE))
        gpuf_note_lost_attachments (self->reader.notes);
      else if (tags)
        gpuf_tiff_note_reduced (self, tags, i == 0 && next == 0 ? self->tags : NULL);
    }
}

static void
put_in_array (guint64 offset, const guint8 *bytes, gsize size, gpointer data)
{
  GByteArray *array = data;
  const guint old   = array->len;

  if (offset + size > old)
    memset (g_byte_array_set_size (array, (guint) (offset + size))->data + old, 0,
            offset + size - old);
  memcpy (array->data + offset, bytes, size);
}

static GByteArray *
make_exif (const GpufTiffReader *self)
{
  g_autoptr (GByteArray) exif = g_byte_array_new ();
  g_autoptr (GArray) tags     = g_array_new (FALSE, FALSE, sizeof (GpufTag));
  g_autoptr (GpufTagOutput) output =
      gpuf_tag_output_new (self->file.is_big_endian, 4, put_in_array, exif);
  gboolean says_more = FALSE;
  gsize    size;

  if (gpuf_tags_find_maker_note (&self->file, self->tags, &size) + size < LAST_PLACE_IN_EXIF)
    gpuf_tag_output_reserve (output, &self->file, self->tags);

  for (guint i = 0; i < self->tags->len; i++)
    {
      const GpufTag *tag = &g_array_index (self->tags, GpufTag, i);

      /* GIMP names its scratch file there. */
      if (stays_out_of_exif (tag->id) ||
          (self->reader.is_scratch &&
           (tag->id == TIFFTAG_DOCUMENTNAME || tag->id == TIFFTAG_PAGENAME)))
        continue;

      gpuf_tag_output_copy (output, tags, &self->file, tag, NULL, self->reader.notes);
      says_more |= ! is_resolution (tag->id) && tag->id != GPUF_TAG_ORIENTATION;
    }

  gpuf_tag_output_add_directory (output, tags);

  return says_more ? g_steal_pointer (&exif) : NULL;
}

void
gpuf_tiff_get_metadata (const GpufReader *reader, GpufMetadata *metadata)
{
  const GpufTiffReader *self      = (const GpufTiffReader *) reader;
  const GpufTag        *xmp       = gpuf_tags_find (self->tags, GPUF_TAG_XMP);
  const GpufTag        *resources = gpuf_tags_find (self->tags, GPUF_TAG_PHOTOSHOP);
  const GpufTag        *iptc      = gpuf_tags_find (self->tags, GPUF_TAG_IPTC);

  metadata->exif = make_exif (self);

  if (xmp)
    gpuf_metadata_set (&metadata->xmp, xmp->value, xmp->size);
  if (resources)
    gpuf_metadata_set (&metadata->resources, resources->value, resources->size);
  if (iptc)
    gpuf_metadata_add_iptc (metadata, iptc->value, iptc->size);
}

/* NULL if the writer's metadata has no Exif data that can be read. */
static GArray *
read_exif (const GpufWriter *writer, GpufTagFile *file)
{
  const GByteArray *exif = writer->metadata->exif;

  *file = (GpufTagFile){ 0 };

  return exif && gpuf_tag_file_open (file, exif->data, exif->len)
             ? gpuf_tags_read (file, file->first, NULL)
             : NULL;
}

gboolean
gpuf_tiff_is_big_endian (const GpufWriter *writer)
{
  const GByteArray *exif = writer->source ? NULL : writer->metadata->exif;

  return writer->source ? ((const GpufTiffReader *) writer->source)->file.is_big_endian
                        : exif && exif->data[0] == 'M';
}

void
gpuf_tiff_reserve (GpufWriter *writer)
{
  const GpufTiffReader *source = (const GpufTiffReader *) writer->source;
  GpufTagFile           file;

  for (guint i = 0; i < (source ? source->offsets->len : 1); i++)
    {
      g_autoptr (GArray) tags =
          source ? gpuf_tags_read (&source->file, g_array_index (source->offsets, guint64, i), NULL)
                 : read_exif (writer, &file);

      gpuf_tag_output_reserve (writer->tags, source ? &source->file : &file, tags);
    }
}

static void
add_source_tags (GpufWriter *writer, const GpufPage *page, GArray *tags)
{
  const GpufTiffReader *source = (const GpufTiffReader *) writer->source;
  const gboolean        keeps_depth =
      gpuf_tags_get (&source->file, tags, TIFFTAG_BITSPERSAMPLE, 1) == source->layout.bits &&
      gpuf_tags_get (&source->file, tags, TIFFTAG_SAMPLESPERPIXEL, 1) == source->layout.samples;

  for (guint i = 0; i < source->tags->len; i++)
    {
      const GpufTag *tag = &g_array_index (source->tags, GpufTag, i);

      if (! is_structural (tag->id) && ! gpuf_tags_find (tags, tag->id) &&
          (keeps_depth || ! depends_on_depth (tag->id)) &&
          (page->profile || tag->id != GPUF_TAG_PROFILE))
        gpuf_tag_output_copy (writer->tags, tags, &source->file, tag, page, writer->notes);
    }
}

static void
add_value (GArray *tags, guint id, GpufTagType type, const guint8 *value, gsize size)
{
  const GpufTag tag = { id, type, size, value, size };

  g_array_append_val (tags, tag);
}

static void
add_metadata (GpufWriter *writer, const GpufPage *page, GArray *tags)
{
  const GpufMetadata *metadata = writer->metadata;
  GpufTagFile         file;
  g_autoptr (GArray) exif = read_exif (writer, &file);

  if (page->profile)
    add_value (tags, GPUF_TAG_PROFILE, GPUF_TAG_UNDEFINED, g_bytes_get_data (page->profile, NULL),
               g_bytes_get_size (page->profile));
  if (metadata->xmp)
    add_value (tags, GPUF_TAG_XMP, GPUF_TAG_BYTE, metadata->xmp->data, metadata->xmp->len);
  if (metadata->resources)
    add_value (tags, GPUF_TAG_PHOTOSHOP, GPUF_TAG_BYTE, metadata->resources->data,
               metadata->resources->len);
  if (metadata->exif && ! exif)
    gpuf_note_lost_metadata (writer->notes, "Exif");

  for (guint i = 0; exif && i < exif->len; i++)
    {
      const GpufTag *tag = &g_array_index (exif, GpufTag, i);

      if (! is_structural (tag->id) && ! depends_on_depth (tag->id) &&
          tag->id != TIFFTAG_SUBFILETYPE && ! gpuf_tags_find (tags, tag->id))
        gpuf_tag_output_copy (writer->tags, tags, &file, tag, NULL, writer->notes);
    }

  /* As GIMP does, it takes the description's place if that is free. */
  if (metadata->comment && gpuf_tags_find (tags, TIFFTAG_IMAGEDESCRIPTION))
    gpuf_note_lost_metadata (writer->notes, _ ("comment"));
  else if (metadata->comment)
    {
      if (metadata->comment->data[metadata->comment->len - 1] != 0)
        g_byte_array_append (metadata->comment, (const guint8 *) "", 1);
      add_value (tags, TIFFTAG_IMAGEDESCRIPTION, GPUF_TAG_TEXT, metadata->comment->data,
                 metadata->comment->len);
    }
}

void
gpuf_tiff_add_tags (GpufWriter *writer, const GpufPage *page, GArray *tags)
{
  (writer->source ? add_source_tags : add_metadata) (writer, page, tags);
}
