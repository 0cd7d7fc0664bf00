/* A layer kept on a device, to be filtered many times. One thread at a time may use each. */

#pragma once

#include "gpu/gpuf.h"

G_BEGIN_DECLS

typedef struct GpufResident GpufResident;

/* Copies the layer to the GPU or the CPU; the device must not be auto. Nothing is tiled. */
GpufResident *gpuf_resident_new (GpufDevice device, GpufFormat format, gint width, gint height,
                                 const GpufSource *source, GError **error);
void          gpuf_resident_free (GpufResident *resident);

/* Filters a region, or the whole layer if it is NULL, and waits. The result stays on the device.
 * The settings' device is ignored, and a filter that writes files only computes their contents.
 */
gboolean gpuf_resident_filter (GpufResident *resident, const GpufSettings *settings,
                               const GpufRect *region, GCancellable *cancellable, GError **error);

/* What the last filter took, by the device's own clock. */
gdouble gpuf_resident_get_seconds (const GpufResident *resident);

/* Brings back the last filter's region. */
gboolean gpuf_resident_fetch (GpufResident *resident, const GpufSink *sink, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufResident, gpuf_resident_free)

G_END_DECLS
