/* A drawable as the subject of a dialog's preview. */

#pragma once

#include "plugin/apply.h"
#include "plugin/buffer-io.h"
#include "plugin/guide.h"
#include "ui/subject.h"

typedef struct
{
  GpufSubject     subject;
  GpufDrawable    drawable;
  GeglBuffer     *buffer;
  GpufBufferIo    readers[GPUF_N_ENCODINGS];
  GpufGuideReader guide;
} GpufDrawableSubject;

/* Takes the first drawable that the selection touches. Returns NULL if the filter has no preview,
 * but must be cleared even so.
 */
const GpufSubject *gpuf_drawable_subject_init (GpufDrawableSubject *self, const GpufTarget *target,
                                               const GpufFilter *filter);
void               gpuf_drawable_subject_clear (GpufDrawableSubject *self);
