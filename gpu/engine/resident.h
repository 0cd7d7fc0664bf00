/* A layer kept on a device, to be filtered many times. One thread at a time may use each. */

#pragma once

#include "gpu/core/run.h"

typedef struct
{
  GpufRun   *run;
  GpufImage  layer;
  GpufImage  result; /* in the run's own memory; no pixels unless the last filter made some */
  GpufRect   region;
  GpufSource source;
  gdouble    survey_seconds; /* of the last filter */
} GpufResident;

/* Copies the layer to the GPU or the CPU; the device must not be auto. Nothing is tiled. The source
 * must last, for filters that survey it.
 */
GpufResident *gpuf_resident_new (GpufDevice device, GpufFormat format, gint width, gint height,
                                 const GpufSource *source, GError **error);
void          gpuf_resident_free (GpufResident *resident);

/* Filters a region, or the whole layer if it is NULL, and waits. The result stays on the device.
 * The settings' device is ignored, and a filter that writes files only computes their contents.
 */
gboolean gpuf_resident_filter_watched (GpufResident *resident, const GpufSettings *settings,
                                       const GpufRect *region, GCancellable *cancellable,
                                       GpufProgressFunc progress, gpointer data, GError **error);

/* Copies a host image to the device. Drop the copy before the resident, even after a failure. */
gboolean gpuf_resident_keep_copy (GpufResident *resident, const GpufImage *image, GpufImage *copy,
                                  GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufResident, gpuf_resident_free)
