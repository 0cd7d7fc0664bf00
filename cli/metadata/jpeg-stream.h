/* Bare JPEG streams through libjpeg, for JPEG files and for the previews inside any file. */

#pragma once

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include "cli/picture/page.h"
#include "cli/picture/watch.h"

/* Turns libjpeg's errors, and its warnings of missing pixels, into a jump. */
typedef struct
{
  struct jpeg_error_mgr manager;
  jmp_buf               jump;
} GpufJpegTrap;

struct jpeg_error_mgr *gpuf_jpeg_trap_init (GpufJpegTrap *trap);

/* Says why it jumped, and returns FALSE. */
gboolean gpuf_jpeg_refuse (j_common_ptr jpeg, GError **error);

typedef struct
{
  gint     quality;
  gboolean optimizes;
  gboolean is_progressive;
  gboolean is_rgb;         /* rather than YCbCr */
  gint     sampling[3][2]; /* across and down for each component; 0 means 1 */
} GpufJpegForm;

/* From an 8-bit page without alpha. The stream has no metadata. The watch may be NULL. */
GBytes *gpuf_jpeg_encode (const GpufPage *page, const GpufJpegForm *form, const GpufWatch *watch,
                          GError **error);

typedef struct
{
  gsize    size;
  gint     width;
  gint     height;
  gboolean is_grey;
  gboolean has_halved_rows;  /* of colour */
  gboolean describes_itself; /* in XMP, or as a gain map */
} GpufJpegStream;

/* Whether the bytes start with a stream. */
gboolean gpuf_jpeg_measure (const guint8 *bytes, gsize size, GpufJpegStream *stream);
