/* The drawable that settings name as a guide, laid under the one that is filtered. */

#pragma once

#include "plugin/buffer-io.h"
#include "plugin/compat.h"
#include "common/guide-id.h"

typedef struct
{
  GpufGuide    guide;
  GpufBufferIo io;
  GpufFormat   io_format;
  GpufSource   io_source;
  gint         shift_x; /* from the filtered drawable's coordinates to the guide's */
  gint         shift_y;
  guint8      *block;
} GpufGuideReader;

/* Passes if the settings name no guide. */
gboolean gpuf_guide_check (const GpufSettings *settings, GError **error);

/* The settings must use a guide. Reading it moves tiles, but makes no other call to GIMP. The
 * reader starts out all zero, and must not move once it is open.
 */
const GpufGuide *gpuf_guide_reader_open (GpufGuideReader *reader, const GpufSettings *settings,
                                         GpufDrawable filtered, GError **error);
void             gpuf_guide_reader_clear (GpufGuideReader *reader);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GpufGuideReader, gpuf_guide_reader_clear)

/* The selection, laid under the filtered drawable in the same way. */
typedef struct
{
  GpufGuide   guide;
  GeglBuffer *buffer;
  gint        shift_x;
  gint        shift_y;
} GpufSelectionReader;

/* Returns NULL where all is selected. */
const GpufGuide *gpuf_selection_reader_open (GpufSelectionReader *reader, GpufDrawable filtered);
void             gpuf_selection_reader_clear (GpufSelectionReader *reader);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GpufSelectionReader, gpuf_selection_reader_clear)

/* A guide is remembered for the image that it was chosen for, and only until GIMP quits. Where the
 * last run had one and this image has none that can be used, a Repeat says so.
 */
void gpuf_guide_remember (GpufImage image, const GpufSettings *settings);
void gpuf_guide_recall (GpufImage image, GpufSettings *settings, GimpRunMode run_mode);
