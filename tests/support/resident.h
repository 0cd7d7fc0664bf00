/* What the tests and the benchmark do with a resident layer, and the product does not. */

#pragma once

#include "gpu/engine/resident.h"

static inline gboolean
gpuf_resident_filter (GpufResident *resident, const GpufSettings *settings, const GpufRect *region,
                      GCancellable *cancellable, GError **error)
{
  return gpuf_resident_filter_watched (resident, settings, region, cancellable, NULL, NULL, error);
}

/* What the last filter took, by the device's own clock and with its survey, unless it has been
 * fetched since. */
static inline gdouble
gpuf_resident_get_seconds (const GpufResident *resident)
{
  return gpuf_run_get_seconds (resident->run) + resident->survey_seconds;
}

typedef struct
{
  const GpufResident *resident;
  const GpufSink     *sink;
} ResidentFetch;

static inline void
resident_plan_fetch (GpufRun *run, gpointer data)
{
  const ResidentFetch *fetch = data;

  gpuf_run_download (run, &fetch->resident->result, fetch->sink, &fetch->resident->region);
}

/* Brings back the last filter's region. */
static inline gboolean
gpuf_resident_fetch (GpufResident *resident, const GpufSink *sink, GError **error)
{
  g_assert_nonnull (resident->result.pixels);

  return gpuf_run_execute (resident->run, resident_plan_fetch, &(ResidentFetch){ resident, sink },
                           error);
}
