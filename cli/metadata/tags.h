/* The directories of tags that TIFF, Exif and MPF share. The libraries that read these cannot write
 * them back without moving or dropping what they do not know, so values are taken as bytes here.
 */

#pragma once

#include <glib.h>

enum
{
  GPUF_TAG_ORIENTATION = 274,
  GPUF_TAG_XMP         = 700,
  GPUF_TAG_IPTC        = 33723,
  GPUF_TAG_PHOTOSHOP   = 34377,
  GPUF_TAG_EXIF        = 34665,
  GPUF_TAG_PROFILE     = 34675,
  GPUF_TAG_GPS         = 34853,
  GPUF_TAG_MAKER_NOTE  = 37500,
  GPUF_TAG_INTEROP     = 40965
};

typedef enum
{
  GPUF_TAG_BYTE      = 1,
  GPUF_TAG_TEXT      = 2,
  GPUF_TAG_SHORT     = 3,
  GPUF_TAG_LONG      = 4,
  GPUF_TAG_UNDEFINED = 7,
  GPUF_TAG_IFD       = 13,
  GPUF_TAG_LONG8     = 16,
  GPUF_TAG_IFD8      = 18
} GpufTagType;

typedef struct
{
  const guint8 *bytes;
  gsize         size;
  gboolean      is_big_endian;
  gsize         word; /* the size of an offset: 4, or 8 in a BigTIFF */
  guint64       first;
} GpufTagFile;

typedef struct
{
  guint         id;
  GpufTagType   type;
  guint64       count;
  const guint8 *value; /* NULL if it lies outside the file, or its type is unknown */
  gsize         size;
} GpufTag;

gboolean gpuf_tag_file_open (GpufTagFile *file, const guint8 *bytes, gsize size);

/* An array of GpufTag, or NULL if the directory is not whole. `next` may be NULL. */
GArray *gpuf_tags_read (const GpufTagFile *file, guint64 offset, guint64 *next);

/* The directory that a tag points to, or NULL. */
GArray *gpuf_tags_read_inner (const GpufTagFile *file, const GArray *tags, guint id);

/* NULL unless the tag is there and has a value. The tags may be NULL. */
const GpufTag *gpuf_tags_find (const GArray *tags, guint id);

guint64 gpuf_tag_get (const GpufTagFile *file, const GpufTag *tag, guint64 index);
guint64 gpuf_tags_get (const GpufTagFile *file, const GArray *tags, guint id, guint64 otherwise);

/* Where the maker note lies in the file, and 0 if there is none. */
guint64 gpuf_tags_find_maker_note (const GpufTagFile *file, const GArray *tags, gsize *size);
