/* TIFF. libtiff decodes and encodes the pixels, and every other tag is copied as bytes. */

#pragma once

#include <gio/gio.h>
#include <tiffio.h>

#include "cli/codecs/codec.h"

/* How a page's samples lie in its strips or tiles, which are both "blocks" here. */
typedef struct
{
  guint16  bits;
  guint16  samples;
  guint16  sample_format;
  guint16  photometric;
  guint16  compression;
  guint16  predictor;
  gboolean is_planar;
  gboolean is_tiled;
  guint32  block_width;
  guint32  block_height;
  gint     alpha; /* which sample, or -1 */
  gboolean is_premultiplied;
} GpufTiffLayout;

typedef struct
{
  GpufReader  reader;
  GpufTagFile file;
  GArray     *offsets; /* of the pages' directories */
  TIFF       *tiff;
  guint64     position;
  gboolean    has_complained; /* libtiff, while decoding */

  /* Of the page last read. */
  GArray        *tags;
  GpufTiffLayout layout;
} GpufTiffReader;

/* tiff-blocks.c */

typedef struct
{
  GpufRect rect;  /* the part of the page that it covers */
  gint     plane; /* the one sample that it holds, or -1 for all */
  gsize    stride;
  gsize    size;
} GpufTiffBlock;

guint32       gpuf_tiff_count_blocks (const GpufTiffLayout *layout, const GpufPage *page);
GpufTiffBlock gpuf_tiff_get_block (const GpufTiffLayout *layout, const GpufPage *page,
                                   guint32 index);

void gpuf_tiff_unpack (const GpufTiffLayout *layout, const GpufTiffBlock *block,
                       const guint8 *bytes, GpufPage *page);
void gpuf_tiff_pack (const GpufTiffLayout *layout, const GpufTiffBlock *block, const GpufPage *page,
                     guint8 *bytes);

/* tiff-tags.c */

/* Notes what is attached to the page last read, and cannot be kept. */
void gpuf_tiff_note_losses (const GpufTiffReader *self);

/* Notes the loss of a reduced image, unless it is a thumbnail of the page, which may be NULL. */
void gpuf_tiff_note_reduced (const GpufTiffReader *self, const GArray *tags, const GArray *page);

void gpuf_tiff_get_metadata (const GpufReader *reader, GpufMetadata *metadata);

/* The byte order in which the writer's tags come. */
gboolean gpuf_tiff_is_big_endian (const GpufWriter *writer);

/* Keeps the maker notes' places. */
void gpuf_tiff_reserve (GpufWriter *writer);

/* Appends every tag that does not tell how the pixels are stored, and is not there yet. */
void gpuf_tiff_add_tags (GpufWriter *writer, const GpufPage *page, GArray *tags);

/* tiff-write.c */

gboolean gpuf_tiff_write (GpufWriter *writer, const GpufPage *page, GError **error);

/* tiff-read.c */

/* Before any use of libtiff, which would print its messages. */
void gpuf_tiff_init (void);
