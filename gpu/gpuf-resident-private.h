/* For the engine's own steps that carry on from a resident layer's result. */

#pragma once

#include "gpu/device/run.h"
#include "gpu/gpuf-resident.h"

struct GpufResident
{
  GpufRun  *run;
  GpufImage layer;
  GpufImage result; /* in the run's own memory; no pixels unless the last filter made some */
  GpufRect  region;
  gdouble   seconds;
};

gboolean gpuf_resident_filter_watched (GpufResident *resident, const GpufSettings *settings,
                                       const GpufRect *region, GCancellable *cancellable,
                                       GpufProgressFunc progress, gpointer data, GError **error);

/* Copies a host image to the device. Drop the copy before the resident, even after a failure. */
gboolean gpuf_resident_keep_copy (GpufResident *resident, const GpufImage *image, GpufImage *copy,
                                  GError **error);
