/* The formats that the command reads and writes itself.
 *
 * A result in its input's own format takes all but its pixels from that file, as bytes. A result in
 * another format gets a GpufMetadata, and each side notes what cannot make the trip.
 */

#pragma once

#include <stdio.h>

#include "cli/metadata/metadata.h"
#include "cli/metadata/tag-output.h"
#include "cli/picture/refusals.h"
#include "cli/picture/watch.h"

typedef struct GpufCodec GpufCodec;

/* A codec's own reader starts with this. */
typedef struct
{
  const GpufCodec *codec;
  const gchar     *extension; /* of the file's name */
  GMappedFile     *file;
  const guint8    *bytes;
  gsize            size;
  GpufNotes       *notes;
  GpufWatch        watch;
  gboolean         is_scratch; /* GIMP has just written it */
  gboolean         ignores_profile;

  /* Known once it is open. */
  guint    n_pages;
  gboolean is_animation; /* and no page can be read */
  GpufPage largest;      /* its size, type and channels alone */
} GpufReader;

typedef struct
{
  const GpufCodec    *codec;
  const GpufReader   *source;   /* of the same codec, and last asked for this page; or NULL */
  const GpufMetadata *metadata; /* if there is no source */
  guint               n_pages;
  gint                quality;
  gboolean            has_quality; /* the user named it */
  gboolean            wants_fax;   /* Group 4 for 1-bit pages, whatever the source had */
  gboolean            is_scratch;  /* GIMP will read it at once */
  GpufNotes          *notes;
  GpufWatch           watch;

  FILE          *file;
  gint           failure; /* the errno of the first write that failed */
  GpufTagOutput *tags;    /* TIFF's, from page to page */
} GpufWriter;

typedef enum
{
  GPUF_HOLDS_ALPHA     = 1 << 0,
  GPUF_HOLDS_GREY      = 1 << 1,
  GPUF_HOLDS_FEW_BITS  = 1 << 2, /* palettes, and grey of fewer than 8 */
  GPUF_HOLDS_PAGES     = 1 << 3,
  GPUF_HOLDS_PROFILE   = 1 << 4, /* and Exif and XMP data */
  GPUF_HOLDS_RESOURCES = 1 << 5,
  GPUF_HOLDS_COMMENT   = 1 << 6,
  GPUF_HOLDS_LIGHT     = 1 << 7, /* only linear numbers */
  GPUF_HOLDS_DPI       = 1 << 8  /* outside Exif data */
} GpufHolds;

#define GPUF_TYPE_BIT(type) (1U << (type))

struct GpufCodec
{
  const gchar *extensions[5];
  GpufHolds    holds;
  guint        types;   /* of GPUF_TYPE_BIT(), for a page from another format */
  guint        copies;  /* how many times a page's size its library may need */
  gdouble      seconds; /* to read and write a megapixel, roughly */
  gsize        reader_size;

  gboolean (*is_available) (gboolean to_write); /* NULL if always */
  gboolean (*recognize) (const guint8 *bytes, gsize size);

  /* Reads no more than the headers. close, which may be NULL, follows even a failure. */
  gboolean (*open) (GpufReader *reader, GError **error);
  void (*close) (GpufReader *reader);
  gboolean (*read) (GpufReader *reader, guint index, GpufPage *page, GError **error);

  /* For the page last read. NULL if the format has none. */
  void (*get_metadata) (const GpufReader *reader, GpufMetadata *metadata);

  gboolean (*write) (GpufWriter *writer, const GpufPage *page, GError **error);
};

extern const GpufCodec gpuf_heic_codec, gpuf_avif_codec, gpuf_jpeg_codec, gpuf_jxl_codec,
    gpuf_layer_codec, gpuf_png_codec, gpuf_radiance_codec, gpuf_tiff_codec, gpuf_webp_codec;

/* Above any real panorama: a JPEG of 46,000 pixels square. */
#define GPUF_MAX_GIGAPIXELS 2

/* Refuses what is no file, such as a pipe. */
GMappedFile *gpuf_map_file (const gchar *path, GError **error);

/* These return NULL for a format that is left to GIMP. */
const GpufCodec *gpuf_codec_for_file (GMappedFile *file);
const GpufCodec *gpuf_codec_for_extension (const gchar *extension);

gboolean gpuf_codec_can_write (const GpufCodec *codec);

/* Borrows the extension and the notes. */
GpufReader *gpuf_reader_new (const GpufCodec *codec, GMappedFile *file, const gchar *extension,
                             GpufNotes *notes, GError **error);
void        gpuf_reader_free (GpufReader *reader);

/* Clear the page even after a failure. */
gboolean gpuf_reader_read (GpufReader *reader, guint index, GpufPage *page, GError **error);

/* Refuses a size that is none, or too large. */
gboolean gpuf_check_size (guint64 width, guint64 height, GError **error);

/* For a codec's open, which tells so of each page. */
gboolean gpuf_reader_expect (GpufReader *reader, guint64 width, guint64 height, gint channels,
                             GpufSampleType type, GError **error);

gboolean gpuf_writer_open (GpufWriter *writer, const gchar *path, GError **error);

/* A failure shows when the writer is closed. */
void gpuf_writer_put (GpufWriter *writer, gconstpointer bytes, gsize size);
void gpuf_writer_put_at (GpufWriter *writer, guint64 offset, gconstpointer bytes, gsize size);

/* Whether a format that can be either should be lossless. */
gboolean gpuf_writer_wants_lossless (const GpufWriter *writer, gboolean source_is_lossless);

gboolean gpuf_writer_close (GpufWriter *writer, GError **error);
void     gpuf_writer_clear (GpufWriter *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufReader, gpuf_reader_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GpufWriter, gpuf_writer_clear)
